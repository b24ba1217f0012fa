//! NetChair: office chairs with lasers, for two to eight players and no server.

mod attacks;
mod bot;
pub mod hall;

use std::collections::BTreeMap;

use cerium_net::{Commands, Event, PeerId, Player, Pose, Result, Room, World};
use glam::{Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub use self::attacks::{Laser, Shot};
pub use self::bot::Bot;

const SPEED: f32 = 6.0;
/// Radians a second.
const TURN: f32 = 2.6;
const JUMP: f32 = 8.5;
const GRAVITY: f32 = 18.0;
/// Seconds for which a chair spins after a hit.
const DIZZY: f32 = 1.0;
/// Seconds from one laser to the next.
pub const LASER_RELOAD: f32 = 4.0;
/// Seconds from one shot to the next.
pub const SHOT_RELOAD: f32 = 1.5;

/// What a player, or a bot, asks of its chair in one step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    /// Turns right by x and drives ahead by y, each from -1 to 1.
    pub stick: Vec2,
    /// Jumps, if the chair is on the floor.
    pub jump: bool,
    /// Sends a homing [`Laser`].
    pub laser: bool,
    /// Fires a [`Shot`] straight ahead.
    pub shot: bool,
}

/// One player's record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// How often it has hit others.
    pub hits: u32,
    /// How often it has been hit.
    pub falls: u32,
}

/// What all players agree on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scores(BTreeMap<PeerId, Score>);

impl Scores {
    const MOST: usize = 4096;

    /// A player's record.
    pub fn of(&self, player: PeerId) -> Score {
        self.0.get(&player).copied().unwrap_or_default()
    }

    /// Counts a hit on a victim who had `falls` at the time. Of two hits at the same time, only the first counts.
    fn hit(&mut self, attacker: PeerId, victim: PeerId, falls: u32) {
        // A cheat could name victims without end, until the scores were too large to send.
        let has_space =
            self.0.len() < Self::MOST || [attacker, victim].iter().all(|id| self.0.contains_key(id));
        if self.of(victim).falls == falls && attacker != victim && has_space {
            self.0.entry(victim).or_default().falls += 1;
            self.0.entry(attacker).or_default().hits += 1;
        }
    }
}

/// The game at one player's machine.
#[derive(Debug, Default)]
pub struct NetChair {
    /// Where our chair stands, once it has a place.
    pub position: Option<Vec3>,
    /// Its turn about the vertical. At zero it faces along -Z.
    pub heading: f32,
    velocity: Vec3,
    dizzy: f32,
    /// Seconds until the laser is ready.
    pub laser_wait: f32,
    /// Seconds until the shot is ready.
    pub shot_wait: f32,
    /// Where attacks burst in this step, and whose they were.
    pub bursts: Vec<(Vec3, PeerId)>,
}

impl World for NetChair {
    const GAME: &str = "NetChair 1";
    type Shared = Scores;

    fn commands(commands: &mut Commands<Self>) {
        commands.add::<Laser>().add::<Shot>();
    }
}

impl NetChair {
    /// Plays one step.
    pub fn step(&mut self, room: &mut Room<Self>, controls: Controls, dt: f32) -> Result<Vec<Event>> {
        self.act(room, controls, dt)?;
        room.update(self)
    }

    /// The part of a step that comes before the room's update.
    pub fn act(&mut self, room: &mut Room<Self>, controls: Controls, dt: f32) -> Result<()> {
        self.bursts.clear();
        let Some(me) = room.player(room.me()).filter(|_| room.is_in()) else { return Ok(()) };
        let start = self.position.unwrap_or_else(|| {
            // The starting places are a ring, and face its middle.
            self.heading = me.number as f32 * 2.4;
            -9.0 * self.forward()
        });
        let controls = if self.dizzy > 0.0 { Controls::default() } else { controls };
        let position = self.drive(start, controls, dt);
        self.position = Some(position);
        let spin = std::f32::consts::TAU * (self.dizzy / DIZZY).powi(2);
        room.set_pose(Pose { position, rotation: Quat::from_rotation_y(self.heading + spin) });

        (self.laser_wait, self.shot_wait) = ((self.laser_wait - dt).max(0.0), (self.shot_wait - dt).max(0.0));
        if controls.laser
            && self.laser_wait == 0.0
            && let Some(victim) = self.target(room)
        {
            self.laser_wait = LASER_RELOAD;
            room.launch(Laser::new(victim.id))?;
        }
        if controls.shot && self.shot_wait == 0.0 {
            self.shot_wait = SHOT_RELOAD;
            room.launch(Shot::new(self.heading))?;
        }
        Ok(())
    }

    /// The way that our chair faces.
    pub fn forward(&self) -> Vec3 {
        facing(self.heading)
    }

    /// Whom a laser would chase: the player who is most nearly ahead.
    pub fn target<'a>(&self, room: &'a Room<Self>) -> Option<&'a Player> {
        let aim = |player: &Player| {
            Some((player.pose?.position - self.position?).normalize_or_zero().dot(self.forward()))
        };
        let others = room.players().iter().filter(|player| player.id != room.me());
        let aimed = others.filter_map(|player| Some((player, aim(player)?)));
        aimed.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(player, _)| player)
    }

    fn drive(&mut self, position: Vec3, controls: Controls, dt: f32) -> Vec3 {
        self.dizzy = (self.dizzy - dt).max(0.0);
        self.heading -= controls.stick.x * TURN * dt;
        // Castors take a moment to get going, and to stop.
        let wanted = (self.forward() * controls.stick.y * SPEED).with_y(self.velocity.y);
        self.velocity = self.velocity.lerp(wanted, (4.0 * dt).min(1.0));
        if position.y <= 0.0 && self.velocity.y <= 0.0 {
            self.velocity.y = if controls.jump { JUMP } else { 0.0 };
        } else {
            self.velocity.y -= GRAVITY * dt;
        }
        hall::keep_clear(position + self.velocity * dt)
    }

    /// Sends our chair spinning.
    fn knock(&mut self, direction: Vec3) {
        (self.velocity, self.dizzy) =
            (direction.with_y(0.0).normalize_or_zero() * 10.0 + Vec3::Y * 5.0, DIZZY);
    }
}

fn facing(heading: f32) -> Vec3 {
    Quat::from_rotation_y(heading) * Vec3::NEG_Z
}
