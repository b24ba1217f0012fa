//! Rings, and the shadows that they and their planet throw on each other.
//!
//! A planet keeps its lean to the Sun, so the shadows never move, and are painted once.

use std::f32::consts::{PI, TAU};

use cerium::prelude::*;

use super::bodies::attach;

/// A ring's inner and outer edge in its planet's radii, how much light it stops, and its colour.
type Ring = (f32, f32, f32, u32);

const SATURN: [Ring; 5] = [
    (1.24, 1.53, 0.3, 0x9c8c7c),
    (1.53, 1.72, 0.85, 0xe0c8a0),
    (1.72, 1.95, 0.97, 0xf8e4c0),
    (2.03, 2.2, 0.75, 0xd0c0a8),
    (2.215, 2.27, 0.6, 0xdcd0c0),
];
const URANUS: [Ring; 3] =
    [(1.55, 1.7, 0.16, 0x90b0c8), (1.78, 1.83, 0.3, 0xa8c8dc), (1.94, 2.0, 0.7, 0xd0e8f4)];

/// Texels across the rings, and around them.
const TEXELS: [u32; 2] = [512, 1536];

/// Hangs a planet's rings on its axis, if it has any. `to_sun` is in the axis's own space.
pub fn add(scene: &mut Scene, planet: &str, axis: NodeId, to_sun: Vec3) -> Result<()> {
    let rings: &[Ring] = match planet {
        "Saturn" => &SATURN,
        "Uranus" => &URANUS,
        _ => return Ok(()),
    };
    let (inner, outer) = (rings[0].0 - 0.04, rings[rings.len() - 1].1 + 0.04);
    let radius = |u: f32| inner + (outer - inner) * u;
    let bands = Vec::from_iter((0..TEXELS[0]).map(|x| band(rings, radius(x as f32 / TEXELS[0] as f32))));
    let sunwards = Vec::from_iter((0..TEXELS[1]).map(|y| outwards(y as f32 / TEXELS[1] as f32).dot(to_sun)));
    let texture = Texture::from_fn(TEXELS[0], TEXELS[1], |uv| {
        let colour = bands[(uv.x * TEXELS[0] as f32) as usize];
        let behind = sunwards[(uv.y * TEXELS[1] as f32) as usize].min(0.0);
        // The square of the distance by which the way to the Sun misses the planet's centre.
        let miss = radius(uv.x) * radius(uv.x) * (1.0 - behind * behind);
        (colour * (0.012 + ramp(0.96, 1.08, miss))).with_w(colour.w)
    })?;
    let material = Material::textured(scene.add_texture(&texture)?).unlit().blended().two_sided();
    let material = Material { wrap: [Wrap::Clamp, Wrap::Repeat], ..material };
    attach(scene, axis, &Spokes(128).ring(inner, outer), material).map(drop)
}

/// As round meshes go round, by a share of a turn.
fn outwards(share: f32) -> Vec3 {
    Quat::from_rotation_y(TAU * share) * Vec3::Z
}

fn band(rings: &[Ring], radius: f32) -> Vec4 {
    let grooves = Noise(6).fractal(vec3(radius * 22.0, 0.4, 0.7), 4, 0.8);
    let off = |ring: &Ring| (ring.0 - radius).max(radius - ring.1);
    // A gap has the nearest ring's colour, or filtering would darken that ring's edge.
    let ring = rings.iter().min_by(|one, other| off(one).total_cmp(&off(other))).unwrap_or(&rings[0]);
    let alpha = if off(ring) <= 0.0 { ring.2 + 0.25 * grooves } else { 0.0 };
    (hex(ring.3) * (0.9 + 0.55 * grooves)).with_w(alpha)
}

/// A globe with the shadow of Saturn's rings on it, and so with many rows.
pub fn shaded_globe(to_sun: Vec3) -> Mesh {
    let globe = Mesh::sheet([80, 140], |uv| {
        let down = Vec2::from_angle(PI * uv.y);
        outwards(uv.x) * down.y + Vec3::Y * down.x
    });
    globe.painted(|at, _| {
        let radius = (at + to_sun * (-at.y / to_sun.y).max(0.0)).length();
        let past = |edge: f32| ramp(edge - 0.09, edge + 0.09, radius);
        let stopped: f32 = SATURN.iter().map(|ring| (past(ring.0) - past(ring.1)) * ring.2).sum();
        // The night side has no sunlight to lose.
        Vec3::splat(1.0 - 0.95 * stopped * ramp(-0.2, 0.1, at.dot(to_sun))).extend(1.0)
    })
}
