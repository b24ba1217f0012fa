//! Greetings, joining and admission.
//!
//! A newcomer dials any member, and is sent on to the host, who alone gives out seats. With its welcome it learns
//! of the others, and dials them. Members tell each other whom they know, which also mends a parted room.

use std::net::SocketAddr;
use std::sync::Arc;

use super::roster::{Member, Roster};
use super::session::{Session, Stage};
use super::{Mesh, News, REDIAL};
use crate::limits::{GRACE, JOIN, NAME_CHARS, PLAYERS, UNREACHABLE};
use crate::wire::{self, Heeded, Introduction, Message, Standing, Ticks, require};
use crate::{Error, Event, Link, Listing, PeerId, Reason, Result};

/// A newcomer's way in.
pub(super) struct Joining {
    entry: SocketAddr,
    /// Where the entry last said that the host is. It is asked again and again, since that host may be dead.
    host: Option<SocketAddr>,
    answered: bool,
    next_dial: f64,
}

impl Joining {
    pub fn new(entry: SocketAddr) -> Self {
        Self { entry, host: None, answered: false, next_dial: 0.0 }
    }

    pub fn wants(&mut self, session: &Session) -> bool {
        self.answered |= session.dialled;
        session.dialled
    }
}

impl Mesh {
    pub(super) fn greet(&mut self, session: Session) {
        let own = self.roster.own();
        let standing = self.is_member().then_some(Standing { room: self.room, rank: own.rank });
        let name = own.name.as_deref().unwrap_or_default().to_owned();
        self.send_on(session.link, &Message::Version(self.version.clone()));
        self.send_on(session.link, &Message::Hello { name, standing });
        self.sessions.push(session);
    }

    pub(super) fn hear(&mut self, link: Link, message: Message) -> Result {
        let Some(session) = self.session(link) else { return Ok(()) };
        let peer = session.peer;
        let mut conduct = Ok(());
        match (session.stage.clone(), message) {
            (Stage::New, Message::Version(theirs)) if theirs == self.version => {
                self.reach(link, Stage::Matched)
            }
            (Stage::New, Message::Version(theirs)) if !self.is_member() => {
                let theirs = theirs.chars().take(500).collect();
                return Err(Error::WrongVersion { ours: self.version.clone(), theirs });
            }
            (Stage::New, Message::Version(_)) => self.reach(link, Stage::Refused),
            (Stage::Matched, Message::Hello { name, standing }) => {
                conduct = self.hello(link, peer, &name, standing)
            }
            (Stage::Asking(..), Message::Full(seats)) => return Err(Error::Full(seats.into())),
            (Stage::Asking(..), Message::Ask(host)) => {
                let host = session.locate(host);
                self.close(link, Reason::Lost);
                if let Some(joining) = &mut self.joining {
                    joining.host = Some(host);
                }
                self.dial(host);
            }
            (Stage::Asking(name, rank), Message::Welcome { standing, seats, time, known }) => {
                conduct = self.enter(link, standing, seats.into(), time).and_then(|()| {
                    self.accept(link, name, rank);
                    self.learn(link, &known)
                });
            }
            (stage @ (Stage::Accepted | Stage::Ready), Message::Known(known)) => {
                if stage == Stage::Accepted {
                    self.reach(link, Stage::Ready);
                    self.news.push_back(News::Linked(peer));
                }
                conduct = self.learn(link, &known);
            }
            (Stage::Accepted | Stage::Ready, message) => self.news.push_back(News::Message(peer, message)),
            (Stage::Refused, _) => {}
            _ => conduct = Err(Reason::Malformed),
        }
        self.judge(peer, conduct);
        Ok(())
    }

    pub(super) fn keep_joining(&mut self) -> Result {
        let Some(joining) = &mut self.joining else { return Ok(()) };
        let (entry, host) = (joining.entry, joining.host);
        if !joining.answered && self.awake > UNREACHABLE {
            return Err(Error::Unreachable(entry));
        }
        if self.awake > JOIN {
            return Err(host.map_or(Error::NoRoom(entry), Error::HostUnreachable));
        }
        if self.sessions.is_empty() && self.awake >= joining.next_dial {
            joining.next_dial = self.awake + REDIAL;
            host.into_iter().chain([entry]).for_each(|address| self.dial(address));
        }
        Ok(())
    }

