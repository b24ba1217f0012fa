//! Who is in the room, who was lately, and so who is the host.
//!
//! There is no election. A host ranks each newcomer after everyone it knows, ranks never change, and each peer
//! takes the first-ranked of those it can hear for its host. Peers that hear each other therefore agree.

use std::net::SocketAddr;
use std::sync::Arc;

use crate::PeerId;
use crate::limits::{GRACE, SILENCE};
use crate::wire::Introduction;

#[derive(Debug)]
pub(crate) struct Member {
    pub id: PeerId,
    pub rank: u32,
    pub address: SocketAddr,
    /// Known once it has said hello to us, rather than been spoken of.
    pub name: Option<Arc<str>>,
    pub present: bool,
    pub heard: f64,
    pub next_dial: f64,
    known_since: f64,
}

impl Member {
    pub fn new(id: PeerId, rank: u32, address: SocketAddr, now: f64) -> Self {
        Self { id, rank, address, name: None, present: false, heard: now, next_dial: now, known_since: now }
    }

    /// Two hosts may give out the same rank while they are parted.
    pub fn seniority(&self) -> (u32, PeerId) {
        (self.rank, self.id)
    }
}

/// The members by seniority. We are always among them, and always present.
#[derive(Debug)]
pub(crate) struct Roster {
    pub me: PeerId,
    members: Vec<Member>,
}

impl Roster {
    pub const MOST: usize = 64;

    pub fn new(me: Member, name: Arc<str>) -> Self {
        Self { me: me.id, members: vec![Member { name: Some(name), present: true, ..me }] }
    }

    pub fn get(&self, id: PeerId) -> Option<&Member> {
        self.members.iter().find(|member| member.id == id)
    }

    pub fn get_mut(&mut self, id: PeerId) -> Option<&mut Member> {
        self.members.iter_mut().find(|member| member.id == id)
    }

    pub fn own(&self) -> &Member {
        self.get(self.me).expect("we never leave our own roster")
    }

    pub fn present(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.present)
    }

    pub fn others(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.id != self.me)
    }

    pub fn others_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.members.iter_mut().filter(|member| member.id != self.me)
    }

    pub fn host(&self) -> &Member {
        self.present().next().expect("we are always present")
    }

    pub fn next_rank(&self) -> u32 {
        self.members.last().map_or(0, |last| last.rank.saturating_add(1))
    }

    pub fn has_space(&self) -> bool {
        self.members.len() < Self::MOST
    }

    /// Adds a member, or replaces it.
    pub fn insert(&mut self, member: Member) {
        self.remove(member.id);
        let index = self.members.partition_point(|other| other.seniority() < member.seniority());
        self.members.insert(index, member);
    }

    pub fn remove(&mut self, id: PeerId) -> Option<Member> {
        let index = self.members.iter().position(|member| member.id == id)?;
        Some(self.members.remove(index))
    }

    /// Whether a peer can have this rank, so that nobody becomes host just by saying so.
    pub fn believes(&self, id: PeerId, rank: u32, now: f64) -> bool {
        let host = self.host();
        // Only a host that joined during a partition can have seniors of whom we have not heard.
        let host_is_new = host.rank > 0 && now - host.known_since < 2.0 * GRACE;
        rank > host.rank || host_is_new || self.get(id).is_some_and(|known| known.rank == rank)
    }

    /// Whether half or more of those whom we have met, and who never said goodbye, are out of reach.
    pub fn is_outnumbered(&self) -> bool {
        2 * self.present().count() <= self.members.iter().filter(|member| member.name.is_some()).count()
    }

    /// Whether all who count as present have shown since then that they are alive.
    pub fn all_heard_since(&self, time: f64) -> bool {
        // What a peer sent just before it died may still have been on its way.
        self.others().all(|member| !member.present || member.heard > time + SILENCE / 6.0)
    }

    pub fn introductions(&self, now: f64) -> impl Iterator<Item = Introduction> {
        self.others().map(move |member| Introduction {
            id: member.id,
            rank: member.rank,
            address: member.address,
            silent_ms: ((now - member.heard) * 1e3) as u32,
        })
    }
}
