//! Keeps a link to every other member, and drops those who break the rules.

mod door;
mod roster;
mod session;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::Arc;

use serde::Serialize;

use self::door::Joining;
use self::roster::{Member, Roster};
use self::session::{Session, Stage};
use crate::limits::{GRACE, SILENCE};
use crate::wire::{self, Heeded, Message};
use crate::{Arrival, Clock, Event, Link, Network, PeerId, Reason, Result};

/// Links at once, those still greeting included.
const SESSIONS: usize = 32;
/// How long greetings may take.
const GREETING: f64 = 10.0;
/// The pause before dialling again.
const REDIAL: f64 = 1.0;

/// What the mesh has for the rest of the room.
#[derive(Debug)]
pub(crate) enum News {
    /// There is a fresh link to this member. What was sent on an earlier one may have been lost.
    Linked(PeerId),
    /// This member will not come back.
    Forgotten(PeerId),
    Message(PeerId, Message),
    Datagram(PeerId, Vec<u8>, f64),
    Event(Event),
}

pub(crate) struct Mesh {
    network: Box<dyn Network>,
    version: String,
    game: &'static str,
    room: PeerId,
    seats: usize,
    joining: Option<Joining>,
    sessions: Vec<Session>,
    dialling: Vec<SocketAddr>,
    banned: VecDeque<(PeerId, Reason)>,
    /// Since when we have been beyond the last seat.
    crowded_out: Option<f64>,
    /// What waits to go to everyone with the next beat.
    held: Vec<Message>,
    buffer: Vec<u8>,
    pub roster: Roster,
    pub news: VecDeque<News>,
    /// The room's shared clock.
    pub clock: Clock,
    /// The network's time at the start of this update.
    pub now: f64,
    /// The time less our own stalls. Patience is measured by it, so that we do not blame others for those.
    pub awake: f64,
}

