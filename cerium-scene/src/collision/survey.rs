//! The first half of the broad phase: tasks place every collider in the world, and gather them into a tree.
//!
//! The tree is built anew each time, so it costs the same whatever has moved, come or gone.

use std::slice::from_mut;

use bytemuck::{Pod, Zeroable};
use cerium_core::{Buffer, TaskManager};
use cerium_render::Draw;
use glam::{Affine3A, Vec3};

use super::tree::{self, Extent, LANES, Pack, Spot};
use super::{Collider, Solid};
use crate::{NodeId, Result};

const ENTRIES_A_TASK: usize = 256;

/// The most spots that a task sorts into leaves. With their packs they take 208 KB of a store.
const MOST_SPOTS_A_TASK: usize = 4096;

/// A node and its collider.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    pub node: NodeId,
    pub collider: Collider,
    /// Where its centre was after the last step. NaN if it has not come from anywhere.
    pub before: Vec3,
    /// What would take it from there out of the first thing that it then struck.
    pub way_back: Vec3,
}

/// A collider as it stands in the world.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Body {
    pub solid: Solid,
    /// How it got here within this step. Zero unless it is fast.
    pub motion: Vec3,
    pub node: NodeId,
    pub layers: u32,
    pub hits: u32,
    /// Not zero if the solid is only the box around a mesh.
    pub is_mesh: u32,
}

impl Body {
    #[inline]
    pub fn new(Entry { node, collider, before, way_back }: &Entry, world: &Affine3A) -> Self {
        let (solid, mut motion) = (Solid::new(collider, world), Vec3::ZERO);
        if collider.is_fast() && before.is_finite() {
            motion = solid.centre - before;
            // A ball that passed through a wall and was put back must not strike it from behind.
            if 2.0 * motion.dot(*way_back) > way_back.length_squared() {
                motion -= way_back;
            }
        }
        let Collider { layers, hits, .. } = *collider;
        Self { solid, motion, node: *node, layers, hits, is_mesh: collider.is_mesh().into() }
    }
}

/// The buffers of the broad phase.
#[derive(Clone, Copy)]
pub struct Survey {
    pub entries: Buffer<Entry>,
    /// In the order that the entries had when the tree was built. The tree's items are places in this.
    pub bodies: Buffer<Body>,
    pub packs: Buffer<Pack>,
    extents: Buffer<Extent>,
    spots: Buffer<Spot>,
}

impl Survey {
    pub fn new(tasks: &mut TaskManager) -> Self {
        let (entries, bodies, packs) = (tasks.buffer(0), tasks.buffer(0), tasks.buffer(0));
        Self { entries, bodies, packs, extents: tasks.buffer(0), spots: tasks.buffer(0) }
    }

    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        tasks.free(self.entries)?;
        tasks.free(self.bodies)?;
        tasks.free(self.packs)?;
        tasks.free(self.extents)?;
        Ok(tasks.free(self.spots)?)
    }

    /// Builds the tree from where `draws` has the nodes. After a step, sweeps will start from there.
    pub fn build(self, tasks: &mut TaskManager, draws: Buffer<Draw>, is_step: bool) -> Result<()> {
        let count = tasks.len(self.entries)?;
        tasks.resize(self.bodies, count)?;
        tasks.resize(self.extents, count)?;
        tasks.resize(self.spots, count)?;
        tasks.resize(self.packs, Pack::count(count))?;
        if count > 0 {
            self.submit_bodies(tasks, draws, count, is_step);
            // The PPE makes only the first few cuts: enough for pieces that fit a store, and keep every SPE busy.
            let share =
                (count / (4 * tasks.workers())).next_power_of_two().clamp(LANES * LANES, MOST_SPOTS_A_TASK);
            tree::split(tasks.write(self.spots)?, share);
            self.submit_leaves(tasks, count, share);
            tree::grow(tasks.write(self.packs)?, count);
        }
        Ok(())
    }

    fn submit_bodies(self, tasks: &mut TaskManager, draws: Buffer<Draw>, count: usize, is_step: bool) {
        let access = (
            draws.reach(..),
            self.entries.update(..).chunks(ENTRIES_A_TASK),
            self.bodies.write(..).chunks(ENTRIES_A_TASK),
            self.extents.write(..).chunks(ENTRIES_A_TASK),
            self.spots.write(..).chunks(ENTRIES_A_TASK),
        );
        let shape = count.div_ceil(ENTRIES_A_TASK);
        tasks.array("bodies", shape, access, move |spe, (draws, entries, bodies, extents, spots)| {
            let places = spe.alloc_stale::<Draw>(entries.len())?;
            for (entry, place) in entries.iter().zip(&mut *places) {
                spe.get(draws, entry.node.index(), from_mut(place))?;
            }
            for (index, entry) in entries.iter_mut().enumerate() {
                let body = Body::new(entry, &places[index].world());
                if is_step {
                    (entry.before, entry.way_back) = (body.solid.centre, Vec3::ZERO);
                }
                let extent = Extent::new(body.solid.bounds_since(body.motion), body.layers, body.hits);
                spots[index] = extent.spot(spe.index() * ENTRIES_A_TASK + index);
                (bodies[index], extents[index]) = (body, extent);
            }
            Ok(())
        });
    }

    fn submit_leaves(self, tasks: &mut TaskManager, count: usize, share: usize) {
        let leaves = self.packs.write(..count.div_ceil(LANES)).chunks(share / LANES);
        let access = (self.extents.reach(..), self.spots.update(..).chunks(share), leaves);
        tasks.array("leaves", count.div_ceil(share), access, |spe, (all, spots, leaves)| {
            tree::split(spots, LANES);
            let extents = spe.alloc_stale::<Extent>(LANES)?;
            for (spots, leaf) in spots.chunks(LANES).zip(leaves) {
                for (spot, extent) in spots.iter().zip(&mut *extents) {
                    spe.get(all, spot.item as usize, from_mut(extent))?;
                }
                leaf.fill(spots.iter().map(|spot| spot.item).zip(extents.iter().copied()));
            }
            Ok(())
        });
    }
}
