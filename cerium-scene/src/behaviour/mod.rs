//! Behaviours: plain functions that SPE tasks run over a game's own data. docs/behaviours.md is their manual.
//!
//! - `kind`: what a game says about a type of actor, and about one to spawn.
//! - `troop`: the actors of one kind, in pages of rows beside the graph's slots.
//! - `task`: stages some pages in the local store, and calls each row's behaviour.
//! - `actor`: what that behaviour sees.
//! - `facts`, `neighbours` and `post` bring it the rest of the world, and `commands` take its wishes out.
//!
//! A behaviour writes only its own row, and reads only what was settled before its task began. Its commands
//! are obeyed afterwards, by kind and then by row. So no result depends on which SPE ran what.

mod actor;
pub mod commands;
mod facts;
mod kind;
mod neighbours;
pub mod packed;
mod post;
mod task;
pub mod troop;

use std::any::TypeId;

use cerium_core::TaskManager;

pub use self::actor::{Actor, OnMove, OnTouch, Touch};
use self::commands::Commands;
use self::facts::Facts;
pub use self::kind::{Kind, Spawn, coast};
use self::neighbours::Grids;
pub use self::neighbours::Neighbour;
pub use self::packed::Data;
use self::post::{Inbox, Post};
pub use self::task::{Job, Phase, Row};
use self::troop::Troop;
use crate::{NodeId, Random, Result};

/// All that a scene keeps for its actors.
pub struct Behaviours {
    /// In the order in which their kinds were first defined.
    pub troops: Vec<Troop>,
    pub facts: Facts,
    pub grids: Grids,
    /// Messages for actors.
    pub mail: Post,
    pub touches: Post,
    /// Messages for the game.
    pub inbox: Inbox,
    pub commands: Commands,
    /// The actors that have asked to be removed.
    pub leaving: Vec<NodeId>,
    /// Seeds each phase.
    pub random: Random,
}

impl Behaviours {
    pub fn new(tasks: &mut TaskManager, random: Random) -> Self {
        Self {
            troops: Vec::new(),
            facts: Facts::new(tasks),
            grids: Grids::new(tasks),
            mail: Post::new(tasks),
            touches: Post::new(tasks),
            inbox: Inbox::default(),
            commands: Commands::new(tasks),
            leaving: Vec::new(),
            random,
        }
    }

    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        self.troops.iter().try_for_each(|troop| tasks.free(troop.rows))?;
        tasks.free(self.facts.buffer)?;
        self.grids.free(tasks)?;
        self.mail.free(tasks)?;
        self.touches.free(tasks)?;
        self.commands.free(tasks)
    }

    /// Forgets every actor and message. The kinds and the facts stay.
    pub fn disband(&mut self, tasks: &mut TaskManager) -> Result<()> {
        self.mail.clear();
        self.inbox.clear();
        self.troops.iter_mut().try_for_each(|troop| troop.disband(tasks))
    }

    /// Which of the troops is of this kind.
    #[inline]
    pub fn troop_of<T: Data>(&self) -> Option<usize> {
        self.troops.iter().position(|troop| troop.data_type == TypeId::of::<T>())
    }
}

/// A type's name for an error, without the path before it.
pub fn name_of<T>() -> &'static str {
    let name = std::any::type_name::<T>();
    let path = &name[..name.find(['<', '(', '[', '&']).unwrap_or(name.len())];
    &name[path.rfind("::").map_or(0, |colons| colons + 2)..]
}
