//! One link, and how far its greetings have come.

use std::net::SocketAddr;
use std::sync::Arc;

use crate::budget::Budget;
use crate::limits::MESSAGE_RATE;
use crate::{Link, PeerId};

#[derive(Debug)]
pub(super) struct Session {
    pub link: Link,
    pub peer: PeerId,
    pub address: SocketAddr,
    pub dialled: bool,
    pub stage: Stage,
    /// When it reached its stage.
    pub since: f64,
    pub budget: Budget,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Stage {
    /// Waits for `Version`.
    New,
    /// Waits for `Hello`.
    Matched,
    /// A newcomer of this name waits for our answer.
    Knocking(Arc<str>),
    /// We are the newcomer, and wait for the answer of a member with this name and rank.
    Asking(Arc<str>, u32),
    /// We have said no. The other end closes the link, since closing it here could lose our answer.
    Refused,
    /// We take it for a member.
    Accepted,
    /// And it us, so that any lane may be used.
    Ready,
}

impl Session {
    pub fn new(link: Link, peer: PeerId, address: SocketAddr, dialled: bool, now: f64) -> Self {
        let budget = Budget::new(MESSAGE_RATE, 4.0);
        Self { link, peer, address, dialled, stage: Stage::New, since: now, budget }
    }

    pub fn is_member(&self) -> bool {
        matches!(self.stage, Stage::Accepted | Stage::Ready)
    }

    /// Where we can reach an address that this peer told us. Its loopback is its own machine, not ours.
    pub fn locate(&self, mut address: SocketAddr) -> SocketAddr {
        if address.ip().is_loopback() && !self.address.ip().is_loopback() {
            address.set_ip(self.address.ip());
        }
        address
    }
}
