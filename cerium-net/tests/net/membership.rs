//! Joining, leaving, refusals and the change of host.

use cerium_net::*;

use crate::game::*;

fn join(simulation: &mut Simulation<Game>, member: PeerId) -> PeerId {
    simulation.join(member, "new", Game::default()).unwrap()
}

fn nobody_left(simulation: &Simulation<Game>) -> bool {
    !simulation.peers().iter().flat_map(|peer| &peer.events).any(|event| matches!(event, Event::Left { .. }))
}

#[test]
fn simultaneous_joins_fill_the_room_exactly() {
    for seed in 0..10 {
        let (mut simulation, members) = room::<3>(seed, Conditions::BAD);
        (0..9).for_each(|i| _ = join(&mut simulation, members[i % 3]));
        simulation.play(25.0, |peer| assert!(peer.room.players().len() <= 8));
        let errors = Vec::from_iter(simulation.peers().iter().filter_map(|peer| peer.error.clone()));
        assert_eq!(errors, vec![Error::Full(8); 4], "seed {seed}");
        assert!(simulation.is_whole(), "seed {seed}");
    }
}

#[test]
fn one_may_join_through_a_player_who_is_still_joining() {
    let (mut simulation, [mut last]) = room(0, Conditions::LAN);
    (0..7).for_each(|_| last = join(&mut simulation, last));
    assert!(simulation.run_until(10.0, Simulation::is_whole).is_some());
    assert!(simulation[last].room.players().len() == 8 && nobody_left(&simulation));
}

#[test]
fn another_host_takes_over_within_five_seconds_and_lets_players_in() {
    for seed in 0..20 {
        let (mut simulation, players) = room::<8>(seed, Conditions::BAD);
        simulation.run(2.0);
        if seed % 2 == 0 {
            simulation.kill(players[0])
        } else {
            simulation.leave(players[0])
        }
        let new = join(&mut simulation, players[5]);
        simulation.run(5.0);
        assert!(players[1..].iter().all(|id| simulation[*id].room.host().id == players[1]), "seed {seed}");
        assert!(simulation.run_until(25.0, Simulation::is_whole).is_some(), "seed {seed}");
        assert!(simulation[new].room.is_in(), "seed {seed}");
        assert!(simulation[players[7]].events.contains(&Event::NewHost(players[1])));
    }
}

#[test]
fn a_goodbye_is_heard_at_once() {
    let (mut simulation, [a, b, _]) = room(0, Conditions::LAN);
    simulation.leave(a);
    simulation.run(0.1);
    assert!(simulation[b].events.contains(&Event::Left {
        player: a,
        name: "0".into(),
        reason: Reason::Left
    }));
    assert!(simulation.is_whole() && simulation[b].room.host().id == b);
}

#[test]
fn a_killed_player_does_not_spoil_the_next_join_to_a_full_room() {
    for (same_address, victim) in [(true, 0), (true, 4), (false, 4)] {
        let (mut simulation, players) = room::<8>(0, Conditions::LAN);
        let address = simulation[players[victim]].room.address();
        simulation.kill(players[victim]);
        let endpoint = if same_address { simulation.endpoint_at(address) } else { simulation.endpoint() };
        let room =
            Room::join(endpoint, simulation[players[2]].room.address(), "4", Settings::default()).unwrap();
        let again = simulation.add(room, Game::default());
        assert!(simulation.run_until(6.0, Simulation::is_whole).is_some());
        assert_eq!(simulation[again].room.players().len(), 8);
    }
}

#[test]
fn a_new_room_at_a_dead_members_address_stays_apart() {
    let (mut simulation, [a, b]) = room(0, Conditions::LAN);
    let address = simulation[a].room.address();
    simulation.kill(a);
    let room = Room::open(simulation.endpoint_at(address), "other", Settings::default()).unwrap();
    let other = simulation.add(room, Game::default());
    simulation.run(20.0);
    assert_eq!([b, other].map(|id| simulation[id].room.players().len()), [1, 1]);
}

#[test]
fn a_player_comes_back_inside_the_grace_period_even_if_its_seat_was_taken() {
    let (mut simulation, players) = room::<8>(0, Conditions::LAN);
    simulation.partition(&players[3..4]);
    simulation.run(5.0);
    let new = join(&mut simulation, players[0]);
    simulation.run(limits::GRACE - 15.0);
    assert!(simulation[new].room.is_in());
    simulation.heal();
    simulation.run(15.0);
    assert_eq!(simulation[new].error, Some(Error::Full(8)));
    assert!(simulation.is_whole() && simulation[players[3]].room.players().len() == 8);
}

