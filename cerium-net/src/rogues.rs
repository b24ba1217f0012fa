//! Tests with a player who knows the room code and breaks the protocol.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::wire::{self, CommandId, Entry, Manifest, Message, Part, Ruling, Standing, Who};
use crate::*;

struct Game;

impl World for Game {
    const GAME: &str = "rogues";
    type Shared = Vec<PeerId>;

    fn commands(commands: &mut Commands<Self>) {
        commands.add::<Score>();
    }
}

#[derive(Serialize, Deserialize)]
struct Score;

impl Command<Game> for Score {
    type Outcome = bool;
    const JUDGE: Judge<Self> = Judge::Owner;

    fn original(&mut self, step: &mut Step<Game, bool>) {
        step.decide(true);
    }

    fn remote(&mut self, _: &mut Step<Game, bool>) {}

    fn settle(verdict: &Verdict<bool>, scorers: &mut Vec<PeerId>) {
        scorers.push(verdict.owner);
    }
}

/// A host, two honest players and the rogue, in which the host has scored.
fn room() -> (Simulation<Game>, [PeerId; 4]) {
    let mut simulation = Simulation::new(0, Conditions::LAN);
    let host = simulation.open("host", Game).unwrap();
    let [a, b, rogue] = ["a", "b", "rogue"].map(|name| simulation.join(host, name, Game).unwrap());
    simulation[host].room.launch(Score).unwrap();
    simulation.run(2.0);
    assert!(simulation.is_whole());
    (simulation, [host, a, b, rogue])
}

fn ruling(owner: PeerId, kind: u8, outcome: &[u8]) -> Ruling {
    Ruling {
        number: 1,
        oldest: true,
        command: CommandId { owner, number: 9 },
        kind,
        outcome: ByteBuf::from(outcome),
    }
}

fn bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap()
}

/// Checks that the others drop the rogue for good, and only the rogue, and play on.
fn assert_dropped(reason: Reason, misbehave: impl Fn(&mut Room<Game>, PeerId)) {
    let (mut simulation, [host, a, b, rogue]) = room();
    misbehave(&mut simulation[rogue].room, host);
    simulation[a].room.launch(Score).unwrap();
    simulation.run(10.0);
    for peer in [host, a, b].map(|id| &simulation[id]) {
        let left = Vec::from_iter(peer.events.iter().filter(|event| matches!(event, Event::Left { .. })));
        assert_eq!(left, [&Event::Left { player: rogue, name: "rogue".into(), reason }]);
        assert_eq!((peer.room.players().len(), peer.room.shared()), (3, &vec![host, a]));
    }
}

#[test]
fn malformed_messages_drop_their_sender_alone() {
    let huge = Part { hash: [0; 32], len: u32::MAX };
    let nobody = PeerId([0; 8]);
    for message in [
        Message::Version("again".into()),
        Message::Full(8),
        Message::Chat { number: 1, text: "\x1b[2J".into() },
        Message::Chat { number: 1, text: "x".repeat(300_000) },
        Message::Launch { number: 1, kind: 7, age_ms: 0, command: ByteBuf::new() },
        Message::Launch { number: 1, kind: 0, age_ms: 0, command: ByteBuf::from([1]) },
        Message::Ruling(ruling(nobody, 1, &[1])),
        Message::Follow(ByteBuf::from([0xff; 40])),
        Message::Offer(Manifest { body: huge, images: Vec::new() }),
    ] {
        assert_dropped(Reason::Malformed, |room, _| room.mesh.broadcast(&message));
    }
    assert_dropped(Reason::Malformed, |room, _| {
        room.mesh.broadcast(&Message::Ruling(ruling(room.me(), 0, &[2])))
    });
}

#[test]
fn a_malformed_beat_or_a_flood_drops_its_sender_alone() {
    let to_all = |room: &mut Room<Game>, times, datagram: (i64, u8, u8)| {
        for player in room.players().to_vec() {
            (0..times).for_each(|_| room.mesh.send_datagram(player.id, &datagram));
        }
    };
    assert_dropped(Reason::Malformed, |room, _| to_all(room, 1, (0, 9, 9)));
    assert_dropped(Reason::Malformed, |room, _| to_all(room, 1, (i64::MAX, 0, 0)));
    assert_dropped(Reason::Flood, |room, _| to_all(room, 5000, (0, 0, 0)));
    assert_dropped(Reason::Flood, |room, _| {
        (0..500).for_each(|number| room.mesh.broadcast(&Message::Chat { number, text: "spam".into() }));
    });
}

#[test]
fn a_peer_cannot_judge_for_another() {
    assert_dropped(Reason::Malformed, |room, host| {
        room.mesh.broadcast(&Message::Ruling(ruling(host, 0, &[1])))
    });
}

#[test]
fn only_the_host_writes_the_ledger() {
    let (mut simulation, [host, a, _, rogue]) = room();
    let forged = ByteBuf::from(bytes(&(1000u64, 0u8, 0u8, vec![rogue; 5])));
    let (judge, outcome) = (Who::Other(a), ByteBuf::from([1]));
    let entries = Message::Entries(vec![Entry { judge, number: 1, command: (judge, 1), kind: 0, outcome }]);
    for message in [Message::Ledger(forged.clone()), Message::Follow(forged), entries] {
        simulation[rogue].room.mesh.broadcast(&message);
    }
    simulation.run(5.0);
    assert!(simulation.is_whole());
    assert!(simulation.peers().iter().all(|peer| *peer.room.shared() == [host]));
}

#[test]
fn a_stranger_cannot_make_itself_host() {
    let (mut simulation, [host, a, ..]) = room();
    let (mut stranger, mut arrivals) = (simulation.endpoint(), Vec::new());
    stranger.dial(simulation[a].room.address());
    simulation.run(0.1);
    stranger.receive(&mut arrivals);
    let Arrival::Up { link, .. } = arrivals[0] else { panic!("{arrivals:?}") };
    let hello = Message::Hello { name: "king".into(), standing: Some(Standing { room: host, rank: 0 }) };
    for message in [Message::Version(Commands::<Game>::of_game().unwrap().version()), hello] {
        stranger.send(link, Lane::Commands, &bytes(&message));
    }
    simulation.run(0.1);
    stranger.receive(&mut arrivals);
    assert_eq!(arrivals.last(), Some(&Arrival::Down { link, reason: Reason::Lost }));
    assert!(simulation.is_whole() && simulation[a].room.host().id == host);
}

#[test]
fn no_message_makes_a_peer_panic_or_leave() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut decoded = 0;
    for _ in 0..150 {
        let (mut simulation, [host, a, b, rogue]) = room();
        for _ in 0..200 {
            let mut noise = vec![random.u8(..16)];
            noise.extend((0..80).map(|_| if random.u8(..4) == 0 { random.u8(..) } else { random.u8(..2) }));
            if let Some(message) =
                (1..noise.len()).find_map(|len| wire::decode::<Message>(&noise[..len]).ok())
            {
                simulation[rogue].room.mesh.broadcast(&message);
                decoded += 1;
                if random.u8(..3) == 0 {
                    break;
                }
            }
        }
        simulation.run(0.5);
        for room in [host, a, b].map(|id| &simulation[id].room) {
            assert!(room.is_in() && [host, a, b].iter().all(|id| room.player(*id).is_some()));
        }
    }
    assert!(decoded > 300);
}
