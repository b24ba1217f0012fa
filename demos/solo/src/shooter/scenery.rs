//! What lies behind the arena: a nebula, a ringed planet, and rocks that tumble past.

use std::f32::consts::FRAC_PI_2;

use cerium::prelude::*;

use super::ARENA;
use super::art::{falloff, glow};

/// Where the camera stands.
pub const EYE: Vec3 = vec3(0.0, 0.0, 30.0);
/// The way to the sun.
const SUN: Vec3 = vec3(0.8, 0.55, 0.24);
/// Where it shows, as shares of the picture from the top left.
const SUN_SPOT: Vec2 = vec2(0.77, 0.14);
const PLANET: Vec3 = vec3(-14.0, -19.0, -52.0);
const PLANET_RADIUS: f32 = 19.0;

#[derive(Clone, Copy)]
struct Rock {
    /// Its axis, times its speed of turning.
    spin: Vec3,
}

pub fn build(scene: &mut Scene) -> Result<()> {
    scene.set_ambient(vec3(0.05, 0.05, 0.11));
    for (from, colour) in [(SUN, vec3(1.15, 1.0, 0.88)), (vec3(0.1, -0.3, 0.95), vec3(0.16, 0.2, 0.36))] {
        let transform = Transform::IDENTITY.rotated(Quat::from_rotation_arc(Vec3::Z, from.normalize()));
        scene.spawn(Node {
            transform,
            light: Some(Light { colour, ..Light::sun(1.0) }),
            ..Node::default()
        })?;
    }
    nebula(scene)?;
    stars(scene)?;
    planet(scene)?;
    rocks(scene)
}

/// Half the width and height that the camera sees at a depth, and some more for when it shakes.
pub fn sight(z: f32) -> Vec2 {
    ARENA * (EYE.z - z) / EYE.z * 1.05
}

fn nebula(scene: &mut Scene) -> Result<()> {
    let clouds = Texture::from_fn(480, 270, |uv| {
        let at = (uv * vec2(3.2, 1.8)).extend(0.5);
        let swirl = vec3(Noise(1).at(at), Noise(2).at(at * 1.3), 0.0);
        let (gas, dust) =
            (Noise(3).fractal(at * 1.4 + swirl, 6, 0.58), Noise(4).fractal(at * 2.2 - swirl, 4, 0.62));
        // A band of gas rises from the left, towards a sun at the top right.
        let band = ramp(0.62, 0.0, (uv.y - 0.62 + 0.5 * uv.x + 0.5 * gas).abs());
        let tint = hex(0x0f4a78).lerp(hex(0x7a2470), ramp(0.15, 0.85, uv.x + swirl.x));
        let sun = ((uv - SUN_SPOT) * vec2(1.78, 1.0)).length();
        let light = tint * band * band * ramp(-0.55, 0.6, gas)
            + hex(0xff8a5c) * 0.002 / (0.002 + sun * sun * (1.0 + 9.0 * sun));
        (hex(0x04050e) + light * (0.15 + 0.85 * ramp(0.32, -0.15, dust * ramp(0.0, 0.3, sun)))).with_w(1.0)
    })?;
    let material =
        Material { wrap: [Wrap::Clamp; 2], ..Material::textured(scene.add_texture(&clouds)?).unlit() };
    scene.spawn_mesh(&Mesh::quad(2.0 * sight(-120.0)).moved(Vec3::Z * -120.0), material)?;
    Ok(())
}

fn stars(scene: &mut Scene) -> Result<()> {
    let random = &mut Random::new(7);
    let stars = (0..700).map(|_| {
        let (at, rank) = (vec2(random.range(-1.0..1.0), random.range(-1.0..1.0)), random.range(0.0..1.0));
        let colour = random.pick(&[WHITE, hex(0xa8c8ff), hex(0xffd0a8)]).with_w(0.3 + 0.7 * rank);
        let star = Mesh::quad(Vec2::splat(0.36 + 0.75 * libm::powf(rank, 14.0))).coloured(colour);
        star.moved((at * sight(-115.0)).extend(-115.0))
    });
    let sun = [vec2(16.0, 16.0), vec2(5.0, 5.0), vec2(70.0, 1.1)]
        .map(|size| Mesh::quad(size).coloured(hex(0xffe6c8)));
    let sun = Mesh::join(sun).moved(((SUN_SPOT - 0.5) * vec2(2.0, -2.0) * sight(-115.0)).extend(-115.0));
    let material = glow(scene, [64, 64], |at| WHITE.with_w(falloff(at.length())))?;
    scene.spawn_mesh(&Mesh::join(stars).joined(sun), material)?;
    Ok(())
}

