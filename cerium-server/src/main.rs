//! Rooms over TCP, a shared world in the browser, and chat. docs/server.md is the manual.
//!
//! [`lobby`] is the one room model; [`tcp`] and [`world`] are its adapters. [`chat`] stands apart from all three.

mod bus;
mod chat;
mod clock;
mod database;
mod http;
mod limits;
mod link;
mod lobby;
mod metrics;
mod options;
mod origins;
mod page;
mod sockets;
mod tcp;
mod text;
mod threads;
mod world;

use std::error::Error;
use std::io::{self, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use tokio::net::TcpListener;
use tokio::runtime::Handle;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::bus::Bus;
use crate::database::Database;
use crate::http::Site;
use crate::lobby::{Lobby, Service};
use crate::options::{Options, Part};
use crate::origins::Origins;

/// How long a server that is stopping waits for the database.
const LAST_SAVES: Duration = Duration::from_secs(20);
/// Files that are not connections.
const SPARE_FILES: u64 = 64;

/// It keeps the heap in huge pages. A crowd's sockets are each touched once a beat, mostly past the TLB's reach.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T = (), E = Box<dyn Error>> = std::result::Result<T, E>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let options = Options::parse();
    // Our own events alone: a library's may hold a URL or a row.
    let ours =
        Targets::new().with_target("cerium_server", if options.verbose { Level::DEBUG } else { Level::INFO });
    let json = tracing_subscriber::fmt::layer().json().flatten_event(true).with_writer(io::stderr);
    tracing_subscriber::registry().with(json).with(ours).init();
    match run(options).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("cerium-server: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn run(options: Options) -> Result {
    let stop = stop_signal()?;
    let web = threads::start("web", None)?;
    let serves = |part| options.serve.contains(&part);
    let rooms_port = serves(Part::Rooms).then(|| listen(options.tcp, &web)).transpose()?;
    let usual = |port| listen((Ipv4Addr::LOCALHOST, port).into(), &web);
    let http_port = match options.http {
        Some(address) => listen(address, &web)?,
        None => usual(8080).or_else(|_| usual(0))?,
    };
    let bus = match &options.redis {
        Some(url) => Some(Bus::open(url).await.map_err(|error| cannot_open(url, error))?),
        None => None,
    };
    let database = match &options.database {
        _ if !serves(Part::Rooms) && !serves(Part::World) => None,
        url => Some(Arc::new(Database::open(url).await.map_err(|error| cannot_open(url, error))?)),
    };
    let most = most_connections(options.max_connections)?;

    let address = http_port.local_addr()?;
    let origins = Origins { listed: options.origin.clone(), on_loopback: address.ip().is_loopback() };
    let mut site =
        Site { world: None, chat: None, chat_elsewhere: options.chat.clone(), origins, lobbies: Vec::new() };
    let (mut tasks, mut news) = (JoinSet::new(), String::new());
    if let (Some(port), Some(database)) = (rooms_port, database.clone()) {
        news = format!("Rooms listen on {}\n", port.local_addr()?);
        let lobby = Lobby::open(options.room_size.into(), database, bus.clone(), &mut tasks);
        site.lobbies.push(("rooms", lobby.clone()));
        let (door, hall) = tcp::hall::open(web.clone())?;
        tasks.spawn(hall);
        tasks.spawn_on(
            link::accept(port, most, move |link| tcp::serve(link, lobby.clone(), door.clone())),
            &web,
        );
    }
    if let Some(database) = database.filter(|_| serves(Part::World)) {
        let lobby = Lobby::open(options.world_size.into(), database, bus.clone(), &mut tasks);
        site.lobbies.push(("world", lobby.clone()));
        let thread = threads::start("world", Some(world::TICK))?;
        let (endpoint, syncs) = world::open(lobby, thread.clone(), most);
        site.world = Some(endpoint);
        tasks.spawn_on(syncs, &thread);
    }
    site.chat = (serves(Part::Chat) && options.chat.is_none()).then(|| chat::open(bus, web.clone(), most));
    let (lobbies, site) = (site.lobbies.clone(), Arc::new(site));
    tasks.spawn_on(link::accept(http_port, most, move |link| http::serve(link, site.clone())), &web);

    tracing::info!(http = %address, max_connections = most, "started");
    let verb = if serves(Part::World) { "Open" } else { "HTTP listens on" };
    _ = writeln!(io::stdout(), "{news}{verb} http://{address}");

    let outcome = tokio::select! {
        () = stop => Ok(()),
        Some(ended) = tasks.join_next() => Err(format!("a task that the server needs has ended: {ended:?}").into()),
    };
    close(&lobbies).await.and(outcome)
}

fn listen(address: SocketAddr, thread: &Handle) -> Result<TcpListener> {
    let _inside = thread.enter();
    Ok(link::listen(address).map_err(|error| format!("cannot listen on {address}: {error}"))?)
}

/// The URL is shown without its user, password and options.
fn cannot_open(url: &str, error: impl Error) -> String {
    let place = url.rsplit('@').next().and_then(|rest| rest.split('?').next()).unwrap_or_default();
    format!("cannot open {place}: {error}")
}

/// As many as are wanted, if the system allows that many files.
fn most_connections(wanted: u32) -> Result<u32> {
    let files = rlimit::increase_nofile_limit(u64::from(wanted) + SPARE_FILES)?;
    Ok(files.saturating_sub(SPARE_FILES).min(wanted.into()) as u32)
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}

/// Sends every player away, and waits until their places are saved.
async fn close(lobbies: &[(&str, Arc<dyn Service>)]) -> Result {
    tracing::info!("stopping");
    let start = Instant::now();
    loop {
        let unsaved: usize = lobbies.iter().map(|(_, lobby)| lobby.close()).sum();
        if unsaved == 0 {
            return Ok(());
        } else if start.elapsed() > LAST_SAVES {
            return Err(
                format!("the database is away, so the last moves of {unsaved} players are lost").into()
            );
        }
        sleep(Duration::from_millis(20)).await;
    }
}
