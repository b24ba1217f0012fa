//! Places, on both databases.

use cerium_net::rooms::Request;
use cerium_net::rooms::messages::code;
use tempfile::TempDir;

use crate::harness::{Server, crowd, eventually, pause};
use crate::services::Service;

#[test]
fn sqlite_keeps_places() {
    let folder = TempDir::new().unwrap();
    keeps_places(&format!("sqlite://{}/a new file.db", folder.path().display()));
}

#[test]
#[ignore = "needs MariaDB"]
fn mysql_keeps_places() {
    keeps_places(&Service::mariadb().url);
}

fn keeps_places(url: &str) {
    through_a_shutdown(url);
    from_an_older_session(url);
    through_a_kill_under_load(url);
}

fn through_a_shutdown(url: &str) {
    let longest = "🦊".repeat(255);
    let devices = ["a", "A", "á", "'); DROP TABLE users; --", &longest];
    let place = |i: usize| [i as f32 + 0.1, -3e38];
    let mut server = Server::start(&["--database", url]);
    let mut users = devices.map(|device| server.user(device));
    for (i, user) in users.iter_mut().enumerate() {
        assert_eq!(user.welcome.place(), [0.0; 2]);
        user.report(place(i));
    }
    assert!(server.process.stop().success());

    let server = Server::start(&["--database", url]);
    for (i, device) in devices.iter().enumerate() {
        let welcome = server.user(device).welcome;
        assert_eq!((&welcome.user_id, welcome.place()), (&users[i].welcome.user_id, place(i)));
    }
}

/// As when a node that was cut off comes back, after its player has gone to another.
fn from_an_older_session(url: &str) {
    let [mut old, mut new] = [(); 2].map(|()| Server::start(&["--database", url]));
    let mut before = old.user("traveller");
    before.report([1.0, 1.0]);
    new.user("traveller").report([2.0, 2.0]);
    assert!(new.process.stop().success() && old.process.stop().success());
    assert_eq!(Server::start(&["--database", url]).user("traveller").welcome.place(), [2.0, 2.0]);
}

fn through_a_kill_under_load(url: &str) {
    const ROUNDS: u8 = 37;
    let mut server = Server::start(&["--database", url]);
    let mut users = crowd(&[&server], 300);
    for round in 1..=ROUNDS {
        let start = std::time::Instant::now();
        users.iter_mut().for_each(|user| user.send(&Request::Report([round.into(), 0.0])));
        users.iter_mut().for_each(|user| _ = user.others());
        pause(100u64.saturating_sub(start.elapsed().as_millis() as u64));
    }
    server.process.kill();

    let server = Server::start(&["--database", url]);
    for user in crowd(&[&server], 300) {
        let lost = f32::from(ROUNDS) - user.welcome.place()[0];
        assert!(lost < 20.0, "{lost} tenths of a second are lost");
    }
}

#[test]
#[ignore = "needs MariaDB"]
fn play_goes_on_while_the_database_is_away() {
    let mut database = Service::mariadb();
    let mut server = Server::start(&["--database", &database.url]);
    server.user("earlier").report([1.0, 1.0]);
    let (mut stayer, mut leaver) = (server.user("stayer"), server.user("leaver"));

    database.process.kill();
    eventually(|| !server.is_ready());
    leaver.report([2.0, 2.0]);
    assert_eq!(stayer.report([3.0, 3.0])[0].x, 2.0);
    drop(leaver);
    for device in ["earlier", "leaver", "newcomer"] {
        assert_eq!(server.connect().log_in(device), code::RETRY);
    }
    assert_eq!(stayer.report([3.0, 3.0]), []);
    pause(1100);

    database.start_again();
    eventually(|| server.is_ready());
    // One that hangs is away too.
    database.process.signal("STOP");
    assert_eq!(server.connect().log_in("earlier"), code::RETRY);
    assert_eq!(stayer.report([3.0, 3.0]), []);
    database.process.signal("CONT");
    server.process.kill();
    assert!(server.log().contains("the database is back") && !server.log().contains("hush"));

    let server = Server::start(&["--database", &database.url]);
    assert_eq!(
        ["earlier", "leaver", "stayer"].map(|device| server.user(device).welcome.place()[0]),
        [1.0, 2.0, 3.0]
    );
}
