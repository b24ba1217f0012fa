//! Puts a file's nodes in order, parents first, and makes sure that they form trees.

use crate::error::{At, Fault, refuse};
use crate::limits;

/// A node in its turn.
pub struct Visit {
    /// Its number in the file.
    pub node: usize,
    /// Its parent's place among the visits.
    pub parent: Option<usize>,
}

/// Visits the trees under every node without a parent, depth first, or else under those of them in `roots`.
pub fn depth_first(
    children: &[Vec<usize>],
    roots: Option<&[usize]>,
    place: impl Fn(usize) -> String,
) -> Result<Vec<Visit>, Fault> {
    limits::check(children.len() as u64, limits::NODES as u64, "nodes")?;
    let parents = parents(children, &place)?;
    let orphans: Vec<usize> = (0..children.len()).filter(|&node| parents[node].is_none()).collect();

    let mut visits = Vec::new();
    let mut waiting: Vec<_> = roots.unwrap_or(&orphans).iter().rev().map(|&root| (root, None, 0)).collect();
    while let Some((node, parent, depth)) = waiting.pop() {
        // A scene adds a root above a model, and may add primitives below its nodes.
        limits::check(depth, limits::DEPTH as u64 - 2, "ancestors").at(|| place(node))?;
        waiting.extend(children[node].iter().rev().map(|&child| (child, Some(visits.len()), depth + 1)));
        visits.push(Visit { node, parent });
    }
    Ok(visits)
}

/// Each node's parent, once no node has two and no chain of parents is a loop.
pub fn parents(
    children: &[Vec<usize>],
    place: impl Fn(usize) -> String,
) -> Result<Vec<Option<usize>>, Fault> {
    let mut parents = vec![None; children.len()];
    for (parent, children) in children.iter().enumerate() {
        for &child in children {
            if let Some(other) = parents[child].replace(parent) {
                refuse!("{} is a child of both {} and {}", place(child), place(other), place(parent));
            }
        }
    }
    // Climb from each node until the path meets an earlier climb, or itself.
    let mut climbed_from = vec![None; children.len()];
    for start in 0..children.len() {
        for node in std::iter::successors(Some(start), |&node| parents[node]) {
            match climbed_from[node] {
                None => climbed_from[node] = Some(start),
                Some(earlier) if earlier < start => break,
                Some(_) => {
                    return Err(Fault::new("it is its own ancestor: its parents form a loop").at(place(node)));
                }
            }
        }
    }
    Ok(parents)
}
