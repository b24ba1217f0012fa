//! Ten times a second, tells each player who is near.
//!
//! The ground is cut into squares as wide as a player's sight. All who stand in a square see it and the eight around
//! it, so they get the same packet: each player is encoded once a tick, and each square's packet is built once.

use std::sync::Arc;
use std::time::Duration;

use cerium_net::world::{Ground, Motion, Packed, Player};
use foldhash::{HashMap, HashSet};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use tokio::time::{MissedTickBehavior, interval_at};

use super::referee::{RULES, standing};
use super::{Local, TICK, Walker, World};
use crate::clock;
use crate::lobby::{RoomId, Seating};
use crate::sockets::{Client, Packet};

/// Seconds without a move, after which a player is shown standing.
pub const STILL: f64 = 1.0;

type Square = [i32; 2];

fn square(player: &Player) -> Square {
    let position = player.motion.position;
    [position.x, position.z].map(|along| (along / RULES.sight).round() as i32)
}

fn around([x, z]: Square) -> impl Iterator<Item = Square> {
    (-1..=1).flat_map(move |across| (-1..=1).map(move |down| [x + across, z + down]))
}

pub fn is_near(one: &Player, other: &Player) -> bool {
    around(square(one)).any(|near| near == square(other))
}

/// Those of a room who get the same packet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Audience {
    square: Square,
    packed: bool,
}

pub async fn run(world: Arc<World>) {
    // Just before a crowded thread wakes, since timers are a little late. It then reads the moves first.
    let mut ticks = interval_at((clock::start() + TICK - Duration::from_millis(2)).into(), TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let mut known = HashSet::default();
    loop {
        ticks.tick().await;
        let (rooms, before) = (Vec::from_iter(world.lobby.seating().room_ids()), std::mem::take(&mut known));
        for room in rooms {
            let packets = {
                let seating = world.lobby.seating();
                announce(&seating, room, |id| known.insert(id) && !before.contains(&id));
                packets(&seating, room, &world.ground)
            };
            // Announcements are in the library's queues, and must go first.
            tokio::task::yield_now().await;
            for (packet, clients) in packets {
                clients.iter().for_each(|client| client.offer(&packet));
            }
        }
    }
}

/// Tells those who are near of each new player, of whichever node.
fn announce(seating: &Seating<Walker>, room: RoomId, mut is_new: impl FnMut(i64) -> bool) {
    for Walker { player, .. } in seating.members(room).filter(|walker| is_new(walker.player.id)) {
        let encoded = encode(player);
        let sees = |other: &&Walker| other.player.id != player.id && is_near(&other.player, player);
        for local in seating.locals(room).filter(sees).flat_map(|other| &other.local) {
            _ = local.client.socket.emit("addnewplayer", &encoded);
        }
    }
}

/// Each audience's packet, with who gets it.
fn packets(seating: &Seating<Walker>, room: RoomId, ground: &Ground) -> Vec<(Packet, Vec<Arc<Client>>)> {
    let mut audiences = HashMap::<Audience, Vec<_>>::default();
    for Walker { player, local, .. } in seating.locals(room) {
        let Some(Local { packed, client, .. }) = local else { continue };
        audiences
            .entry(Audience { square: square(player), packed: *packed })
            .or_default()
            .push(client.clone());
    }
    let (now, mut encoded) = (clock::seconds(), HashMap::<Audience, Vec<_>>::default());
    for packed in [false, true].into_iter().filter(|&packed| audiences.keys().any(|one| one.packed == packed))
    {
        for Walker { player, moved, .. } in seating.members(room) {
            let (square, player) = (square(player), aged(player, now - moved, ground));
            let json = if packed { encode(&Packed::from(player)) } else { encode(&player) };
            encoded.entry(Audience { square, packed }).or_default().push(json);
        }
    }
    let packet = |(audience, clients): (Audience, _)| {
        let near = around(audience.square).filter_map(|square| encoded.get(&Audience { square, ..audience }));
        (Packet::new("sync", encode(&Vec::from_iter(near.flatten()))), clients)
    };
    audiences.into_iter().map(packet).collect()
}

pub fn encode(value: &impl Serialize) -> Box<RawValue> {
    to_raw_value(value).expect("plain fields always encode")
}

fn aged(player: &Player, seconds: f64, ground: &Ground) -> Player {
    let mut player = player.clone();
    if seconds < STILL {
        player.age = (seconds * 1000.0) as u16;
    } else {
        let Motion { position, direction, .. } = player.motion;
        player.motion = standing(ground, [position.x, position.z], direction);
    }
    player
}
