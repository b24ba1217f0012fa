//! Launches commands, and runs their copies.

mod copy;
mod kinds;

use std::collections::{BTreeMap, VecDeque};

use serde_bytes::ByteBuf;

pub(crate) use self::copy::Frame;
use self::copy::{Copy, Running};
pub use self::kinds::Commands;
use crate::budget::Budget;
use crate::limits::{COMMAND_BYTES, COMMAND_RATE, RUNNING_COMMANDS};
use crate::mesh::Mesh;
use crate::wire::{self, CommandId, Heeded, Message, Ruling, require};
use crate::{Command, Error, PeerId, Result, World};

/// Verdicts that are kept for copies that have not started yet.
const EARLY: usize = 256;

/// An outcome that one of our copies has decided, with the command's id and kind.
pub(crate) type Decision = (CommandId, u8, ByteBuf);

pub(crate) struct Runner<W: World> {
    pub kinds: Commands<W>,
    running: Vec<Launched<W>>,
    /// The number of each player's last command, by which each starts once.
    last: BTreeMap<PeerId, u64>,
    /// A victim's verdict can overtake the owner's launch, since they come on different links.
    early: VecDeque<(PeerId, Ruling)>,
    budget: Budget,
}

struct Launched<W: World> {
    id: CommandId,
    kind: u8,
    age: f32,
    copy: Box<dyn Running<W>>,
}

impl<W: World> Launched<W> {
    fn is_about(&self, ruling: &Ruling) -> bool {
        (self.id, self.kind) == (ruling.command, ruling.kind)
    }

    fn message(&self, command: ByteBuf) -> Message {
        Message::Launch { number: self.id.number, kind: self.kind, age_ms: (self.age * 1e3) as u16, command }
    }
}

impl<W: World> Runner<W> {
    pub fn new(kinds: Commands<W>) -> Self {
        let (running, last, early) = Default::default();
        Self { kinds, running, last, early, budget: Budget::new(COMMAND_RATE, 1.0) }
    }

    pub fn launch<C: Command<W>>(&mut self, mesh: &mut Mesh, command: C) -> Result {
        let (owner, kind) = (mesh.roster.me, self.kinds.number_of::<C>()?);
        let bytes = wire::encode_checked(&command, COMMAND_BYTES)?;
        if self.count(owner) >= RUNNING_COMMANDS || !self.budget.spend(mesh.now, 1.0) {
            return Err(Error::TooFast("commands"));
        }
        let last = self.last.entry(owner).or_default();
        *last += 1;
        let copy = Box::new(Copy::new(command));
        let launched = Launched { id: CommandId { owner, number: *last }, kind, age: 0.0, copy };
        mesh.post(launched.message(bytes), C::PROMPT);
        self.running.push(launched);
        Ok(())
    }

    /// Shows a peer those of our commands that are under way.
    pub fn linked(&self, mesh: &mut Mesh, peer: PeerId) {
        let me = mesh.roster.me;
        for launched in self.running.iter().filter(|launched| launched.id.owner == me) {
            if let Some(command) = launched.copy.undecided() {
                mesh.send(peer, &launched.message(command));
            }
        }
    }

    pub fn forget(&mut self, peer: PeerId) {
        self.last.remove(&peer);
    }

    pub fn hear_launch(&mut self, id: CommandId, kind: u8, age_ms: u16, command: &[u8]) -> Heeded {
        require(command.len() <= COMMAND_BYTES)?;
        let copy = (self.kinds.get(kind)?.start)(command)?;
        // Our copies can outlast the originals, so too many is no proof of a flood.
        let has_space = self.count(id.owner) < 2 * RUNNING_COMMANDS;
        let last = self.last.entry(id.owner).or_default();
        if id.number > *last && has_space {
            *last = id.number;
            let mut launched = Launched { id, kind, age: f32::from(age_ms) / 1e3, copy };
            for (judge, ruling) in &self.early {
                if launched.is_about(ruling) {
                    launched.copy.hear(*judge, ruling);
                }
            }
            self.running.push(launched);
        }
        Ok(())
    }

    /// Passes a verdict to the copy that waits for it.
    pub fn tell(&mut self, judge: PeerId, ruling: &Ruling) {
        if let Some(launched) = self.running.iter_mut().find(|launched| launched.is_about(ruling)) {
            launched.copy.hear(judge, ruling);
        } else if self.last.get(&ruling.command.owner).is_none_or(|last| *last < ruling.command.number) {
            self.early.truncate(EARLY);
            self.early.push_front((judge, ruling.clone()));
        }
    }

    pub fn step(&mut self, mut frame: Frame<W>) -> Result<Vec<Decision>> {
        let mut decisions = Vec::new();
        for launched in &mut self.running {
            if let Some(outcome) = launched.copy.step(&mut frame, launched.id.owner, launched.age)? {
                decisions.push((launched.id, launched.kind, outcome));
            }
            launched.age += frame.elapsed;
        }
        self.running.retain(|launched| !launched.copy.has_ended());
        Ok(decisions)
    }

    pub fn running<C: 'static>(&self) -> impl Iterator<Item = (PeerId, &C)> {
        self.running.iter().filter_map(|one| Some((one.id.owner, one.copy.command().downcast_ref()?)))
    }

    fn count(&self, owner: PeerId) -> usize {
        self.running.iter().filter(|launched| launched.id.owner == owner).count()
    }
}
