//! A square of night sky that repeats without a seam.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};

use crate::noise::{fractal, ramp};

/// Texels along a side.
pub const SIDE: u32 = 1024;

/// The light of the stars on each texel.
pub fn scatter() -> Vec<Vec3> {
    let mut random = fastrand::Rng::with_seed(2008);
    let mut sky = vec![Vec3::ZERO; (SIDE * SIDE) as usize];
    for rank in 0..3000 {
        let star = vec2(random.f32(), random.f32()) * SIDE as f32;
        let tint = vec3(1.0, 0.82, 0.62).lerp(vec3(0.68, 0.8, 1.0), random.f32());
        let brightness = 9.0 / (rank as f32 + 4.0).sqrt();
        let width = 0.45 + 0.25 * brightness;
        for texel in (0..13 * 13_u8).map(|index| star + vec2((index % 13).into(), (index / 13).into()) - 6.0)
        {
            let distance = (texel.floor() + 0.5).distance_squared(star);
            sky[index(texel)] += tint * brightness * libm::expf(-distance / width);
        }
    }
    sky
}

pub fn colour(uv: Vec2, sky: &[Vec3]) -> Vec3 {
    // Each axis of the image goes once round a circle, so the noise repeats both ways.
    let (across, down) = (Vec2::from_angle(TAU * uv.x), Vec2::from_angle(TAU * uv.y));
    let point = vec3(across.x + 0.5 * down.y, down.x + 0.5 * across.y, across.y - down.y) * 0.6;
    let glow = |shift: f32| ramp(-0.2, 0.8, fractal(point + shift, 6, 0.6));
    let dust = vec3(0.02, 0.05, 0.11) * glow(0.0) + vec3(0.06, 0.02, 0.07) * glow(9.0);
    vec3(0.008, 0.01, 0.025) + dust + sky[index(uv * SIDE as f32)]
}

fn index(texel: Vec2) -> usize {
    let texel = texel.floor().rem_euclid(Vec2::splat(SIDE as f32));
    (texel.y * SIDE as f32 + texel.x) as usize
}
