//! What can go wrong between peers.

use std::fmt;
use std::net::SocketAddr;

/// The result of most calls on a room.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why a player is not in a room, or why a call was refused.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains it and its fields")]
pub enum Error {
    #[error("wrong room code: the room at {0} has another")]
    WrongCode(SocketAddr),
    #[error("wrong version: the room plays {theirs:?}, and this is {ours:?}")]
    WrongVersion { ours: String, theirs: String },
    #[error("the room is full: it seats {0} players")]
    Full(usize),
    #[error("{0} is unreachable: check the address, and that firewalls let UDP through")]
    Unreachable(SocketAddr),
    #[error("the room's host at {0} is unreachable: every player must be able to reach every other")]
    HostUnreachable(SocketAddr),
    #[error("{0} answers, but has no room to join yet")]
    NoRoom(SocketAddr),
    #[error("cannot listen on {address}: {cause}")]
    Listen { address: SocketAddr, cause: String },
    #[error("cannot look for rooms on the local network: {0}")]
    Discovery(String),
    #[error("{what} has {size} {unit}, and the limit is {limit}")]
    TooLarge { what: &'static str, size: usize, unit: &'static str, limit: usize },
    #[error("too many {0} in a short time")]
    TooFast(&'static str),
    #[error("{0}")]
    Setting(&'static str),
    #[error("the command {0} is not listed in `World::commands`")]
    Unlisted(&'static str),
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
