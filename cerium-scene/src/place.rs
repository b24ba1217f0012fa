//! The place task: a batch of nodes in, their entries of the draw list out. `scene::stepping` draws that list.
//!
//! A parent earlier in the same batch has just been placed. For any other the task gets the
//! chain of ancestors and multiplies it out again. That little extra work means that no batch waits
//! for another, however deep the graph.

use std::ops::Range;

use cerium_core::{Buffer, Reach, Result, Spe, TaskManager};
use cerium_render::Draw;
use glam::Affine3A;

use crate::graph::{BATCH, Link};

/// Places `nodes`, none of which has more than `depth` ancestors.
pub fn submit(
    tasks: &mut TaskManager,
    links: Buffer<Link>,
    draws: Buffer<Draw>,
    nodes: Range<usize>,
    depth: usize,
) {
    if nodes.is_empty() {
        return;
    }
    let Range { start, end } = nodes;
    let access =
        (links.read(start..end).chunks(BATCH), draws.update(start..end).chunks(BATCH), links.reach(..));
    tasks.array("place", nodes.len().div_ceil(BATCH), access, move |spe, (batch, draws, all)| {
        let first = start + spe.index() * BATCH;
        let chain = spe.alloc_stale::<Link>(depth)?;
        // Siblings mostly stand together, so one remembered parent saves most of the climbing.
        let mut known = (usize::MAX, Affine3A::IDENTITY);
        for (index, link) in batch.iter().enumerate() {
            let Some(parent) = link.parent() else {
                draws[index] = draws[index].placed(within(None, link));
                continue;
            };
            if known.0 != parent {
                known = match (first..first + index).contains(&parent) {
                    true => (parent, draws[parent - first].world()),
                    false => (parent, climb(spe, all, parent, chain)?),
                };
            }
            draws[index] = draws[index].placed(within(Some(known.1), link));
        }
        Ok(())
    });
}

/// Places those of some staged nodes that have no parent, for a task that has just moved them.
pub fn roots(links: &[Link], draws: &mut [Draw]) {
    for (link, draw) in links.iter().zip(draws).filter(|(link, _)| link.parent().is_none()) {
        *draw = draw.placed(within(None, link));
    }
}

/// Where a node is in the world, given where its parent is.
#[inline(always)]
pub fn within(parent: Option<Affine3A>, link: &Link) -> Affine3A {
    let own = link.transform.matrix();
    match parent {
        Some(parent) => parent * own,
        None => own,
    }
}

/// Where a node is that the task has not placed. Multiplying from the root down rounds as its own batch does.
fn climb(spe: &Spe, links: Reach<Link>, node: usize, chain: &mut [Link]) -> Result<Affine3A> {
    let (mut next, mut length) = (Some(node), 0);
    while let Some(node) = next {
        spe.get(links, node, &mut chain[length..=length])?;
        next = chain[length].parent();
        length += 1;
    }
    let root = within(None, &chain[length - 1]);
    Ok(chain[..length - 1].iter().rev().fold(root, |parent, link| within(Some(parent), link)))
}
