//! A game's list of commands, with their types erased.

use std::any::{TypeId, type_name};

use super::copy::{Copy, Running};
use crate::limits::COMMAND_BYTES;
use crate::wire::{self, Heeded, Ruling, require};
use crate::{Command, Error, Judge, PeerId, Reason, Result, Verdict, World};

/// The commands of a game. See [`World::commands`].
pub struct Commands<W: World>(Vec<Kind<W>>);

/// Decodes a command, and makes a copy of it that runs here.
type Start<W> = fn(&[u8]) -> Heeded<Box<dyn Running<W>>>;

pub(crate) struct Kind<W: World> {
    id: TypeId,
    name: &'static str,
    owner_judges: bool,
    /// Several players may decide it, so only the ledger knows which verdict stands.
    pub contested: bool,
    pub prompt: bool,
    pub start: Start<W>,
    /// Decodes a ruling, and settles it if there is a state to settle it in.
    pub settle: fn(PeerId, &Ruling, Option<&mut W::Shared>) -> Heeded,
}

impl<W: World> Commands<W> {
    /// Adds a command.
    pub fn add<C: Command<W>>(&mut self) -> &mut Self {
        self.0.push(Kind {
            id: TypeId::of::<C>(),
            name: type_name::<C>().rsplit("::").next().unwrap_or_default(),
            owner_judges: matches!(C::JUDGE, Judge::Owner),
            contested: matches!(C::JUDGE, Judge::Anyone),
            prompt: C::PROMPT,
            start: |bytes| Ok(Box::new(Copy::<W, C>::new(wire::decode(bytes)?))),
            settle: |judge, ruling, shared| {
                let verdict = Verdict::decode(judge, ruling)?;
                shared.into_iter().for_each(|shared| C::settle(&verdict, shared));
                Ok(())
            },
        });
        self
    }

    pub(crate) fn of_game() -> Result<Self> {
        let mut commands = Self(Vec::new());
        W::commands(&mut commands);
        Error::unless_within("the game", commands.0.len(), "commands", 256)?;
        Ok(commands)
    }

    /// What two players must have in common. It lists the commands, in case the game's version was not raised.
    pub(crate) fn version(&self) -> String {
        let names = Vec::from_iter(self.0.iter().map(|kind| kind.name));
        format!("{} [{}], protocol {}", W::GAME, names.join(" "), wire::PROTOCOL)
    }

    pub(crate) fn number_of<C: 'static>(&self) -> Result<u8> {
        let index = self.0.iter().position(|kind| kind.id == TypeId::of::<C>());
        index.map(|index| index as u8).ok_or(Error::Unlisted(type_name::<C>()))
    }

    pub(crate) fn get(&self, kind: u8) -> Heeded<&Kind<W>> {
        self.0.get(usize::from(kind)).ok_or(Reason::Malformed)
    }

    /// Checks that a ruling is whole, and that it is about what its judge did or suffered itself.
    pub(crate) fn check(&self, judge: PeerId, ruling: &Ruling) -> Heeded<&Kind<W>> {
        let kind = self.get(ruling.kind)?;
        require(
            ruling.outcome.len() <= COMMAND_BYTES && (!kind.owner_judges || ruling.command.owner == judge),
        )?;
        (kind.settle)(judge, ruling, None)?;
        Ok(kind)
    }
}

impl<O: serde::de::DeserializeOwned> Verdict<O> {
    pub(super) fn decode(judge: PeerId, ruling: &Ruling) -> Heeded<Self> {
        Ok(Self { owner: ruling.command.owner, judge, outcome: wire::decode(&ruling.outcome)? })
    }
}
