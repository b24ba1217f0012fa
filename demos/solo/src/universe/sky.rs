//! The Milky Way as a painted band, and the stars as small glowing squares, which stay sharp at any size.

use std::f32::consts::TAU;

use cerium::prelude::*;
use cerium_assets::universe::GALAXY;

use super::bodies::attach;

/// So far that no journey brings them closer.
const FAR: f32 = 1e5;
const STARS: usize = 13_000;

pub fn add(scene: &mut Scene) -> Result<()> {
    let slant = Quat::from_rotation_y(1.92) * Quat::from_rotation_z(-0.16) * Quat::from_rotation_x(0.3);
    let sky =
        scene.spawn(Node { transform: Transform::IDENTITY.rotated(slant).scaled(FAR), ..Node::default() })?;

    let band = Mesh::sheet([48, 6], |uv| {
        1.1 * (Quat::from_rotation_y(-TAU * uv.x)
            * Quat::from_rotation_x((0.5 - uv.y) * TAU / 8.0)
            * Vec3::NEG_Z)
    });
    // No view is wide enough to tell that it goes round twice.
    let band = band.tiled(vec2(2.0, 1.0));
    let galaxy = scene.add_texture(&Texture::from_bytes("galaxy.jpg", GALAXY)?)?;
    attach(
        scene,
        sky,
        &band,
        Material {
            colour: hex(0xe4e4ff),
            wrap: [Wrap::Repeat, Wrap::Clamp],
            ..Material::textured(galaxy).unlit()
        },
    )?;

    let spot = Texture::from_fn(32, 32, |uv| {
        let out = (uv * 2.0 - 1.0).length();
        WHITE.with_w(0.8 * ramp(0.55, 0.0, out) + 0.2 * ramp(1.0, 0.0, out))
    })?;
    let material = Material::textured(scene.add_texture(&spot)?).glowing();
    // Blended things are drawn in the order of their middles, so one mesh all around would shine through the rings.
    let mut patches = vec![Mesh::default(); 27];
    let mut random = Random::new(1610);
    for _ in 0..STARS {
        let way = (random.direction() * vec3(1.0, random.range(0.25..1.4), 1.0)).normalize();
        let [x, y, z] = (way * 1.49 + 1.5).to_array().map(|third| third as usize);
        let patch = &mut patches[x + 3 * y + 9 * z];
        *patch = std::mem::take(patch).joined(star(way, &mut random));
    }
    patches.iter().try_for_each(|patch| attach(scene, sky, patch, material).map(drop))
}

/// A few are bright, and many are faint.
fn star(way: Vec3, random: &mut Random) -> Mesh {
    let brightness = 0.3 / random.range(0.002..1.0).sqrt();
    let colour = hex(0xffc890).lerp(hex(0x98b8ff), random.range(0.0..1.0)).lerp(WHITE, 0.3);
    let square =
        Mesh::quad(Vec2::splat(0.0028 + 0.0013 * brightness)).coloured(colour.with_w(brightness.min(1.0)));
    square.rotated(Quat::from_rotation_arc(Vec3::Z, -way)).moved(way)
}
