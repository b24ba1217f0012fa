//! Lab 11: a packet command. README.md, beside this file, is the handout.

use cerium_labs::packets::{FLIGHT, Hats, REACH};
use cerium_net::{Command, Commands, Judge, PeerId, Step, Vec3, Verdict, World};
use serde::{Deserialize, Serialize};

/// The game at one player's machine. A real one would hold its scene here.
#[derive(Default)]
pub struct Yard;

impl World for Yard {
    const GAME: &str = "snowballs 1";
    type Shared = Hats;

    fn commands(commands: &mut Commands<Self>) {
        commands.add::<Snowball>();
    }
}

/// These fields travel once, at the launch. After that each copy has its own.
#[derive(Serialize, Deserialize)]
pub struct Snowball {
    victim: PeerId,
    spot: Vec3,
    flown: f32,
}

pub fn throw(victim: PeerId, spot: Vec3) -> Snowball {
    Snowball { victim, spot, flown: 0.0 }
}

impl Snowball {
    /// Moves on by one frame, and says whether the ball has come down.
    fn fly(&mut self, step: &Step<Yard, bool>) -> bool {
        self.flown += step.dt;
        self.flown >= FLIGHT
    }

    /// Whether the victim is at the spot, as this machine shows her.
    fn is_hit(&self, step: &Step<Yard, bool>) -> bool {
        step.pose(self.victim).is_some_and(|pose| pose.position.distance(self.spot) < REACH)
    }
}

impl Command<Yard> for Snowball {
    /// Whether it hit.
    type Outcome = bool;
    // GAP 2: who should judge a slow attack?
    const JUDGE: Judge<Self> = Judge::Owner;

    fn original(&mut self, step: &mut Step<Yard, bool>) {
        // GAP 1: when the ball comes down, decide whether it hit.
        self.fly(step);
    }

    fn remote(&mut self, step: &mut Step<Yard, bool>) {
        self.fly(step);
    }

    fn settle(verdict: &Verdict<bool>, hats: &mut Hats) {
        // GAP 3: note the victim in `hats.lost`, and let nobody win a hat that is lost already.
        if verdict.outcome {
            *hats.won.entry(verdict.owner).or_default() += 1;
        }
    }
}
