//! The command line.

use std::net::{SocketAddr, ToSocketAddrs};

use clap::builder::RangedI64ValueParser;
use clap::{Parser, ValueEnum, value_parser};

use crate::limits;
use crate::origins::Origin;

/// Rooms over TCP, a shared world in the browser, and chat.
#[derive(Parser)]
#[command(version)]
pub struct Options {
    /// Where rooms listen
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:3000", value_parser = address)]
    pub tcp: SocketAddr,
    /// Where the page, the world, chat, health and metrics listen [default: 127.0.0.1:8080, or a free port]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    pub http: Option<SocketAddr>,
    /// Where places are kept: a SQLite file, or mysql://USER:PASSWORD@HOST/NAME
    #[arg(long, value_name = "URL", default_value = "sqlite:cerium.db")]
    #[arg(env = "CERIUM_DATABASE", hide_env_values = true)]
    pub database: String,
    /// How many users a room holds
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = room_size())]
    pub room_size: u16,
    /// How many players a copy of the world holds
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = room_size())]
    pub world_size: u16,
    /// Share presence, rooms and chat with the other servers on this Redis or Valkey, and on the same database
    #[arg(long, value_name = "URL", env = "CERIUM_REDIS", hide_env_values = true)]
    pub redis: Option<String>,
    /// The services to run
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "rooms,world,chat")]
    pub serve: Vec<Part>,
    /// Send the page to the chat of another process, such as `http://127.0.0.1:8081`
    #[arg(long, value_name = "URL")]
    pub chat: Option<Origin>,
    /// Allow pages from this origin too, such as `https://play.example.org`; may be repeated
    #[arg(long, value_name = "URL")]
    pub origin: Vec<Origin>,
    /// How many connections to hold at once
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = value_parser!(u32).range(1..))]
    pub max_connections: u32,
    /// Also log each log-in, leaving and refusal
    #[arg(long)]
    pub verbose: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Part {
    Rooms,
    World,
    Chat,
}

fn room_size() -> RangedI64ValueParser<u16> {
    value_parser!(u16).range(1..=limits::ROOM.into())
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.to_socket_addrs().map_err(|error| format!("{error}; give a host and a port"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or("the host has no address".into())
}