#[test]
fn the_dead_are_forgotten_after_the_grace_period() {
    let (mut simulation, [a, b]) = room(0, Conditions::LAN);
    let address = simulation[b].room.address();
    simulation.kill(b);
    for _ in 0..7 {
        join(&mut simulation, a);
        simulation.run(10.0);
    }
    let (mut listener, mut arrivals) = (simulation.endpoint_at(address), Vec::new());
    simulation.run(20.0);
    listener.receive(&mut arrivals);
    assert_eq!(arrivals, []);
}

#[test]
fn a_game_that_hangs_comes_back_and_blames_nobody() {
    let (mut simulation, [a, b, c]) = room(0, Conditions::LAN);
    simulation[a].stalled = true;
    simulation.run(10.0);
    assert_eq!(simulation[c].room.host().id, b);
    simulation[a].stalled = false;
    assert!(simulation.run_until(3.0, Simulation::is_whole).is_some());
    assert!(!simulation[a].events.iter().any(|event| matches!(event, Event::Left { .. })));
}

#[test]
fn nothing_wraps_after_a_long_idle() {
    let (mut simulation, [a, b]) = room(0, Conditions::LAN);
    // Past 2^16 beats, and then past 2^32 ms while both machines sleep.
    simulation.frame = 0.25;
    simulation.run(17_000.0);
    simulation.frame = 5e6;
    simulation.run(5e6);
    simulation.frame = 1.0 / 60.0;
    simulation[a].room.set_pose(Pose::at(Vec3::X));
    simulation[b].room.launch(Shot(Trace::new(1), a)).unwrap();
    simulation.run(2.0);
    assert_eq!(simulation[b].room.player(a).unwrap().pose, Some(Pose::at(Vec3::X)));
    assert_eq!(simulation[b].room.shared().scores[&b], 1);
    assert!((simulation[b].room.time() - simulation.time()).abs() < 0.01 && nobody_left(&simulation));
}

#[test]
fn an_unreachable_address_or_host_is_named() {
    let (mut simulation, [a, b]) = room(0, Conditions::LAN);
    let new = join(&mut simulation, a);
    simulation.partition(&[new]);
    simulation.run(limits::UNREACHABLE + 0.1);
    assert_eq!(simulation[new].error, Some(Error::Unreachable(simulation[a].room.address())));

    let new = join(&mut simulation, b);
    simulation.run(0.075);
    simulation.partition(&[new]);
    simulation.run(limits::JOIN);
    assert_eq!(simulation[new].error, Some(Error::HostUnreachable(simulation[a].room.address())));
}

#[test]
fn a_wrong_version_is_named_and_troubles_nobody() {
    struct Sequel;
    impl World for Sequel {
        const GAME: &str = "test 2";
        type Shared = ();
        fn commands(_: &mut Commands<Self>) {}
    }
    let (mut simulation, [a, _]) = room(0, Conditions::BAD);
    let address = simulation[a].room.address();
    let mut room = Room::join(simulation.endpoint(), address, "new", Settings::default()).unwrap();
    let error = (0..200).find_map(|_| {
        simulation.run(0.1);
        room.update(&mut Sequel).err()
    });
    let expected =
        r#"the room plays "test 1 [Laser Shot Prize], protocol 1", and this is "test 2 [], protocol 1""#;
    assert_eq!(error.unwrap().to_string(), format!("wrong version: {expected}"));
    assert!(simulation.is_whole() && nobody_left(&simulation));
}

#[test]
fn bad_names_and_settings_are_refused() {
    let mut simulation = Simulation::new(0, Conditions::LAN);
    let mut open = |name: &str, settings| {
        simulation.settings = settings;
        simulation.open(name, Game::default()).map(|id| simulation[id].room.host().name.to_string())
    };
    let fine = Settings::default();
    assert_eq!(open(" 椅子\r\n", fine).unwrap(), "椅子");
    assert_eq!(
        open(&"é".repeat(33), fine).unwrap_err().to_string(),
        "the name has 33 characters, and the limit is 32"
    );
    assert!(open(" ", fine).is_err());
    assert!(open("a", Settings { rate: f64::NAN, ..fine }).is_err());
    assert!(open("a", Settings { seats: 9, ..fine }).is_err());
}
