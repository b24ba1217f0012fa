//! One copy of a command, from its launch to its end.

use std::any::Any;

use serde_bytes::ByteBuf;

use crate::limits::{COMMAND_BYTES, COMMAND_SECONDS};
use crate::wire::{self, Ruling};
use crate::{Command, Judge, PeerId, Player, Result, Step, Verdict, World};

/// What all steps of a frame share.
pub(crate) struct Frame<'a, W: World> {
    pub world: &'a mut W,
    pub shared: &'a W::Shared,
    pub players: &'a [Player],
    pub me: PeerId,
    pub elapsed: f32,
}

/// A [`Copy`](struct@Copy) of any type of command.
pub(crate) trait Running<W: World>: Send {
    /// Returns the encoded outcome if the copy has decided it just now.
    fn step(&mut self, frame: &mut Frame<W>, owner: PeerId, age: f32) -> Result<Option<ByteBuf>>;
    /// Takes in a verdict, unless it has one or that player is not its judge.
    fn hear(&mut self, judge: PeerId, ruling: &Ruling);
    /// The command as it is now, if it still waits for a verdict.
    fn undecided(&self) -> Option<ByteBuf>;
    fn has_ended(&self) -> bool;
    fn command(&self) -> &dyn Any;
}

pub(super) struct Copy<W: World, C: Command<W>> {
    command: C,
    /// Read at the launch, so that a step cannot change it.
    victim: Option<PeerId>,
    verdict: Option<Verdict<C::Outcome>>,
    played: f32,
    decided: bool,
    ended: bool,
}

impl<W: World, C: Command<W>> Copy<W, C> {
    pub fn new(command: C) -> Self {
        let victim = if let Judge::Victim(victim) = C::JUDGE { Some(victim(&command)) } else { None };
        Self { command, victim, verdict: None, played: 0.0, decided: false, ended: false }
    }

    fn is_judge(&self, player: PeerId, owner: PeerId) -> bool {
        matches!(C::JUDGE, Judge::Anyone) || player == self.victim.unwrap_or(owner)
    }
}

impl<W: World, C: Command<W>> Running<W> for Copy<W, C> {
    fn step(&mut self, frame: &mut Frame<W>, owner: PeerId, age: f32) -> Result<Option<ByteBuf>> {
        let mut step = Step {
            world: frame.world,
            shared: frame.shared,
            players: frame.players,
            me: frame.me,
            owner,
            dt: frame.elapsed.min(0.25),
            age,
            verdict: self.verdict.as_ref(),
            played: self.played,
            judging: self.is_judge(frame.me, owner) && !self.decided && self.verdict.is_none(),
            decision: None,
            ended: false,
        };
        if owner == frame.me {
            self.command.original(&mut step);
        } else {
            self.command.remote(&mut step);
        }
        let Step { decision, ended, .. } = step;
        self.decided |= decision.is_some();
        if self.verdict.is_some() {
            self.ended = ended || self.played >= C::PLAY_OUT.min(COMMAND_SECONDS);
            self.played += frame.elapsed;
        } else {
            self.ended = ended || (decision.is_none() && age >= C::TIMEOUT.min(COMMAND_SECONDS));
        }
        decision.map(|outcome| wire::encode_checked(&outcome, COMMAND_BYTES)).transpose()
    }

    fn hear(&mut self, judge: PeerId, ruling: &Ruling) {
        if self.verdict.is_none() && self.is_judge(judge, ruling.command.owner) {
            self.verdict = Verdict::decode(judge, ruling).ok();
        }
    }

    fn undecided(&self) -> Option<ByteBuf> {
        self.verdict.is_none().then(|| wire::encode_checked(&self.command, COMMAND_BYTES).ok())?
    }

    fn has_ended(&self) -> bool {
        self.ended
    }

    fn command(&self) -> &dyn Any {
        &self.command
    }
}
