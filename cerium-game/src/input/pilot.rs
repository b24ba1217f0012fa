//! A game that plays itself.

use cerium_render::glam::Vec2;

use crate::{Event, Key};

/// Works the controls from inside the game, for a test or a demonstration.
///
/// What it does arrives as real input in the next step, so the rest of the game cannot tell it from a player,
/// and it is recorded. Unless [`Options::pilot`](crate::Options::pilot) turns it on, it does nothing.
#[derive(Debug)]
pub struct Pilot {
    is_on: bool,
    pub(crate) events: Vec<Event>,
}

impl Pilot {
    pub(crate) fn new(is_on: bool) -> Self {
        Self { is_on, events: Vec::with_capacity(if is_on { 64 } else { 0 }) }
    }

    /// Whether the game is to play itself.
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    /// Holds a key down, or lets it go.
    pub fn hold(&mut self, key: Key, down: bool) {
        self.send(Event::key(key, down));
    }

    /// Presses a key and lets it go.
    pub fn tap(&mut self, key: Key) {
        self.hold(key, true);
        self.hold(key, false);
    }

    /// Moves the pointer to a pixel of the picture.
    pub fn point(&mut self, pixel: Vec2) {
        self.send(Event::Point(pixel));
    }

    /// Does anything else that a player can.
    pub fn send(&mut self, event: Event) {
        self.events.extend(self.is_on.then_some(event));
    }
}
