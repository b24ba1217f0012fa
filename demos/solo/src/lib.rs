//! Cerium's single-player demos. They use only what any game can.

mod aquarium;
mod belt;
mod ocean;
mod shooter;
mod universe;
mod walker;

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
    /// Fills an empty game, and runs it to its end.
    pub play: fn(&mut Game) -> Result<()>,
}

impl Demo {
    /// An empty game, with the title that its recordings know it by.
    pub fn game(&self, options: Options) -> Result<Game> {
        Game::with(&format!("Cerium: {}", self.name), options)
    }
}

/// Every demo. The first is the default.
pub const DEMOS: &[Demo] = &[universe::DEMO, shooter::DEMO, aquarium::DEMO, ocean::DEMO, walker::DEMO];
