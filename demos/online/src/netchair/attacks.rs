//! NetChair's two packet commands.

use cerium_net::{Command, Judge, PeerId, Step, Verdict};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::hall::{self, CHAIR_RADIUS, SEAT};
use super::{NetChair, Scores, facing};

/// A slow bolt that chases one player, who can jump over it or lead it into a pillar.
#[derive(Serialize, Deserialize)]
pub struct Laser {
    /// Whom it chases.
    pub victim: PeerId,
    /// Each copy starts from the owner as shown at that machine, so none of this is sent.
    #[serde(skip)]
    pub flight: Option<Flight>,
}

/// A laser on its way.
#[derive(Clone, Copy)]
pub struct Flight {
    /// Where it is.
    pub position: Vec3,
    /// Where it was a step before.
    pub before: Vec3,
    /// The way it goes.
    pub direction: Vec3,
}

/// How a laser ended.
#[derive(Serialize, Deserialize)]
pub enum Ending {
    /// It hit a victim who had fallen so many times before.
    Hit(u32),
    /// It met a pillar or a wall.
    Blocked,
}

impl Laser {
    const SPEED: f32 = 9.0;
    /// Radians a second.
    const TURN: f32 = 2.2;

    /// One that chases this player.
    pub fn new(victim: PeerId) -> Self {
        Self { victim, flight: None }
    }

    /// Flies level towards the victim, and returns where it is and how far there is to go.
    fn chase(&mut self, step: &Step<NetChair, Ending>, speed: f32) -> Option<(Flight, f32)> {
        let (owner, victim) = (step.pose(step.owner), step.pose(self.victim)?.position + SEAT);
        let (position, direction) = match (self.flight, owner) {
            (Some(flight), _) => (flight.position, flight.direction),
            (None, owner) => (
                owner?.position.with_y(0.0) + SEAT,
                (owner?.rotation * Vec3::NEG_Z).with_y(0.0).normalize_or(Vec3::X),
            ),
        };
        let wanted = (victim - position).with_y(0.0).normalize_or(direction);
        let turn =
            direction.cross(wanted).y.signum() * direction.angle_between(wanted).min(Self::TURN * step.dt);
        let direction = direction.rotate_y(turn);
        let flight = Flight { position: position + direction * speed * step.dt, before: position, direction };
        self.flight = Some(flight);
        Some((flight, flight.position.distance(victim)))
    }

    /// What every copy but the victim's does: it slows down near the victim until the verdict is in, then shows it.
    fn follow(&mut self, step: &mut Step<NetChair, Ending>, speed: f32) {
        let victim = step.pose(self.victim).map(|pose| pose.position + SEAT);
        match (step.verdict.map(|verdict| &verdict.outcome), &mut self.flight, victim) {
            (None, ..) => {
                let gap =
                    self.flight.zip(victim).map_or(f32::MAX, |(flight, at)| flight.position.distance(at));
                self.chase(step, speed.min(3.0 * gap));
            }
            (Some(Ending::Hit(_)), Some(flight), Some(victim)) if flight.position.distance(victim) > 0.3 => {
                flight.before = flight.position;
                flight.position = flight.position.move_towards(victim, 2.0 * Self::SPEED * step.dt);
            }
            (_, flight, _) => {
                step.world.bursts.extend(flight.map(|flight| (flight.position, step.owner)));
                step.end();
            }
        }
    }
}

impl Command<NetChair> for Laser {
    type Outcome = Ending;
    const JUDGE: Judge<Self> = Judge::Victim(|laser| laser.victim);
    const TIMEOUT: f32 = 4.0;
    const PLAY_OUT: f32 = 1.0;
    const PROMPT: bool = false;

    /// The original is a little slow, which leaves time for the launch to go out and the verdict to come back.
    fn original(&mut self, step: &mut Step<NetChair, Ending>) {
        self.follow(step, 0.85 * Self::SPEED);
    }

    fn remote(&mut self, step: &mut Step<NetChair, Ending>) {
        if !step.is_judging() {
            return self.follow(step, Self::SPEED);
        }
        match self.chase(step, Self::SPEED) {
            Some((flight, gap)) if gap < CHAIR_RADIUS => {
                step.world.knock(flight.direction);
                step.decide(Ending::Hit(step.shared.of(step.me).falls));
            }
            Some((flight, _)) if hall::is_solid(flight.position) => step.decide(Ending::Blocked),
            _ => {}
        }
    }

    fn settle(verdict: &Verdict<Ending>, scores: &mut Scores) {
        if let Ending::Hit(falls) = verdict.outcome {
            scores.hit(verdict.owner, verdict.judge, falls);
        }
    }
}

/// A beam that hits at once whomever its owner sees straight ahead.
#[derive(Serialize, Deserialize)]
pub struct Shot {
    heading: f32,
    /// Its two ends, as this machine shows them.
    #[serde(skip)]
    pub beam: Option<[Vec3; 2]>,
    /// From one down to zero.
    #[serde(skip)]
    pub brightness: f32,
}

/// Whom a shot hit. A miss has no verdict, and times out.
#[derive(Serialize, Deserialize)]
pub struct Hit {
    victim: PeerId,
    falls: u32,
}

impl Shot {
    /// One that goes this way.
    pub fn new(heading: f32) -> Self {
        Self { heading, beam: None, brightness: 1.0 }
    }

    /// Draws the beam from the owner to the victim, or else to whatever stops it.
    fn show(&mut self, step: &mut Step<NetChair, Hit>) {
        let Some(owner) = step.pose(step.owner).filter(|_| self.heading.is_finite()) else { return };
        let (from, direction) = (owner.position + SEAT, facing(self.heading));
        let victim = step.verdict.map(|verdict| verdict.outcome.victim);
        let struck = victim.and_then(|victim| step.pose(victim)).map(|pose| pose.position + SEAT);
        self.beam = Some([from, struck.unwrap_or_else(|| from + direction * hall::range(from, direction))]);
        self.brightness = (1.0 - step.age / Self::TIMEOUT).max(0.0);
        if let Some(struck) = struck.filter(|_| step.played == 0.0) {
            step.world.bursts.push((struck, step.owner));
            if victim == Some(step.me) {
                step.world.knock(direction);
            }
        }
    }
}

impl Command<NetChair> for Shot {
    type Outcome = Hit;
    const JUDGE: Judge<Self> = Judge::Owner;
    const TIMEOUT: f32 = 0.4;
    const PLAY_OUT: f32 = 0.4;
    const PROMPT: bool = false;

    fn original(&mut self, step: &mut Step<NetChair, Hit>) {
        if let (None, Some(own)) = (self.beam, step.pose(step.me)) {
            let (from, direction) = (own.position + SEAT, facing(self.heading));
            let others = step.players.iter().filter(|player| player.id != step.me);
            let in_line = others.filter_map(|player| {
                Some((
                    player.id,
                    hall::reach_to(from, direction, player.pose?.position + SEAT, CHAIR_RADIUS)?,
                ))
            });
            if let Some((victim, distance)) = in_line.min_by(|a, b| a.1.total_cmp(&b.1))
                && distance < hall::range(from, direction)
            {
                step.decide(Hit { victim, falls: step.shared.of(victim).falls });
            }
        }
        self.show(step);
    }

    fn remote(&mut self, step: &mut Step<NetChair, Hit>) {
        self.show(step);
    }

    fn settle(verdict: &Verdict<Hit>, scores: &mut Scores) {
        scores.hit(verdict.owner, verdict.outcome.victim, verdict.outcome.falls);
    }
}
