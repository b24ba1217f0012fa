//! Ten times a second, tells each player who is near.
//!
//! The ground is cut into squares as wide as a player's sight. All who stand in a square see it and the eight around
//! it, so they get the same packet: each player is encoded once a tick, and each square's packet is built once.

use std::sync::Arc;
use std::time::Duration;

use cerium_net::world::{Ground, Motion, Player};
use foldhash::{HashMap, HashSet};
use serde_json::value::{RawValue, to_raw_value};
use socketioxide::SocketIo;
use tokio::time::{MissedTickBehavior, interval};

use super::referee::{RULES, standing};
use super::{Walker, World};
use crate::clock;
use crate::lobby::RoomId;

const TICK: Duration = Duration::from_millis(100);
/// Seconds without a move, after which a player is shown standing.
pub const STILL: f64 = 1.0;

pub type Square = [i32; 2];

pub fn square(player: &Player) -> Square {
    let position = player.motion.position;
    [position.x, position.z].map(|along| (along / RULES.sight).round() as i32)
}

pub fn around([x, z]: Square) -> impl Iterator<Item = Square> {
    (-1..=1).flat_map(move |across| (-1..=1).map(move |down| [x + across, z + down]))
}

/// The Socket.IO room of those who stand in a square.
fn channel(room: RoomId, [x, z]: Square) -> String {
    format!("{room} {x} {z}")
}

pub async fn run(world: Arc<World>, io: SocketIo) {
    let mut ticks = interval(TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let mut known = HashSet::default();
    loop {
        ticks.tick().await;
        let (rooms, before) = (Vec::from_iter(world.lobby.seating().room_ids()), std::mem::take(&mut known));
        for room in rooms {
            let packets = packets(&world, room, &before, &mut known);
            for (square, players) in packets {
                // Volatile: a client that falls behind gets the newest, and no backlog.
                _ = io.to(channel(room, square)).volatile().emit("sync", &players).await;
            }
            // The writers send this room's packets while they are still in the cache.
            tokio::task::yield_now().await;
        }
    }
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

/// The packet for each square with a player of this node. It also announces those who were not there `before`.
fn packets(
    world: &World,
    room: RoomId,
    before: &HashSet<i64>,
    known: &mut HashSet<i64>,
) -> Vec<(Square, Box<RawValue>)> {
    let (mut seating, now, mut watched) = (world.lobby.seating(), clock::seconds(), HashSet::default());
    seating.change_locals(room, |Walker { player, local, .. }| {
        let Some(local) = local else { return };
        let square = square(player);
        watched.insert(square);
        if local.square.replace(square) != Some(square) && local.socket.connected() {
            local.socket.leave_all();
            local.socket.join(channel(room, square));
        }
    });

    let mut squares = HashMap::<Square, Vec<Box<RawValue>>>::default();
    for Walker { player, moved, .. } in seating.members(room) {
        let encoded =
            to_raw_value(&aged(player, now - moved, &world.ground)).expect("plain fields always encode");
        if known.insert(player.id) && !before.contains(&player.id) {
            let sees =
                |other: &&Walker| other.player.id != player.id && super::is_near(&other.player, player);
            for local in seating.locals(room).filter(sees).flat_map(|other| &other.local) {
                _ = local.socket.emit("addnewplayer", &encoded);
            }
        }
        squares.entry(square(player)).or_default().push(encoded);
    }
    let packet = |square| {
        let near = Vec::from_iter(around(square).filter_map(|other| squares.get(&other)).flatten());
        (square, to_raw_value(&near).expect("a list of JSON is JSON"))
    };
    watched.into_iter().map(packet).collect()
}
