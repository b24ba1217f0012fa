//! What grows and lies about on the islands, and the clouds between them.

use std::f32::consts::TAU;

use cerium::glam::Vec3Swizzles;
use cerium::prelude::*;

use super::islands::{self, Island, chiselled};
use super::route;

const LEAVES: [Vec4; 6] =
    [hex(0x4fae45), hex(0x7cc43e), hex(0x3f9c4c), hex(0xf2a23a), hex(0xffa6c4), hex(0x66b83f)];
const PETALS: [Vec4; 4] = [WHITE, hex(0xffe14d), hex(0xff7d9c), hex(0xa48cff)];

/// Meshes that stop the fox, and those that do not.
#[derive(Default)]
pub struct Scenery {
    pub solid: Vec<Mesh>,
    pub soft: Vec<Mesh>,
}

impl Scenery {
    /// Plants trees and drops rocks on an island. They keep out of the circles in `taken`, and add their own.
    pub fn wood(&mut self, island: &Island, taken: &mut Vec<(Vec2, f32)>, random: &mut Random) {
        for _ in 0..(0.34 * island.radius * island.radius) as usize {
            let (at, size) = (somewhere(island, random), random.range(0.8..1.35));
            if route::distance(at) < 3.6 || taken.iter().any(|&(other, room)| at.distance(other) < room + 1.3)
            {
                continue;
            }
            taken.push((at, 1.2));
            let place = planted(at, size, random);
            if random.chance(0.22) {
                let rock = lump(6, 0.75, hex(0xb4adb8), random).stretched(vec3(1.2, 0.8, 1.0));
                self.solid.push(rock.transformed(place));
                continue;
            }
            let trunk = Spokes(6).lathe(&[vec2(0.13, 2.2), vec2(0.19, 0.4), vec2(0.34, -0.3)]);
            self.solid.push(trunk.coloured(hex(0x8a5a3a)).flat().transformed(place));
            self.soft.push(if random.chance(0.4) { pine(random) } else { crown(random) }.transformed(place));
        }
    }

    /// Sows grass, flowers and bushes.
    pub fn meadow(&mut self, island: &Island, taken: &[(Vec2, f32)], random: &mut Random) {
        for _ in 0..(1.5 * island.radius * island.radius) as usize {
            let at = somewhere(island, random);
            if route::distance(at) < 0.7
                || taken.iter().any(|&(other, room)| room > 1.2 && at.distance(other) < room)
            {
                continue;
            }
            let plant = match Noise(8).at(at.extend(0.5) / 2.5) + random.range(-0.2..0.2) {
                0.17.. => flower(random),
                ..-0.42 if route::distance(at) > 1.6 => {
                    lump(6, 0.5, hex(0x3f9c4c), random).moved(Vec3::Y * 0.15)
                }
                _ => tuft(random),
            };
            self.soft.push(plant.transformed(planted(at, random.range(0.7..1.2), random)));
        }
    }

    /// Lays flagstones along the way.
    pub fn pave(&mut self, taken: &[(Vec2, f32)], random: &mut Random) {
        for [from, to] in route::paths() {
            let count = (from.distance(to) / 0.85) as u8;
            for step in 0..count {
                let at = from.lerp(to, f32::from(step) / f32::from(count)) + random.direction().xz() * 0.18;
                let is_free = taken.iter().all(|&(other, room)| at.distance(other) > room - 0.5);
                if is_free && islands::ISLANDS.iter().any(|island| island.share(at) < 0.88) {
                    let colour = hex(0xeadcc0).lerp(hex(0xcdbfae), random.range(0.0..1.0));
                    let stone =
                        Spokes(6).lathe(&[vec2(0.0, 0.035), vec2(0.33, 0.035), vec2(0.42, -0.1)]).flat();
                    self.soft.push(stone.coloured(colour).transformed(planted(
                        at,
                        random.range(0.85..1.1),
                        random,
                    )));
                }
            }
        }
    }
}

