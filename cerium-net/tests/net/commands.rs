//! Packet commands, and the state that they settle.

use cerium_net::*;

use crate::game::*;

fn agreed(simulation: &Simulation<Game>) -> &Tally {
    let tally = simulation.peers()[0].room.shared();
    simulation.peers().iter().for_each(|peer| assert_eq!(peer.room.shared(), tally));
    tally
}

#[test]
fn the_victim_judges_a_laser_and_the_attacker_a_shot_and_all_copies_hear() {
    let (mut simulation, players @ [_, b, c, _]) = room(1, Conditions::LAN);
    simulation[b].room.launch(Laser(Trace::new(1), c)).unwrap();
    simulation[b].room.launch(Shot(Trace::new(2), c)).unwrap();
    simulation.run(1.3);
    assert!(players.iter().all(|id| simulation[*id].room.running::<Laser>().map(|(owner, _)| owner).eq([b])));
    simulation.run(0.4);
    for peer in simulation.peers() {
        assert_eq!(peer.world.seen, [(1, c), (2, b)].into());
        assert_eq!(peer.room.running::<Laser>().count() + peer.room.running::<Shot>().count(), 0);
    }
    assert_eq!(agreed(&simulation).scores, [(b, 2)].into());
}

#[test]
fn a_verdict_that_overtakes_its_launch_still_reaches_the_copy() {
    for seed in 0..5 {
        let (mut simulation, [a, b, ..]) = room::<6>(seed, Conditions::BAD);
        (0..20).for_each(|tag| simulation[a].room.launch(Laser(Trace::new(tag), b)).unwrap());
        simulation.run(20.0);
        assert_eq!(agreed(&simulation).settled.len(), 20);
    }
}

#[test]
fn a_command_without_a_verdict_times_out() {
    let (mut simulation, [a, b, c]) = room(1, Conditions::LAN);
    simulation[a].room.launch(Laser(Trace::new(1), c)).unwrap();
    simulation.kill(c);
    simulation.run(4.9);
    assert_eq!([a, b].map(|id| simulation[id].room.running::<Laser>().count()), [1, 1]);
    simulation.run(0.2);
    assert_eq!([a, b].map(|id| simulation[id].room.running::<Laser>().count()), [0, 0]);
    assert_eq!(*agreed(&simulation), Tally::default());
}

#[test]
fn conflicts_end_the_same_everywhere() {
    for seed in 0..10 {
        let (mut simulation, [a, b, c, d]) = room(seed, Conditions::BAD);
        simulation[b].room.launch(Shot(Trace::new(1), a)).unwrap();
        simulation[c].room.launch(Shot(Trace::new(2), a)).unwrap();
        simulation[d].room.launch(Prize(Trace::new(3))).unwrap();
        simulation.run(15.0);
        let tally = agreed(&simulation);
        assert_eq!((tally.settled.len(), tally.deaths[&a], tally.scores.values().sum()), (3, 1, 2));
        let winner = simulation[a].world.seen[&3];
        assert!(simulation.peers().iter().all(|peer| peer.world.seen[&3] == winner), "seed {seed}");
    }
}

#[test]
fn a_late_joiner_gets_the_scores_the_poses_and_what_is_in_flight() {
    let (mut simulation, [a, b]) = room(1, Conditions::LAN);
    simulation[b].room.set_pose(Pose::at(Vec3::Z));
    simulation[b].room.launch(Shot(Trace::new(1), a)).unwrap();
    simulation.run(100.0);
    simulation[b].room.launch(Laser(Trace::new(2), a)).unwrap();
    let late = simulation.join(b, "late", Game::default()).unwrap();
    simulation.run_until(1.0, |simulation| simulation[late].room.is_in()).unwrap();
    assert_eq!(simulation[late].room.shared().scores, [(b, 1)].into());
    assert!((simulation[late].room.time() - simulation[a].room.time()).abs() < 0.05);
    simulation.run(0.5);
    assert_eq!(simulation[late].world.started, [(2, 1)].into());
    assert_eq!(simulation[late].room.player(b).unwrap().pose, Some(Pose::at(Vec3::Z)));
}

#[test]
fn a_host_that_was_cut_off_does_not_undo_what_the_others_did() {
    let (mut simulation, [a, b, c, d]) = room(1, Conditions::LAN);
    simulation.partition(&[a]);
    simulation[a].room.launch(Shot(Trace::new(1), b)).unwrap();
    simulation[d].room.launch(Shot(Trace::new(2), b)).unwrap();
    simulation[d].room.launch(Shot(Trace::new(3), c)).unwrap();
    simulation.run(10.0);
    simulation.leave(d);
    simulation.heal();
    simulation.run(10.0);
    assert_eq!(agreed(&simulation).settled, [2, 3, 1]);
    assert_eq!(agreed(&simulation).scores, [(d, 2)].into());
}

#[test]
fn play_at_the_limits_drops_nobody_and_beyond_them_is_refused() {
    let (mut simulation, [a, ..]) = room::<8>(1, Conditions::LAN);
    simulation.frame = 0.1;
    let mut tag = 0;
    simulation.play(3.0, |peer| {
        while peer.room.launch(Laser(Trace::new(tag), a)).is_ok() {
            tag += 1;
        }
        while peer.room.say("hello").is_ok() {}
    });
    assert_eq!(simulation[a].room.launch(Shot(Trace::new(0), a)), Ok(()));
    simulation.kill(simulation.peers()[0].room.me());
    simulation.run(6.0);
    assert!(simulation.is_whole() && agreed(&simulation).settled.len() > 2000);
}

#[test]
fn a_command_that_cannot_travel_is_refused_at_its_launch() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Letter<const LISTED: bool>(String);
    struct Post;
    impl World for Post {
        const GAME: &str = "post";
        type Shared = ();
        fn commands(commands: &mut Commands<Self>) {
            commands.add::<Letter<true>>();
        }
    }
    impl<const LISTED: bool> Command<Post> for Letter<LISTED> {
        type Outcome = ();
        const JUDGE: Judge<Self> = Judge::Owner;
        fn original(&mut self, _: &mut Step<Post, ()>) {}
        fn remote(&mut self, _: &mut Step<Post, ()>) {}
        fn settle(_: &Verdict<()>, (): &mut ()) {}
    }
    let mut simulation = Simulation::new(0, Conditions::LAN);
    let a = simulation.open("a", Post).unwrap();
    let room = &mut simulation[a].room;
    assert!(matches!(room.launch(Letter::<false>(String::new())), Err(Error::Unlisted(_))));
    let error = room.launch(Letter::<true>("x".repeat(300_000))).unwrap_err().to_string();
    assert!(error.ends_with("Letter<true> has 300003 bytes, and the limit is 2048"), "{error}");
    assert_eq!(room.launch(Letter::<true>("x".repeat(2000))), Ok(()));
}
