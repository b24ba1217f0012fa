//! How a scene looks, beyond its nodes: the air, the sky, and the time that shaders see.

mod changes;
mod particles;

use cerium_render::{ChangingMesh, Fog, Particle, Picture, Shadows, Sky, TapestryId};
use foldhash::HashMap;
use glam::Vec3;

pub use self::particles::{Burst, ParticlesId};
use super::Scene;
use crate::{Random, Result};

#[derive(Default)]
pub(super) struct Looks {
    /// The time that the last step or update shows, and the length of that step.
    pub time: f64,
    pub dt: f32,
    /// Kept while there is no sky, so that the next one has its room.
    sky: Option<TapestryId>,
    /// By the index of their shapes.
    changing: HashMap<usize, ChangingMesh>,
    /// What textures are drawn in.
    picture: Option<Picture>,
    particles: Vec<particles::Kind>,
    /// The burst in hand, with the keys that it is sorted by.
    born: Vec<(u32, Particle)>,
    dot: Option<TapestryId>,
    random: Random,
}

/// The air and the sky. Each takes a value, or `None` to do without.
impl Scene {
    /// Fades things with their distance.
    pub fn set_fog(&mut self, fog: impl Into<Option<Fog>>) {
        self.renderer.surroundings.fog = fog.into();
    }

    /// Lets one light cast shadows.
    pub fn set_shadows(&mut self, shadows: impl Into<Option<Shadows>>) {
        self.renderer.surroundings.shadows = shadows.into();
    }

    /// Sets the linear light that reaches everything. Like any light, it puts out the default one.
    pub fn set_ambient(&mut self, light: impl Into<Option<Vec3>>) {
        self.renderer.surroundings.ambient = light.into();
    }

    /// Shows a sky behind everything, and in whatever [reflects](cerium_render::Material::reflect).
    pub fn set_sky<'a>(&mut self, sky: impl Into<Option<&'a Sky>>) -> Result<()> {
        let sky = sky.into().map(Sky::tapestry);
        match (sky, self.looks.sky) {
            (Some(sky), Some(id)) => self.renderer.set_tapestry(&mut self.tasks, id, sky)?,
            (Some(sky), None) => self.looks.sky = Some(self.renderer.add_tapestry(&mut self.tasks, sky)?),
            (None, _) => {}
        }
        self.renderer.surroundings.sky = sky.and(self.looks.sky);
        Ok(())
    }

    /// Tells shaders and particles the time of a frame that lies `share` of the way through the last step.
    pub(super) fn set_frame_time(&mut self, share: f32) {
        let early = self.looks.dt * (1.0 - share.clamp(0.0, 1.0));
        self.renderer.surroundings.time = (self.looks.time - f64::from(early)) as f32;
    }

    /// Forgets all that was in the renderer.
    pub(super) fn clear_looks(&mut self) -> Result<()> {
        let Looks { time, dt, picture, .. } = std::mem::take(&mut self.looks);
        (self.looks.time, self.looks.dt) = (time, dt);
        Ok(picture.map_or(Ok(()), |picture| picture.free(&mut self.tasks))?)
    }
}
