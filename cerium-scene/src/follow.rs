//! The tasks that follow the place tasks: they hand the renderer the joints and lights that nodes carry.

use std::slice::from_mut;

use bytemuck::{Pod, Zeroable};
use cerium_core::{Buffer, TaskManager};
use cerium_render::{Draw, JointMatrix, Lamp, Light, Renderer};
use glam::Affine3A;

use crate::graph::BATCH;
use crate::{Error, NodeId, Result, limits};

/// What one of the renderer's joints follows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Bone {
    node: u32,
    inverse_bind: JointMatrix,
}

pub struct Followers {
    /// One for each of the renderer's joints.
    bones: Buffer<Bone>,
    /// The node of each of its lamps.
    holders: Buffer<u32>,
    joints: usize,
    lamps: usize,
}

impl Followers {
    pub fn new(tasks: &mut TaskManager) -> Self {
        Self { bones: tasks.buffer(0), holders: tasks.buffer(0), joints: 0, lamps: 0 }
    }

    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        tasks.free(self.bones)?;
        Ok(tasks.free(self.holders)?)
    }

    /// The number that the next joint will have.
    pub fn next_joint(&self) -> usize {
        self.joints
    }

    pub fn add_joint(
        &mut self,
        tasks: &mut TaskManager,
        renderer: &Renderer,
        node: NodeId,
        inverse_bind: Affine3A,
    ) -> Result<()> {
        tasks.extend(self.bones, &[Bone { node: node.0, inverse_bind: inverse_bind.into() }])?;
        self.joints = 1 + tasks.extend(renderer.joints(), &[JointMatrix::zeroed()])?;
        Ok(())
    }

    /// Fails unless the scene can take `more` lights.
    pub fn check_room(&self, more: usize) -> Result<()> {
        if self.lamps + more > limits::LIGHTS {
            return Err(Error::Invalid(format!("a scene holds at most {} lights", limits::LIGHTS)));
        }
        Ok(())
    }

    pub fn add_light(
        &mut self,
        tasks: &mut TaskManager,
        renderer: &Renderer,
        node: NodeId,
        light: &Light,
    ) -> Result<()> {
        tasks.extend(self.holders, &[node.0])?;
        self.lamps = 1 + tasks.extend(renderer.lamps(), &[Lamp::new(light, Affine3A::IDENTITY)])?;
        Ok(())
    }

    /// Submits the tasks, which find where each node is in its entry of `draws`.
    pub fn submit(&self, tasks: &mut TaskManager, renderer: &Renderer, draws: Buffer<Draw>) {
        if self.joints > 0 {
            let lists = (self.bones.read(..).chunks(BATCH), renderer.joints().write(..).chunks(BATCH));
            let count = self.joints.div_ceil(BATCH);
            tasks.array("joints", count, (lists, draws.reach(..)), |spe, ((bones, joints), draws)| {
                let draw = spe.alloc_one::<Draw>()?;
                for (bone, joint) in bones.iter().zip(joints) {
                    spe.get(draws, bone.node as usize, from_mut(draw))?;
                    *joint = (draw.world() * Affine3A::from(bone.inverse_bind)).into();
                }
                Ok(())
            });
        }
        if self.lamps > 0 {
            let access = (self.holders.read(..), renderer.lamps().update(..), draws.reach(..));
            tasks.task("lights", access, |spe, (holders, lamps, draws)| {
                let draw = spe.alloc_one::<Draw>()?;
                for (&node, lamp) in holders.iter().zip(lamps) {
                    spe.get(draws, node as usize, from_mut(draw))?;
                    *lamp = lamp.placed(draw.world());
                }
                Ok(())
            });
        }
    }
}