impl Mesh {
    /// Opens a room, or starts to join through `entry`.
    pub fn new(
        network: Box<dyn Network>,
        name: Arc<str>,
        (game, version): (&'static str, String),
        seats: usize,
        entry: Option<SocketAddr>,
    ) -> Self {
        let (me, now) = (network.id(), network.now());
        let mut mesh = Self {
            roster: Roster::new(Member::new(me, 0, network.address(), 0.0), name),
            network,
            version,
            game,
            room: me,
            seats,
            joining: entry.map(Joining::new),
            sessions: Vec::new(),
            dialling: Vec::new(),
            banned: VecDeque::new(),
            crowded_out: None,
            held: Vec::new(),
            buffer: Vec::new(),
            news: VecDeque::new(),
            clock: Clock::default(),
            now,
            awake: 0.0,
        };
        mesh.clock.guess(now, 0.0);
        if entry.is_none() {
            mesh.announce();
        }
        mesh
    }

    pub fn address(&self) -> SocketAddr {
        self.network.address()
    }

    pub fn is_member(&self) -> bool {
        self.joining.is_none()
    }

    pub fn is_ready(&self, peer: PeerId) -> bool {
        self.ready_link(peer).is_some()
    }

    /// Starts an update, and returns the seconds since the last.
    pub fn begin(&mut self, arrivals: &mut Vec<Arrival>) -> f64 {
        self.network.receive(arrivals);
        let elapsed = self.network.now() - self.now;
        self.now += elapsed;
        self.awake += elapsed.min(SILENCE / 6.0);
        elapsed
    }

    /// Fails if we are refused.
    pub fn take(&mut self, arrival: Arrival) -> Result {
        match arrival {
            Arrival::Up { link, peer, address, dialled } => {
                self.dialling.retain(|other| !dialled || *other != address);
                self.link_up(Session::new(link, peer, address, dialled, self.awake));
            }
            Arrival::Failed { address, reason } => {
                self.dialling.retain(|other| *other != address);
                self.dial_failed(address, reason)?;
            }
            Arrival::Down { link, reason } => {
                if let Some(peer) = self.session(link).map(|session| session.peer) {
                    self.sessions.retain(|session| session.link != link);
                    match reason {
                        Reason::Left => self.forget(peer, reason),
                        Reason::Malformed | Reason::Flood => self.expel(peer, reason),
                        _ => {}
                    }
                }
            }
            Arrival::Message { link, bytes } => {
                let message = wire::decode::<Message>(&bytes);
                let cost = message.as_ref().map_or(1.0, |message| message.cost(bytes.len()));
                if let Some(peer) = self.charge(link, cost) {
                    match message {
                        Ok(message) => self.hear(link, message)?,
                        Err(reason) => self.expel(peer, reason),
                    }
                }
            }
            Arrival::Datagram { link, bytes, at } => {
                if let Some(peer) = self.charge(link, 4.0)
                    && self.session(link).is_some_and(Session::is_member)
                {
                    self.news.push_back(News::Datagram(peer, bytes, at));
                }
            }
        }
        Ok(())
    }

    /// Does what the passing of time calls for. Fails if we cannot join, or have lost our seat.
    pub fn tick(&mut self) -> Result {
        let now = self.awake;
        while let Some(stale) =
            self.sessions.iter().find(|s| s.stage != Stage::Ready && now - s.since > GREETING)
        {
            self.close(stale.link, Reason::Lost);
        }
        if self.joining.is_some() {
            return self.keep_joining();
        }
        while let Some(peer) = self.other(|member| member.present && self.has_fallen_silent(member)) {
            self.part_from(peer, Reason::Lost);
        }
        while let Some(peer) = self.other(|member| now - member.heard > SILENCE + GRACE) {
            self.forget(peer, Reason::Lost);
        }
        for member in self.roster.others_mut() {
            if self.sessions.iter().any(|s| s.peer == member.id) || self.dialling.contains(&member.address) {
                // The longer it has been gone, the less traffic it is worth.
                member.next_dial = now + REDIAL.max((now - member.heard) / 10.0);
            } else if now >= member.next_dial {
                self.dialling.push(member.address);
                self.network.dial(member.address);
            }
        }
        self.answer_knocks();
        self.keep_seat()
    }

    pub fn flush(&mut self) {
        self.network.flush();
    }

    /// Does nothing without a link to the member. [`News::Linked`] says when there is one again.
    pub fn send(&mut self, peer: PeerId, message: &Message) {
        if let Some(link) = self.ready_link(peer) {
            self.send_on(link, message);
        }
    }

    pub fn broadcast(&mut self, message: &Message) {
        wire::encode_into(&mut self.buffer, message);
        for session in self.sessions.iter().filter(|session| session.stage == Stage::Ready) {
            self.network.send(session.link, message.lane(), &self.buffer);
        }
    }

    /// Broadcasts now or with the next beat, but always in order.
    pub fn post(&mut self, message: Message, prompt: bool) {
        self.held.push(message);
        if prompt {
            self.release();
        }
    }

    pub fn release(&mut self) {
        let mut held = std::mem::take(&mut self.held);
        held.drain(..).for_each(|message| self.broadcast(&message));
        self.held = held;
    }

    pub fn send_datagram(&mut self, peer: PeerId, datagram: &impl Serialize) {
        if let Some(session) =
            self.sessions.iter().find(|session| session.peer == peer && session.is_member())
        {
            wire::encode_into(&mut self.buffer, datagram);
            self.network.send_datagram(session.link, &self.buffer);
        }
    }

    /// Drops a peer for good if it did wrong.
    pub fn judge(&mut self, peer: PeerId, conduct: Heeded) {
        if let Err(reason) = conduct {
            self.expel(peer, reason);
        }
    }

    /// Says goodbye to everyone.
    pub fn leave(&mut self) {
        self.release();
        while let Some(session) = self.sessions.last() {
            self.close(session.link, Reason::Left);
        }
        self.flush();
    }

    fn session(&self, link: Link) -> Option<&Session> {
        self.sessions.iter().find(|session| session.link == link)
    }

    fn ready_link(&self, peer: PeerId) -> Option<Link> {
        self.sessions.iter().find(|s| s.peer == peer && s.stage == Stage::Ready).map(|s| s.link)
    }

    fn other(&self, test: impl Fn(&Member) -> bool) -> Option<PeerId> {
        self.roster.others().find(|member| test(member)).map(|member| member.id)
    }

    fn has_fallen_silent(&self, member: &Member) -> bool {
        // A newcomer says nothing until its welcome arrives, and its seat must not go to another meanwhile.
        let is_awaited = || {
            member.rank > self.roster.own().rank
                && self.sessions.iter().any(|s| s.peer == member.id && s.stage == Stage::Accepted)
        };
        self.awake - member.heard > SILENCE && !is_awaited()
    }

    fn send_on(&mut self, link: Link, message: &Message) {
        wire::encode_into(&mut self.buffer, message);
        self.network.send(link, message.lane(), &self.buffer);
    }

    /// Counts something that came on a link, and returns its sender if that may be heard.
    fn charge(&mut self, link: Link, cost: f64) -> Option<PeerId> {
        let session = self.sessions.iter_mut().find(|session| session.link == link)?;
        let peer = session.peer;
        if !session.budget.spend(self.now, cost) {
            self.expel(peer, Reason::Flood);
            return None;
        }
        if let Some(member) = self.roster.get_mut(peer).filter(|_| session.is_member()) {
            member.heard = self.awake;
        }
        Some(peer)
    }

    fn link_up(&mut self, new: Session) {
        let me = self.roster.me;
        // A program that now has an address shows that the one who had it before is dead.
        while let Some(dead) = self.other(|member| member.address == new.address && member.id != new.peer) {
            self.forget(dead, Reason::Lost);
        }
        if let Some(&(_, reason)) = self.banned.iter().find(|(peer, _)| *peer == new.peer) {
            return self.network.close(new.link, reason);
        }
        let wanted = match &mut self.joining {
            Some(joining) => joining.wants(&new),
            None => !new.dialled || self.roster.get(new.peer).is_some(),
        };
        // When two dial each other at once, both must keep the same link: the one that the lower id dialled.
        let old = self.sessions.iter().find(|old| old.peer == new.peer);
        let keeps_old = old.is_some_and(|old| {
            let heard = self.roster.get(old.peer).map_or(old.since, |member| member.heard.max(old.since));
            old.dialled != new.dialled && old.dialled == (me < new.peer) && self.awake - heard < REDIAL
        });
        if !wanted || keeps_old || new.peer == me || self.sessions.len() >= SESSIONS {
            return self.network.close(new.link, Reason::Lost);
        }
        if let Some(old) = old {
            self.close(old.link, Reason::Lost);
        }
        self.greet(new);
    }

    fn close(&mut self, link: Link, reason: Reason) {
        self.sessions.retain(|session| session.link != link);
        self.network.close(link, reason);
    }

    /// Counts a peer as absent.
    fn part_from(&mut self, peer: PeerId, reason: Reason) {
        if let Some(session) = self.sessions.iter().find(|session| session.peer == peer) {
            self.close(session.link, reason);
        }
        if let Some(member) = self.roster.get_mut(peer)
            && std::mem::take(&mut member.present)
            && let Some(name) = member.name.clone()
        {
            self.news.push_back(News::Event(Event::Left { player: peer, name, reason }));
        }
    }

    fn forget(&mut self, peer: PeerId, reason: Reason) {
        self.part_from(peer, reason);
        if self.roster.remove(peer).is_some() {
            self.news.push_back(News::Forgotten(peer));
        }
    }

    fn expel(&mut self, peer: PeerId, reason: Reason) {
        self.forget(peer, reason);
        self.banned.truncate(Roster::MOST);
        self.banned.push_front((peer, reason));
    }
}
