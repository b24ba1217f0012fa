//! The shared state, and how peers come to agree on it.
//!
//! A judge numbers its rulings, and keeps them. The host settles rulings in the order that they reach it, and
//! passes them on in that order. A ledger counts how many of each judge's it has taken, and always travels whole
//! with the state that they made, so no ledger can hold a ruling twice.
//!
//! Whoever gets a new host takes that host's ledger, and sends again those of its own rulings that it lacks.
//! That one rule covers joining late, a host's death and the end of a partition.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::commands::{Decision, Runner};
use crate::limits::SHARED_BYTES;
use crate::mesh::{Mesh, News};
use crate::wire::{self, BATCH, CommandId, Entry, Heeded, Message, Ruling, Who, require};
use crate::{Event, PeerId, Reason, Result, World};

/// Own rulings that a judge keeps, and contested commands that a ledger remembers.
const REMEMBERED: usize = 8192;
/// For how long a host that may have missed something accepts a longer ledger from a follower.
const DOUBT: f64 = 15.0;

#[derive(Default, Serialize, Deserialize)]
struct Ledger<S> {
    length: u64,
    taken: BTreeMap<PeerId, u64>,
    /// Commands that anyone may judge, and someone has.
    won: VecDeque<CommandId>,
    shared: S,
}

impl<S> Ledger<S> {
    fn abridge(&self, judge: PeerId, ruling: &Ruling) -> Entry {
        let who = |id| {
            self.taken.keys().position(|key| *key == id).map_or(Who::Other(id), |i| Who::Judge(i as u32))
        };
        let Ruling { number, command, kind, outcome, .. } = ruling.clone();
        Entry { judge: who(judge), number, command: (who(command.owner), command.number), kind, outcome }
    }

    fn spell_out(&self, Entry { judge, number, command, kind, outcome }: Entry) -> Heeded<(PeerId, Ruling)> {
        let id = |who| match who {
            Who::Judge(index) => self.taken.keys().nth(index as usize).copied().ok_or(Reason::Malformed),
            Who::Other(id) => Ok(id),
        };
        let command = CommandId { owner: id(command.0)?, number: command.1 };
        // The host has seen to any gap.
        Ok((id(judge)?, Ruling { number, oldest: true, command, kind, outcome }))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Adrift,
    Asked(PeerId),
    Following(PeerId),
    Host,
}

struct Follower<S> {
    offer: Option<Ledger<S>>,
    /// It has our ledger, and needs only what we add.
    fed: bool,
}

pub(crate) struct Agreement<W: World> {
    ledger: Ledger<W::Shared>,
    own: VecDeque<Ruling>,
    role: Role,
    /// Those who take us for their host, whether or not we do yet.
    followers: BTreeMap<PeerId, Follower<W::Shared>>,
    /// What we have settled as host since the last beat.
    unsent: Vec<Entry>,
    doubts_until: f64,
    /// The last host whose ledger we had.
    host: Option<PeerId>,
}

impl<W: World> Agreement<W> {
    pub fn new(mesh: &mut Mesh) -> Self {
        let (ledger, own, followers, unsent) = Default::default();
        let mut new =
            Self { ledger, own, role: Role::Adrift, followers, unsent, doubts_until: 0.0, host: None };
        if mesh.is_member() {
            new.take_role(mesh, Role::Host, mesh.roster.me);
        }
        new
    }

    pub fn shared(&self) -> &W::Shared {
        &self.ledger.shared
    }

    /// Whether we have had the room's state.
    pub fn has_entered(&self) -> bool {
        self.host.is_some()
    }

    /// Starts afresh with a peer whose link is new, or gone for good.
    pub fn reset(&mut self, peer: PeerId) {
        self.followers.remove(&peer);
        if self.is_led_by(peer) {
            self.role = Role::Adrift;
        }
    }

    pub fn rule(&mut self, mesh: &mut Mesh, runner: &mut Runner<W>, (command, kind, outcome): Decision) {
        let number = self.own.back().map_or(1, |last| last.number + 1);
        let ruling = Ruling { number, oldest: false, command, kind, outcome };
        mesh.post(Message::Ruling(ruling.clone()), runner.kinds.get(kind).is_ok_and(|kind| kind.prompt));
        self.hear_ruling(runner, mesh.roster.me, &ruling)
            .expect("an outcome is decoded once before it is sent");
        self.own.push_back(ruling);
        if self.own.len() > REMEMBERED {
            self.own.pop_front();
            self.own[0].oldest = true;
        }
    }

    pub fn hear_ruling(&mut self, runner: &mut Runner<W>, judge: PeerId, ruling: &Ruling) -> Heeded {
        if !runner.kinds.check(judge, ruling)?.contested {
            runner.tell(judge, ruling);
        }
        if self.role == Role::Host {
            let entry = self.ledger.abridge(judge, ruling);
            if self.settle(runner, judge, ruling)? {
                self.unsent.push(entry);
            }
        }
        Ok(())
    }

    pub fn hear_follow(&mut self, peer: PeerId, offer: &[u8]) -> Heeded {
        self.followers.insert(peer, Follower { offer: Some(Self::decode(offer)?), fed: false });
        Ok(())
    }

