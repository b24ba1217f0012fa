//! A lobby's dealings with other nodes, through Redis.
//!
//! MultiPlay's format cannot send a client to another address, so a room may span nodes. Ten times a second, each
//! node publishes its members and hands its orders to `cluster.lua`. Its own seating is the truth: after any
//! trouble it tells Redis all of it again.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::StreamExt;
use redis::aio::MultiplexedConnection;
use redis::{Msg, RedisResult};
use serde::{Deserialize, Serialize};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{MissedTickBehavior, interval, sleep};

use super::seating::{Busy, Key, NodeId, RoomId};
use super::{Eviction, Lobby, Member};
use crate::bus::{self, Bus};
use crate::clock;

const BEAT: Duration = Duration::from_millis(100);

pub enum Order {
    /// The reply is dropped if Redis is away.
    Join {
        key: Key,
        chair: usize,
        reply: oneshot::Sender<Result<(), Busy>>,
    },
    Stand(Key),
    Release(Key),
}

/// All the members of one node.
#[derive(Serialize, Deserialize)]
struct Snapshot<M> {
    /// The node's clock.
    now: f64,
    rooms: Vec<(RoomId, Vec<M>)>,
}

struct Node<M> {
    lobby: Arc<Lobby<M>>,
    id: NodeId,
    prefix: String,
    orders: mpsc::UnboundedReceiver<Order>,
}

pub async fn run<M: Member>(lobby: Arc<Lobby<M>>, bus: Bus, orders: mpsc::UnboundedReceiver<Order>) {
    let mut node = Node { lobby, id: bus::random_id(), prefix: bus.name(M::TABLE), orders };
    loop {
        let Err(error) = node.take_part(&bus).await;
        if !node.lobby.redis_is_away.swap(true, Relaxed) {
            tracing::error!(table = M::TABLE, %error, "Redis is away");
        }
        node.lobby.seating().guests.clear();
        while node.orders.try_recv().is_ok() {}
        sleep(bus::BETWEEN_TRIES).await;
    }
}

impl<M: Member> Node<M> {
    async fn take_part(&mut self, bus: &Bus) -> RedisResult<Infallible> {
        let door = format!("{}:door:{}", self.prefix, self.id);
        let (mut redis, mut messages) = bus.connect(&[&self.prefix, &door]).await?;
        self.register(&mut redis).await?;
        if self.lobby.redis_is_away.swap(false, Relaxed) {
            tracing::info!(table = M::TABLE, "Redis is back");
        }
        let mut beats = interval(BEAT);
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                _ = beats.tick() => self.beat(&mut redis).await?,
                message = messages.next() => self.hear(&message.ok_or_else(bus::hung_up)?)?,
            }
        }
    }

    /// Runs the script, which gives an answer for each order.
    async fn call(
        &self,
        redis: &mut MultiplexedConnection,
        orders: &[(&str, Key, String)],
    ) -> RedisResult<Vec<String>> {
        let mut call = redis::cmd("EVAL");
        call.arg(include_str!("cluster.lua")).arg(0).arg(&self.prefix).arg(self.id).arg(self.lobby.room_size);
        for (verb, key, room) in orders {
            call.arg(verb).arg(key.to_string()).arg(room);
        }
        let (living, answers): (Vec<NodeId>, _) = call.query_async(redis).await?;
        self.lobby.seating().guests.retain(|node, _| living.contains(node));
        Ok(answers)
    }

    async fn register(&mut self, redis: &mut MultiplexedConnection) -> RedisResult<()> {
        let mut orders = vec![("open", 0, String::new())];
        // A chair with no room is either being saved, or has a join to come.
        let hold = |(key, room): (Key, Option<RoomId>)| {
            ("hold", key, room.map_or(String::new(), |id| id.to_string()))
        };
        orders.extend(self.lobby.seating().claims().map(hold));
        for ((_, key, room), answer) in orders.iter().zip(self.call(redis, &orders).await?) {
            if answer != *room {
                self.lobby.seating().evict(*key, Eviction::Replaced);
            }
        }
        Ok(())
    }

    async fn beat(&mut self, redis: &mut MultiplexedConnection) -> RedisResult<()> {
        let orders = Vec::from_iter(std::iter::from_fn(|| self.orders.try_recv().ok()));
        // The snapshot goes between, so that a leaver is gone from it before another node can admit them.
        redis::cmd("PUBLISH").arg(&self.prefix).arg(self.snapshot()).exec_async(redis).await?;
        let words = Vec::from_iter(orders.iter().map(|order| match *order {
            Order::Join { key, .. } => ("join", key, bus::random_id().to_string()),
            Order::Stand(key) => ("stand", key, String::new()),
            Order::Release(key) => ("release", key, String::new()),
        }));
        for (order, answer) in orders.into_iter().zip(self.call(redis, &words).await?) {
            let Order::Join { chair, reply, .. } = order else { continue };
            let room =
                answer.parse().map_err(|_| if answer == "saving" { Busy::Saving } else { Busy::Playing });
            // A log-in that gives up closes its reply first, and then needs this lock to free its chair.
            let mut seating = self.lobby.seating();
            if reply.send(room.map(drop)).is_ok() {
                seating.put(chair, room.ok());
            }
        }
        Ok(())
    }

    /// The node's id, then JSON.
    fn snapshot(&self) -> Vec<u8> {
        let mut bytes = self.id.to_le_bytes().to_vec();
        let seating = self.lobby.seating();
        let rooms = seating.room_ids().map(|room| (room, seating.locals(room).collect())).collect();
        serde_json::to_writer(&mut bytes, &Snapshot::<&M> { now: clock::seconds(), rooms })
            .expect("plain fields always encode");
        bytes
    }

    fn hear(&self, message: &Msg) -> RedisResult<()> {
        if message.get_channel_name() != self.prefix {
            self.lobby.seating().knock(message.get_payload()?);
        } else if let Some((&node, json)) = message.get_payload_bytes().split_first_chunk()
            && NodeId::from_le_bytes(node) != self.id
            && let Ok(Snapshot::<M> { now, mut rooms }) = serde_json::from_slice(json)
        {
            let ahead = clock::seconds() - now;
            rooms.iter_mut().flat_map(|(_, members)| members).for_each(|member| member.shift(ahead));
            let guests = rooms.into_iter().collect();
            let _old = self.lobby.seating().guests.insert(NodeId::from_le_bytes(node), guests);
        }
        Ok(())
    }
}
