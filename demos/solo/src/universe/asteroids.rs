//! The belt: thousands of rocks, each an actor that the SPEs move along its own orbit.

use std::f32::consts::TAU;

use cerium::prelude::*;
use cerium::render::TapestryId;

use super::bodies::orbital_speed;

const ROCKS: usize = 4000;
/// From the Sun to the middle of the belt.
const DISTANCE: f32 = 38.0;
/// A rock under this size gets a coarser mesh.
const PEBBLE: f32 = 0.085;

/// Each is a turn of so many radians a second about its own direction.
#[derive(Clone, Copy)]
struct Rock {
    orbit: Vec3,
    tumble: Vec3,
}

fn orbit(me: &mut Actor<Rock>) {
    // Close enough for a step's small angle, and it needs no sine.
    let turn = |speed: Vec3| Quat::from_vec4((speed * me.dt / 2.0).extend(1.0)).normalize();
    (me.position, me.rotation) =
        (turn(me.data.orbit) * me.position, (turn(me.data.tumble) * me.rotation).normalize());
}

pub fn add(scene: &mut Scene, map: TapestryId) -> Result<()> {
    scene.spawn(Node::shining(Light::point(1.3 * DISTANCE * DISTANCE)))?;
    scene.set_ambient(Vec3::splat(0.06));
    scene.define(Kind::<Rock>::new().on_move(orbit))?;

    let mut shapes = |spokes| {
        let rock = |(seed, tint)| {
            let lumpy =
                |at: Vec3| at * vec3(1.25, 0.8, 1.0) * (1.0 + 0.6 * Noise(seed).fractal(at * 0.9, 3, 0.45));
            scene.add_shape(
                &Spokes(spokes).sphere(1.0).bent(lumpy),
                Material { colour: hex(tint), ..Material::textured(map) },
            )
        };
        (0..).zip([0xe8d0b4, 0xc8b8a8, 0xe0b890, 0xb0a8a4, 0xf0e0cc]).map(rock).collect::<Result<Vec<_>, _>>()
    };
    let (pebbles, boulders) = (shapes(5)?, shapes(11)?);

    let mut random = Random::new(1801);
    for _ in 0..ROCKS {
        // A sum of even chances heaps up in the middle.
        let mut heaped = |reach: f32| random.range(-reach..reach) + random.range(-reach..reach);
        let (distance, lean) = (DISTANCE + heaped(2.8), heaped(0.025));
        let plane = Quat::from_rotation_y(random.range(0.0..TAU)) * Quat::from_rotation_x(lean);
        let position = plane * Quat::from_rotation_y(random.range(0.0..TAU)) * Vec3::X * distance;
        let rock =
            Rock { orbit: plane * Vec3::Y * orbital_speed(distance), tumble: random.direction() * 0.5 };
        let size = 0.029 / random.range(0.02..1.0).sqrt();
        let shape = random.pick(if size < PEBBLE { &pebbles } else { &boulders });
        let facing = Quat::from_scaled_axis(random.direction() * 2.0);
        scene.spawn_with(Spawn::new(rock).at(position).rotated(facing).scaled(size).showing(shape))?;
    }
    Ok(())
}

/// The haze of rocks too small to draw.
pub fn dust() -> Mesh {
    let ring = Mesh::sheet([96, 10], |uv| {
        Quat::from_rotation_y(TAU * uv.x) * Vec3::X * (DISTANCE + 14.0 * uv.y - 7.0)
    });
    ring.painted(|at, _| hex(0xd8a878).with_w(0.2 * ramp(7.0, 0.0, (at.length() - DISTANCE).abs())))
}
