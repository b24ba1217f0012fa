//! Drives cerium-server and its peers with the same bots, on loopback. docs/server.md has the method.

mod crowd;
mod protocols;
mod server;

use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use serde_json::{Value, json};

use crate::crowd::{Counts, Crowd, REPORTS_A_SECOND};
use crate::protocols::{Bot, Colyseus, MultiPlay, STEP, SocketIo};
use crate::server::Server;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
struct Options {
    #[arg(value_parser = ["colyseus", "socket.io"], default_values = ["colyseus", "socket.io"])]
    cases: Vec<String>,
    #[arg(long)]
    json: bool,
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
        return bots.run_until(soak(&options, &database)).await;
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
    let (ours, theirs) = if case == "colyseus" {
        let ours = measure::<MultiPlay>(Server::cerium("--tcp", database, size)?, bots, options).await?;
        (ours, measure::<Colyseus>(peer("colyseus.js")?, bots, options).await?)
    } else {
        let ours = measure::<SocketIo>(Server::cerium("--http", database, size)?, bots, options).await?;
        (ours, measure::<SocketIo>(peer("socketio.js")?, bots, options).await?)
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

async fn soak(options: &Options, database: &str) -> Result {
    let (bots, seconds) = (options.bots.unwrap_or(5000), options.seconds.unwrap_or(300));
    let start_server = || Server::cerium("--tcp", database, options.room_size.unwrap_or(3));
    let server = start_server()?;
    let mut crowd = Crowd::gather::<MultiPlay>(server.port, bots).await?;
    crowd.play(options.warm_up).await?;

    let (mut all, mut cpu) = (Counts::default(), server.cpu_seconds()?);
    println!("second  replies/s  median ms  99% ms  worst ms  CPU %  resident MB");
    let stretch = seconds.div_ceil(10).max(1);
    for second in (stretch..=seconds).step_by(stretch as usize) {
        let mut counts = crowd.play(stretch).await?;
        let [median, high, worst] = [0.5, 0.99, 1.0].map(|share| counts.delay(share));
        let before = std::mem::replace(&mut cpu, server.cpu_seconds()?);
        let (rate, busy) = (counts.updates / stretch as usize, (cpu - before) * 100.0 / f64::from(stretch));
        let memory = server.resident_megabytes()?;
        println!("{second:6} {rate:10} {median:10.1} {high:7.1} {worst:9.1} {busy:6.0} {memory:12.1}");
        all.delays.append(&mut counts.delays);
    }

    // Just before a save is the worst moment, and whole seconds from the start might always miss it.
    tokio::time::sleep(std::time::Duration::from_millis(u64::from(std::process::id() % 1000))).await;
    drop(server);
    let rounds = crowd.rounds.clone();
    drop(crowd);
    let high = all.delay(0.99);
    println!("{bots} bots: 99% of {} replies took under {high:.1} ms", all.delays.len());

    let (server, mut most_lost) = (start_server()?, 0.0f32);
    crowd::join(server.port, bots, |index, bot: MultiPlay| {
        most_lost = most_lost.max(rounds[index].get() as f32 - bot.welcome.place()[0] / STEP);
    })
    .await?;
    println!(
        "after kill -9, the oldest move that was lost was {:.1} s old",
        most_lost / REPORTS_A_SECOND as f32
    );
    Ok(())
}
