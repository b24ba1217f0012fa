//! The native clients of `cerium-net`.

use std::collections::HashMap;

use cerium_net::world::{Hello, Motion};
use cerium_net::{ServerError, rooms, world};
use tempfile::TempDir;

use crate::harness::{Server, eventually};

pub fn hello(name: &str) -> Hello {
    Hello { name: name.into(), avatar: "fox".into(), ..Hello::default() }
}

/// Takes a walker a metre east of where the server has put it, and gives the move.
pub fn step(client: &world::Client) -> Motion {
    let mut position = client.correction().unwrap();
    position.x = (position.x + 1.0).round();
    position.y = client.welcome().ground.height(position.x, position.z);
    let motion = Motion { position, ..Motion::default() };
    client.report(motion);
    motion
}

#[test]
fn a_crowded_world_syncs_every_move() {
    let server = Server::start(&["--world-size", "4"]);
    let join = |_| || world::Client::connect(&[&server.http], hello("Fox")).unwrap();
    let crowd: Vec<_> = std::thread::scope(|scope| {
        let joining = Vec::from_iter((0..80).map(join).map(|join| scope.spawn(join)));
        joining.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let east = HashMap::<_, _>::from_iter(crowd.iter().map(|one| (one.welcome().id, step(one).position.x)));
    for one in &crowd {
        eventually(|| {
            one.others().iter().filter(|other| other.motion.position.x == east[&other.id]).count() == 3
        });
    }
    drop(crowd);
    eventually(|| server.metric("connections") == 1);
}

#[test]
fn clients_see_each_other_and_move_to_the_next_server() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("100% shared?.db");
    let [mut first, second] = [(); 2].map(|()| Server::start(&["--database", file.to_str().unwrap()]));
    assert!(file.exists());
    let [ann, bob] =
        ["ann", "bob"].map(|device| rooms::Client::connect(&[&first.tcp, &second.tcp], device, 2).unwrap());
    let [cat, dan] =
        ["Cat", "Dan"].map(|name| world::Client::connect(&[&first.http, &second.http], hello(name)).unwrap());
    assert!(matches!(rooms::Client::connect(&[&first.tcp], "ann", 0), Err(ServerError::Refused(_))));
    assert!(matches!(world::Client::connect(&[&first.http], hello("a\nb")), Err(ServerError::Refused(_))));

    let moved = step(&cat);
    let all_see = || {
        ann.report([4.0, 5.0]);
        bob.report([0.0, 0.0]);
        let seen = bob.others().into_iter().map(|other| (other.id, other.player_id, other.x, other.y));
        let walkers = dan.others().into_iter().map(|other| (other.name, other.motion.position.x));
        seen.eq([(ann.welcome().user_id, 2, 4.0, 5.0)]) && walkers.eq([("Cat".into(), moved.position.x)])
    };
    eventually(all_see);

    assert!(first.process.stop().success());
    eventually(|| ann.welcome().place() == [4.0, 5.0] && ann.trouble().is_none());
    eventually(|| cat.correction().is_some_and(|position| position.x == moved.position.x));
    eventually(|| second.metric("players{service=\"world\"}") == 2 && all_see());

    drop(second);
    eventually(|| ann.trouble().is_some() && cat.trouble().is_some());
}
