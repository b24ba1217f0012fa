//! Cerium's single-player demos. They use only what any game can.

mod belt;
mod universe;

use cerium::Played;
use cerium::prelude::*;

pub use crate::belt::belt;

/// A game that `cerium demo` can start.
#[derive(Clone, Copy)]
pub struct Demo {
    /// What the command calls it.
    pub name: &'static str,
    /// What it is, in a line.
    pub about: &'static str,
    /// What to tell the player.
    pub controls: &'static str,
    /// Plays it to its end.
    pub play: fn(Options) -> Result<Played>,
}

/// Every demo. The first is the default.
pub const DEMOS: &[Demo] = &[Demo {
    name: "universe",
    about: "The Moon orbits the Earth through the scene graph",
    controls: Game::CONTROLS,
    play: universe::play,
}];
