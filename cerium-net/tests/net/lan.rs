//! Discovery, between two network namespaces that the test makes and joins with a virtual cable.
//!
//! The test runs itself again in each of them, and `ROLE` says which it is in.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, UdpSocket};
use std::process::{Command as Program, Stdio};
use std::time::Duration;

use cerium_net::*;

use crate::game::Game;
use crate::loopback::Table;

const ROLE: &str = "CERIUM_LAN_ROLE";
const HOST: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 2);

fn in_new_namespace(role: &str) -> Program {
    let mut program = Program::new("unshare");
    program.args(["--map-root-user", "--net"]).arg(std::env::current_exe().unwrap()).env(ROLE, role);
    program.args(["lan::", "--ignored", "--nocapture"]);
    program
}

fn ip(arguments: &str) -> String {
    let output = Program::new("ip").args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "ip {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn listen(ip: Ipv4Addr) -> Quic {
    Quic::listen((ip, 0).into(), &"code".parse().unwrap()).unwrap()
}

fn finds(finder: &mut Finder, players: &[&str]) -> bool {
    matches!(&finder.rooms()[..], [found] if found.players == players)
}

#[test]
#[ignore = "needs Linux's network namespaces, unshare and ip"]
fn a_room_is_found_on_the_lan_unless_it_listens_on_loopback() {
    let Ok(role) = std::env::var(ROLE) else {
        return assert!(in_new_namespace("seeker").status().unwrap().success());
    };
    assert_eq!(ip("-oneline address"), "", "this must be a namespace of the test's own");
    ip("link set lo up");
    if role == "host" { host() } else { seeker() }
}

/// Takes each step when the seeker sends a line.
fn host() {
    let mut orders = std::io::stdin().lines();
    println!("\nready");
    orders.next();
    ip(&format!("address add {HOST}/24 dev far"));
    ip("link set far up");
    let hidden = Room::open(listen(Ipv4Addr::LOCALHOST), "hidden", Settings::default()).unwrap();
    let mut table = Table { rooms: vec![hidden], ..Table::default() };
    (0..200).for_each(|_| table.step().unwrap());
    println!("ready");
    orders.next();
    table.rooms.push(Room::open(listen(Ipv4Addr::UNSPECIFIED), "Ann", Settings::default()).unwrap());
    table.until(|table| table.events.iter().any(|(_, event)| matches!(event, Event::Chat { .. })));
}

fn seeker() {
    let mut host = in_new_namespace("host").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut orders, lines) =
        (host.stdin.take().unwrap(), BufReader::new(host.stdout.take().unwrap()).lines());
    let mut ready = lines.map(Result::unwrap).filter(|line| line == "ready");
    ready.next().unwrap();
    ip(&format!("link add near type veth peer name far netns {}", host.id()));
    ip("address add 192.0.2.1/24 dev near");
    ip("link set near up");
    let own = Ipv4Addr::new(192, 0, 2, 1);

    let ear = UdpSocket::bind("0.0.0.0:5353").unwrap();
    ear.join_multicast_v4(&Ipv4Addr::new(224, 0, 0, 251), &own).unwrap();
    ear.set_read_timeout(Some(Duration::from_millis(100))).unwrap();
    writeln!(orders).unwrap();
    ready.next().unwrap();
    assert!(ear.recv(&mut [0; 2000]).is_err(), "a room on loopback was announced");
    writeln!(orders).unwrap();
    assert!((0..300).any(|_| ear.recv(&mut [0; 2000]).is_ok()), "the ear is deaf");
    drop(ear);

    let (mut finder, mut table) = (Finder::new::<Game>().unwrap(), Table::default());
    table.until(|_| finds(&mut finder, &["Ann"]));
    let address = finder.rooms()[0].address;
    assert_eq!(address.ip(), HOST);
    table.rooms.push(Room::join(listen(own), address, "Bob", Settings::default()).unwrap());
    table.until(|table| table.rooms[0].is_in() && finds(&mut finder, &["Ann", "Bob"]));
    table.rooms[0].say("found you").unwrap();
    table.until(|table| finds(&mut finder, &["Bob"]) && table.rooms[0].players().len() == 1);
    assert!(host.wait().unwrap().success());
}
