//! The one room model. An adapter enters a device, gets a [`Seat`], and drops it when its client goes.
//!
//! [`seating`] holds the rooms, [`keeper`] takes places to the database and back, and [`cluster`] agrees with other nodes.

mod cluster;
mod keeper;
mod seating;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};

use self::cluster::Order;
use self::keeper::Job;
use self::seating::{Busy, Key};
pub use self::seating::{RoomId, Seating};
use crate::bus::Bus;
use crate::database::{Account, Database, LogIn};
use crate::metrics::Census;
use crate::{clock, limits, text};

/// How long a log-in waits for the device's last connection, which may have closed an instant ago, to be saved.
const HANDOVER: Duration = Duration::from_millis(600);
/// How long it waits in all.
const PATIENCE: Duration = Duration::from_secs(4);

const SAT: &str = "the adapter has sat a member here";

/// What an adapter keeps for each player. Other nodes get it serialised.
pub trait Member: Serialize + DeserializeOwned + Send + 'static {
    /// Where places are stored, and the lobby's name in Redis.
    const TABLE: &str;

    fn place(&self) -> [f32; 2];

    /// Whether a new log-in of the same device replaces this one.
    fn gives_way(&self) -> bool;

    /// Moves the member's times to a clock that is `seconds` ahead.
    fn shift(&mut self, _seconds: f64) {}
}

#[derive(Debug, thiserror::Error)]
pub enum Denied {
    #[error("{0}")]
    BadDevice(String),
    #[error("this device is already logged in")]
    AlreadyIn,
    #[error("your place cannot be read just now; try again in a moment")]
    Retry,
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Eviction {
    #[error("this device has logged in somewhere else")]
    Replaced,
    #[error("the server is stopping")]
    Stopping,
}

pub struct Lobby<M> {
    seating: Mutex<Seating<M>>,
    room_size: usize,
    // A chair has at most a few entries in either queue.
    keeper: mpsc::UnboundedSender<Job>,
    cluster: Option<mpsc::UnboundedSender<Order>>,
    database_is_away: AtomicBool,
    redis_is_away: AtomicBool,
    closed: AtomicBool,
}

/// A place in a room, which others see once a member [sits](Seat::sit) there.
pub struct Entry<M: Member> {
    pub seat: Seat<M>,
    pub account: Account,
    pub evicted: oneshot::Receiver<Eviction>,
}

type Reserved<M> = (Seat<M>, oneshot::Receiver<Eviction>);

impl<M: Member> Lobby<M> {
    /// Opens a lobby. Its work with the database and Redis goes to `chores`.
    pub fn open(
        room_size: usize,
        database: Arc<Database>,
        bus: Option<Bus>,
        chores: &mut JoinSet<()>,
    ) -> Arc<Self> {
        let ((keeper, jobs), (cluster, orders)) = (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let lobby = Arc::new(Self {
            seating: Mutex::new(Seating::new()),
            room_size,
            keeper,
            cluster: bus.is_some().then_some(cluster),
            database_is_away: false.into(),
            redis_is_away: false.into(),
            closed: false.into(),
        });
        chores.spawn(keeper::run(lobby.clone(), database, jobs));
        if let Some(bus) = bus {
            chores.spawn(cluster::run(lobby.clone(), bus, orders));
        }
        lobby
    }

    pub fn seating(&self) -> MutexGuard<'_, Seating<M>> {
        self.seating.lock()
    }

    /// Logs a device in. Dropping the future undoes whatever it has done.
    pub async fn enter(self: &Arc<Self>, device: &str) -> Result<Entry<M>, Denied> {
        let device = text::line("a device id", device, limits::DEVICE).map_err(Denied::BadDevice)?;
        let key = Key::from_le_bytes(*Sha256::digest(device).first_chunk().expect("a hash has 32 bytes"));
        let steps = async {
            let start = Instant::now();
            let (seat, evicted) = loop {
                match self.reserve(key).await? {
                    Ok(reserved) => break reserved,
                    Err(_) if start.elapsed() < HANDOVER => sleep(Duration::from_millis(20)).await,
                    Err(Busy::Playing) => return Err(Denied::AlreadyIn),
                    Err(Busy::Saving) => return Err(Denied::Retry),
                }
            };
            let (reply, account) = oneshot::channel();
            _ = self
                .keeper
                .send(Job::LogIn(LogIn { device: device.into(), unix_ms: clock::unix_ms() }, reply));
            Ok(Entry { seat, evicted, account: account.await.map_err(|_| Denied::Retry)? })
        };
        timeout(PATIENCE, steps).await.unwrap_or(Err(Denied::Retry))
    }

