//! The rules of Cerium's multiplayer demos. Their windows are in `src/bin`.

pub mod netchair;

#[cfg(all(doctest, feature = "programs"))]
#[doc = include_str!("../../../docs/peers.md")]
struct Peers;
