//! Peers, through the public API.

mod commands;
mod game;
mod membership;
mod sharing;
mod storms;
