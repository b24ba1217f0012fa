//! Time in a scene: steps, and the frames that are drawn at or between them.

use cerium_core::Buffer;
use cerium_render::{Camera, Draw, Picture, Settings};
use glam::Affine3A;

use super::Scene;
use crate::{Error, NodeId, Result};

/// Steps and frames.
impl Scene {
    /// One fixed step of `dt` seconds. Actors move, the clips are posed at the scene's time, colliders meet, and actors
    /// hear what they touch. Then it adds `dt` to that time.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        if !(0.0..f32::INFINITY).contains(&dt) {
            return Err(Error::Invalid(format!("a step cannot take {dt} seconds")));
        }
        self.settle_sweeps()?;
        self.move_actors(dt)?;
        self.settle_sweeps()?;
        self.colliders.note_all_moves();
        self.pose_clips();
        self.collide()?;
        self.touch_actors(dt)?;
        self.settle_sweeps()?;
        self.place();
        self.smoother.count_step();
        (self.looks.time, self.looks.dt) = (self.now, dt);
        self.now += f64::from(dt);
        Ok(())
    }

    /// Sets the scene's time, without a step. It submits the tasks that pose the clips as they are after
    /// `seconds`, and that place what has moved. They run when something needs their result.
    pub fn update(&mut self, seconds: f64) {
        (self.now, self.looks.time) = (seconds, seconds);
        self.colliders.note_all_moves();
        self.pose_clips();
        self.follow();
    }

    /// Submits the tasks that bring the draw list up to date.
    pub(super) fn place(&mut self) {
        self.followers.are_stale |= self.graph.place(&mut self.tasks);
    }

    /// Draws the scene as it stands, and returns with finished pixels.
    pub fn draw(&mut self, camera: &Camera, settings: &Settings, picture: &Picture) -> Result<()> {
        self.draw_between(1.0, camera, settings, picture)
    }

    /// Notes where every node is, for [`draw_between`](Self::draw_between). Call it before anything of a step
    /// has moved. The note lasts until the step after that one.
    pub fn remember(&mut self) -> Result<()> {
        self.place();
        self.smoother.remember(&mut self.tasks, &mut self.graph)
    }

    /// Draws every node `share` of the way, from 0 to 1, from where it was [remembered](Self::remember) to where it
    /// is. One that was spawned or [teleported](Self::teleport) since is drawn where it is.
    pub fn draw_between(
        &mut self,
        share: f32,
        camera: &Camera,
        settings: &Settings,
        picture: &Picture,
    ) -> Result<()> {
        self.set_frame_time(share);
        if !self.smoother.mixes(share) {
            self.follow();
            return self.render(self.graph.draws, camera, settings, picture);
        }
        self.place();
        let draws = self.smoother.mix(&mut self.tasks, &self.graph, share)?;
        self.followers.submit(&mut self.tasks, &self.renderer, draws);
        self.followers.are_stale = true;
        self.render(draws, camera, settings, picture)
    }

    /// Where [`draw_between`](Self::draw_between) shows a node.
    pub fn world_between(&mut self, node: NodeId, share: f32) -> Result<Affine3A> {
        let now = self.world(node)?;
        if !self.smoother.mixes(share) {
            return Ok(now);
        }
        self.smoother.mix_one(&mut self.tasks, node.index(), now, share)
    }

    /// Submits the tasks that bring the draw list, the joints and the lamps up to date.
    pub(super) fn follow(&mut self) {
        self.place();
        if std::mem::take(&mut self.followers.are_stale) {
            self.followers.submit(&mut self.tasks, &self.renderer, self.graph.draws);
        }
    }

    fn render(
        &mut self,
        draws: Buffer<Draw>,
        camera: &Camera,
        settings: &Settings,
        picture: &Picture,
    ) -> Result<()> {
        Ok(self.renderer.draw(&mut self.tasks, draws, camera, settings, picture)?)
    }
}
