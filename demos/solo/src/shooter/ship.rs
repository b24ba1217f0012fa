//! The player's ship, its shots, and the gems that it gathers.

use cerium::prelude::*;

use super::art::Art;
use super::rules::News;
use super::{ARENA, heading, is_outside, layer};

pub const SPEED: f32 = 13.0;
pub const SLOW_SPEED: f32 = 5.5;
/// How far from the origin it may fly.
pub const RANGE: Vec2 = vec2(ARENA.x - 0.8, ARENA.y - 0.6);
/// Only the light in its cockpit can be hit.
pub const RADIUS: f32 = 0.08;
pub const MOST_POWER: u32 = 3;
/// How long a new ship cannot be hurt.
const SAFE_SECONDS: f32 = 3.0;

/// A fact: what the player wants of the ship in this step.
#[derive(Clone, Copy, Default)]
pub struct Orders {
    pub way: Vec2,
    pub fire: bool,
    pub slow: bool,
    /// How many pairs of guns it has beside the first.
    pub power: u32,
}

/// A fact: where the ship is, or last was.
#[derive(Clone, Copy)]
pub struct Quarry(pub Vec3);

#[derive(Clone, Copy)]
pub struct Ship {
    bank: f32,
    shield: NodeId,
}

#[derive(Clone, Copy)]
pub struct Shot;

#[derive(Clone, Copy)]
pub struct Gem;

pub fn define(scene: &mut Scene, art: &Art) -> Result<()> {
    let cockpit = Collider::sphere(RADIUS).on(layer::SHIP).hitting(layer::BULLET | layer::ENEMY);
    scene.define(Kind::<Ship>::new().showing(art.ship.hull).colliding(cockpit).on_move(arrive))?;
    let tip = Collider::sphere(0.22).on(layer::SHOT).hitting(layer::ENEMY).fast();
    scene.define(Kind::<Shot>::new().showing(art.shot).colliding(tip).on_move(streak).on_touch(strike))?;
    let reach = Collider::sphere(0.7).on(0).hitting(layer::SHIP);
    scene
        .define(Kind::<Gem>::new().showing(art.gem).colliding(reach).on_move(drift).on_touch(be_gathered))?;
    Ok(())
}

/// A new ship, which flies in from the left.
pub fn launch(scene: &mut Scene, art: &Art) -> Result<NodeId> {
    let shield = scene.spawn(Node::showing(art.shield))?;
    let ship = scene.spawn_actor(Ship { bank: 0.0, shield }, vec3(-ARENA.x - 2.0, 0.0, 0.0), Vec3::ZERO)?;
    scene.set_parent(shield, Some(ship))?;
    scene.spawn(Node::showing(art.ship.lights).under(ship))?;
    Ok(ship)
}

/// A ship that poses for the title.
pub fn show_off(scene: &mut Scene, art: &Art) -> Result<NodeId> {
    let ship = scene
        .spawn_with(Spawn::new(Ship { bank: 0.0, shield: NodeId::default() }).scaled(3.2).on_move(pose))?;
    scene.spawn(Node::showing(art.ship.lights).under(ship))?;
    Ok(ship)
}

fn pose(me: &mut Actor<Ship>) {
    let sway = Vec2::from_angle(me.age * 0.9);
    me.position = vec3(-1.0 - 22.0 * libm::expf(-3.0 * me.age) + 0.6 * sway.x, -1.6 + 0.4 * sway.y, 3.0);
    me.rotation = Quat::from_rotation_y(-0.3) * Quat::from_rotation_x(-0.7 - 0.3 * sway.x);
}

fn arrive(me: &mut Actor<Ship>) {
    me.position.x += (-10.0 - me.position.x) * 6.0 * me.dt;
    me.rotation = Quat::from_rotation_x(ramp(0.0, 0.6, me.age) * std::f32::consts::TAU);
    if me.age > 0.6 {
        me.set_move(fly_shielded);
    }
}

fn fly_shielded(me: &mut Actor<Ship>) {
    fly(me);
    let (shield, left) = (me.data.shield, SAFE_SECONDS - me.age);
    // It flickers before it fails.
    let is_on = left > 1.0 || left > 0.0 && (left * 8.0).fract() > 0.5;
    me.later(move |scene| if is_on { scene.show(shield) } else { scene.hide(shield) });
    if left <= 0.0 {
        me.set_move(fly);
        me.set_touch(Some(crash));
    }
}

fn fly(me: &mut Actor<Ship>) {
    let orders = me.fact::<Orders>();
    me.velocity = orders.way.extend(0.0) * if orders.slow { SLOW_SPEED } else { SPEED };
    me.coast();
    me.position = me.position.truncate().clamp(-RANGE, RANGE).extend(0.0);
    me.data.bank += (-0.06 * me.velocity.y - me.data.bank) * 12.0 * me.dt;
    me.rotation = Quat::from_rotation_x(me.data.bank);

    if orders.fire && me.every(1.0 / 12.0) {
        let spread = if orders.slow { 0.008 } else { 0.055 };
        for (pair, side) in (0..=orders.power).flat_map(|pair| [(pair as f32, -1.0), (pair as f32, 1.0)]) {
            let (muzzle, angle) =
                (vec3(0.9 - 0.3 * pair, side * (0.14 + 0.17 * pair), 0.0), side * pair * spread);
            let shot = Spawn::new(Shot).at(me.position + muzzle).rotated(Quat::from_rotation_z(angle));
            me.spawn_with(shot.moving(heading(angle) * 42.0));
        }
        me.tell(News::Fired);
    }
}

fn crash(me: &mut Actor<Ship>, _: Touch) {
    me.tell(News::Crashed(me.position));
    me.remove();
}

/// A shot does not cross the whole arena, so it pays to fly forward.
fn streak(me: &mut Actor<Shot>) {
    me.coast();
    if me.age > 0.5 || is_outside(me.position, 0.3) {
        me.remove();
    }
}

fn strike(me: &mut Actor<Shot>, enemy: Touch) {
    me.tell(News::Struck(enemy.point));
    me.remove();
}

/// A gem falls behind, until the ship comes near.
fn drift(me: &mut Actor<Gem>) {
    me.velocity = me.velocity.lerp(vec3(-5.0, 0.0, 0.0), 2.5 * me.dt);
    me.coast();
    me.rotation = Quat::from_rotation_y(me.age * 5.0);
    if me.position.distance(me.fact::<Quarry>().0) < 4.5 {
        me.set_move(home);
    } else if me.position.x < -ARENA.x - 1.0 {
        me.remove();
    }
}

fn home(me: &mut Actor<Gem>) {
    let way = (me.fact::<Quarry>().0 - me.position).normalize_or_zero();
    me.velocity = me.velocity.lerp(way * 26.0, (2.0 + 12.0 * me.age).min(30.0) * me.dt);
    me.coast();
    // The ship is gone.
    if me.age > 3.0 {
        me.remove();
    }
}

fn be_gathered(me: &mut Actor<Gem>, _: Touch) {
    me.tell(News::Gathered(me.position));
    me.remove();
}
