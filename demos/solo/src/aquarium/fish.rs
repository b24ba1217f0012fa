//! How the fish behave. A fish has two states, [`school`] and [`flee`].

use std::f32::consts::TAU;

use cerium::prelude::*;

use super::sine;

/// How far a fish sees its neighbours, and how many of them it heeds.
pub const SIGHT: f32 = 0.55;
const COMPANY: usize = 10;

/// A calm fish looks about once in so many steps. A real one is no quicker.
const GLANCE: usize = 8;

/// How near the pointer's ray, and the shark, may come.
const POINTER_RANGE: f32 = 1.3;
const SHARK_RANGE: f32 = 2.4;

/// No fish dives below this.
const FLOOR: f32 = 1.0;

/// What the game tells every fish, each step.
#[derive(Clone, Copy)]
pub struct Today {
    pub time: f32,
    pub pointer: Option<Ray>,
    pub is_lure: bool,
    pub shark: Vec3,
}

#[derive(Clone, Copy)]
pub struct Fish {
    habit: Habit,
    is_afraid: bool,
    /// The velocity that it chose last, and the steps until it chooses again.
    wish: Vec3,
    patience: usize,
}

impl Fish {
    pub fn new(habit: Habit, wish: Vec3, random: &mut Random) -> Self {
        Self { habit, is_afraid: false, wish, patience: random.below(GLANCE) }
    }
}

/// Where a fish would swim if it were alone.
#[derive(Clone, Copy)]
pub enum Habit {
    /// Round and round in a tall ball, at these shares of its size.
    Mill { radius: f32, height: f32 },
    /// Along a winding road, so many seconds behind the leader.
    Stream { lag: f32, offset: Vec3 },
    /// To and fro over a head of coral.
    Hover { home: Vec3, lag: f32 },
    /// In a slow circle of its own.
    Graze { centre: Vec3, turn: f32, phase: f32 },
}

impl Habit {
    /// Where a fish starts, and how fast.
    pub fn start(self, random: &mut Random) -> (Vec3, Vec3) {
        let anywhere = Vec2::from_angle(random.range(0.0..TAU));
        let (at, _) = self.goal(0.0, BALL + vec3(anywhere.x, 0.0, anywhere.y));
        (at, self.goal(0.0, at).1)
    }

    /// Where a fish that is `here` belongs, and its velocity there.
    fn goal(self, time: f32, here: Vec3) -> (Vec3, Vec3) {
        match self {
            Self::Mill { radius, height } => {
                let axis = BALL + vec3(1.1 * sine(0.3 * time + 2.5 * height) * height, 4.2 * height, 0.0);
                let out = (here - axis).with_y(0.0).normalize_or(Vec3::X);
                let girth = 4.6 * radius * (1.0 - 0.75 * height * height);
                (
                    axis + out * girth + Vec3::Y * 0.22 * girth * out.x,
                    Vec3::Y.cross(out) * (1.2 + 0.2 * girth),
                )
            }
            Self::Stream { lag, offset } => {
                let angle = 0.16 * (time - lag) + 4.2;
                let (round, wave) = (Vec2::from_angle(angle), Vec2::from_angle(3.0 * angle));
                let at = vec3(
                    12.0 * round.x,
                    6.4 - 2.6 * round.x - 2.0 * round.y + 0.7 * wave.y,
                    7.5 * round.y - 3.0,
                );
                (
                    at + offset,
                    0.16 * vec3(-12.0 * round.y, 2.6 * round.y - 2.0 * round.x + 2.1 * wave.x, 7.5 * round.x),
                )
            }
            Self::Hover { home, lag } => circle(home, vec2(0.9, 0.35), 0.7, 0.7 * time - lag + 0.3 * home.x),
            Self::Graze { centre, turn, phase } => circle(centre, vec2(3.2, 1.3), turn, turn * time + phase),
        }
    }
}

/// The middle of the sardines' ball.
const BALL: Vec3 = vec3(3.0, 8.6, 0.5);

