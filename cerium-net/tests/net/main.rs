//! Peers, through the public API.

mod commands;
mod game;
#[cfg(feature = "quic")]
mod lan;
#[cfg(feature = "quic")]
mod loopback;
mod membership;
mod sharing;
mod storms;
