//! NetChair: office chairs with lasers, for two to eight players and no server.

mod chairs;
mod panels;
mod stage;
mod window;

use std::io::Write;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use cerium_net::{Code, Event, Finder, Quic, Reason, Room, Settings};
use cerium_online::netchair::{Bot, NetChair};
use clap::Parser;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Where a new room listens, unless told otherwise.
const PORT: u16 = 7008;
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// Office chairs with lasers, for two to eight players and no server.
///
/// Without --join or --lan, it opens a room and shows what others need to join.
#[derive(Parser)]
#[command(name = "netchair", version)]
struct Arguments {
    /// What the others see above your chair.
    #[arg(long, default_value = "Player")]
    name: String,
    /// What players must know to get in. A new room without one makes one up.
    #[arg(long)]
    code: Option<Code>,
    /// The UDP address to use [default: 0.0.0.0:7008 for a new room, and any port for joining].
    #[arg(long, value_name = "ADDR", value_parser = address)]
    listen: Option<SocketAddr>,
    /// Join the room of any player at this address.
    #[arg(long, value_name = "ADDR", value_parser = address, requires = "code")]
    join: Option<SocketAddr>,
    /// Join the room that is open on the local network.
    #[arg(long, requires = "code", conflicts_with = "join")]
    lan: bool,
    /// Play as this glTF, OBJ or Cerium XML model, facing -Z. It is sent to the others.
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// Play without a window for this long, then print the host and the players as JSON.
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    bot: Option<Duration>,
}

fn address(text: &str) -> std::result::Result<SocketAddr, String> {
    let found = text.to_socket_addrs().map_err(|error| format!("{error}; an address is HOST:PORT"))?;
    // IPv4 sorts first, and is what a room listens on unless told otherwise.
    found.min().ok_or_else(|| "that name has no address".into())
}

fn seconds(text: &str) -> std::result::Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| "that is no number of seconds".into())
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result {
    let model = arguments.model.as_deref().map(chairs::read).transpose()?;
    let entry = if arguments.lan { Some(find_room()?) } else { arguments.join };
    let listen = arguments.listen.unwrap_or(match entry {
        None => (Ipv4Addr::UNSPECIFIED, PORT).into(),
        Some(entry) if entry.ip().is_loopback() => (entry.ip(), 0).into(),
        Some(SocketAddr::V4(_)) => (Ipv4Addr::UNSPECIFIED, 0).into(),
        Some(SocketAddr::V6(_)) => (Ipv6Addr::UNSPECIFIED, 0).into(),
    });
    let code = arguments.code.clone().unwrap_or_else(Code::random);
    let (quic, settings) = (Quic::listen(listen, &code)?, Settings::default());
    let mut room = match entry {
        Some(entry) => Room::join(quic, entry, &arguments.name, settings)?,
        None => Room::open(quic, &arguments.name, settings)?,
    };
    log(format_args!("Listening on {}", room.address()));
    if arguments.code.is_none() {
        log(format_args!("The room code is {code}"));
    }
    if let Some(xml) = &model {
        room.set_model(xml.as_bytes())?;
    }
    match arguments.bot {
        Some(time) => play_as_bot(room, time),
        None => window::play(room, &code, model),
    }
}

fn find_room() -> Result<SocketAddr> {
    let mut finder = Finder::new::<NetChair>()?;
    for _ in 0..3 {
        std::thread::sleep(Duration::from_secs(2));
        match &finder.rooms()[..] {
            [] => {}
            [room] => return Ok(room.address),
            rooms => {
                let lines = rooms
                    .iter()
                    .map(|room| format!("\n  --join {}  {}", room.address, room.players.join(", ")));
                return Err(format!("several rooms are open; choose one:{}", String::from_iter(lines)).into());
            }
        }
    }
    Err("no room was found on the local network; try --join with a player's address".into())
}

fn play_as_bot(mut room: Room<NetChair>, time: Duration) -> Result {
    let (mut game, mut bot) = (NetChair::default(), Bot::new(u64::from_be_bytes(room.me().0)));
    // It plays on until it is in the room or refused, however short the time.
    let mut play = |room: &mut Room<NetChair>, time: Duration| -> Result {
        let start = Instant::now();
        while start.elapsed() < time || !room.is_in() {
            std::thread::sleep(FRAME);
            let controls = bot.controls(&game, room);
            let events = game.step(room, controls, FRAME.as_secs_f32())?;
            events.iter().filter_map(|event| describe(event, room)).for_each(log);
        }
        Ok(())
    };
    play(&mut room, time)?;
    let players = Vec::from_iter(room.players().iter().map(|player| &*player.name));
    writeln!(std::io::stdout(), "{}", serde_json::json!({ "host": &*room.host().name, "players": players }))?;
    // Bots that were started together end together, and should not see each other leave before they report.
    _ = play(&mut room, Duration::from_secs(1));
    Ok(())
}

/// What to tell the player of an event.
fn describe(event: &Event, room: &Room<NetChair>) -> Option<String> {
    Some(match event {
        Event::Entered => format!("You are in {}'s room", room.host().name),
        Event::Joined { name, .. } => format!("{name} is here"),
        Event::Left { name, reason: Reason::Left, .. } => format!("{name} left"),
        Event::Left { name, reason: Reason::Lost, .. } => format!("{name} lost the connection"),
        Event::Left { name, .. } => format!("{name} was dropped for bad traffic"),
        Event::NewHost(host) => format!("{} is now the host", room.player(*host)?.name),
        Event::Chat { name, text, .. } => format!("{name}: {text}"),
        Event::Model { .. } => return None,
    })
}

/// A closed standard error is no reason to stop playing.
fn log(line: impl std::fmt::Display) {
    _ = writeln!(std::io::stderr(), "{line}");
}