/// A place on a level ellipse, and the velocity there at `turn` radians a second.
fn circle(centre: Vec3, reach: Vec2, turn: f32, angle: f32) -> (Vec3, Vec3) {
    let (out, level) = (Vec2::from_angle(angle), |flat: Vec2| vec3(flat.x, 0.0, flat.y));
    (centre + level(out * reach), level(out.perp() * reach) * turn)
}

/// A calm fish swims as it chose to, and keeps an eye out.
pub fn school(me: &mut Actor<Fish>) {
    let today: Today = me.fact();
    if me.data.patience == 0 {
        (me.data.wish, me.data.patience) = (choose(me, &today), GLANCE);
    }
    me.data.patience -= 1;
    me.velocity += (me.data.wish - me.velocity) * 4.0 * me.dt;
    if let Some(away) = danger(&today, me.position) {
        me.velocity = me.velocity * 0.6 + (away + me.random.direction() * 0.25) * 3.5;
        me.data.is_afraid = true;
        me.set_move(flee);
    }
    swim(me);
}

/// It keeps to its habit, swims as its neighbours do, gives them room, and bolts a little when they bolt.
fn choose(me: &Actor<Fish>, today: &Today) -> Vec3 {
    let (goal, drift) = me.data.habit.goal(today.time, me.position);
    let wish = drift + ((goal - me.position) * 0.55).clamp_length_max(2.2);

    let (mut flow, mut room, mut panic) = (wish * 4.0, Vec3::ZERO, Vec3::ZERO);
    let mut voices = 4.0;
    for other in me.neighbours::<Fish>().take(COMPANY) {
        let apart = me.position - other.position;
        room += apart / (apart.length_squared() + 0.01);
        panic += if other.data.is_afraid { other.velocity } else { Vec3::ZERO };
        (flow, voices) = (flow + other.velocity, voices + 1.0);
    }
    let lure = today.pointer.filter(|_| today.is_lure).map_or(Vec3::ZERO, |ray| off_ray(ray, me.position));
    flow / voices + room * 0.06 + panic * 0.02 - lure.clamp_length_max(2.0)
}

/// A frightened fish heeds nothing but the danger, until it has been clear of that for a moment.
fn flee(me: &mut Actor<Fish>) {
    let away = danger(&me.fact(), me.position);
    me.velocity += (away.unwrap_or_default() * 22.0 - me.velocity * 3.0) * me.dt;
    if away.is_none() && me.age > 0.35 {
        me.data.is_afraid = false;
        me.set_move(school);
    }
    swim(me);
}

/// The way out, for a fish that is too near the pointer or the shark.
fn danger(today: &Today, at: Vec3) -> Option<Vec3> {
    let pointer = today.pointer.filter(|_| !today.is_lure).map(|ray| (off_ray(ray, at), POINTER_RANGE));
    let mut dangers = pointer.into_iter().chain([(at - today.shark, SHARK_RANGE)]);
    dangers
        .find(|(away, range)| away.length_squared() < range * range)
        .map(|(away, _)| away.normalize_or(Vec3::Y))
}

/// From the nearest point of a ray to `at`.
fn off_ray(ray: Ray, at: Vec3) -> Vec3 {
    (at - ray.origin).reject_from_normalized(ray.direction)
}

/// Moves a fish on, and turns it after its velocity. Fish stay nearly level, and cannot spin on the spot.
fn swim(me: &mut Actor<Fish>) {
    me.velocity.y += (FLOOR - me.position.y).max(0.0) * 30.0 * me.dt;
    me.coast();
    me.face(me.rotation * Vec3::NEG_Z + me.velocity * vec3(1.0, 0.55, 1.0) * 7.0 * me.dt);
}

#[derive(Clone, Copy)]
pub struct Shark;

/// The shark cruises in a loop that brushes the sardines.
pub fn prowl(me: &mut Actor<Shark>) {
    let (at, velocity) = circle(vec3(-1.0, 8.6, -1.0), vec2(11.0, 7.0), -0.17, 2.85 - 0.17 * me.age);
    me.position = at + Vec3::Y * 0.8 * sine(0.3 * me.age);
    me.face(velocity);
}
