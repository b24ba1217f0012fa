//! The shared world of `cerium-server`: its events, its ground, and a native [`Client`].
//!
//! Lengths are in metres, and Y is up.

mod client;
mod events;
mod ground;
mod packed;

pub use client::Client;
pub use events::{Hello, Motion, Player, Refused, Rules, Vector, Welcome};
pub use ground::Ground;
pub use packed::Packed;
