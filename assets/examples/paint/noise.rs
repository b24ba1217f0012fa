//! Smooth randomness in three dimensions. Sampled on a sphere, it has no seam and no pinched poles.

use glam::{Vec3, vec3};

/// Layers of gradient noise, each twice as fine and `roughness` times as strong. Mostly within ±0.5.
pub fn fractal(mut point: Vec3, layers: u32, roughness: f32) -> f32 {
    let (mut sum, mut strength) = (0.0, 1.0);
    for _ in 0..layers {
        sum += strength * gradient_noise(point);
        // Turning each layer hides the grid.
        point = vec3(point.y + point.z, point.z - point.y, point.x * -1.414) * 1.43 + 7.3;
        strength *= roughness;
    }
    sum
}

/// Three unrelated fractals, to push a point about with.
pub fn swirl(point: Vec3, layers: u32) -> Vec3 {
    Vec3::from([11.0, 37.0, 71.0].map(|shift| fractal(point + shift, layers, 0.5)))
}

/// Goes smoothly from 0 at `from` to 1 at `to`, whichever is larger.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn gradient_noise(point: Vec3) -> f32 {
    let (cell, within) = (point.floor(), point - point.floor());
    let ease = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let pull = |corner: Vec3| {
        let weight = Vec3::select(corner.cmpeq(Vec3::ONE), ease, 1.0 - ease).element_product();
        weight * gradient(cell + corner).dot(within - corner)
    };
    (0..8_u8).map(|bits| pull([bits & 1, (bits >> 1) & 1, bits >> 2].map(f32::from).into())).sum()
}

fn gradient(corner: Vec3) -> Vec3 {
    let seed = corner.to_array().iter().fold(0, |seed, &n| (seed << 21) ^ u64::from(n as i32 as u32));
    let [x, y, z, ..] = fastrand::Rng::with_seed(seed).u64(..).to_le_bytes();
    vec3(x.into(), y.into(), z.into()) / 127.5 - 1.0
}
