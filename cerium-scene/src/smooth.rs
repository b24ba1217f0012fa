//! Smooth drawing: a draw list that lies between the last two steps.
//!
//! It mixes whole world matrices, so nothing is placed twice, and the game's own state never depends on when a
//! frame was drawn. Only the batches that have moved are copied or mixed.

use std::ops::Range;

use cerium_core::{Buffer, TaskManager};
use cerium_render::Draw;
use glam::{Affine3A, Vec3A};

use crate::Result;
use crate::graph::{BATCH, Graph};

pub struct Smoother {
    /// The draw list as it was remembered. An entry without axes has jumped since.
    before: Buffer<Draw>,
    between: Buffer<Draw>,
    /// The steps since it remembered, if that may still be of use.
    steps: Option<u8>,
}

impl Smoother {
    pub fn new(tasks: &mut TaskManager) -> Self {
        Self { before: tasks.buffer(0), between: tasks.buffer(0), steps: None }
    }

    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        tasks.free(self.before)?;
        Ok(tasks.free(self.between)?)
    }

    /// Submits the tasks that copy the draw list.
    pub fn remember(&mut self, tasks: &mut TaskManager, graph: &mut Graph) -> Result<()> {
        self.fit(tasks, graph)?;
        for run in moved(graph) {
            let [before, between] = [self.before, self.between].map(|to| to.write(run.clone()).chunks(BATCH));
            let access = (graph.draws.read(run.clone()).chunks(BATCH), before, between);
            tasks.array("remember", run.len().div_ceil(BATCH), access, |_, (draws, before, between)| {
                before.copy_from_slice(draws);
                between.copy_from_slice(draws);
                Ok(())
            });
        }
        graph.placed.fill(false);
        self.steps = Some(0);
        Ok(())
    }

    pub fn count_step(&mut self) {
        self.steps = (self.steps == Some(0)).then_some(1);
    }

    /// Whether a frame at this share differs from the scene as it stands.
    pub fn mixes(&self, share: f32) -> bool {
        self.steps.is_some() && share < 1.0
    }

    /// The node in this slot did not travel to where it is.
    pub fn jumped(&mut self, tasks: &mut TaskManager, slot: usize) -> Result<()> {
        if self.steps.is_some()
            && let Some(before) = tasks.write(self.before)?.get_mut(slot)
        {
            *before = Draw::HIDDEN;
        }
        Ok(())
    }

    /// Submits the tasks that mix the draw list, and returns the buffer that they fill.
    pub fn mix(&mut self, tasks: &mut TaskManager, graph: &Graph, share: f32) -> Result<Buffer<Draw>> {
        self.fit(tasks, graph)?;
        for run in moved(graph) {
            let [before, now] = [self.before, graph.draws].map(|from| from.read(run.clone()).chunks(BATCH));
            let access = (before, now, self.between.write(run.clone()).chunks(BATCH));
            tasks.array("smooth", run.len().div_ceil(BATCH), access, move |_, (before, now, between)| {
                for ((before, now), between) in before.iter().zip(now).zip(between) {
                    *between = now.placed(mix(before.world(), now.world(), share));
                }
                Ok(())
            });
        }
        Ok(self.between)
    }

    /// Where [`mix`](Self::mix) puts a node that is `now` here.
    pub fn mix_one(
        &self,
        tasks: &mut TaskManager,
        slot: usize,
        now: Affine3A,
        share: f32,
    ) -> Result<Affine3A> {
        Ok(tasks.read(self.before)?.get(slot).map_or(now, |before| mix(before.world(), now, share)))
    }

    fn fit(&self, tasks: &mut TaskManager, graph: &Graph) -> Result<()> {
        tasks.resize(self.before, graph.len())?;
        Ok(tasks.resize(self.between, graph.len())?)
    }
}

/// The runs of slots that were placed since they were remembered.
fn moved(graph: &Graph) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    graph.placed.chunk_by(PartialEq::eq).filter_map(move |batches| {
        let start = end;
        end = graph.len().min(start + batches.len() * BATCH);
        batches[0].then_some(start..end)
    })
}

#[inline]
fn mix(before: Affine3A, now: Affine3A, share: f32) -> Affine3A {
    let ([x, y, z], [new_x, new_y, new_z]) = (axes(&before), axes(&now));
    if [x, y, z] == [Vec3A::ZERO; 3] {
        return now;
    }
    // Exact where nothing changed.
    let part = |from: Vec3A, to: Vec3A| to + (from - to) * (1.0 - share.max(0.0));
    let origin = part(before.translation, now.translation);
    // Halfway through a sharp turn, a straight mix would shrink the node. So one of over 45 degrees shows at once.
    let is_gentle = |from: Vec3A, to: Vec3A| {
        from.dot(to) * from.dot(to).abs() >= 0.5 * from.length_squared() * to.length_squared()
    };
    if is_gentle(x, new_x) && is_gentle(y, new_y) && is_gentle(z, new_z) {
        Affine3A::from_cols(part(x, new_x), part(y, new_y), part(z, new_z), origin)
    } else {
        Affine3A { translation: origin, ..now }
    }
}

fn axes(Affine3A { matrix3, .. }: &Affine3A) -> [Vec3A; 3] {
    [matrix3.x_axis, matrix3.y_axis, matrix3.z_axis]
}
