//! Rooms over real QUIC, within this machine.

use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use cerium_net::*;

use crate::game::*;

/// Rooms that are updated in turn.
#[derive(Default)]
pub struct Table {
    pub rooms: Vec<Room<Game>>,
    pub events: Vec<(PeerId, Event)>,
}

fn listen(code: &str) -> Quic {
    Quic::listen(([127, 0, 0, 1], 0).into(), &code.parse().unwrap()).unwrap()
}

fn join(code: &str, address: SocketAddr) -> Room<Game> {
    Room::join(listen(code), address, "guest", Settings::default()).unwrap()
}

impl Table {
    fn of(players: usize, seats: usize) -> Self {
        let settings = Settings { seats, ..Settings::default() };
        let mut table =
            Self { rooms: vec![Room::open(listen("code"), "host", settings).unwrap()], events: vec![] };
        (1..players).for_each(|i| table.rooms.push(join("code", table.rooms[i / 2].address())));
        table.until(|table| table.rooms.iter().all(|room| room.is_in() && room.players().len() == players));
        table
    }

    pub fn step(&mut self) -> Result {
        std::thread::sleep(Duration::from_millis(10));
        for room in &mut self.rooms {
            self.events
                .extend(room.update(&mut Game::default())?.into_iter().map(|event| (room.me(), event)));
        }
        Ok(())
    }

    pub fn until(&mut self, mut done: impl FnMut(&Self) -> bool) {
        let reached = (0..6000).any(|_| self.step().map(|()| done(self)).unwrap());
        let view =
            |room: &Room<Game>| (room.me(), Vec::from_iter(room.players().iter().map(|p| (p.id, p.number))));
        assert!(reached, "{:?}\n{:?}", Vec::from_iter(self.rooms.iter().map(view)), self.events);
    }

    fn refusal(&mut self, room: Room<Game>) -> Error {
        self.rooms.push(room);
        let error = (0..6000).find_map(|_| self.step().err()).unwrap();
        assert!(!self.rooms.pop().unwrap().is_in());
        error
    }
}

#[test]
fn eight_play_and_go_on_after_the_host_has_had_its_last_word() {
    let mut table = Table::of(8, 8);
    let [a, b] = [0, 1].map(|i| table.rooms[i].me());
    let xml = format!("<image name=\"a\">{}</image>", "x".repeat(300_000)).into_bytes();
    table.rooms[0].set_pose(Pose::at(Vec3::Y));
    table.rooms[0].set_model(&xml).unwrap();
    table.rooms[0].launch(Laser(Trace::new(1), b)).unwrap();
    let model = Event::Model { player: a, xml };
    table.until(|table| {
        let sees = |room: &Room<Game>| room.player(a).is_some_and(|a| a.pose == Some(Pose::at(Vec3::Y)));
        table.rooms.iter().all(|room| sees(room) && room.shared().scores == [(a, 1)].into())
            && table.events.iter().filter(|(_, event)| *event == model).count() >= 7
    });

    table.rooms.remove(0).say("bye").unwrap();
    table.rooms.push(join("code", table.rooms[4].address()));
    table.until(|table| {
        let sees = |room: &Room<Game>| room.players().len() == 8 && room.player(a).is_none();
        table.rooms.iter().all(|room| sees(room) && room.shared().scores == [(a, 1)].into())
    });
    assert!(table.events.contains(&(b, Event::Chat { player: a, name: "host".into(), text: "bye".into() })));
    assert!(
        table.events.contains(&(b, Event::Left { player: a, name: "host".into(), reason: Reason::Left }))
    );
}

#[test]
fn a_wrong_code_a_full_room_and_a_taken_port_are_named() {
    let mut table = Table::of(2, 2);
    let address = table.rooms[1].address();
    assert_eq!(table.refusal(join("Code", address)), Error::WrongCode(address));
    assert_eq!(table.refusal(join("code", address)), Error::Full(2));
    assert!(table.rooms.iter().all(|room| room.players().len() == 2));
    let error = Quic::listen(address, &Code::random()).err().unwrap().to_string();
    assert!(error.starts_with(&format!("cannot listen on {address}: ")), "{error}");
}

#[test]
fn a_silent_address_is_unreachable() {
    let silent = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap();
    assert_eq!(Table::default().refusal(join("code", address)), Error::Unreachable(address));
}

#[test]
fn nothing_is_readable_on_the_wire_and_noise_harms_nobody() {
    let mut table = Table::of(1, 8);
    let (tap, host) = (UdpSocket::bind("127.0.0.1:0").unwrap(), table.rooms[0].address());
    table.rooms.push(join("code", tap.local_addr().unwrap()));
    table.rooms[1].say("a secret line").unwrap();
    let (guest, mut packet, mut random) = (table.rooms[1].address(), [0; 2000], fastrand::Rng::with_seed(1));
    tap.set_nonblocking(true).unwrap();
    table.until(|table| {
        while let Ok((len, from)) = tap.recv_from(&mut packet) {
            assert!(!packet[..len].windows(5).any(|word| word == b"guest" || word == b"secre"));
            let to = if from == host { guest } else { host };
            tap.send_to(&packet[..len], to).unwrap();
            random.fill(&mut packet[len / 2..len]);
            tap.send_to(&packet[..len], to).unwrap();
        }
        table.events.iter().filter(|(_, event)| matches!(event, Event::Chat { .. })).count() == 2
    });
}
