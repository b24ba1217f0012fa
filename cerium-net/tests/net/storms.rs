//! Eight players on a bad network that parts and heals, while hosts die and others join.
//!
//! `CERIUM_STORMS=0..1000 cargo test --release -p cerium-net --test net storms` runs a thousand.

use std::collections::BTreeSet;

use cerium_net::*;
use fastrand::Rng;

use crate::game::*;

struct Storm {
    simulation: Simulation<Game>,
    random: Rng,
    tags: Tag,
}

impl Storm {
    fn members(&self) -> Vec<PeerId> {
        let rooms = self.simulation.peers().iter().map(|peer| &peer.room);
        rooms.filter(|room| room.is_in()).map(Room::me).collect()
    }

    /// Those who were turned away give up, and new players try the empty seats.
    fn fill(&mut self) {
        let refused = self.simulation.peers().iter().filter(|peer| peer.error.is_some());
        for player in Vec::from_iter(refused.map(|peer| peer.room.me())) {
            self.simulation.leave(player);
        }
        let members = self.members();
        while self.simulation.peers().len() < 8 {
            let entry = *self.random.choice(&members).unwrap();
            self.simulation.join(entry, "player", Game::default()).unwrap();
        }
    }

    fn play(&mut self, least: u32, most: u32) {
        let (seconds, frame) = (self.random.u32(least * 10..=most * 10), self.simulation.frame);
        self.simulation.play(f64::from(seconds) / 10.0, |peer| {
            if self.random.f64() < frame {
                self.tags += 1;
                let (trace, victim) =
                    (Trace::new(self.tags), self.random.choice(peer.room.players()).unwrap().id);
                match self.random.u8(..5) {
                    0 => peer.room.launch(Prize(trace)),
                    1 | 2 => peer.room.launch(Laser(trace, victim)),
                    _ => peer.room.launch(Shot(trace, victim)),
                }
                .unwrap();
            }
        });
    }

    /// Kills someone whom a player takes for the host, but not `spared`.
    fn kill_a_host(&mut self, spared: PeerId) {
        let members = self.members();
        let hosts = members.iter().map(|id| self.simulation[*id].room.host().id);
        let hosts = Vec::from_iter(hosts.filter(|host| *host != spared && members.contains(host)));
        if let Some(host) = self.random.choice(hosts) {
            self.simulation.kill(host);
        }
    }
}

fn storm(seed: u64) {
    let mut simulation = Simulation::new(seed, Conditions::BAD);
    simulation.frame = 0.05;
    simulation.open("founder", Game::default()).unwrap();
    let mut storm = Storm { simulation, random: Rng::with_seed(seed), tags: 0 };
    storm.fill();
    storm.play(10, 15);
    for _ in 0..3 {
        // Two halves can only find each other through someone that both know, so one such player lives.
        let mut members = storm.members();
        let rooms = || members.iter().map(|id| &storm.simulation[*id].room);
        let known = members.iter().filter(|id| rooms().all(|room| room.player(**id).is_some()));
        let spared = known.copied().next_back().unwrap_or(members[0]);
        storm.kill_a_host(spared);
        storm.play(0, 4);
        storm.fill();
        storm.play(0, 4);
        for _ in 0..storm.random.u8(1..=2) {
            storm.random.shuffle(&mut members);
            storm.simulation.partition(&members[..storm.random.usize(1..=members.len().div_ceil(2))]);
            storm.play(1, 7);
            storm.kill_a_host(spared);
            storm.fill();
            storm.play(0, 5);
        }
        storm.simulation.heal();
        storm.play(3, 12);
        storm.fill();
    }
    // The network stays bad to the end.
    storm.simulation.run(15.0);
    let agreed = |simulation: &Simulation<Game>| {
        let mut rooms = simulation.peers().iter().map(|peer| &peer.room).filter(|room| room.is_in());
        let first = rooms.next().unwrap();
        simulation.is_whole() && rooms.all(|room| room.shared() == first.shared())
    };
    storm.simulation.run_until(30.0, agreed);
    storm.fill();
    storm.simulation.run(15.0);
    let agrees = storm.simulation.run_until(30.0, agreed).is_some();
    let views = storm.simulation.peers().iter().map(|Peer { room, error, .. }| {
        let players = Vec::from_iter(room.players().iter().map(|player| player.id));
        format!("{:?} has {} and sees {players:?} {error:?}\n", room.me(), room.shared().settled.len())
    });
    assert!(agrees, "seed {seed}: no agreement\n{}", String::from_iter(views));

    let peers = storm.simulation.peers();
    let (host, tally) = (peers[0].room.host().id, peers[0].room.shared());
    let settled = BTreeSet::from_iter(tally.settled.iter().copied());
    assert_eq!(settled.len(), tally.settled.len(), "seed {seed}: a command was settled twice");
    assert!(peers.len() == 8 && tally.scores.values().sum::<u32>() > 20, "seed {seed}: too little happened");
    for peer in peers {
        assert_eq!((&peer.error, peer.room.host().id), (&None, host), "seed {seed}");
        assert_eq!(peer.room.shared().scores, tally.scores, "seed {seed}");
        assert!(peer.world.started.values().all(|times| *times == 1), "seed {seed}: a copy started twice");
        assert!(peer.world.decided.is_subset(&settled), "seed {seed}: a living judge's verdict was lost");
    }
}

#[test]
fn storms_end_with_one_host_and_equal_scores() {
    let seeds = std::env::var("CERIUM_STORMS").unwrap_or("0..20".into());
    let (first, end) = seeds.split_once("..").expect("seeds are given as FIRST..END");
    (first.parse().unwrap()..end.parse().unwrap()).for_each(storm);
}

#[test]
fn a_seed_gives_the_same_run() {
    let run = || {
        let (mut simulation, [a, b, _]) = room(3, Conditions::BAD);
        (0..30).for_each(|tag| simulation[b].room.launch(Prize(Trace::new(tag))).unwrap());
        simulation.run(10.0);
        (simulation[a].room.shared().clone(), simulation.bytes_sent())
    };
    assert_eq!(run(), run());
}
