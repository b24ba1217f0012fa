//! Lights, as their maker gives them.

use glam::Vec3;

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
}
