//! The rules of Cerium's multiplayer demos. Their windows are in `src/bin`.

pub mod netchair;