fn planet(scene: &mut Scene) -> Result<()> {
    let bands = Texture::from_fn(256, 384, |uv| {
        let round = Vec2::from_angle(uv.x * std::f32::consts::TAU) * 2.6;
        let height = uv.y + 0.022 * Noise(5).fractal(round.extend(uv.y * 26.0), 3, 0.55);
        let stripe = Noise(6).fractal(vec3(0.3, height * 17.0, 0.6), 4, 0.65);
        hex(0x101838)
            .lerp(hex(0x1a3f6b), ramp(-0.4, 0.15, stripe))
            .lerp(hex(0x44728f), ramp(0.1, 0.6, stripe))
    })?;
    let (bands, tilt) =
        (scene.add_texture(&bands)?, Quat::from_rotation_z(0.33) * Quat::from_rotation_x(0.36));
    let axis = scene.spawn(Node { transform: Transform::at(PLANET).rotated(tilt), ..Node::default() })?;
    let globe = scene.add_shape(&Spokes(128).sphere(PLANET_RADIUS), &Material::textured(bands))?;
    scene.define(Kind::<Rock>::new().on_move(tumble))?;
    scene.spawn_with(Spawn::new(Rock { spin: Vec3::Y * -0.03 }).showing(globe).under(axis))?;

    let grooves = Texture::from_fn(512, 1, |uv| {
        let dense = ramp(-0.5, 0.4, Noise(8).fractal(vec3(uv.x * 11.0, 0.4, 0.7), 5, 0.7));
        let edges = ramp(0.0, 0.15, uv.x) * ramp(1.0, 0.96, uv.x) * ramp(0.01, 0.03, (uv.x - 0.66).abs());
        hex(0x5a6aa0).lerp(hex(0xc8a0a0), uv.x * dense).with_w(0.5 * dense * edges)
    })?;
    let sun = tilt.inverse() * SUN;
    let shadow = |at: Vec3| ramp(0.9, 1.05, (at - sun * at.dot(sun).min(0.0)).length() / PLANET_RADIUS);
    let rings = Spokes(192).ring(1.3 * PLANET_RADIUS, 2.15 * PLANET_RADIUS);
    let rings = rings.painted(|at, _| Vec3::splat(0.05 + 0.95 * shadow(at)).extend(1.0));
    let material = Material::textured(scene.add_texture(&grooves)?).unlit().blended();
    let rings = scene.add_shape(&rings, &Material { wrap: [Wrap::Clamp; 2], ..material })?;
    scene.spawn(Node::showing(rings).under(axis))?;
    air(scene)
}

/// A rim of light round the planet's outline, on its sunny side.
fn air(scene: &mut Scene) -> Result<()> {
    let (way, distance) = (EYE - PLANET).normalize_and_length();
    // It stands where lines of sight graze the globe.
    let lift = PLANET_RADIUS * PLANET_RADIUS / distance;
    let radius = (PLANET_RADIUS * PLANET_RADIUS - lift * lift).sqrt();
    let rim = Spokes(128).ring(0.99 * radius, 1.1 * radius).rotated(Quat::from_rotation_x(FRAC_PI_2));
    let rim = rim.rotated(Quat::from_rotation_arc(Vec3::Z, way));
    let rim = rim.painted(|at, _| WHITE.with_w(0.12 + 0.88 * ramp(-0.5, 0.9, at.dot(SUN) / radius)));
    let material = glow(scene, [64, 1], |at| hex(0x4aa8ff).with_w(0.9 * falloff(at.x / 2.0 + 0.5)))?;
    scene.spawn_mesh(&rim.moved(PLANET + way * lift), material)?;
    Ok(())
}

fn rocks(scene: &mut Scene) -> Result<()> {
    let random = &mut Random::new(3);
    for seed in 0..6 {
        let lump = Spokes(10).sphere(1.0).bent(|at| at * (1.0 + 0.8 * Noise(seed).at(at * 1.1 + 0.3))).flat();
        let shape = scene.add_shape(&lump, &Material::coloured(hex(0x4a4458)))?;
        for _ in 0..6 {
            let z = random.range(-30.0..-7.0);
            let at = (vec2(random.range(-1.1..1.1), random.range(-1.0..1.0)) * sight(z)).extend(z);
            let rock = Spawn::new(Rock { spin: random.direction() * 0.7 }).showing(shape).at(at);
            let size = random.range(0.4..1.0);
            scene.spawn_with(
                rock.scaled(0.1 + size * size * size).moving(Vec3::NEG_X * random.range(3.0..5.0)),
            )?;
        }
    }
    Ok(())
}

fn tumble(me: &mut Actor<Rock>) {
    me.rotation = (Quat::from_scaled_axis(me.data.spin * me.dt) * me.rotation).normalize();
    me.coast();
    let edge = sight(me.position.z) + 2.0;
    if me.position.x < -edge.x {
        let height = me.random.range(-edge.y..edge.y);
        me.teleport(vec3(edge.x, height, me.position.z));
    }
}
