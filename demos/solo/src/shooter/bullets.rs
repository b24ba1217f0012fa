//! The enemies' bullets, and the nova that sweeps them away.

use cerium::prelude::*;

use super::art::{Art, Hue};
use super::rules::News;
use super::ship::Quarry;
use super::{heading, is_outside, layer};

pub const RADIUS: f32 = 0.08;

#[derive(Clone, Copy)]
pub struct Bullet {
    hue: Hue,
    /// How fast it turns to its left at first, in radians a second.
    curl: f32,
}

/// A ring that grows until it has passed over the whole arena.
#[derive(Clone, Copy)]
pub struct Nova;

pub fn define(scene: &mut Scene, art: &Art) -> Result<()> {
    let core = Collider::sphere(RADIUS).on(layer::BULLET).hitting(layer::NOVA);
    scene.define(Kind::<Bullet>::new().colliding(core).on_move(curl).on_touch(fizzle))?;
    let front = Collider::sphere(1.0).on(layer::NOVA).hitting(0);
    scene.define(Kind::<Nova>::new().showing(art.nova).colliding(front).on_move(swell))?;
    Ok(())
}

/// Fires one bullet at `angle` from +X.
pub fn fire<T: Data>(me: &Actor<T>, hue: Hue, angle: f32, speed: f32, curl: f32) {
    let (way, shape) = (heading(angle), me.fact::<Art>().bullets[hue as usize]);
    let bullet = Spawn::new(Bullet { hue, curl }).showing(shape).rotated(Quat::from_rotation_z(angle));
    me.spawn_with(bullet.at(me.position.with_z(0.0) + way * 0.6).moving(way * speed));
}

/// The angle from an actor to the ship.
pub fn aim<T: Data>(me: &Actor<T>) -> f32 {
    (me.fact::<Quarry>().0 - me.position).truncate().to_angle()
}

/// It leaves its gun fast, and settles on a line that the player can read.
fn curl(me: &mut Actor<Bullet>) {
    let fresh = ramp(1.5, 0.0, me.age);
    let turn = Quat::from_rotation_z(me.data.curl * fresh * me.dt);
    (me.velocity, me.rotation) = (turn * me.velocity, turn * me.rotation);
    me.position += me.velocity * (1.0 + 0.8 * fresh) * me.dt;
    if fresh == 0.0 {
        me.set_move(cruise);
    }
}

fn cruise(me: &mut Actor<Bullet>) {
    me.coast();
    if is_outside(me.position, 0.4) {
        me.remove();
    }
}

fn fizzle(me: &mut Actor<Bullet>, _: Touch) {
    me.tell(News::Fizzled(me.position, me.data.hue));
    me.remove();
}

fn swell(me: &mut Actor<Nova>) {
    me.scale = Vec3::splat(0.5 + 34.0 * me.age);
    if me.scale.x > 40.0 {
        me.remove();
    }
}
