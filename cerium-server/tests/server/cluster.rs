//! Two nodes that share a Redis and a database.

use cerium_net::rooms::messages::code;
use cerium_net::world;
use tempfile::TempDir;

use crate::clients::{hello, step};
use crate::harness::{Server, crowd, eventually, fill_rooms_of_three, pause};
use crate::services::Service;

/// They start at the same time, on an empty database.
fn nodes(redis: &Service, database: &str) -> [Server; 2] {
    let start = || Server::start(&["--redis", &redis.url, "--database", database]);
    std::thread::scope(|scope| [scope.spawn(start), scope.spawn(start)].map(|thread| thread.join().unwrap()))
}

fn sqlite(folder: &TempDir) -> String {
    format!("sqlite:{}/shared.db", folder.path().display())
}

#[test]
#[ignore = "needs Redis and MariaDB"]
fn simultaneous_joins_on_two_nodes_share_rooms_and_a_device_gets_in_once() {
    let (redis, database) = (Service::redis(), Service::mariadb());
    let [a, b] = nodes(&redis, &database.url);
    let mut users = crowd(&[&a, &b], 60);
    eventually(|| fill_rooms_of_three(&mut users));
    drop(users);

    let mut twins = [a.connect(), b.connect(), a.connect(), b.connect()];
    twins.iter_mut().for_each(|twin| twin.send(&crate::harness::log_in("twin", 0.0)));
    let mut codes = twins.each_mut().map(|twin| twin.code());
    codes.sort();
    assert_eq!(codes, [0, 1, 1, 1]);

    for round in 0..6u8 {
        let mut user = [&a, &b][usize::from(round % 2)].user("hopper");
        assert_eq!(user.welcome.place(), [round.into(), 0.0]);
        user.report([(round + 1).into(), 0.0]);
    }
}

#[test]
#[ignore = "needs Redis"]
fn players_of_a_killed_node_get_their_places_back_on_another() {
    let (redis, folder) = (Service::redis(), TempDir::new().unwrap());
    let [mut a, b] = nodes(&redis, &sqlite(&folder));
    let (mut mover, mut watcher) = (a.user("mover"), b.user("watcher"));
    let walker = world::Client::connect(&[&a.http, &b.http], hello("Walker")).unwrap();
    let onlooker = world::Client::connect(&[&b.http], hello("Onlooker")).unwrap();
    let x = step(&walker).position.x;
    mover.report([1.0, 0.0]);
    mover.report([2.0, 0.0]);
    // Predicted on the other node's clock, up to the cap.
    eventually(|| watcher.report([0.0; 2]).first().is_some_and(|other| other.x == 5.0));
    eventually(|| onlooker.others().first().is_some_and(|other| other.motion.position.x == x));
    assert_eq!(b.connect().log_in("mover"), code::ALREADY_LOGGED_IN);
    pause(1000);

    a.process.kill();
    let mut mover = b.user("mover");
    assert_eq!((mover.welcome.place(), mover.room().len()), ([2.0, 0.0], 2));
    assert_eq!(watcher.room(), mover.room());
    eventually(|| walker.correction().is_some_and(|position| position.x == x));
}

#[test]
#[ignore = "needs Redis and MariaDB"]
fn a_node_that_hangs_loses_its_players() {
    let (redis, database) = (Service::redis(), Service::mariadb());
    let [a, b] = nodes(&redis, &database.url);
    let mut stranded = a.user("mover");
    a.process.signal("STOP");
    eventually(|| b.connect().log_in("mover") == code::SUCCESS);
    let mut mover = b.user("mover");
    a.process.signal("CONT");
    eventually(|| mover.room().len() == 1 && a.metric("players{service=\"rooms\"}") == 0);
    while stranded.frame().is_some() {}
}

#[test]
#[ignore = "needs Redis"]
fn nodes_rebuild_a_redis_that_has_lost_everything() {
    let (mut redis, folder) = (Service::redis(), TempDir::new().unwrap());
    let [a, b] = nodes(&redis, &sqlite(&folder));
    let mut users = vec![a.user("ann"), b.user("bob")];
    redis.process.kill();
    eventually(|| !a.is_ready() && !b.is_ready() && users[0].room().len() == 1);
    assert_eq!(b.connect().log_in("ann"), code::RETRY);

    redis.start_again();
    eventually(|| a.is_ready() && b.is_ready());
    users.push(b.user("cat"));
    eventually(|| fill_rooms_of_three(&mut users));
    assert_eq!(b.connect().log_in("ann"), code::ALREADY_LOGGED_IN);
}