    pub(super) fn dial_failed(&mut self, address: SocketAddr, reason: Reason) -> Result {
        let entry = self.joining.as_ref().is_some_and(|joining| joining.entry == address);
        match reason {
            Reason::WrongCode if entry => return Err(Error::WrongCode(address)),
            Reason::WrongProtocol if entry => {
                let (ours, theirs) = (self.version.clone(), "another protocol".into());
                return Err(Error::WrongVersion { ours, theirs });
            }
            Reason::WrongCode | Reason::WrongProtocol => {
                while let Some(dead) = self.other(|member| member.address == address && !member.present) {
                    self.forget(dead, Reason::Lost);
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn answer_knocks(&mut self) {
        for index in 0..self.sessions.len() {
            let Session { link, peer, since, stage: Stage::Knocking(ref name), .. } = self.sessions[index]
            else {
                continue;
            };
            let (name, host) = (name.clone(), self.roster.host());
            if host.id != self.roster.me {
                self.refuse(link, &Message::Ask(host.address));
            } else if self.roster.present().filter(|member| member.id != peer).count() < self.seats {
                // One whose welcome was lost asks again, and keeps its rank.
                let rank = self.roster.get(peer).map_or(self.roster.next_rank(), |member| member.rank);
                let welcome = Message::Welcome {
                    standing: Standing { room: self.room, rank },
                    seats: self.seats as u8,
                    time: Ticks::new(self.clock.at(self.now)),
                    known: self.roster.introductions(self.awake).collect(),
                };
                self.send_on(link, &welcome);
                self.accept(link, name, rank);
            } else if self.roster.all_heard_since(since) {
                // Until now, a seat may have been held by someone who was killed a moment ago.
                self.refuse(link, &Message::Full(self.seats as u8));
            }
        }
    }

    /// When a partition heals, both sides may have filled the empty seats. Then the newest players leave.
    pub(super) fn keep_seat(&mut self) -> Result {
        if self.roster.present().take(self.seats).any(|member| member.id == self.roster.me) {
            self.crowded_out = None;
        } else if self.roster.all_heard_since(*self.crowded_out.get_or_insert(self.awake)) {
            return Err(Error::Full(self.seats));
        }
        Ok(())
    }

    pub(super) fn announce(&mut self) {
        let player = self.roster.own().name.as_deref().unwrap_or_default().to_owned();
        self.network.announce(&Listing { game: self.game.into(), room: self.room, player });
    }

    fn dial(&mut self, address: SocketAddr) {
        if !self.dialling.contains(&address) && self.sessions.iter().all(|s| s.address != address) {
            self.dialling.push(address);
            self.network.dial(address);
        }
    }

    fn reach(&mut self, link: Link, stage: Stage) {
        if let Some(session) = self.sessions.iter_mut().find(|session| session.link == link) {
            (session.stage, session.since) = (stage, self.awake);
        }
    }

    fn refuse(&mut self, link: Link, answer: &Message) {
        self.send_on(link, answer);
        self.reach(link, Stage::Refused);
    }

    fn hello(&mut self, link: Link, peer: PeerId, name: &str, standing: Option<Standing>) -> Heeded {
        require(!name.is_empty() && wire::is_plain(name, NAME_CHARS))?;
        match (self.is_member(), standing) {
            (true, None) => self.reach(link, Stage::Knocking(name.into())),
            (false, Some(standing)) => self.reach(link, Stage::Asking(name.into(), standing.rank)),
            (true, Some(Standing { room, rank }))
                if room == self.room && self.roster.believes(peer, rank, self.awake) =>
            {
                self.accept(link, name.into(), rank);
            }
            _ => self.close(link, Reason::Lost),
        }
        Ok(())
    }

    fn enter(&mut self, link: Link, standing: Standing, seats: usize, time: Ticks) -> Heeded {
        require((2..=PLAYERS).contains(&seats))?;
        self.clock.guess(self.now, time.seconds()?);
        while let Some(other) = self.sessions.iter().find(|session| session.link != link) {
            self.close(other.link, Reason::Lost);
        }
        let me = Member::new(self.roster.me, standing.rank, self.address(), self.awake);
        self.roster = Roster::new(me, self.roster.own().name.clone().unwrap_or_default());
        (self.room, self.seats, self.joining) = (standing.room, seats, None);
        self.announce();
        Ok(())
    }

    /// Takes the other end of a link for a member.
    fn accept(&mut self, link: Link, name: Arc<str>, rank: u32) {
        let Some(&Session { peer, address, .. }) = self.session(link) else { return };
        let now = self.awake;
        let mut member = self.roster.remove(peer).unwrap_or(Member::new(peer, rank, address, now));
        if !self.roster.has_space() {
            let absent = self.roster.others().filter(|member| !member.present);
            if let Some(oldest) = absent.min_by(|a, b| a.heard.total_cmp(&b.heard)) {
                self.forget(oldest.id, Reason::Lost);
            }
        }
        if !member.present {
            self.news.push_back(News::Event(Event::Joined { player: peer, name: name.clone() }));
        }
        if member.name.is_none() {
            let news = Message::Known(vec![Introduction { id: peer, rank, address, silent_ms: 0 }]);
            let others = Vec::from_iter(self.sessions.iter().filter(|s| s.is_member()).map(|s| s.link));
            others.into_iter().for_each(|other| self.send_on(other, &news));
        }
        self.send_on(link, &Message::Known(self.roster.introductions(now).collect()));
        member.name.get_or_insert(name);
        (member.rank, member.address, member.present, member.heard) = (rank, address, true, now);
        self.roster.insert(member);
        self.reach(link, Stage::Accepted);
    }

    /// Notes whom a member knows, in order to dial them.
    fn learn(&mut self, link: Link, known: &[Introduction]) -> Heeded {
        require(known.len() <= Roster::MOST)?;
        for other in known {
            let silent = f64::from(other.silent_ms) / 1e3;
            let Some(address) = self.session(link).map(|session| session.locate(other.address)) else {
                break;
            };
            if silent < GRACE
                && self.roster.has_space()
                && self.roster.get(other.id).is_none()
                && self.roster.believes(other.id, other.rank, self.awake)
                && self.banned.iter().all(|(banned, _)| *banned != other.id)
            {
                let mut member = Member::new(other.id, other.rank, address, self.awake);
                member.heard -= silent;
                // The junior dials first. The senior follows if it must, which also opens its own firewall.
                if member.seniority() > self.roster.own().seniority() {
                    member.next_dial += 2.0 * REDIAL;
                }
                self.roster.insert(member);
            }
        }
        Ok(())
    }
}
