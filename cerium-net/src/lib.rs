//! Playing together, with no server: two to eight peers, each linked to all the others.
//!
//! A game keeps a [`Room`], and calls [`Room::update`] in each frame. It sees no `async`, and no call blocks.
//! The rules hold no socket and no clock. They get both from a [`Network`], which is `Quic` for real play, and
//! part of a [`Simulation`] for tests.
//!
//! # An action
//!
//! Each networked action is one type, a [`Command`]. Here a snowball flies at a player, whose own machine says
//! whether it hit. The two play on a network that loses a fifth of all packets.
//!
//! ```
//! use std::collections::BTreeMap;
//!
//! use cerium_net::{Command, Commands, Conditions, Judge, PeerId, Simulation, Step, Verdict, World};
//! use serde::{Deserialize, Serialize};
//!
//! struct Yard {
//!     ducking: bool,
//! }
//!
//! impl World for Yard {
//!     const GAME: &str = "snowballs 1";
//!     type Shared = BTreeMap<PeerId, u32>; // The scores.
//!
//!     fn commands(commands: &mut Commands<Self>) {
//!         commands.add::<Snowball>();
//!     }
//! }
//!
//! #[derive(Serialize, Deserialize)]
//! struct Snowball {
//!     target: PeerId,
//!     distance: f32,
//! }
//!
//! impl Command<Yard> for Snowball {
//!     type Outcome = bool; // Whether it hit.
//!     const JUDGE: Judge<Self> = Judge::Victim(|ball| ball.target);
//!
//!     fn original(&mut self, step: &mut Step<Yard, bool>) {
//!         self.distance -= 8.0 * step.dt;
//!     }
//!
//!     fn remote(&mut self, step: &mut Step<Yard, bool>) {
//!         self.distance -= 10.0 * step.dt;
//!         if step.is_judging() && self.distance <= 0.0 {
//!             step.decide(!step.world.ducking);
//!         }
//!     }
//!
//!     fn settle(verdict: &Verdict<bool>, scores: &mut BTreeMap<PeerId, u32>) {
//!         *scores.entry(verdict.owner).or_default() += u32::from(verdict.outcome);
//!     }
//! }
//!
//! let mut simulation = Simulation::new(7, Conditions::BAD);
//! let ann = simulation.open("Ann", Yard { ducking: true })?;
//! let bob = simulation.join(ann, "Bob", Yard { ducking: false })?;
//! simulation.run(10.0);
//! simulation[ann].room.launch(Snowball { target: bob, distance: 12.0 })?;
//! simulation[bob].room.launch(Snowball { target: ann, distance: 12.0 })?;
//! simulation.run(10.0);
//! for peer in simulation.peers() {
//!     assert_eq!(*peer.room.shared(), BTreeMap::from([(ann, 1), (bob, 0)]));
//! }
//! # cerium_net::Result::<()>::Ok(())
//! ```

mod budget;
mod chat;
mod clock;
mod command;
mod commands;
mod error;
mod ledger;
pub mod limits;
#[cfg(any(feature = "rooms", feature = "world"))]
mod line;
mod mesh;
mod models;
mod motion;
mod network;
mod player;
#[cfg(feature = "quic")]
mod quic;
#[cfg(test)]
mod rogues;
mod room;
#[cfg(feature = "rooms")]
pub mod rooms;
mod simulator;
mod track;
mod wire;
#[cfg(feature = "world")]
pub mod world;

pub use budget::Budget;
pub use clock::{Clock, RoundTrip};
pub use command::{Command, Judge, Step, Verdict, World};
pub use commands::Commands;
pub use error::{Error, Result};
pub use glam::{Quat, Vec3};
#[cfg(any(feature = "rooms", feature = "world"))]
pub use line::{ServerError, new_device};
pub use network::{Arrival, Lane, Link, Listing, Network, PeerId, Reason};
pub use player::{Event, Player, Settings};
#[cfg(feature = "quic")]
pub use quic::{Code, Finder, Found, Meter, Quic};
pub use room::Room;
pub use simulator::{Conditions, Endpoint, Peer, Simulation};
pub use track::{Easing, Pose, Track};
