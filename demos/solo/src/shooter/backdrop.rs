//! A nebula, stars and a ringed planet. They never move, so they are drawn once, into a texture behind the arena.

use std::f32::consts::FRAC_PI_2;

use cerium::prelude::*;
use cerium::render::TapestryId;

use super::art::{falloff, glow};
use super::scenery::{EYE, SUN, sight};

/// Where they are set up, out of the game's sight.
const STUDIO: Vec3 = vec3(0.0, 500.0, 0.0);
const DEPTH: f32 = -120.0;
/// Where the sun shows, as shares of the picture from the top left.
const SUN_SPOT: Vec2 = vec2(0.77, 0.14);
const PLANET: Vec3 = vec3(-14.0, -19.0, -52.0);
const PLANET_RADIUS: f32 = 19.0;

pub struct Backdrop {
    texture: TapestryId,
    /// The size of picture that it was drawn for.
    size: [u32; 2],
}

impl Backdrop {
    pub fn new(scene: &mut Scene) -> Result<Self> {
        nebula(scene)?;
        stars(scene)?;
        planet(scene)?;
        let texture = scene.add_texture(&Texture::from_fn(1, 1, |_| BLACK)?)?;
        let material = Material { filter: Filter::Nearest, ..Material::textured(texture).unlit() };
        scene.spawn_mesh(&Mesh::quad(2.0 * sight(DEPTH)).moved(Vec3::Z * DEPTH), material)?;
        Ok(Self { texture, size: [0; 2] })
    }

    /// Draws it anew if the picture has changed its size, with one texel for each pixel.
    pub fn refresh(&mut self, game: &mut Game) -> Result<()> {
        if std::mem::replace(&mut self.size, game.size()) == self.size {
            return Ok(());
        }
        let pixels_a_unit = 1.0 / game.canvas.locate(Vec2::ONE).x;
        let size = (Canvas::FRAME * pixels_a_unit * sight(0.0) / super::ARENA)
            .round()
            .clamp(Vec2::ONE, Vec2::splat(8192.0));
        game.scene.set_texture(self.texture, &Texture::from_fn(size.x as u32, size.y as u32, |_| BLACK)?)?;
        let view = View { fov_y: 2.0 * libm::atanf(sight(0.0).y / EYE.z), ..View::new(STUDIO + EYE, STUDIO) };
        Ok(game.scene.draw_to(self.texture, &view.camera(), &game.settings)?)
    }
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
    scene.spawn_mesh(&Mesh::quad(2.0 * sight(DEPTH)).moved(STUDIO + Vec3::Z * DEPTH), material)?;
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
    scene.spawn_mesh(&Mesh::join(stars).joined(sun).moved(STUDIO), material)?;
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
    let axis =
        scene.spawn(Node { transform: Transform::at(STUDIO + PLANET).rotated(tilt), ..Node::default() })?;
    let globe = scene.add_shape(&Spokes(128).sphere(PLANET_RADIUS), bands)?;
    scene.spawn(Node::showing(globe).under(axis))?;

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
    let rings = scene.add_shape(&rings, Material { wrap: [Wrap::Clamp; 2], ..material })?;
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
    scene.spawn_mesh(&rim.moved(STUDIO + PLANET + way * lift), material)?;
    Ok(())
}