    pub fn hear_ledger(&mut self, mesh: &mut Mesh, peer: PeerId, ledger: &[u8]) -> Heeded {
        if self.is_led_by(peer) {
            self.ledger = Self::decode(ledger)?;
            self.take_role(mesh, Role::Following(peer), peer);
            for batch in self.lacking(mesh.roster.me).chunks(BATCH) {
                mesh.send(peer, &Message::Rulings(batch.to_vec()));
            }
        }
        Ok(())
    }

    pub fn hear_entries(&mut self, runner: &mut Runner<W>, peer: PeerId, entries: Vec<Entry>) -> Heeded {
        require(entries.len() <= BATCH)?;
        if self.role == Role::Following(peer) {
            for entry in entries {
                let (judge, ruling) = self.ledger.spell_out(entry)?;
                self.settle(runner, judge, &ruling)?;
            }
        }
        Ok(())
    }

    pub fn tick(&mut self, mesh: &mut Mesh, runner: &mut Runner<W>) -> Result {
        let (me, host) = (mesh.roster.me, mesh.roster.host().id);
        if host != me {
            self.unsent.clear();
            if !self.is_led_by(host) {
                self.role = Role::Adrift;
                if mesh.is_ready(host) {
                    mesh.send(host, &Message::Follow(self.encode()?));
                    self.role = Role::Asked(host);
                }
            }
            return Ok(());
        }
        // A host that is new, or was cut off from most, may know less than its followers. Any other ignores
        // their offers, or one player could rewrite the scores.
        let mut renewed = self.role != Role::Host;
        if renewed || mesh.roster.is_outnumbered() {
            self.doubts_until = mesh.awake + DOUBT;
        }
        for offer in self.followers.values_mut().filter_map(|follower| follower.offer.take()) {
            if mesh.awake < self.doubts_until && offer.length > self.ledger.length {
                (self.ledger, renewed) = (offer, true);
            }
        }
        if renewed {
            self.take_role(mesh, Role::Host, me);
            self.followers.values_mut().for_each(|follower| follower.fed = false);
            for ruling in self.lacking(me) {
                self.settle(runner, me, &ruling).expect("it was checked when it was made");
            }
        }
        if self.followers.values().any(|follower| !follower.fed) {
            self.pass_on(mesh);
            let ledger = Message::Ledger(self.encode()?);
            for (&peer, follower) in self.followers.iter_mut().filter(|(_, follower)| !follower.fed) {
                mesh.send(peer, &ledger);
                follower.fed = true;
            }
        }
        Ok(())
    }

    /// Sends followers what we have settled. This waits for a beat, whose packets it shares.
    pub fn pass_on(&mut self, mesh: &mut Mesh) {
        for batch in self.unsent.chunks(BATCH) {
            let entries = Message::Entries(batch.to_vec());
            for (&peer, _) in self.followers.iter().filter(|(_, follower)| follower.fed) {
                mesh.send(peer, &entries);
            }
        }
        self.unsent.clear();
    }

    fn is_led_by(&self, peer: PeerId) -> bool {
        self.role == Role::Asked(peer) || self.role == Role::Following(peer)
    }

    fn take_role(&mut self, mesh: &mut Mesh, role: Role, host: PeerId) {
        self.role = role;
        match self.host.replace(host) {
            None => mesh.news.push_back(News::Event(Event::Entered)),
            Some(old) if old != host => mesh.news.push_back(News::Event(Event::NewHost(host))),
            Some(_) => {}
        }
    }

    fn encode(&self) -> Result<ByteBuf> {
        wire::encode_checked(&self.ledger.shared, SHARED_BYTES)?;
        let mut bytes = Vec::new();
        wire::encode_into(&mut bytes, &self.ledger);
        Ok(bytes.into())
    }

    /// Refuses a ledger that we could not pass on.
    fn decode(bytes: &[u8]) -> Heeded<Ledger<W::Shared>> {
        let ledger: Ledger<W::Shared> = wire::decode(bytes)?;
        require(wire::encode_checked(&ledger.shared, SHARED_BYTES).is_ok())?;
        Ok(ledger)
    }

    /// Our rulings that the ledger has not taken.
    fn lacking(&self, me: PeerId) -> Vec<Ruling> {
        let taken = self.ledger.taken.get(&me).copied().unwrap_or(0);
        self.own.iter().filter(|ruling| ruling.number > taken).cloned().collect()
    }

    /// Takes a ruling into the ledger if it is its judge's next, and says whether it was.
    fn settle(&mut self, runner: &mut Runner<W>, judge: PeerId, ruling: &Ruling) -> Heeded<bool> {
        let (kind, ledger) = (runner.kinds.check(judge, ruling)?, &mut self.ledger);
        let taken = ledger.taken.get(&judge).copied().unwrap_or(0);
        if ruling.number <= taken || (ruling.number - 1 > taken && !ruling.oldest) {
            return Ok(false);
        }
        ledger.taken.insert(judge, ruling.number);
        ledger.length = ledger.length.saturating_add(1);
        if kind.contested {
            if ledger.won.contains(&ruling.command) {
                return Ok(true);
            }
            ledger.won.truncate(REMEMBERED);
            ledger.won.push_front(ruling.command);
        }
        (kind.settle)(judge, ruling, Some(&mut ledger.shared))?;
        runner.tell(judge, ruling);
        Ok(true)
    }
}
