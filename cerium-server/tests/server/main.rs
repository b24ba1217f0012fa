//! The real binary, on loopback. Socket.IO and the page are tested from `web/test`.
//!
//! Tests that are ignored start their own MariaDB or Redis; `.ci/server` installs both and runs them.

#![cfg(unix)]

mod clients;
mod cluster;
mod harness;
mod limits;
mod rooms;
mod services;
mod storage;