    /// Takes a chair in a room before the account is read, so that log-ins at the same time cannot overfill it.
    async fn reserve(self: &Arc<Self>, key: Key) -> Result<Result<Reserved<M>, Busy>, Denied> {
        if self.closed.load(Relaxed) {
            return Err(Denied::Retry);
        }
        let (door, evicted) = oneshot::channel();
        let claim = self.seating().claim(key, door);
        let seat = match claim {
            Ok(chair) => Seat { lobby: self.clone(), chair, key },
            Err(busy) => return Ok(Err(busy)),
        };
        if let Some(cluster) = &self.cluster {
            let (reply, outcome) = oneshot::channel();
            _ = cluster.send(Order::Join { key, chair: seat.chair, reply });
            return Ok(outcome.await.map_err(|_| Denied::Retry)?.map(|()| (seat, evicted)));
        }
        let mut seating = self.seating();
        let room = seating.choose_room(self.room_size);
        seating.put(seat.chair, Some(room));
        Ok(Ok((seat, evicted)))
    }

    fn release(&self, chair: usize) {
        // The lock is held, so that the order goes before any of the device's next log-in.
        let mut seating = self.seating();
        self.tell_cluster(Order::Release(seating.release(chair)));
    }

    fn tell_cluster(&self, order: Order) {
        if let Some(cluster) = &self.cluster {
            _ = cluster.send(order);
        }
    }
}

/// What the rest of the server asks of a lobby, whatever its members are.
pub trait Service: Send + Sync {
    fn census(&self) -> Census;

    /// Sends everyone away, and lets nobody in. Says how many places are still to be saved.
    fn close(&self) -> usize;
}

impl<M: Member> Service for Lobby<M> {
    fn census(&self) -> Census {
        let seating = self.seating();
        Census {
            players: seating.room_ids().map(|room| seating.locals(room).count()).sum(),
            rooms: seating.room_ids().len(),
            ready: ![&self.database_is_away, &self.redis_is_away, &self.closed]
                .iter()
                .any(|flag| flag.load(Relaxed)),
        }
    }

    fn close(&self) -> usize {
        self.closed.store(true, Relaxed);
        let mut seating = self.seating();
        let claims = Vec::from_iter(seating.claims());
        claims.iter().for_each(|&(key, _)| seating.evict(key, Eviction::Stopping));
        claims.len()
    }
}

/// A device's hold on its chair. Dropping it leaves the room and saves the place.
pub struct Seat<M: Member> {
    lobby: Arc<Lobby<M>>,
    chair: usize,
    key: Key,
}

impl<M: Member> Seat<M> {
    pub fn sit(&self, member: M, account: Account) {
        tracing::debug!(table = M::TABLE, id = account.id, "logged in");
        self.lobby.seating().sit(self.chair, member, account);
    }

    /// Reads or changes the member.
    pub fn with<T>(&self, work: impl FnOnce(&mut M) -> T) -> T {
        work(self.lobby.seating().member_mut(self.chair).expect(SAT))
    }

    /// Looks at the member and its room.
    pub fn look<T>(&self, work: impl FnOnce(&M, &Seating<M>, RoomId) -> T) -> T {
        let seating = self.lobby.seating();
        work(seating.member(self.chair).expect(SAT), &seating, seating.room_of(self.chair))
    }
}

impl<M: Member> Drop for Seat<M> {
    fn drop(&mut self) {
        let unsaved = self.lobby.seating().stand(self.chair);
        let Some(account) = unsaved else { return self.lobby.release(self.chair) };
        tracing::debug!(table = M::TABLE, id = account.id, "left");
        self.lobby.tell_cluster(Order::Stand(self.key));
        _ = self.lobby.keeper.send(Job::Leave(self.chair, account));
    }
}
