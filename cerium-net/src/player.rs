//! What a room shows of its players, and what a game may choose.

use std::sync::Arc;

use crate::limits::PLAYERS;
use crate::{Easing, Error, PeerId, Pose, Reason, Result};

/// Someone in the room.
#[derive(Clone, Debug, PartialEq)]
pub struct Player {
    /// Tells players apart; two may have one name.
    pub id: PeerId,
    /// What the player is called.
    pub name: Arc<str>,
    /// Counts players from zero in the order of joining, and never changes: good for picking a colour.
    pub number: u32,
    /// Where to draw the player in this frame, once it has said.
    pub pose: Option<Pose>,
    /// Seconds that a message takes there and back, once measured. We have none to ourselves.
    pub round_trip: Option<f64>,
}

/// Something for the game to show or react to.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// We are in the room, and have its shared state.
    Entered,
    /// Another player is here: newly, again, or since before we came.
    Joined {
        /// Who it is.
        player: PeerId,
        /// What it is called.
        name: Arc<str>,
    },
    /// A player is gone. One that was [lost](Reason::Lost) may come back.
    Left {
        /// Who it was.
        player: PeerId,
        /// What it was called.
        name: Arc<str>,
        /// Why it went.
        reason: Reason,
    },
    /// This player, who may be us, has taken over as host.
    NewHost(PeerId),
    /// A player, who may be us, said something.
    Chat {
        /// Who said it.
        player: PeerId,
        /// What that player is called.
        name: Arc<str>,
        /// One line.
        text: String,
    },
    /// A player's model has come. It is what that player chose to send, so loading it may fail.
    Model {
        /// Whose it is.
        player: PeerId,
        /// Cerium XML.
        xml: Vec<u8>,
    },
}

/// How a game plays over the network. The defaults are NetChair's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// How many times a second our pose is sent, from 2 to 120.
    pub rate: f64,
    /// How others' poses are shown.
    pub easing: Easing,
    /// The most players, from 2 to 8. The player who opens the room decides.
    pub seats: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { rate: 4.0, easing: Easing::default(), seats: PLAYERS }
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result {
        let Easing { delay, reckoning, correction } = self.easing;
        if !(2.0..=120.0).contains(&self.rate) {
            Err(Error::Setting("the rate must be from 2 to 120 poses a second"))
        } else if ![delay, reckoning, correction].iter().all(|time| (0.0..=4.0).contains(time)) {
            Err(Error::Setting("the times of easing must be from 0 to 4 seconds"))
        } else if !(2..=PLAYERS).contains(&self.seats) {
            Err(Error::Setting("a room must have from 2 to 8 seats"))
        } else {
            Ok(())
        }
    }
}
