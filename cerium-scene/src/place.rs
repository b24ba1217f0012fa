//! The place task: a batch of nodes in, their entries of the draw list out.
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
        let mut known = (None, None);
        for (index, link) in batch.iter().enumerate() {
            if known.0 != link.parent() {
                known.1 = match link.parent() {
                    Some(parent) if (first..first + index).contains(&parent) => {
                        Some(draws[parent - first].world())
                    }
                    parent => climb(spe, all, parent, chain)?,
                };
                known.0 = link.parent();
            }
            draws[index] = draws[index].placed(within(known.1, link));
        }
        Ok(())
    });
}

/// Where a node is in the world, given where its parent is.
#[inline]
pub fn within(parent: Option<Affine3A>, link: &Link) -> Affine3A {
    let own = link.transform.matrix();
    parent.map_or(own, |parent| parent * own)
}

/// Where a node is that the task has not placed. Multiplying from the root down rounds as its own batch does.
fn climb(
    spe: &Spe,
    links: Reach<Link>,
    mut next: Option<usize>,
    chain: &mut [Link],
) -> Result<Option<Affine3A>> {
    let mut length = 0;
    while let Some(node) = next {
        spe.get(links, node, &mut chain[length..=length])?;
        next = chain[length].parent();
        length += 1;
    }
    Ok(chain[..length].iter().rev().fold(None, |parent, link| Some(within(parent, link))))
}
