//! A player that needs no keyboard.

use cerium_net::Room;
use glam::{Vec3, vec2, vec3};

use super::{Controls, Laser, NetChair, hall};

/// Roams, turns on the player ahead whenever its shot is ready, and jumps at lasers.
pub struct Bot {
    random: fastrand::Rng,
    goal: Vec3,
}

impl Bot {
    /// Bots with different seeds go different ways.
    pub fn new(seed: u64) -> Self {
        Self { random: fastrand::Rng::with_seed(seed), goal: Vec3::ZERO }
    }

    /// What it does in this step.
    pub fn controls(&mut self, game: &NetChair, room: &Room<NetChair>) -> Controls {
        let Some(position) = game.position else { return Controls::default() };
        if position.distance(self.goal) < 3.0 || self.random.u32(..240) == 0 {
            let mut anywhere = || (2.0 * self.random.f32() - 1.0) * (hall::HALF_SIDE - 2.0);
            self.goal = vec3(anywhere(), 0.0, anywhere());
        }
        let prey = game.target(room).and_then(|player| player.pose).filter(|_| game.shot_wait < 0.4);
        let way = (prey.map_or(self.goal, |pose| pose.position) - position).with_y(0.0).normalize_or_zero();
        let ahead = way.dot(game.forward());
        let right = way.cross(game.forward()).y;
        let turn = if ahead > 0.0 { (6.0 * right).clamp(-1.0, 1.0) } else { right.signum() };
        let threatens = |laser: &Laser| {
            laser.victim == room.me()
                && laser.flight.is_some_and(|flight| flight.position.distance(position) < 3.0)
        };
        Controls {
            stick: vec2(turn, if prey.is_some() { 0.3 } else { 1.0 }),
            jump: room.running::<Laser>().any(|(_, laser)| threatens(laser)) && self.random.u32(..12) == 0,
            laser: self.random.u32(..60) == 0,
            shot: prey.is_some() && ahead > 0.99,
        }
    }
}
