//! The one noise that all the paintings use.

use cerium_scene::Noise;
pub use cerium_scene::ramp;
use glam::Vec3;

pub fn fractal(point: Vec3, layers: u32, roughness: f32) -> f32 {
    Noise(0).fractal(point, layers, roughness)
}

/// Three unrelated fractals, to push a point about with.
pub fn swirl(point: Vec3, layers: u32) -> Vec3 {
    Vec3::from([11.0, 37.0, 71.0].map(|shift| fractal(point + shift, layers, 0.5)))
}
