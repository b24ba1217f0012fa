//! Real `netchair` processes on loopback.

use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::{Receiver, channel};

use cerium::prelude::*;
use cerium::scene::{ModelNode, Paint, Primitive};
use cerium_net::{Event, Quic, Room, Settings};
use cerium_online::netchair::{Controls, NetChair, Shot};
use serde_json::{Value, json};

use crate::harness::{PATIENCE, Process, until};

fn netchair(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_netchair"));
    command.args(["--listen", "127.0.0.1:0"]).args(line.split_whitespace());
    command
}

struct Running {
    _program: Process,
    log: Receiver<String>,
    address: String,
}

impl Running {
    fn start(mut command: Command) -> Self {
        let mut program = command.stderr(Stdio::piped()).spawn().unwrap();
        let ((sender, log), errors) = (channel(), BufReader::new(program.stderr.take().unwrap()));
        std::thread::spawn(move || errors.lines().for_each(|line| _ = sender.send(line.unwrap())));
        let mut running = Self { _program: Process(program), log, address: String::new() };
        running.address = running.wait_for("Listening on ");
        running
    }

    /// Returns the rest of the next line that has these words.
    fn wait_for(&self, words: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.log.recv_timeout(PATIENCE).ok());
        lines.find_map(|line| Some(line.split_once(words)?.1.to_owned())).expect(words)
    }
}

fn assert_refused(output: Output, words: &str) {
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{message}");
    assert!(message.contains(words), "{message}");
}

#[test]
fn eight_processes_go_on_after_the_host_is_killed() {
    let mut bots = vec![Running::start(netchair("--name p0 --bot 200"))];
    let code = bots[0].wait_for("The room code is ");
    let joining = |name: &str, via: &Running, seconds: u32| {
        netchair(&format!("--name {name} --code {code} --join {} --bot {seconds}", via.address))
    };
    for number in 1..8 {
        bots.push(Running::start(joining(&format!("p{number}"), &bots[number - 1], 200)));
        bots[number].wait_for("You are in p0's room");
    }
    assert_refused(joining("ninth", &bots[3], 1).output().unwrap(), "the room is full");
    let guess = format!("--code guess --join {} --bot 0", bots[3].address);
    assert_refused(netchair(&guess).output().unwrap(), "wrong room code");

    drop(bots.remove(0));
    let late = joining("late", &bots[5], 8).output().unwrap();
    bots.iter().for_each(|bot| _ = bot.wait_for("p1 is now the host"));
    let players = ["p1", "p2", "p3", "p4", "p5", "p6", "p7", "late"];
    assert!(late.status.success());
    assert_eq!(
        serde_json::from_slice::<Value>(&late.stdout).unwrap(),
        json!({ "host": "p1", "players": players })
    );
    bots[0].wait_for("late left");
}

#[test]
fn a_bot_alone_prints_only_its_report_with_its_name_as_text() {
    let output = netchair(r#"--name "椅子\ --code x --bot 0.1"#).output().unwrap();
    assert_eq!(
        String::from_utf8(output.stdout).unwrap(),
        "{\"host\":\"\\\"椅子\\\\\",\"players\":[\"\\\"椅子\\\\\"]}\n"
    );
}

#[test]
fn bad_arguments_and_models_are_refused() {
    for line in ["--bot -1", "--bot nan", "--bot 1 --code x --join 127.0.0.1", "--bot 1 --join 127.0.0.1:1"] {
        assert_eq!(netchair(line).output().unwrap().status.code(), Some(2), "{line}");
    }
    assert_refused(netchair("--bot 1 --model absent.glb").output().unwrap(), "absent.glb");
}

/// The test's own player.
struct Witness {
    room: Room<NetChair>,
    game: NetChair,
    events: Vec<Event>,
}

impl Witness {
    fn join(running: &Running) -> Self {
        let quic = Quic::listen(([127, 0, 0, 1], 0).into(), &"x".parse().unwrap()).unwrap();
        let room =
            Room::join(quic, running.address.parse().unwrap(), "witness", Settings::default()).unwrap();
        Self { room, game: NetChair::default(), events: Vec::new() }
    }

    fn until<T>(&mut self, what: &str, look: impl Fn(&Self) -> Option<T>) -> T {
        until(what, || {
            self.events.extend(self.game.step(&mut self.room, Controls::default(), 0.01).unwrap());
            look(self)
        })
    }
}

#[test]
fn a_players_model_reaches_another_as_xml() {
    let model = Model {
        nodes: vec![ModelNode { primitives: 0..1, ..ModelNode::default() }],
        primitives: vec![Primitive { mesh: Mesh::cube(1.0), paint: 0 }],
        paints: vec![Paint { texture: Some(0), ..Paint::default() }],
        textures: vec![Texture::checker(4, RED, WHITE).unwrap()],
        ..Model::default()
    };
    let folder = tempfile::tempdir().unwrap();
    model.save(folder.path().join("box.xml")).unwrap();
    let mut command = netchair("--code x --bot 200 --model box.xml");
    command.current_dir(&folder);
    let bot = Running::start(command);
    let xml = Witness::join(&bot).until("a model", |witness| {
        witness
            .events
            .iter()
            .find_map(|event| if let Event::Model { xml, .. } = event { Some(xml.clone()) } else { None })
    });
    let arrived = Model::from_xml_within("box", &xml, 1 << 20).unwrap();
    assert_eq!((arrived.triangles(), arrived.textures.len()), (12, 1));
    assert!(Model::from_xml_within("box", &xml, 3).err().unwrap().to_string().contains("texels"));
}

#[test]
#[ignore = "needs an X display and xdotool; .ci/run provides them"]
fn keys_in_a_window_move_shoot_and_chat() {
    let xdotool = |line: &str| Command::new("xdotool").args(line.split(' ')).output().unwrap().stdout;
    let ann = Running::start(netchair("--name Ann --code x"));
    let mut witness = Witness::join(&ann);
    let place = |witness: &Witness| Some(witness.room.host().pose.filter(|_| witness.room.is_in())?.position);
    let start = witness.until("a pose", place);
    let window = witness.until("a window", |_| {
        String::from_utf8(xdotool("search --onlyvisible --name NetChair"))
            .unwrap()
            .lines()
            .next()
            .map(String::from)
    });
    xdotool(&format!("windowfocus --sync {window} keydown Up keydown space keydown x"));
    witness.until("a move", |witness| {
        place(witness).filter(|place| place.distance(start) > 3.0 && place.y > 0.5)
    });
    witness.until("a shot", |witness| witness.room.running::<Shot>().next().map(|_| ()));
    xdotool("keyup Up keyup space keyup x key c h i space z Return");
    let said = |event: &Event| matches!(event, Event::Chat { text, .. } if text == "hi z");
    witness.until("a line", |witness| witness.events.iter().position(said));
    witness.room.say("hello").unwrap();
    witness.until("a step", |_| Some(()));
    ann.wait_for("witness: hello");
    xdotool("key Escape");
    witness.until("a goodbye", |witness| (witness.room.players().len() == 1).then_some(()));
}
