//! The tasks that follow the place tasks: they hand the renderer the joints and lights that nodes carry.

use std::ops::Range;
use std::slice::from_mut;

use bytemuck::{Pod, Zeroable};
use cerium_core::{Buffer, TaskManager};
use cerium_render::{Draw, JointMatrix, Lamp, Light, LightKind, Renderer};
use glam::Affine3A;

use crate::graph::{BATCH, Rooms};
use crate::{Error, Result, limits};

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
    joints: Rooms,
    /// The slot of each of its lamps' nodes.
    holders: Buffer<u32>,
    lights: Vec<Light>,
    /// Whether the joints or the lamps may differ from the draw list.
    pub are_stale: bool,
}

impl Followers {
    pub fn new(tasks: &mut TaskManager) -> Self {
        let (bones, joints) = (tasks.buffer(0), Rooms::new(u32::MAX as usize, "joints"));
        Self { bones, joints, holders: tasks.buffer(0), lights: Vec::new(), are_stale: false }
    }

    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        tasks.free(self.bones)?;
        Ok(tasks.free(self.holders)?)
    }

    /// Adds joints in a row, each with its node's slot and its inverse bind matrix.
    pub fn add_joints(
        &mut self,
        tasks: &mut TaskManager,
        renderer: &Renderer,
        joints: impl ExactSizeIterator<Item = (usize, Affine3A)>,
    ) -> Result<Range<usize>> {
        let run = self.joints.take(joints.len())?;
        tasks.resize(self.bones, self.joints.end())?;
        tasks.resize(renderer.joints(), self.joints.end())?;
        for (bone, (slot, inverse_bind)) in tasks.write(self.bones)?[run.clone()].iter_mut().zip(joints) {
            *bone = Bone { node: slot as u32, inverse_bind: inverse_bind.into() };
        }
        Ok(run)
    }

    pub fn remove_joints(&mut self, run: Range<usize>) {
        self.joints.give(run);
    }

    /// Fails unless the scene can take `more` lights.
    pub fn check_room(&self, more: usize) -> Result<()> {
        if self.lights.len() + more > limits::LIGHTS {
            return Err(Error::Invalid(format!("a scene holds at most {} lights", limits::LIGHTS)));
        }
        Ok(())
    }

    /// Adds or replaces the light of the node in `slot`. It needs [switching](Self::switch_light).
    pub fn set_light(
        &mut self,
        tasks: &mut TaskManager,
        renderer: &Renderer,
        slot: usize,
        light: Light,
    ) -> Result<()> {
        if let Some(lamp) = self.lamp_of(tasks, slot)? {
            self.lights[lamp] = light;
            return Ok(());
        }
        self.check_room(1)?;
        tasks.extend(self.holders, &[slot as u32])?;
        self.lights.push(light);
        Ok(tasks.resize(renderer.lamps(), self.lights.len())?)
    }

    /// A light that is off keeps a dark lamp, or the default light would come on.
    pub fn switch_light(
        &mut self,
        tasks: &mut TaskManager,
        renderer: &Renderer,
        slot: usize,
        on: bool,
    ) -> Result<()> {
        let Some(lamp) = self.lamp_of(tasks, slot)? else { return Ok(()) };
        let light = if on { self.lights[lamp] } else { Light::new(LightKind::Point, 0.0) };
        tasks.write(renderer.lamps())?[lamp] = Lamp::new(&light, Affine3A::IDENTITY);
        self.are_stale = true;
        Ok(())
    }

    pub fn remove_light(&mut self, tasks: &mut TaskManager, renderer: &Renderer, slot: usize) -> Result<()> {
        fn remove<T: Pod>(tasks: &mut TaskManager, buffer: Buffer<T>, index: usize) -> Result<()> {
            tasks.write(buffer)?.copy_within(index + 1.., index);
            Ok(tasks.resize(buffer, tasks.len(buffer)? - 1)?)
        }
        let Some(lamp) = self.lamp_of(tasks, slot)? else { return Ok(()) };
        self.lights.remove(lamp);
        remove(tasks, self.holders, lamp)?;
        remove(tasks, renderer.lamps(), lamp)
    }

    fn lamp_of(&self, tasks: &mut TaskManager, slot: usize) -> Result<Option<usize>> {
        Ok(tasks.read(self.holders)?.iter().position(|&holder| holder as usize == slot))
    }

    /// Submits the tasks, which find where each node is in its entry of `draws`.
    pub fn submit(&self, tasks: &mut TaskManager, renderer: &Renderer, draws: Buffer<Draw>) {
        if self.joints.end() > 0 {
            let lists = (self.bones.read(..).chunks(BATCH), renderer.joints().write(..).chunks(BATCH));
            let count = self.joints.end().div_ceil(BATCH);
            tasks.array("joints", count, (lists, draws.reach(..)), |spe, ((bones, joints), draws)| {
                let draw = spe.alloc_one::<Draw>()?;
                for (bone, joint) in bones.iter().zip(joints) {
                    spe.get(draws, bone.node as usize, from_mut(draw))?;
                    *joint = (draw.world() * Affine3A::from(bone.inverse_bind)).into();
                }
                Ok(())
            });
        }
        if !self.lights.is_empty() {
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
