//! What surrounds everything in a draw list.

use crate::TapestryId;
use glam::{Vec3, Vec4};

/// The air, the sky and the hour. Whatever is `None` costs nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Surroundings {
    /// Linear light that reaches everything. Like any light, it puts out the default one.
    pub ambient: Option<Vec3>,
    /// Fades things with their distance.
    pub fog: Option<Fog>,
    /// The [`tapestry`](crate::Sky::tapestry) of a sky, which shows behind everything, and in mirrors.
    pub sky: Option<TapestryId>,
    /// Lets one light cast shadows.
    pub shadows: Option<Shadows>,
    /// Seconds, for shaders and particles.
    pub time: f32,
}

/// Air that thickens evenly between two distances ahead of the camera. Without a sky, it is the background.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// Linear. Its alpha is how much it hides at its thickest.
    pub colour: Vec4,
    /// Nothing nearer is dimmed.
    pub start: f32,
    /// Where it is thickest.
    pub end: f32,
}

/// Shadows of the first directional light, or else of the first spot light, or else of the default light.
///
/// Lit materials cast them and show them, unless they blend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shadows {
    /// How far ahead of the camera they fade out. The shorter, the sharper a directional light's are.
    pub within: f32,
    /// The side of the shadow map, in texels.
    pub size: u32,
}

impl Shadows {
    /// The sizes that a map may have.
    pub const SIZES: std::ops::RangeInclusive<u32> = 16..=4096;
}

impl Default for Shadows {
    fn default() -> Self {
        Self { within: 30.0, size: 2048 }
    }
}
