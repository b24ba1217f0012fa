//! The enemies of the waves. They are one kind of actor, and differ in their looks and their moves.

use std::f32::consts::{PI, TAU};

use cerium::prelude::*;

use super::art::{Art, Hue};
use super::bullets::{Nova, aim, fire};
use super::rules::News;
use super::ship::Gem;
use super::{ARENA, heading, is_outside, layer};

#[derive(Clone, Copy)]
pub enum Breed {
    /// Flies in a snaking line.
    Dart,
    /// Dives in from above or below.
    Swooper,
    /// Stops, and throws out a spiral.
    Spinner,
    /// Stops, and fires fans at the ship.
    Gunship,
}

#[derive(Clone, Copy)]
pub struct Enemy {
    health: i32,
    worth: u32,
    size: f32,
    hue: Hue,
    /// The height at which it came in.
    lane: f32,
}

pub fn define(scene: &mut Scene) -> Result<()> {
    let hull = Collider::sphere(0.62).on(layer::ENEMY).hitting(layer::SHOT | layer::NOVA);
    scene.define(Kind::<Enemy>::new().colliding(hull).on_touch(be_hit))?;
    Ok(())
}

/// Brings one in from the right.
pub fn send(scene: &mut Scene, art: &Art, breed: Breed, lane: f32) -> Result<()> {
    let (craft, hue, health, worth, size, first_move): (_, _, _, _, _, fn(&mut Actor<Enemy>)) = match breed {
        Breed::Dart => (art.dart, Hue::Rose, 2, 100, 0.9, snake),
        Breed::Swooper => (art.swooper, Hue::Amber, 3, 150, 1.0, swoop),
        Breed::Spinner => (art.spinner, Hue::Violet, 60, 800, 1.6, brake),
        Breed::Gunship => (art.gunship, Hue::Amber, 130, 1500, 2.3, brake),
    };
    let enemy = Spawn::new(Enemy { health, worth, size, hue, lane }).showing(craft.hull).scaled(size);
    let enemy = scene.spawn_with(enemy.at(vec3(ARENA.x + 2.5, lane, 0.0)).on_move(first_move))?;
    scene.spawn(Node::showing(craft.lights).under(enemy))?;
    Ok(())
}

/// Moves it, and lets it recover from the jolt of a hit.
fn advance(me: &mut Actor<Enemy>) {
    me.coast();
    me.scale = me.scale.lerp(Vec3::splat(me.data.size), 15.0 * me.dt);
    if me.age > 2.0 && is_outside(me.position, 3.0) {
        me.remove();
    }
}

/// Points it along its way, banking.
fn steer(me: &mut Actor<Enemy>, bank: f32) {
    me.rotation = Quat::from_rotation_z(me.velocity.truncate().to_angle()) * Quat::from_rotation_x(bank);
    advance(me);
}

/// Now and then, but never from outside the arena or from close by.
fn may_snipe(me: &mut Actor<Enemy>) -> bool {
    (-2.0..ARENA.x).contains(&me.position.x) && me.random.chance(0.4 * me.dt)
}

fn snake(me: &mut Actor<Enemy>) {
    let (phase, side) = (Vec2::from_angle(me.age * 2.0), me.data.lane.signum());
    me.velocity = vec3(-7.0, -4.5 * phase.x * side, 0.0);
    steer(me, 0.8 * phase.y * side);
    if may_snipe(me) {
        fire(me, Hue::Rose, aim(me), 6.5, 0.0);
    }
}

fn swoop(me: &mut Actor<Enemy>) {
    let side = me.data.lane.signum();
    me.velocity = heading(PI + side * 2.3 * ramp(0.7, 3.4, me.age)) * 10.0;
    steer(me, -side * ramp(0.5, 1.5, me.age) * 0.7);
    if may_snipe(me) {
        for speed in [5.0, 5.7, 6.4] {
            fire(me, Hue::Amber, aim(me), speed, 0.0);
        }
    }
}

fn brake(me: &mut Actor<Enemy>) {
    me.velocity = Vec3::NEG_X * (0.1 + 12.0 * ramp(1.4, 0.0, me.age));
    steer(me, 0.0);
    if me.age > 1.2 {
        me.set_move(if me.data.hue == Hue::Violet { spin } else { bombard });
    }
}

fn spin(me: &mut Actor<Enemy>) {
    let angle = PI + me.age * 1.3 * me.data.lane.signum();
    me.rotation = Quat::from_rotation_z(angle);
    me.velocity = vec3(-0.5, 0.0, 0.0);
    advance(me);
    if me.every(0.1) {
        (0..5u8).for_each(|arm| fire(me, Hue::Violet, angle + f32::from(arm) * TAU / 5.0, 4.2, 0.0));
    }
    if me.age > 7.0 {
        me.set_move(flee);
    }
}

fn bombard(me: &mut Actor<Enemy>) {
    let sway = libm::sinf(me.age * 1.1) * me.data.lane.signum();
    me.rotation = Quat::from_rotation_z(PI) * Quat::from_rotation_x(-0.35 * sway);
    me.velocity = vec3(-0.3, -1.2 * sway, 0.0);
    advance(me);
    if me.every(1.3) {
        for (ray, speed) in (-4..=4i8).flat_map(|ray| [4.4, 4.8, 5.2, 5.6, 6.0].map(|speed| (ray, speed))) {
            fire(me, Hue::Amber, aim(me) + f32::from(ray) * 0.17, speed, 0.0);
        }
    }
    if me.age > 9.0 {
        me.set_move(flee);
    }
}

fn flee(me: &mut Actor<Enemy>) {
    me.velocity += vec3(-3.0, 7.0 * me.data.lane.signum(), 0.0) * me.dt;
    advance(me);
}

fn be_hit(me: &mut Actor<Enemy>, other: Touch) {
    if is_outside(me.position, 0.5) {
        return;
    }
    // A nova touches it in every step, so it wears down even the largest.
    me.data.health -= if other.is::<Nova>() { 2 } else { 1 };
    me.scale = Vec3::splat(me.data.size * 1.08);
    if me.data.health <= 0 {
        let Enemy { worth, size, hue, .. } = me.data;
        me.tell(News::Destroyed { at: me.position, worth, size, hue });
        for _ in 0..worth / 100 {
            let scatter = me.random.direction().with_z(0.0) * 4.0 * size;
            me.spawn(Gem, me.position, scatter);
        }
        me.remove();
    }
}
