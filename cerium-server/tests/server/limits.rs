//! What the server refuses, and what it tells its operator.

use std::io::{Read, Write};

use cerium_net::rooms::Request;
use cerium_net::rooms::messages::code;
use tempfile::TempDir;

use crate::harness::{Server, bytes, command, connect, crowd, eventually, log_in};

#[test]
fn a_huge_frame_or_a_flood_drops_only_its_sender() {
    let server = Server::start(&[]);
    let mut bystander = server.user("bystander");
    let flood = bytes(&Request::Report([1.0, 1.0])).repeat(30_000);
    for (stream, code) in [
        (bytes(&log_in(&"x".repeat(300_000), 0.0)), code::UNDECODABLE),
        (vec![0, 0, 0, 4, 1], code::UNDECODABLE),
        (flood, code::TOO_FAST),
    ] {
        let mut user = server.user("rude");
        let mut writer = user.stream.try_clone().unwrap();
        std::thread::spawn(move || writer.write_all(&stream));
        assert_eq!((user.code(), user.frame()), (code, None));
        eventually(|| bystander.room() == ["1"]);
    }
}

#[test]
fn those_who_do_not_read_or_do_not_log_in_are_dropped_alone() {
    let server = Server::start(&["--room-size", "100"]);
    let (mut idle, mut idle_browser) = (server.connect(), connect(&server.http));
    idle_browser.write_all(b"GET / HT").unwrap();
    let (mut users, mut slow) = (crowd(&[&server], 80), server.user("slow"));
    users.iter_mut().for_each(|user| user.send(&Request::Report([1.0, 1.0])));
    // The answers would be about 2.5 MB.
    slow.stream.write_all(&bytes(&Request::Report([1.0, 1.0])).repeat(1900)).unwrap();
    eventually(|| {
        users.iter_mut().for_each(|user| assert!(user.report([1.0, 1.0]).len() >= 79));
        crate::harness::pause(500);
        server.metric("too_slow_total") == 1
    });
    assert_eq!(server.metric("players{service=\"rooms\"}"), 80);
    assert_eq!((idle.code(), idle.frame()), (code::NOT_LOGGED_IN, None));
    idle_browser.read_to_end(&mut Vec::new()).unwrap();
}

#[test]
fn a_burst_is_answered_whole_even_if_its_sender_then_closes_its_side() {
    let server = Server::start(&["--room-size", "40"]);
    let (_others, mut user) = (crowd(&[&server], 30), server.user("hasty"));
    // More than one read takes, and their answers are more than may wait.
    user.stream.write_all(&bytes(&Request::Report([1.0, 1.0])).repeat(500)).unwrap();
    user.stream.shutdown(std::net::Shutdown::Write).unwrap();
    (0..500).for_each(|_| assert_eq!(user.others().len(), 30));
    eventually(|| user.frame().is_none());
}

#[test]
fn connections_past_the_limit_are_closed() {
    let server = Server::start(&["--max-connections", "2"]);
    let users = [server.user("a"), server.user("b")];
    assert_eq!(server.connect().frame(), None);
    drop(users);
    eventually(|| server.log().matches("\"left\"").count() == 2);
    assert_eq!(server.metric("over_capacity_total"), 1);
}

#[test]
fn sessions_that_poll_count_against_the_limit_until_they_close() {
    let server = Server::start(&["--max-connections", "5"]);
    let path = "/socket.io/?EIO=4&transport=polling";
    let sessions = [(); 5].map(|()| server.get(path));
    assert!(sessions.iter().all(|answer| answer.contains("200 OK")));
    assert!(server.get(path).contains("the server is full"));

    let id = sessions[0].split('"').nth(3).unwrap();
    let mut goodbye = connect(&server.http);
    write!(goodbye, "POST {path}&sid={id} HTTP/1.0\r\nContent-Length: 1\r\n\r\n1").unwrap();
    eventually(|| server.get(path).contains("200 OK"));
}

#[test]
fn logs_are_json_without_secrets() {
    let mut server = Server::start(&[]);
    let mut user = server.user("my-secret-device");
    assert_eq!(user.log_in("my-secret-device"), code::ALREADY_LOGGED_IN);
    assert!(server.get("/health").ends_with("ok\n") && server.is_ready());
    assert!(!server.get("/metrics").contains("secret"));
    assert!(server.process.stop().success());
    let log = server.log();
    let events =
        log.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["message"].clone());
    assert!(
        events.take(4).eq(["started", "logged in", "stopping", "left"]) && !log.contains("secret"),
        "{log}"
    );
    assert!(server.folder.path().join("cerium.db").exists());
}

#[test]
fn a_bad_option_gets_one_line_with_no_password() {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("notes.txt"), "These are notes, and stay so.".repeat(9)).unwrap();
    for (option, value, message) in [
        ("--database", "postgres://me:hush@127.0.0.1/game", "cannot open 127.0.0.1/game: "),
        ("--database", "notes.txt", "cannot open notes.txt: "),
        ("--database", "sqlite:no/such/folder.db", "cannot open sqlite:no/such/folder.db: "),
        ("--redis", "http://:hush@127.0.0.1", "cannot open 127.0.0.1: "),
    ] {
        let output = command(&folder).args([option, value]).output().unwrap();
        let text = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), text.lines().count()), (Some(1), 1), "{text}");
        assert!(text.contains(message) && !text.contains("hush"), "{text}");
    }
    assert_eq!(command(&folder).args(["--room-size", "0"]).output().unwrap().status.code(), Some(2));
}
