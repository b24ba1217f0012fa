//! Drives cerium-server and its peers with the same bots, on loopback. docs/server.md has the method.

mod crowd;
mod protocols;
mod server;
mod soak;

use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use serde_json::{Value, json};

use crate::crowd::{Crowd, REPORTS_A_SECOND};
use crate::protocols::{Bot, Colyseus, MultiPlay, SocketIo};
use crate::server::Server;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
struct Options {
    #[arg(value_parser = ["colyseus", "socket.io"], default_values = ["colyseus", "socket.io"])]
    cases: Vec<String>,
    #[arg(long)]
    json: bool,
    /// Ask our world for syncs with named fields, not the packed ones that its clients use
    #[arg(long)]
    plain: bool,
    /// Hold a crowd in our rooms, then kill the server and see what it had saved
    #[arg(long)]
    soak: bool,
    /// [default: 900 in rooms, 300 in worlds, 5000 in a soak]
    #[arg(long)]
    bots: Option<usize>,
    /// [default: 3 in rooms, 50 in worlds]
    #[arg(long)]
    room_size: Option<usize>,
    /// Of each measurement [default: 8, or 300 in a soak]
    #[arg(long)]
    seconds: Option<u32>,
    /// Seconds of play before it, in which Node compiles its hot code
    #[arg(long, default_value_t = 4)]
    warm_up: u32,
    /// The round with the median ratio is shown
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// [default: a new SQLite file]
    #[arg(long)]
    database: Option<String>,
    #[arg(long, hide = true)]
    peers: PathBuf,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result {
    let options = Options::parse();
    rlimit::increase_nofile_limit(1 << 16)?;
    let folder = tempfile::tempdir()?;
    let database = options.database.clone().unwrap_or(format!("sqlite:{}/bench.db", folder.path().display()));
    let bots = tokio::task::LocalSet::new();
    if options.soak {
        return soak::run(&options, &database).await;
    }
    let mut results = Vec::new();
    for case in &options.cases {
        let mut rounds = Vec::new();
        for _ in 0..options.rounds {
            rounds.push(bots.run_until(compare(case, &options, &database)).await?);
        }
        rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ratios = Vec::from_iter(rounds.iter().map(|round| round.0));
        let (ratio, ours, theirs) = rounds.swap_remove(rounds.len() / 2);
        eprintln!("{case}: {ratio:.2} times, of {ratios:.2?}\n  ours   {ours}\n  theirs {theirs}");
        results.push(json!({"case": case, "ratio": ratio, "ours": ours, "theirs": theirs}));
    }
    if options.json {
        println!("{}", Value::from(results));
    }
    Ok(())
}

async fn compare(case: &str, options: &Options, database: &str) -> Result<(f64, Value, Value)> {
    let (bots, size) = if case == "colyseus" { (900, 3) } else { (300, 50) };
    let (bots, size) = (options.bots.unwrap_or(bots), options.room_size.unwrap_or(size));
    let peer = |script| Server::node(&options.peers.join(script), size);
    let cerium = |option| Server::cerium(option, database, size);
    let ours = match case {
        "colyseus" => measure::<MultiPlay>(cerium("--tcp")?, bots, options).await?,
        _ if options.plain => measure::<SocketIo<false>>(cerium("--http")?, bots, options).await?,
        _ => measure::<SocketIo<true>>(cerium("--http")?, bots, options).await?,
    };
    let theirs = match case {
        "colyseus" => measure::<Colyseus>(peer("colyseus.js")?, bots, options).await?,
        _ => measure::<SocketIo<false>>(peer("socketio.js")?, bots, options).await?,
    };
    Ok((ours.0 / theirs.0, ours.1, theirs.1))
}

/// Players served for each second of the server's CPU, and the figures that go with it.
async fn measure<B: Bot>(server: Server, bots: usize, options: &Options) -> Result<(f64, Value)> {
    let mut crowd = Crowd::gather::<B>(server.port, bots).await?;
    crowd.play(options.warm_up).await?;
    let (before, start) = (server.cpu_seconds()?, Instant::now());
    let mut counts = crowd.play(options.seconds.unwrap_or(8)).await?;
    let (cpu, seconds) = (server.cpu_seconds()? - before, start.elapsed().as_secs_f64());
    if counts.delays.len() * 2 < counts.reports {
        eprintln!("warning: only {} of {} reports were answered", counts.delays.len(), counts.reports);
    }
    // A player is served for a second by ten updates.
    let served = counts.updates as f64 / f64::from(REPORTS_A_SECOND);
    let figures = json!({
        "players_per_cpu_second": (served / cpu).round(),
        "players": (served / seconds).round(),
        "median_ms": counts.delay(0.5),
        "p99_ms": counts.delay(0.99),
        "update_bytes": counts.bytes / counts.updates.max(1),
        "resident_mb": server.resident_megabytes()?.round(),
    });
    Ok((served / cpu, figures))
}
