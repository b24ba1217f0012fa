//! NetChair's rules, on a simulated network.

use cerium_net::{Conditions, Peer, PeerId, Simulation, Vec3};
use cerium_online::netchair::{Bot, Controls, Laser, NetChair, Score};

const DT: f32 = 1.0 / 60.0;

fn play(
    simulation: &mut Simulation<NetChair>,
    seconds: f64,
    mut pilot: impl FnMut(&Peer<NetChair>) -> Controls,
) {
    simulation.play(seconds, |peer| {
        let controls = pilot(peer);
        peer.world.act(&mut peer.room, controls, DT).unwrap();
    });
}

/// Ann faces Bob from twelve units away, and attacks once. Returns their scores.
fn duel(x: f32, attack: Controls, defend: impl Fn(&Peer<NetChair>) -> bool) -> [Score; 2] {
    let mut simulation = Simulation::new(0, Conditions { loss: 0.0, ..Conditions::BAD });
    let ann = simulation.open("Ann", NetChair::default()).unwrap();
    let bob = simulation.join(ann, "Bob", NetChair::default()).unwrap();
    simulation[ann].world.position = Some(Vec3::new(x, 0.0, 10.0));
    simulation[bob].world.position = Some(Vec3::new(x, 0.0, -2.0));
    play(&mut simulation, 6.0, |_| Controls::default());
    let only = |player: PeerId, peer: &Peer<NetChair>, controls| {
        if peer.room.me() == player { controls } else { Controls::default() }
    };
    play(&mut simulation, 0.02, |peer| only(ann, peer, attack));
    play(&mut simulation, 6.0, |peer| {
        only(bob, peer, Controls { jump: defend(peer), ..Controls::default() })
    });
    assert_eq!(simulation[ann].room.shared(), simulation[bob].room.shared());
    [ann, bob].map(|player| simulation[ann].room.shared().of(player))
}

#[test]
fn attacks_hit_unless_a_pillar_or_a_jump_saves_the_victim() {
    let (hit, miss) = ([Score { hits: 1, falls: 0 }, Score { hits: 0, falls: 1 }], [Score::default(); 2]);
    let (laser, shot) =
        (Controls { laser: true, ..Controls::default() }, Controls { shot: true, ..Controls::default() });
    for attack in [laser, shot] {
        assert_eq!(duel(0.0, attack, |_| false), hit);
        assert_eq!(duel(5.0, attack, |_| false), miss);
    }
    let in_time = |bob: &Peer<NetChair>| {
        let mut flights = bob.room.running::<Laser>().filter_map(|(_, laser)| laser.flight);
        flights.any(|flight| flight.position.distance(bob.world.position.unwrap()) < 4.0)
    };
    assert_eq!(duel(0.0, laser, in_time), miss);
}

#[test]
fn bots_score_and_agree_on_a_bad_network() {
    let mut simulation = Simulation::new(1, Conditions::BAD);
    let host = simulation.open("bot", NetChair::default()).unwrap();
    (0..7).for_each(|_| _ = simulation.join(host, "bot", NetChair::default()).unwrap());
    let mut bots = std::collections::BTreeMap::new();
    play(&mut simulation, 30.0, |peer| {
        let me = peer.room.me();
        bots.entry(me).or_insert_with(|| Bot::new(me.0[0].into())).controls(&peer.world, &peer.room)
    });
    simulation.kill(host);
    simulation.run(20.0);
    let scores = simulation.peers()[0].room.shared();
    assert!(simulation.is_whole() && simulation.peers().iter().all(|peer| peer.room.shared() == scores));
    assert!(bots.keys().map(|bot| scores.of(*bot).hits).sum::<u32>() > 20);
}
