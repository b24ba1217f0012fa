//! `huddle` and `hills` play themselves in a window, on a real `cerium-server`, and another player watches.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use cerium::prelude::*;
use cerium_net::{rooms, world};
use tempfile::TempDir;

use crate::harness::{Process, until};

const HUDDLE: &str = env!("CARGO_BIN_EXE_huddle");
const HILLS: &str = env!("CARGO_BIN_EXE_hills");

/// The server, and the addresses of its rooms and its world.
fn serve(folder: &TempDir) -> (Process, [String; 2]) {
    let mut command = Command::new(Path::new(HUDDLE).with_file_name("cerium-server"));
    command.args(["--tcp", "127.0.0.1:0", "--http", "127.0.0.1:0", "--database", "places.db"]);
    command.current_dir(folder).env_remove("CERIUM_REDIS").stdout(Stdio::piped());
    let mut server = Process(command.spawn().expect("`cargo build --workspace` builds the server"));
    let mut lines = BufReader::new(server.0.stdout.as_mut().unwrap()).lines();
    let addresses =
        [(); 2].map(|()| lines.next().unwrap().unwrap().rsplit([' ', '/']).next().unwrap().into());
    (server, addresses)
}

fn pilot(program: &str, arguments: &[&str]) -> Process {
    Process(Command::new(program).args(arguments).env("CERIUM_PILOT", "1").spawn().unwrap())
}

#[test]
#[ignore = "needs an X display and the server; .ci/run provides them"]
fn a_player_of_huddle_is_seen_to_move_and_to_leave() {
    let folder = TempDir::new().unwrap();
    let (_server, [address, _]) = serve(&folder);
    let witness = rooms::Client::connect(&[&address], "witness", 0).unwrap();
    let others = || {
        witness.report([0.0, 0.0]);
        witness.others()
    };
    let huddle = pilot(HUDDLE, &["--server", &address, "--skin", "3"]);
    let seen = until("a move", || others().pop().filter(|other| other.x.hypot(other.y) > 1.0));
    assert_eq!(seen.player_id, 3);
    drop(huddle);
    until("an empty room", || others().is_empty().then_some(()));
}

#[test]
#[ignore = "needs an X display and the server; .ci/run provides them"]
fn the_fox_of_hills_is_seen_to_walk_on_the_servers_ground() {
    let folder = TempDir::new().unwrap();
    let (_server, [_, address]) = serve(&folder);
    let witness = world::Client::connect(&[&address], world::Hello::default()).unwrap();
    let _hills = pilot(HILLS, &["--server", &address, "--name", "Kit"]);
    let feet = |fox: &world::Player| Vec3::from_array(fox.motion.position.into());
    let start = feet(&until("a fox", || witness.others().pop()));
    let fox = until("a walk", || witness.others().pop().filter(|fox| feet(fox).distance(start) > 3.0));
    assert_eq!((fox.name.as_str(), fox.avatar.as_str(), fox.motion.is_idling), ("Kit", "fox", false));
    assert!((feet(&fox).y - witness.welcome().ground.height(feet(&fox).x, feet(&fox).z)).abs() < 0.1);
}

#[test]
fn without_a_server_each_names_the_address() {
    for program in [HUDDLE, HILLS] {
        let output = Command::new(program).args(["--server", "no port"]).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8(output.stderr).unwrap().contains("no port"));
    }
}
