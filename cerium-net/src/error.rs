//! What can go wrong between peers.

use std::fmt;
use std::net::SocketAddr;

/// The result of most calls on a room.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why a player is not in a room, or why a call was refused.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The room at this address has another code.
    #[error("wrong room code: the room at {0} has another")]
    WrongCode(SocketAddr),
    /// The room plays another game, or another version of it.
    #[error("wrong version: the room plays {theirs:?}, and this is {ours:?}")]
    WrongVersion {
        /// What we play.
        ours: String,
        /// What it plays.
        theirs: String,
    },
    /// All of the room's seats, which are this many, are taken.
    #[error("the room is full: it seats {0} players")]
    Full(usize),
    /// Nothing answers at this address.
    #[error("{0} is unreachable: check the address, and that firewalls let UDP through")]
    Unreachable(SocketAddr),
    /// A player sent us on to the host, who does not answer at this address.
    #[error("the room's host at {0} is unreachable: every player must be able to reach every other")]
    HostUnreachable(SocketAddr),
    /// The player at this address is not in a room yet.
    #[error("{0} answers, but has no room to join yet")]
    NoRoom(SocketAddr),
    /// The UDP socket could not be opened.
    #[error("cannot listen on {address}: {cause}")]
    Listen {
        /// Where it was to listen.
        address: SocketAddr,
        /// Why not.
        cause: String,
    },
    /// Multicast DNS could not start, for this reason.
    #[error("cannot look for rooms on the local network: {0}")]
    Discovery(String),
    /// Something is over one of the [`limits`](crate::limits).
    #[error("{what} has {size} {unit}, and the limit is {limit}")]
    TooLarge {
        /// What it is.
        what: &'static str,
        /// Its size.
        size: usize,
        /// What sizes count.
        unit: &'static str,
        /// The most that it may have.
        limit: usize,
    },
    /// The named things were sent faster than their limit.
    #[error("too many {0} in a short time")]
    TooFast(&'static str),
    /// A setting is outside its range, as this sentence says.
    #[error("{0}")]
    Setting(&'static str),
    /// A command of this type is missing from [`World::commands`](crate::World::commands).
    #[error("the command {0} is not listed in `World::commands`")]
    Unlisted(&'static str),
    /// A value of this type does not survive being serialized.
    #[error("{0} cannot be sent: it does not come back from serde as a type of fixed shape does")]
    Unsendable(&'static str),
}

impl Error {
    pub(crate) fn unless_within(what: &'static str, size: usize, unit: &'static str, limit: usize) -> Result {
        if size > limit { Err(Self::TooLarge { what, size, unit, limit }) } else { Ok(()) }
    }
}

/// Shows the message, since that is what `unwrap` and a failing `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
