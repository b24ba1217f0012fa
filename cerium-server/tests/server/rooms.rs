//! MultiPlay's rules.

use std::io::Write;
use std::time::Instant;

use cerium_net::rooms::messages::{CommonPacket, Ping, code, kind};
use cerium_net::rooms::{Request, write_frame};

use crate::harness::{Server, bytes, crowd, eventually, fill_rooms_of_three, log_in, pause};

#[test]
fn frames_may_be_split_and_joined_and_the_welcome_comes_alone() {
    let server = Server::start(&[]);
    let mut user = server.connect();
    let stream =
        [log_in("a", 0.0), Request::Report([1.0, 2.0]), Request::Report([1.0, 2.0])].map(|r| bytes(&r));
    let stream = stream.concat();
    for byte in &stream[..7] {
        user.stream.write_all(&[*byte]).unwrap();
        pause(5);
    }
    let start = Instant::now();
    user.stream.write_all(&stream[7..]).unwrap();
    assert_eq!(user.code(), code::SUCCESS);
    assert_eq!([user.frame(), user.frame()], [Some((3, vec![])), Some((3, vec![]))]);
    assert!(start.elapsed().as_millis() >= 200);
}

#[test]
fn each_mistake_gets_its_code_and_the_connection_goes_on() {
    let server = Server::start(&[]);
    let mut user = server.connect();
    let packet = |handler_id, version: &str, payload: &[u8]| {
        let (mut out, user_id) = (Vec::new(), "1".into());
        let packet = CommonPacket { handler_id, user_id, version: version.into(), payload: payload.into() };
        write_frame(&mut out, kind::NORMAL, &packet);
        out
    };
    let _first = server.user("taken");
    for (frame, code) in [
        (packet(0, "0.9.0", &[]), 10001),
        (packet(9, "1.0.0", &[]), 10002),
        (packet(0, "1.0.0", &[0xff]), 10003),
        (vec![0, 0, 0, 6, 1, 0xff], 10003),
        (vec![0, 0, 0, 5, 9], 10003),
        (packet(2, "1.0.0", &[]), 10006),
        (bytes(&log_in("", 0.0)), 10003),
        (bytes(&log_in("taken ", 0.0)), 10003),
        (bytes(&log_in(&"x".repeat(256), 0.0)), 10003),
        (bytes(&log_in("taken", 0.0)), 1),
        (bytes(&log_in("free", f32::NAN)), 0),
        (bytes(&log_in("another", 0.0)), 1),
        (bytes(&Request::Report([f32::NAN, 0.0])), 10003),
    ] {
        user.stream.write_all(&frame).unwrap();
        assert_eq!(user.code(), code, "{frame:?}");
    }
    // The packet names user 1, who is the other one.
    user.stream.write_all(&packet(2, "1.0.0", &[])).unwrap();
    assert_eq!(Vec::from_iter(user.others().into_iter().map(|other| other.id)), ["1"]);
}

#[test]
fn places_are_predicted_with_the_rooms_highest_latency() {
    let server = Server::start(&[]);
    let (mut mover, mut watcher, mut slow) = (server.user("mover"), server.user("watcher"), server.connect());
    slow.send(&log_in("slow", 400.0));
    slow.code();
    watcher.report([0.0; 2]);
    let mut see = |places: &[[f32; 2]]| {
        let start = Instant::now();
        places.iter().for_each(|&place| _ = mover.report(place));
        let seen = watcher.report([0.0; 2]).remove(0);
        assert_eq!((&seen.id, seen.player_id), (&mover.welcome.user_id, 7));
        (seen.x, seen.y, start.elapsed().as_secs_f32())
    };
    assert!(matches!(see(&[[5.0, 5.0]]), (5.0, 5.0, _)));
    let (x, y, seconds) = see(&[[6.0, 4.0]]);
    assert!((7.199..=7.201 + 3.0 * seconds).contains(&x) && (x + y - 10.0).abs() < 1e-4, "{x} {y}");
    assert!(matches!(see(&[[6.0, 4.0]]), (6.0, 4.0, _)));

    // An echo replaces the estimate by half the round trip. A report's answer shows that it has arrived.
    let Ping { timestamp } = slow.next(kind::PING);
    slow.send(&Request::Echo(Ping { timestamp: timestamp - 1400 }));
    slow.report([0.0; 2]);
    let trip = std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64 - timestamp;
    let (x, y, seconds) = see(&[[7.0, 4.0]]);
    assert!((9.099..=9.101 + 3.0 * (seconds + trip as f32 / 2000.0)).contains(&x) && y == 4.0, "{x} {y}");
    assert!(slow.next::<Ping>(kind::PING).timestamp - timestamp >= 490);
}

#[test]
fn a_newcomer_joins_the_emptiest_room_and_an_empty_one_closes() {
    let server = Server::start(&["--room-size", "2"]);
    let mut users = Vec::from_iter(["a", "b", "c"].map(|device| server.user(device)));
    assert_eq!(Vec::from_iter(users.iter_mut().map(|user| user.room().join(""))), ["12", "12", "3"]);
    assert_eq!(server.user("d").room(), ["3", "4"]);
    users.pop();
    eventually(|| server.metric("rooms{service=\"rooms\"}") == 1);
}

#[test]
fn simultaneous_joins_fill_rooms_exactly() {
    let server = Server::start(&[]);
    assert!(fill_rooms_of_three(&mut crowd(&[&server], 60)));
}

#[test]
fn a_client_killed_in_mid_frame_gets_back_in_at_once() {
    let server = Server::start(&[]);
    for round in 0..6u8 {
        let mut user = server.user("phone");
        assert_eq!((&user.welcome.user_id[..], user.welcome.place()), ("1", [round.into(), 0.0]));
        assert_eq!(user.report([(round + 1).into(), 0.0]), []);
        user.stream.write_all(&[0, 0, 0, 30, 1, 8]).unwrap();
        // Every other one ends with a reset.
        socket2::SockRef::from(&user.stream)
            .set_linger(round.is_multiple_of(2).then_some(Default::default()))
            .unwrap();
    }
}

#[test]
fn a_silent_connection_makes_way_for_its_device_and_a_busy_one_does_not() {
    let server = Server::start(&[]);
    let (mut silent, mut busy) = (server.user("silent"), server.user("busy"));
    silent.report([3.0, 4.0]);
    for _ in 0..11 {
        pause(500);
        busy.report([0.0; 2]);
    }
    assert_eq!(server.connect().log_in("busy"), code::ALREADY_LOGGED_IN);
    assert_eq!(server.user("silent").welcome.place(), [3.0, 4.0]);
    while silent.frame().is_some() {}
}

#[test]
fn a_busy_server_still_pings_once_a_second() {
    let server = Server::start(&[]);
    let _crowd = crowd(&[&server], 70);
    let start = Instant::now();
    let (mut user, mut pings) = (server.user("reporter"), Vec::new());
    while pings.len() < 4 {
        user.send(&Request::Report([0.0; 2]));
        while let (kind::PING, body) = user.frame().unwrap() {
            pings.push(<Ping as prost::Message>::decode(&body[..]).unwrap().timestamp);
        }
        pause(50);
    }
    // Each may go 120 ms early, but that must not add up.
    assert!(start.elapsed().as_millis() >= 3880 && pings.is_sorted(), "{pings:?}");
}
