//! Lab 11: a packet command, on a simulated bad network.

use std::collections::{BTreeMap, BTreeSet};

use cerium_net::{Command, Conditions, PeerId, Pose, Simulation, Vec3, World};
use serde::{Deserialize, Serialize};

use crate::exam::{Exam, Failure, Image, Outcome, equal, require};

/// Seconds from a throw to the landing.
pub const FLIGHT: f32 = 2.0;
/// How near to the spot a player is hit.
pub const REACH: f32 = 1.0;

/// A dodge starts this long before the landing, and ends after it.
const DODGE: f32 = 0.25;
const DODGES: usize = 6;
/// The frames of a dodge, from the arrival of the ball's copy.
const FRAMES: usize = 210;

/// What all players agree on. Each starts with one hat on its head.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hats {
    /// The players who have lost theirs.
    pub lost: BTreeSet<PeerId>,
    /// How many each thrower has won.
    pub won: BTreeMap<PeerId, u32>,
}

impl Hats {
    fn all_won(&self) -> u32 {
        self.won.values().sum()
    }
}

/// Judges the command that `throw` makes.
pub fn check<W, C>(exam: &mut Exam, throw: fn(PeerId, Vec3) -> C) -> Outcome
where
    W: World<Shared = Hats> + Default,
    C: Command<W>,
{
    let (mut simulation, [ann, bob]) = room::<W, 2>(exam, Conditions::LAN)?;
    simulation[ann].room.launch(throw(bob, Vec3::ZERO))?;
    let won = settled(&mut simulation)?.won.get(&ann).copied().unwrap_or(0);
    equal("gap 1, hats won by a throw at a player who stands still", 1, won)?;
    exam.passed("a player who stands still is hit");

    for round in 0..DODGES {
        // She steps out of the spot at the last moment, or into it.
        let (from, to) = if round % 2 == 0 { (0.0, 3.0) } else { (3.0, 0.0) };
        let (hats, paths) = dodge(exam, throw, from, to)?;
        if round == 0 {
            exam.show(&chart(&paths))?;
        }
        let way = if to == 0.0 { "into" } else { "out of" };
        let what = format!("gap 2, hats won when the victim steps {way} the spot just before the ball lands");
        equal(what, u32::from(to == 0.0), hats.all_won()).map_err(|failure| {
            failure.advising("result.png shows such a step on her screen and on the thrower's.")
        })?;
    }
    exam.passed("on a bad network, a ball hits just when its victim sees that it does");

    let (mut simulation, [ann, bob, cho]) = room::<W, 3>(exam, Conditions::BAD)?;
    simulation[ann].room.launch(throw(cho, Vec3::ZERO))?;
    simulation[bob].room.launch(throw(cho, Vec3::ZERO))?;
    let hats = settled(&mut simulation)?;
    equal("gap 3, hats won when two balls hit one player at once", 1, hats.all_won())?;
    require(
        hats.lost == [cho].into(),
        "gap 3, who has lost a hat",
        "the victim alone",
        "someone else, or nobody",
    )?;
    exam.passed("two balls at once win one hat");

    let (mut simulation, players) = room::<W, 6>(exam, Conditions::BAD)?;
    simulation.partition(&players[..3]);
    for (thrower, victim) in [(0, 1), (2, 1), (1, 2), (3, 4), (5, 4), (4, 5)] {
        simulation[players[thrower]].room.launch(throw(players[victim], Vec3::ZERO))?;
    }
    simulation.run(12.0);
    simulation.kill(players[0]);
    simulation.heal();
    simulation.run(15.0);
    let hats = settled(&mut simulation)?;
    equal(
        "hats won and lost, after a partition and the host's death",
        (4, 4),
        (hats.all_won(), hats.lost.len()),
    )?;
    exam.passed("all agree after a partition and the host's death");
    Ok(())
}

/// A whole room, in which everyone stands at the origin.
fn room<W, const N: usize>(exam: &mut Exam, conditions: Conditions) -> Outcome<(Simulation<W>, [PeerId; N])>
where
    W: World + Default,
{
    let mut simulation = Simulation::new(exam.random.u64(..), Conditions::LAN);
    let host = simulation.open("player", W::default())?;
    let mut players = [host; N];
    for player in &mut players[1..] {
        *player = simulation.join(host, "player", W::default())?;
    }
    simulation.play(2.0, |peer| peer.room.set_pose(Pose::default()));
    simulation.set_conditions(conditions);
    Ok((simulation, players))
}

/// Waits until all is quiet, and returns what the players agree on.
fn settled<W: World<Shared = Hats>>(simulation: &mut Simulation<W>) -> Outcome<Hats> {
    simulation.run(20.0);
    let first = simulation.peers()[0].room.shared();
    for peer in simulation.peers() {
        peer.error.clone().map_or(Ok(()), Err)?;
        equal("one player's hats beside another's", first, peer.room.shared())
            .map_err(|failure| failure.advising("`settle` may use nothing but its arguments."))?;
    }
    Ok(first.clone())
}

/// The victim moves along x, timed by her own copy of the ball. Also returns where she was in each frame, on her
/// screen and on the thrower's.
fn dodge<W, C>(
    exam: &mut Exam,
    throw: fn(PeerId, Vec3) -> C,
    from: f32,
    to: f32,
) -> Outcome<(Hats, Vec<[f32; 2]>)>
where
    W: World<Shared = Hats> + Default,
    C: Command<W>,
{
    let (mut simulation, [ann, bob]) = room::<W, 2>(exam, Conditions::BAD)?;
    simulation[bob].room.set_pose(Pose::at(Vec3::X * from));
    simulation.run(3.0);
    simulation[ann].room.launch(throw(bob, Vec3::ZERO))?;
    let arrived =
        simulation.run_until(30.0, |simulation| simulation[bob].room.running::<C>().next().is_some());
    arrived.ok_or(Failure::new("the victim's copy of the ball ended before it had flown"))?;
    let mut paths = Vec::new();
    for frame in 1..=FRAMES {
        let share = ((frame as f32 / 60.0 - FLIGHT + DODGE) / (1.2 * DODGE)).clamp(0.0, 1.0);
        let x = from + (to - from) * share;
        simulation[bob].room.set_pose(Pose::at(Vec3::X * x));
        simulation.run(1.0 / 60.0);
        let seen = simulation[ann].room.player(bob).and_then(|player| player.pose);
        paths.push([x, seen.map_or(from, |pose| pose.position.x)]);
    }
    Ok((settled(&mut simulation)?, paths))
}

/// Time runs to the right, and the victim's place upwards.
fn chart(paths: &[[f32; 2]]) -> Image {
    const ZOOM: usize = 3;
    Image::from_fn(FRAMES * ZOOM, 240, |column, row| {
        let (frame, x) = (column / ZOOM, 4.5 - row as f32 / 40.0);
        let crosses = |screen: usize| {
            let (a, b) = (paths[frame.saturating_sub(1)][screen], paths[frame][screen]);
            (a.min(b) - 0.05..a.max(b) + 0.05).contains(&x)
        };
        match () {
            () if crosses(0) => [80, 170, 255, 0],
            () if crosses(1) => [255, 160, 50, 0],
            () if frame == (FLIGHT * 60.0) as usize => [240, 240, 240, 0],
            () if x.abs() < REACH => [58, 64, 88, 0],
            () => [22, 24, 36, 0],
        }
    })
}
