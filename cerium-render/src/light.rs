//! Lights: as their maker gives them, and as geometry tasks get them.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3, Vec4};

/// A lamp or a sun. It stands at its own origin, and shines down its own -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Where its rays go.
    pub kind: LightKind,
    /// Linear red, green and blue.
    pub colour: Vec3,
    /// At one, a sun fully lights a surface that faces it, and a lamp does so from a distance of one.
    pub intensity: f32,
    /// The distance by which a lamp has faded to nothing. May be infinite.
    pub range: f32,
}

/// Where a light's rays go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// All one way, as the sun's do.
    Directional,
    /// Every way, weakening with the square of the distance.
    Point,
    /// As a point's do, within a cone. The angles are in radians, from its axis.
    Spot {
        /// Where it starts to fade.
        inner: f32,
        /// Where it has gone.
        outer: f32,
    },
}

impl Light {
    /// A white light without a range.
    pub const fn new(kind: LightKind, intensity: f32) -> Self {
        Self { kind, colour: Vec3::ONE, intensity, range: f32::INFINITY }
    }

    /// A directional light.
    pub const fn sun(intensity: f32) -> Self {
        Self::new(LightKind::Directional, intensity)
    }

    /// A light that shines every way.
    pub const fn point(intensity: f32) -> Self {
        Self::new(LightKind::Point, intensity)
    }

    /// A light that shines up to `angle` radians from its axis, with a soft edge.
    pub const fn spot(intensity: f32, angle: f32) -> Self {
        Self::new(LightKind::Spot { inner: 0.7 * angle, outer: angle }, intensity)
    }

    /// The same light in a linear colour.
    #[must_use]
    pub fn coloured(self, colour: Vec4) -> Self {
        Self { colour: colour.truncate(), ..self }
    }
}

/// A [`Light`] in its place, as plain data for [`Renderer::lamps`](crate::Renderer::lamps).
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Lamp {
    pub(crate) position: [f32; 3],
    /// Against its rays, at unit length.
    pub(crate) back: [f32; 3],
    /// With the intensity multiplied in.
    pub(crate) colour: [f32; 3],
    pub(crate) per_square_range: f32,
    /// A factor and a term that take the cosine from the axis to one at the inner angle, and zero at the outer.
    pub(crate) cone: [f32; 2],
    sun: u32,
    padding: [u32; 3],
}

impl Lamp {
    /// `light`, moved into the world by `world`.
    pub fn new(light: &Light, world: Affine3A) -> Self {
        let cone = match light.kind {
            LightKind::Spot { inner, outer } => {
                let factor = 1.0 / (libm::cosf(inner) - libm::cosf(outer)).max(0.001);
                [factor, -libm::cosf(outer) * factor]
            }
            _ => [0.0, 1.0],
        };
        let colour = (light.colour * light.intensity).to_array();
        let lamp = Self {
            colour: colour.map(|channel| if channel > 0.0 { channel.min(f32::MAX) } else { 0.0 }),
            per_square_range: 1.0 / (light.range * light.range),
            cone,
            sun: (light.kind == LightKind::Directional).into(),
            ..Self::zeroed()
        };
        lamp.placed(world)
    }

    /// The same light somewhere else. A scale changes neither its strength nor its range.
    #[must_use]
    pub fn placed(self, world: Affine3A) -> Self {
        let back = world.matrix3.z_axis.normalize_or_zero().into();
        Self { position: world.translation.into(), back, ..self }
    }

    #[inline(always)]
    pub(crate) fn is_sun(&self) -> bool {
        self.sun != 0
    }

    pub(crate) fn is_spot(&self) -> bool {
        self.cone[0] != 0.0
    }

    /// The cosine of a spot's outer angle.
    pub(crate) fn cosine_of_rim(&self) -> f32 {
        -self.cone[1] / self.cone[0]
    }

    pub(crate) fn is_coloured(&self) -> bool {
        self.colour != [self.colour[0]; 3]
    }
}
