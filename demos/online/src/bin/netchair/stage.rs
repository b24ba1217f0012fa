//! The hall, and the attacks that fly through it.

use cerium::prelude::*;
use cerium_net::{PeerId, Room};
use cerium_online::netchair::hall::{HALF_SIDE, PILLAR_RADIUS, PILLARS};
use cerium_online::netchair::{Laser, NetChair, Shot};

use crate::chairs::colour_of;

const WALL: f32 = 2.6;
const DUSK: Vec4 = hex(0xf6c9a0);

pub struct Stage {
    glow: ParticlesId,
    trail: ParticlesId,
    sparks: ParticlesId,
}

impl Stage {
    pub fn build(scene: &mut Scene) -> Result<Self> {
        let clouds = |way: Vec3| ramp(0.5, 0.8, Noise(8).fractal(way * 1.5 / (way.y.abs() + 0.2), 4, 0.5));
        let sky =
            |way: Vec3| DUSK.lerp(hex(0x4f7fd0).lerp(hex(0xf0b8b0), clouds(way)), ramp(-0.03, 0.16, way.y));
        scene.set_sky(&Sky::from_fn(128, sky)?)?;
        scene.set_ambient(vec3(0.36, 0.35, 0.42));
        let sun = Light::sun(0.8).coloured(hex(0xffe6c4));
        scene.spawn(Node::shining(sun).at(vec3(4.0, 5.0, 2.5)).looking_at(Vec3::ZERO))?;
        scene.set_shadows(Shadows { within: 36.0, ..Shadows::default() });

        let carpet = Texture::from_fn(256, 256, |uv| {
            let (tile, within) = ((uv * 2.0).floor(), (uv * 2.0).fract());
            let colour = if tile.x == tile.y { hex(0x4b5672) } else { hex(0x5c6987) };
            let seam = ramp(0.48, 0.5, (within - 0.5).abs().max_element());
            colour.lerp(hex(0x2c3346), seam.max(0.35 * Noise(1).at((uv * 128.0).extend(0.0))))
        })?;
        let carpet = Material::textured(scene.add_texture(&carpet)?);
        // It reaches beyond the walls, as far as a camera can.
        scene.spawn_mesh(&Mesh::plane(Vec2::splat(42.0)).tiled(Vec2::splat(10.5)), carpet)?;
        scene.spawn_mesh(&Mesh::ring(2.7, 3.0).moved(Vec3::Y * 0.01), hex(0xf2c14e))?;

        // A wall has only its inner face, so that a camera outside sees through it.
        let panel = Texture::from_fn(128, 128, |uv| match uv.y {
            ..0.06 => hex(0xfaf3e6),
            0.62..0.66 => hex(0xf2c14e),
            0.66.. => hex(0x2f7f86).lerp(hex(0x1f5a63), ramp(0.46, 0.5, (uv.x - 0.5).abs())),
            _ => hex(0xeadfcb),
        })?;
        let panel =
            Material { wrap: [Wrap::Repeat, Wrap::Clamp], ..Material::textured(scene.add_texture(&panel)?) };
        let wall = Mesh::quad(vec2(2.0 * HALF_SIDE, WALL)).tiled(vec2(13.0, 1.0));
        let wall = wall.moved(vec3(0.0, WALL / 2.0, -HALF_SIDE));
        let turns = (0..4).map(|side| Quat::from_rotation_y(side as f32 * std::f32::consts::FRAC_PI_2));
        scene.spawn_mesh(&Mesh::join(turns.map(|turn| wall.clone().rotated(turn))), panel)?;

        for pillar in PILLARS {
            scene.spawn_mesh(&planter().moved(vec3(pillar.x, 0.0, pillar.y)), WHITE)?;
        }
        let fading = Particles { colour: [WHITE, WHITE.with_w(0.0)], ..Particles::default() };
        let sparks =
            Particles { life: 0.7, size: [0.1, 0.04], gravity: -9.0 * Vec3::Y, streak: 0.04, ..fading };
        Ok(Self {
            glow: scene.add_particles(&Particles { life: 0.05, size: [0.42, 0.3], ..fading })?,
            trail: scene.add_particles(&Particles { life: 0.5, size: [0.45, 0.05], ..fading })?,
            sparks: scene.add_particles(&sparks)?,
        })
    }

    pub fn show_attacks(&self, scene: &mut Scene, netchair: &NetChair, room: &Room<NetChair>) -> Result<()> {
        let colour = |owner: PeerId| room.player(owner).map_or(WHITE, colour_of);
        for (owner, flight) in
            room.running::<Laser>().filter_map(|(owner, laser)| Some((owner, laser.flight?)))
        {
            scene.emit(self.glow, Burst::new(flight.position, 1, 0.0))?;
            string(scene, self.trail, [flight.before, flight.position], colour(owner))?;
        }
        for (owner, shot) in room.running::<Shot>() {
            if let Some(beam) = shot.beam {
                string(scene, self.glow, beam, colour(owner).with_w(shot.brightness * 0.5))?;
            }
        }
        for &(at, owner) in &netchair.bursts {
            let burst = Burst { colour: colour(owner).lerp(WHITE, 0.3), ..Burst::new(at, 120, 6.0) };
            scene.emit(self.sparks, Burst { velocity: 2.0 * Vec3::Y, ..burst })?;
        }
        Ok(())
    }
}

/// Sets particles along a line, so close that they make a beam.
fn string(scene: &mut Scene, particles: ParticlesId, [from, to]: [Vec3; 2], colour: Vec4) -> Result<()> {
    let beads = (from.distance(to) * 8.0).ceil().min(300.0);
    for bead in 0..beads as u32 {
        scene.emit(particles, Burst { colour, ..Burst::new(to.lerp(from, bead as f32 / beads), 1, 0.0) })?;
    }
    Ok(())
}

/// A pillar: a tall pot with a shrub in it.
fn planter() -> Mesh {
    let r = PILLAR_RADIUS;
    let outline = [(0.85, 0.0), (0.92, 1.5), (1.05, 1.52), (1.05, 1.75), (0.9, 1.75), (0.0, 1.7)];
    let pot = Mesh::lathe(&outline.map(|(radius, y)| vec2(radius * r, y))).flat().coloured(hex(0xd9825b));
    let leaves = |at: Vec3, radius: f32| {
        let ball = Spokes(8).sphere(radius).moved(at).bent(|p| p + (Noise(2).at(p * 3.0) - 0.5) * 0.3).flat();
        ball.painted(|position, _| hex(0x2f7d45).lerp(hex(0x8fcf5a), ramp(1.8, 3.4, position.y)))
    };
    Mesh::join([pot, leaves(vec3(0.0, 2.2, 0.0), 0.85), leaves(vec3(0.25, 2.9, 0.1), 0.55)])
}