/// Lily pads, on water at the origin.
pub fn lilies(random: &mut Random) -> Mesh {
    Mesh::join((0..9).map(|index| {
        let pad = Spokes(7).disc(random.range(0.18..0.34)).coloured(hex(0x58b94e));
        let bloom = (index % 3 == 0)
            .then(|| Spokes(5).lathe(&[vec2(0.0, 0.04), vec2(0.14, 0.13), vec2(0.0, 0.0)]).coloured(PINK));
        let out = Vec2::from_angle(2.4 * index as f32) * random.range(1.0..2.2);
        pad.joined(Mesh::join(bloom)).moved(vec3(out.x, 0.02 + 0.002 * index as f32, out.y))
    }))
}

fn somewhere(island: &Island, random: &mut Random) -> Vec2 {
    let out = Vec2::from_angle(random.range(0.0..TAU)) * random.range(0.0..0.76).sqrt();
    island.centre.xz() + out * island.radius
}

fn planted(at: Vec2, size: f32, random: &mut Random) -> Transform {
    Transform::at(islands::ground(at)).rotated(Quat::from_rotation_y(random.range(0.0..TAU))).scaled(size)
}

/// A dented ball, darker below.
fn lump(spokes: u32, radius: f32, colour: Vec4, random: &mut Random) -> Mesh {
    let dents = Noise(random.bits());
    let ball =
        Spokes(spokes).sphere(1.0).painted(|at, _| colour * Vec3::splat(0.85 + 0.2 * at.y).extend(1.0));
    chiselled(ball.bent(|at| at * radius * (1.0 + 0.35 * dents.at(at * 1.7 + 0.5))), 0.1, random)
}

fn crown(random: &mut Random) -> Mesh {
    let colour = random.pick(&LEAVES);
    let lumps = [(1.25, vec3(0.0, 3.0, 0.0)), (0.85, vec3(0.9, 2.4, 0.3)), (0.75, vec3(-0.8, 2.45, -0.35))];
    Mesh::join(lumps.map(|(radius, at)| lump(8, radius, colour, random).moved(at)))
}

fn pine(random: &mut Random) -> Mesh {
    let tier = |tier: f32| {
        let cone = Spokes(7).cone(1.35 - 0.33 * tier, 1.7).rotated(Quat::from_rotation_y(tier));
        cone.painted(|at, _| hex(0x1f7d55).lerp(hex(0x58b866), 0.5 + at.y / 1.7))
            .moved(Vec3::Y * (2.0 + 0.9 * tier))
    };
    chiselled(Mesh::join([0.0, 1.0, 2.0].map(tier)), 0.08, random)
}

/// A thin spike. It is lit as the ground is, so that grass does not glitter.
fn blade(height: f32, colour: Vec4) -> Mesh {
    let mut blade = Spokes(3).lathe(&[vec2(0.0, height), vec2(0.04, -0.05)]);
    blade.normals.fill(Vec3::Y);
    blade.painted(|at, _| hex(0x55a83f).lerp(colour, at.y.max(0.0) / height))
}

fn tuft(random: &mut Random) -> Mesh {
    Mesh::join([-0.45, 0.0, 0.45].map(|lean| {
        blade(random.range(0.22..0.38), hex(0xc3e663))
            .rotated(Quat::from_rotation_z(lean))
            .moved(Vec3::X * -0.1 * lean)
    }))
}

fn flower(random: &mut Random) -> Mesh {
    let bloom = Spokes(5).lathe(&[vec2(0.0, 0.35), vec2(0.085, 0.33), vec2(0.0, 0.27)]);
    blade(0.36, hex(0x7cc43e)).joined(bloom.coloured(random.pick(&PETALS)))
}

/// A heap of puffs, with its light painted on.
pub fn cloud(random: &mut Random) -> Mesh {
    let puff = |index: u8| {
        let along = f32::from(index) - 2.5;
        let spokes = if along.abs() < 1.0 { 10 } else { 7 };
        let radius = random.range(0.8..1.15) * (1.25 - 0.24 * along.abs());
        Spokes(spokes).sphere(radius).moved(vec3(0.85 * along, 0.55 * radius, random.range(-0.6..0.6)))
    };
    let heap = Mesh::join((0..6).map(puff)).stretched(vec3(1.0, 0.72, 1.0));
    heap.painted(|at, normal| hex(0xc9cdf2).lerp(hex(0xfffaf2), ramp(-0.5, 1.2, 0.6 * normal.y + 0.7 * at.y)))
}
