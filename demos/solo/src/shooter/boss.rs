//! The Crown. Each of its states is a move behaviour, and sets the next:
//!
//! `descend`, then `bloom`, `weave` and `lance` in turn; `rage` once it is badly hurt; and at last `break_up`.

use std::f32::consts::{PI, TAU};

use cerium::prelude::*;

use super::art::{Art, Hue};
use super::bullets::{Nova, aim, fire};
use super::rules::News;
use super::{ARENA, layer};

const HEALTH: i32 = 2700;
const STATION: Vec3 = vec3(7.0, 0.0, 0.0);

#[derive(Clone, Copy)]
pub struct Boss {
    health: i32,
    /// The seconds since it came, which go on from state to state.
    time: f32,
    /// Counts its volleys.
    volley: u16,
}

impl Boss {
    /// From one down to zero.
    pub fn health(&self) -> f32 {
        self.health.max(0) as f32 / HEALTH as f32
    }
}

/// A ring of blades that the boss carries.
#[derive(Clone, Copy)]
struct Wheel {
    speed: f32,
}

pub fn define(scene: &mut Scene, art: &Art) -> Result<()> {
    let core = Collider::sphere(2.1).on(layer::ENEMY).hitting(layer::SHOT);
    scene.define(Kind::<Boss>::new().showing(art.core.hull).colliding(core).on_move(descend))?;
    Ok(scene.define(Kind::<Wheel>::new().on_move(turn))?)
}

fn turn(me: &mut Actor<Wheel>) {
    me.rotation = Quat::from_rotation_z(me.age * me.data.speed);
}

pub fn send(scene: &mut Scene, art: &Art) -> Result<NodeId> {
    let boss = Boss { health: HEALTH, time: 0.0, volley: 0 };
    let boss = scene.spawn_actor(boss, vec3(ARENA.x + 9.0, 0.0, 0.0), Vec3::ZERO)?;
    scene.spawn(Node::showing(art.core.lights).under(boss))?;
    for (craft, speed) in art.wheels.into_iter().zip([0.9, -0.35]) {
        let wheel = scene.spawn_with(Spawn::new(Wheel { speed }).showing(craft.hull).under(boss))?;
        scene.spawn(Node::showing(craft.lights).under(wheel))?;
    }
    Ok(boss)
}

/// Eases it towards a place that is `height` above its station.
fn hover(me: &mut Actor<Boss>, height: f32) {
    me.data.time += me.dt;
    me.velocity = (STATION + Vec3::Y * height - me.position) * 1.2;
    me.coast();
    let lean = Vec2::from_angle(me.data.time * 0.7) * 0.22;
    me.rotation = Quat::from_rotation_y(lean.x - 0.2) * Quat::from_rotation_x(lean.y);
}

/// Whether a volley is due, which it then counts. Each state opens with a moment's peace.
fn volley(me: &mut Actor<Boss>, seconds: f32) -> Option<f32> {
    (me.age > 0.8 && me.every(seconds)).then(|| {
        me.data.volley = me.data.volley.wrapping_add(1);
        f32::from(me.data.volley)
    })
}

fn descend(me: &mut Actor<Boss>) {
    hover(me, 0.0);
    if me.age > 3.0 {
        me.set_touch(Some(be_hit));
        me.set_move(bloom);
    }
}

/// A ring of petals, with a way through between each two.
fn flower(me: &Actor<Boss>, hue: Hue, petals: u8, turn: f32, curl: f32) {
    for (petal, place) in (0..petals).flat_map(|petal| (-12..=12i8).map(move |place| (petal, place))) {
        let across = f32::from(place) / 12.0;
        let angle = turn + (f32::from(petal) + 0.24 * across) * TAU / f32::from(petals);
        fire(me, hue, angle, 3.3 - 0.8 * across * across, curl);
    }
    me.tell(News::Volley(me.position, hue));
}

fn bloom(me: &mut Actor<Boss>) {
    hover(me, 0.0);
    if let Some(volley) = volley(me, 0.65) {
        let hue = if volley % 2.0 == 0.0 { Hue::Rose } else { Hue::Violet };
        flower(me, hue, 14, volley * 0.05, 0.4);
    }
    if me.age > 8.0 {
        me.set_move(weave);
    }
}

/// Two spirals that turn against each other, in dashes.
fn weave(me: &mut Actor<Boss>) {
    hover(me, libm::sinf(me.age * 0.7));
    if me.age > 0.8 && (me.age * 2.5).fract() < 0.5 && me.every(1.0 / 30.0) {
        for (arm, (hue, way)) in
            (0..12u8).flat_map(|arm| [(arm, (Hue::Amber, 1.0)), (arm, (Hue::Rose, -1.0))])
        {
            fire(me, hue, way * me.age * 0.42 + f32::from(arm) * TAU / 12.0, 3.2, way * 0.9);
        }
    }
    if me.age > 8.0 {
        me.set_move(lance);
    }
}

/// It sweeps up and down, and throws spears at the ship.
fn lance(me: &mut Actor<Boss>) {
    hover(me, 5.5 * libm::sinf(me.age * 1.1));
    if me.age > 2.0 && volley(me, 0.8).is_some() {
        for (ray, place) in (-5..=5i8).flat_map(|ray| (0..12u8).map(move |place| (ray, f32::from(place)))) {
            fire(me, Hue::Lime, aim(me) + f32::from(ray) * 0.3, 5.0 + 0.25 * place, 0.0);
        }
        me.tell(News::Volley(me.position, Hue::Lime));
    }
    if me.age > 7.0 {
        me.set_move(bloom);
    }
}

fn rage(me: &mut Actor<Boss>) {
    hover(me, 1.5 * libm::sinf(me.age * 0.6));
    if let Some(volley) = volley(me, 0.6) {
        let hue = [Hue::Rose, Hue::Amber, Hue::Lime, Hue::Violet][volley as usize % 4];
        flower(me, hue, 16, PI + volley * 0.04, 0.7 * libm::sinf(volley * 0.2));
    }
}

fn break_up(me: &mut Actor<Boss>) {
    let tremble = me.random.range(-4.0..4.0);
    hover(me, tremble);
    if me.every(0.11) {
        let at = me.position + me.random.direction().with_z(0.0) * 4.0;
        me.tell(News::Destroyed { at, worth: 200, size: 1.3, hue: Hue::Amber });
    }
    if me.age > 2.6 {
        me.tell(News::Destroyed { at: me.position, worth: 10_000, size: 5.0, hue: Hue::Rose });
        me.tell(News::Won);
        me.remove();
    }
}

fn be_hit(me: &mut Actor<Boss>, _: Touch) {
    me.data.health -= 1;
    if me.data.health == HEALTH / 3 {
        me.tell(News::Destroyed { at: me.position, worth: 2000, size: 3.0, hue: Hue::Violet });
        me.spawn(Nova, me.position, Vec3::ZERO);
        me.set_move(rage);
    } else if me.data.health == 0 {
        me.spawn(Nova, me.position, Vec3::ZERO);
        me.set_touch(None);
        me.set_move(break_up);
    }
}
