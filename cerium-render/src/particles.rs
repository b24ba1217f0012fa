//! Particles: sparks, smoke and spray.
//!
//! Where a particle is follows from its birth and the time alone. So it is written once, into a ring of
//! meshlets, and nothing moves it: geometry tasks work out its quad each frame.

use crate::lanes::{LANES, Line};
use crate::meshlet::Meshlet;
use crate::{Alpha, Bounds, Error, Meshlets, Result, TapestryId};
use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

/// What all particles of one kind have in common. The default is a white glow that fades in a second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particles {
    /// The most seconds that one lasts.
    pub life: f32,
    /// Its width at birth, and at death.
    pub size: [f32; 2],
    /// Its linear colour and alpha at birth, and at death.
    pub colour: [Vec4; 2],
    /// Its acceleration.
    pub gravity: Vec3,
    /// How the air slows it: it flies no further than its speed over this, and falls no faster than gravity over this.
    pub drag: f32,
    /// Stretches it over the way that it flies in this many seconds, as a spark looks.
    pub streak: f32,
    /// Its picture. Without one, a scene gives it a soft dot.
    pub tapestry: Option<TapestryId>,
    /// [`Alpha::Add`] for fire, [`Alpha::Blend`] for smoke.
    pub alpha: Alpha,
    /// How many there can be at once. Past that, each new one ends the oldest.
    pub most: usize,
}

impl Default for Particles {
    fn default() -> Self {
        Self {
            life: 1.0,
            size: [0.2; 2],
            colour: [Vec4::ONE, Vec4::ONE.with_w(0.0)],
            gravity: Vec3::ZERO,
            drag: 0.0,
            streak: 0.0,
            tapestry: None,
            alpha: Alpha::Add,
            most: 4096,
        }
    }
}

/// One particle, at its birth.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Particle {
    /// In the world.
    pub position: Vec3,
    /// In units a second.
    pub velocity: Vec3,
    /// The [time](crate::Surroundings::time) of its birth.
    pub birth: f32,
    /// How many seconds it lasts.
    pub life: f32,
    /// Multiplies its kind's size.
    pub size: f32,
    /// Multiplies its kind's red, green and blue.
    pub colour: Vec3,
}

/// A meshlet of particles has a line for each number of a [`Particle`], and then its kind's [`Rules`].
pub(crate) const NUMBERS: usize = size_of::<Particle>() / 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Rules {
    pub colour: [[f32; 4]; 2],
    pub size: [f32; 2],
    pub gravity: [f32; 3],
    pub drag: f32,
    pub streak: f32,
    padding: f32,
}

/// Nothing keeps track of where they fly, so their box is this large.
const EVERYWHERE: Vec3 = Vec3::splat(1e12);

impl Particles {
    /// The largest [`most`](Self::most).
    pub const MOST: usize = 1 << 22;

    /// An empty ring for them, to add to a renderer as a mesh and to [`emit`](crate::Renderer::emit) into.
    pub fn meshlets(&self) -> Result<Meshlets> {
        if !(1..=Self::MOST).contains(&self.most) {
            return Err(Error::ParticleCount(self.most));
        }
        let Self { colour, size, gravity, drag, streak, .. } = *self;
        let colour = colour.map(|colour| colour.to_array());
        let rules =
            Rules { colour, size, gravity: gravity.into(), drag: drag.max(0.0), streak, padding: 0.0 };
        let mut lines = [[0; LANES]; NUMBERS + 1];
        lines[NUMBERS] = bytemuck::cast(rules);
        let bounds = Bounds { min: -EVERYWHERE, max: EVERYWHERE };
        Ok(Meshlets::repeating(Meshlet::PARTICLES, &lines, bounds, self.most.div_ceil(LANES)))
    }
}

impl Particle {
    /// Puts it in a ring, at a place that wraps round.
    pub(crate) fn write(self, ring: &mut [Line], place: usize) {
        let meshlets = ring.as_chunks_mut::<{ NUMBERS + 1 }>().0;
        let lines = &mut meshlets[place / LANES % meshlets.len()];
        for (line, number) in lines.iter_mut().zip(bytemuck::cast::<_, [i32; NUMBERS]>(self)) {
            line[place % LANES] = number;
        }
    }
}
