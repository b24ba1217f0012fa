//! Whole rooms in one thread, on a bad network and a clock of their own.

mod wires;

use std::net::SocketAddr;
use std::ops::{Index, IndexMut};
use std::sync::{Arc, Mutex};

pub use self::wires::{Conditions, Endpoint};
use self::wires::{Wires, lock};
use crate::{Error, Event, PeerId, Result, Room, Settings, World};

/// Several players of a game on a simulated network. The same seed and calls give the same run, and minutes of
/// play take milliseconds. Index it with a player's id.
///
/// See the [crate's example](crate#an-action).
pub struct Simulation<W: World> {
    /// What later calls of `open` and `join` use.
    pub settings: Settings,
    /// Seconds between updates: a sixtieth, unless you change it.
    pub frame: f64,
    wires: Arc<Mutex<Wires>>,
    peers: Vec<Peer<W>>,
}

/// One player of a [`Simulation`].
pub struct Peer<W: World> {
    /// Its room.
    pub room: Room<W>,
    /// Its game.
    pub world: W,
    /// All that its updates have returned.
    pub events: Vec<Event>,
    /// Why it is out of the room, if it is.
    pub error: Option<Error>,
    /// While this is set it gets no updates, like a game that hangs.
    pub stalled: bool,
}

impl<W: World> Simulation<W> {
    /// A network with nobody on it.
    pub fn new(seed: u64, conditions: Conditions) -> Self {
        let wires = Arc::new(Mutex::new(Wires::new(seed, conditions)));
        Self { settings: Settings::default(), frame: 1.0 / 60.0, wires, peers: Vec::new() }
    }

    /// Adds a player who opens a room.
    pub fn open(&mut self, name: &str, world: W) -> Result<PeerId> {
        Ok(self.add(Room::open(self.endpoint(), name, self.settings)?, world))
    }

    /// Adds a player who starts to join through `member`.
    pub fn join(&mut self, member: PeerId, name: &str, world: W) -> Result<PeerId> {
        Ok(self.add(Room::join(self.endpoint(), self[member].room.address(), name, self.settings)?, world))
    }

    /// Adds a player whose room you made yourself, on an [`endpoint`](Self::endpoint).
    pub fn add(&mut self, room: Room<W>, world: W) -> PeerId {
        let id = room.me();
        self.peers.push(Peer { room, world, events: Vec::new(), error: None, stalled: false });
        id
    }

    /// A new machine on the network.
    pub fn endpoint(&self) -> Endpoint {
        Endpoint::new(&self.wires, None)
    }

    /// A new machine that takes over an address, as a program does that is started again.
    pub fn endpoint_at(&self, address: SocketAddr) -> Endpoint {
        Endpoint::new(&self.wires, Some(address))
    }

    /// Lets time pass.
    pub fn run(&mut self, seconds: f64) {
        self.play(seconds, |_| {});
    }

    /// Lets time pass, and calls `act` for each player who is in a room before each of its updates.
    pub fn play(&mut self, seconds: f64, mut act: impl FnMut(&mut Peer<W>)) {
        for _ in 0..(seconds / self.frame).round() as u64 {
            lock(&self.wires).advance(self.frame);
            for peer in self.peers.iter_mut().filter(|peer| !peer.stalled) {
                if peer.room.is_in() {
                    act(peer);
                }
                match peer.room.update(&mut peer.world) {
                    Ok(events) => peer.events.extend(events),
                    Err(error) => peer.error = Some(error),
                }
            }
        }
    }

    /// Runs until `done` holds, and returns the seconds that it took, unless that would be more than `most`.
    pub fn run_until(&mut self, most: f64, done: impl Fn(&Self) -> bool) -> Option<f64> {
        let start = self.time();
        while !done(self) {
            if self.time() - start >= most {
                return None;
            }
            self.run(self.frame);
        }
        Some(self.time() - start)
    }

    /// Whether all who have not been refused are in one room, and each sees all the others.
    pub fn is_whole(&self) -> bool {
        let rooms = || self.peers.iter().filter(|peer| peer.error.is_none()).map(|peer| &peer.room);
        let sees_all =
            |room: &Room<W>| rooms().all(|other| room.mesh.is_ready(other.me()) || other.me() == room.me());
        rooms().all(|room| room.is_in() && room.players().len() == rooms().count() && sees_all(room))
    }

    /// Makes the network better or worse from now on.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        lock(&self.wires).conditions = conditions;
    }

    /// Cuts these players off from all others, but not from each other.
    pub fn partition(&mut self, players: &[PeerId]) {
        let machines = &mut lock(&self.wires).machines;
        let side = machines.iter().map(|machine| machine.side + 1).max().unwrap_or(0);
        machines.iter_mut().filter(|machine| players.contains(&machine.id)).for_each(|m| m.side = side);
    }

    /// Ends all partitions.
    pub fn heal(&mut self) {
        lock(&self.wires).machines.iter_mut().for_each(|machine| machine.side = 0);
    }

    /// Removes a player, who says goodbye.
    pub fn leave(&mut self, player: PeerId) {
        self.peers.retain(|peer| peer.room.me() != player);
    }

    /// Removes a player without a word to the others.
    pub fn kill(&mut self, player: PeerId) {
        lock(&self.wires).machines.iter_mut().filter(|m| m.id == player).for_each(|m| m.alive = false);
        self.leave(player);
    }

    /// The players that have not been removed, in the order they were added.
    pub fn peers(&self) -> &[Peer<W>] {
        &self.peers
    }

    /// Simulated seconds since the start.
    pub fn time(&self) -> f64 {
        lock(&self.wires).now
    }

    /// All that the players have sent, without packet headers or repeats.
    pub fn bytes_sent(&self) -> u64 {
        lock(&self.wires).bytes_sent
    }

    fn position(&self, player: PeerId) -> usize {
        self.peers.iter().position(|peer| peer.room.me() == player).expect("that player has been removed")
    }
}

impl<W: World> Index<PeerId> for Simulation<W> {
    type Output = Peer<W>;

    fn index(&self, player: PeerId) -> &Peer<W> {
        &self.peers[self.position(player)]
    }
}

impl<W: World> IndexMut<PeerId> for Simulation<W> {
    fn index_mut(&mut self, player: PeerId) -> &mut Peer<W> {
        let index = self.position(player);
        &mut self.peers[index]
    }
}
