//! What a room needs from the outside: links to other peers, and the time.

use std::fmt;
use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

/// Names a player for as long as its program runs. The network vouches for it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PeerId(pub [u8; 8]);

impl fmt::Debug for PeerId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", u64::from_be_bytes(self.0))
    }
}

/// One connection. A network never uses a number twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Link(pub u64);

/// One of a link's reliable streams. Each keeps its own order, and none waits for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// Membership, commands and the shared state.
    Commands,
    /// Lines of chat.
    Chat,
    /// Players' models.
    Models,
}

impl Lane {
    /// The lanes, the most urgent first.
    pub const ALL: [Self; 3] = [Self::Commands, Self::Chat, Self::Models];
}

/// Why a link ended, or was never made. Both ends get the same reason, unless the last packet is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It fell silent, did not keep up, or is no longer needed.
    Lost,
    /// The player said goodbye.
    Left,
    /// One end sent what the protocol does not allow.
    Malformed,
    /// One end sent more than the limits allow.
    Flood,
    /// The two ends have different room codes.
    WrongCode,
    /// The two ends speak different protocols.
    WrongProtocol,
}

/// Something that happened on a network.
#[derive(Clone, Debug, PartialEq)]
pub enum Arrival {
    /// There is a new link to a peer that has proved who it is.
    Up {
        /// Its handle.
        link: Link,
        /// Who is at the other end.
        peer: PeerId,
        /// Where that is.
        address: SocketAddr,
        /// Whether we made it.
        dialled: bool,
    },
    /// Dialling came to nothing.
    Failed {
        /// What was dialled.
        address: SocketAddr,
        /// Why it failed.
        reason: Reason,
    },
    /// A link has ended.
    Down {
        /// Which one.
        link: Link,
        /// Why it ended.
        reason: Reason,
    },
    /// A message came on one of the lanes.
    Message {
        /// What it came by.
        link: Link,
        /// The whole message.
        bytes: Vec<u8>,
    },
    /// A datagram came, perhaps earlier than the frame that takes it.
    Datagram {
        /// What it came by.
        link: Link,
        /// The whole datagram.
        bytes: Vec<u8>,
        /// When it came, by [`Network::now`].
        at: f64,
    },
}

/// What a room tells those who look for one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    /// The game's name and version.
    pub game: String,
    /// The player who opened the room, which names it even after that player has left.
    pub room: PeerId,
    /// The name of the player who announces it.
    pub player: String,
}

/// Carries a room's traffic: `Quic` for real, or an [`Endpoint`](crate::Endpoint) of a simulation.
///
/// No method may block, and sending on a link that has ended does nothing.
pub trait Network: Send {
    /// Who we are to the others.
    fn id(&self) -> PeerId;
    /// Where we listen.
    fn address(&self) -> SocketAddr;
    /// Seconds on a clock that never goes back, and is never negative.
    fn now(&self) -> f64;
    /// Adds what has happened since the last call.
    fn receive(&mut self, arrivals: &mut Vec<Arrival>);
    /// Starts to make a link. Within [`DIAL`](crate::limits::DIAL) seconds it is `Up` or has `Failed`.
    fn dial(&mut self, address: SocketAddr);
    /// Sends a message that arrives once, and in its lane's order, unless the link ends.
    fn send(&mut self, link: Link, lane: Lane, bytes: &[u8]);
    /// Sends a few dozen bytes that may be lost or overtaken.
    fn send_datagram(&mut self, link: Link, bytes: &[u8]);
    /// Ends a link.
    fn close(&mut self, link: Link, reason: Reason);
    /// Ends a frame. What was sent may wait for this, in order to share packets.
    fn flush(&mut self) {}
    /// Makes the room known on the local network, if that can reach us.
    fn announce(&mut self, _listing: &Listing) {}
}
