//! The way through the islands. The stars lie along it, the plants keep off it, and the pilot follows it.

use cerium::glam::Vec3Swizzles;
use cerium::prelude::*;

use super::fox::Fox;
use super::islands::{self, LEDGES};

pub const START: Vec2 = vec2(0.5, 11.0);
pub const RUIN: Vec2 = vec2(-4.5, -4.5);
pub const CRATES: [Vec2; 2] = [vec2(4.2, -5.4), vec2(5.6, -5.4)];
pub const BRIDGE: [Vec2; 2] = [vec2(8.5, -9.7), vec2(15.5, -17.7)];

/// Where the ferry starts, and where it turns back.
const FERRY: [Vec3; 2] = [vec3(0.7, 3.0, -32.9), vec3(-2.2, 7.0, -35.4)];
const FERRY_PERIOD: f32 = 6.0;

/// How to reach a stop.
#[derive(Clone, Copy, PartialEq)]
enum By {
    Running,
    Leaping,
    /// A leap, once the ferry waits at this end.
    Ferry(usize),
}

/// A place, how to reach it, and how high over the land a star hangs there.
const STOPS: [(Vec2, By, Option<f32>); 17] = [
    (START, By::Running, None),
    (vec2(1.2, 6.0), By::Running, Some(0.9)),
    (vec2(-0.6, 1.4), By::Running, Some(0.9)),
    (RUIN, By::Running, Some(2.0)),
    (vec2(0.8, -5.2), By::Running, None),
    (CRATES[0], By::Leaping, None),
    (CRATES[1], By::Leaping, Some(2.9)),
    (vec2(7.4, -8.4), By::Running, None),
    (vec2(12.0, -13.7), By::Running, Some(2.2)),
    (vec2(17.5, -20.0), By::Running, Some(0.9)),
    (vec2(17.2, -25.0), By::Running, Some(0.9)),
    (vec2(14.2, -28.2), By::Running, None),
    (vec2(LEDGES[0].x, LEDGES[0].z), By::Leaping, Some(0.9)),
    (vec2(LEDGES[1].x, LEDGES[1].z), By::Leaping, Some(0.9)),
    (vec2(FERRY[0].x, FERRY[0].z), By::Ferry(0), None),
    (vec2(-3.5, -38.9), By::Ferry(1), None),
    (vec2(-5.0, -43.0), By::Running, Some(0.9)),
];

pub fn stars() -> impl Iterator<Item = Vec3> {
    STOPS.into_iter().filter_map(|(at, _, star)| Some(islands::ground(at) + Vec3::Y * star?))
}

/// The stretches that lie on the land.
pub fn paths() -> impl Iterator<Item = [Vec2; 2]> {
    STOPS.windows(2).filter(|pair| pair[1].1 == By::Running).map(|pair| [pair[0].0, pair[1].0])
}

/// How far a place is from the way.
pub fn distance(at: Vec2) -> f32 {
    let to_stretch = |pair: &[(Vec2, By, Option<f32>)]| {
        let (from, along) = (pair[0].0, pair[1].0 - pair[0].0);
        at.distance(from + along * ((at - from).dot(along) / along.length_squared()).clamp(0.0, 1.0))
    };
    STOPS.windows(2).map(to_stretch).fold(f32::INFINITY, f32::min)
}

/// Where the ferry's deck is. It waits a while at each end.
pub fn ferry(time: f32) -> Vec3 {
    FERRY[0].lerp(FERRY[1], ramp(0.2, 0.8, (2.0 * (time / FERRY_PERIOD).fract() - 1.0).abs()))
}

/// Plays with the keys that a player has.
#[derive(Default)]
pub struct Pilot {
    next: usize,
    has_leapt: bool,
}

impl Pilot {
    pub fn fly(&mut self, game: &mut Game, fox: &Fox, ahead: Vec3) {
        let (stop, by, _) = STOPS[self.next];
        let mut way = stop - fox.feet.xz();
        if way.length() < 0.5 && fox.is_on_ground() && self.next + 1 < STOPS.len() {
            *self = Self { next: self.next + 1, has_leapt: false };
            return self.fly(game, fox, ahead);
        }
        if let By::Ferry(end) = by
            && !self.has_leapt
            && ferry(game.time + 0.7).distance(FERRY[end]) + ferry(game.time + 0.2).distance(FERRY[end]) > 0.3
        {
            way = Vec2::ZERO;
        } else if by != By::Running && !self.has_leapt && way.length() < 3.3 && fox.is_on_ground() {
            self.has_leapt = true;
            game.pilot.tap(Key::Space);
        }

        // Of the eight directions that the arrows give, it takes the nearest.
        let seen = vec2(ahead.xz().perp_dot(way), ahead.xz().dot(way));
        let least = (0.38 * way.length()).max(0.25);
        for (key, push) in
            [(Key::Right, seen.x), (Key::Left, -seen.x), (Key::Up, seen.y), (Key::Down, -seen.y)]
        {
            game.pilot.hold(key, push > least);
        }
    }
}
