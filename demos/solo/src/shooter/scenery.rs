//! The lights, and rocks that tumble past behind the arena.

use cerium::prelude::*;

use super::ARENA;

/// Where the camera stands.
pub const EYE: Vec3 = vec3(0.0, 0.0, 30.0);
/// The way to the sun.
pub const SUN: Vec3 = vec3(0.8, 0.55, 0.24);

#[derive(Clone, Copy)]
struct Rock {
    /// Its axis, times its speed of turning.
    spin: Vec3,
}

pub fn build(scene: &mut Scene) -> Result<()> {
    scene.set_ambient(vec3(0.05, 0.05, 0.11));
    for (from, colour) in [(SUN, vec3(1.15, 1.0, 0.88)), (vec3(0.1, -0.3, 0.95), vec3(0.16, 0.2, 0.36))] {
        scene.spawn(Node::shining(Light { colour, ..Light::sun(1.0) }).at(from).looking_at(Vec3::ZERO))?;
    }
    rocks(scene)
}

/// Half the width and height that the camera sees at a depth, and some more for when it shakes.
pub fn sight(z: f32) -> Vec2 {
    ARENA * (EYE.z - z) / EYE.z * 1.05
}

fn rocks(scene: &mut Scene) -> Result<()> {
    scene.define(Kind::<Rock>::new().on_move(tumble))?;
    let random = &mut Random::new(3);
    for seed in 0..6 {
        let lump = Spokes(10).sphere(1.0).bent(|at| at * (1.0 + 0.8 * Noise(seed).at(at * 1.1 + 0.3))).flat();
        let shape = scene.add_shape(&lump, hex(0x4a4458))?;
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
