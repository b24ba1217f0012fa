//! A game with one command for each kind of judge, which writes down all that happens to them.

use std::collections::{BTreeMap, BTreeSet};

use cerium_net::*;
use serde::{Deserialize, Serialize};

/// Tells launches apart.
pub type Tag = u64;

#[derive(Default)]
pub struct Game {
    /// How often a copy of each command started here.
    pub started: BTreeMap<Tag, u32>,
    /// What this machine decided.
    pub decided: BTreeSet<Tag>,
    /// The judge whose verdict each copy saw.
    pub seen: BTreeMap<Tag, PeerId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub scores: BTreeMap<PeerId, u32>,
    pub deaths: BTreeMap<PeerId, u32>,
    /// In the order that they were settled.
    pub settled: Vec<Tag>,
}

impl Tally {
    /// Each life can be taken once, which is how hits come to conflict.
    fn kill(&mut self, killer: PeerId, victim: PeerId, (tag, life): (Tag, u32)) {
        self.settled.push(tag);
        let deaths = self.deaths.entry(victim).or_default();
        if *deaths == life {
            *deaths += 1;
            *self.scores.entry(killer).or_default() += 1;
        }
    }

    fn life(&self, player: PeerId) -> u32 {
        self.deaths.get(&player).copied().unwrap_or(0)
    }
}

impl World for Game {
    const GAME: &str = "test 1";
    type Shared = Tally;

    fn commands(commands: &mut Commands<Self>) {
        commands.add::<Laser>().add::<Shot>().add::<Prize>();
    }
}

#[derive(Serialize, Deserialize)]
pub struct Trace {
    tag: Tag,
    #[serde(skip)]
    started: bool,
}

impl Trace {
    pub fn new(tag: Tag) -> Self {
        Self { tag, started: false }
    }

    fn step<O>(&mut self, step: &mut Step<Game, O>, after: f32, outcome: O) {
        if !std::mem::replace(&mut self.started, true) {
            *step.world.started.entry(self.tag).or_default() += 1;
        }
        if let Some(verdict) = step.verdict {
            step.world.seen.insert(self.tag, verdict.judge);
        }
        if step.age >= after && step.is_judging() {
            step.world.decided.insert(self.tag);
            step.decide(outcome);
        }
    }
}

/// Takes a second to reach its victim.
#[derive(Serialize, Deserialize)]
pub struct Laser(pub Trace, pub PeerId);

impl Command<Game> for Laser {
    type Outcome = (Tag, u32);
    const JUDGE: Judge<Self> = Judge::Victim(|laser| laser.1);
    const PLAY_OUT: f32 = 0.5;

    fn original(&mut self, step: &mut Step<Game, Self::Outcome>) {
        self.remote(step);
    }

    fn remote(&mut self, step: &mut Step<Game, Self::Outcome>) {
        self.0.step(step, 1.0, (self.0.tag, step.shared.life(self.1)));
    }

    fn settle(verdict: &Verdict<Self::Outcome>, tally: &mut Tally) {
        tally.kill(verdict.owner, verdict.judge, verdict.outcome);
    }
}

/// Hits at once.
#[derive(Serialize, Deserialize)]
pub struct Shot(pub Trace, pub PeerId);

impl Command<Game> for Shot {
    type Outcome = (PeerId, (Tag, u32));
    const JUDGE: Judge<Self> = Judge::Owner;
    const PROMPT: bool = false;

    fn original(&mut self, step: &mut Step<Game, Self::Outcome>) {
        self.remote(step);
    }

    fn remote(&mut self, step: &mut Step<Game, Self::Outcome>) {
        self.0.step(step, 0.0, (self.1, (self.0.tag, step.shared.life(self.1))));
    }

    fn settle(verdict: &Verdict<Self::Outcome>, tally: &mut Tally) {
        tally.kill(verdict.owner, verdict.outcome.0, verdict.outcome.1);
    }
}

/// Everyone grabs it after a second.
#[derive(Serialize, Deserialize)]
pub struct Prize(pub Trace);

impl Command<Game> for Prize {
    type Outcome = Tag;
    const JUDGE: Judge<Self> = Judge::Anyone;
    const TIMEOUT: f32 = 15.0;

    fn original(&mut self, step: &mut Step<Game, Tag>) {
        self.remote(step);
    }

    fn remote(&mut self, step: &mut Step<Game, Tag>) {
        self.0.step(step, 1.0, self.0.tag);
    }

    fn settle(verdict: &Verdict<Tag>, tally: &mut Tally) {
        tally.settled.push(verdict.outcome);
        *tally.scores.entry(verdict.judge).or_default() += 1;
    }
}

/// A whole room, whose players are listed in the order of joining.
pub fn room<const N: usize>(seed: u64, conditions: Conditions) -> (Simulation<Game>, [PeerId; N]) {
    let mut simulation = Simulation::new(seed, Conditions::LAN);
    let host = simulation.open("0", Game::default()).unwrap();
    let players = std::array::from_fn(|i| {
        let player =
            if i == 0 { host } else { simulation.join(host, &i.to_string(), Game::default()).unwrap() };
        simulation.run_until(5.0, Simulation::is_whole).expect("the room should fill");
        player
    });
    simulation.set_conditions(conditions);
    (simulation, players)
}
