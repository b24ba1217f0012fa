//! NetChair's bots play at 60 frames a second, each with a thread for its frames and its own socket.

use std::error::Error;
use std::time::{Duration, Instant};
use std::{fs, thread};

use cerium_net::{Code, Meter, Quic, Room, Settings};
use cerium_online::netchair::{Bot, Controls, NetChair};
use clap::Parser;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// For joining, which is not measured.
const WARM_UP: Duration = Duration::from_secs(3);

#[derive(Parser)]
struct Arguments {
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(2..=8))]
    players: u32,
    /// Poses a second.
    #[arg(long, default_value_t = 4.0)]
    rate: f64,
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=3600))]
    seconds: u32,
    /// The bots only drive.
    #[arg(long)]
    peaceful: bool,
    #[arg(long)]
    json: bool,
}

struct Played {
    bytes: u64,
    /// What each frame spent in the game's step, nearly all of which is `Room::update`.
    frames: Vec<Duration>,
    hits: u32,
    /// Kept, so that nobody leaves while others are measured.
    room: Room<NetChair>,
}

fn play(
    mut room: Room<NetChair>,
    meter: Meter,
    start: Instant,
    seed: u32,
    arguments: &Arguments,
) -> Result<Played> {
    let (mut game, mut bot) = (NetChair::default(), Bot::new(seed.into()));
    let (mut frames, mut bytes_before) = (Vec::new(), 0);
    let (first, end) = (60 * WARM_UP.as_secs() as u32, 60 * (WARM_UP.as_secs() as u32 + arguments.seconds));
    for frame in 0..end {
        // Real players' frames are not in step.
        let due = start + FRAME * frame + FRAME * seed / arguments.players;
        thread::sleep(due.saturating_duration_since(Instant::now()));
        let mut controls = bot.controls(&game, &room);
        if arguments.peaceful {
            controls = Controls { laser: false, shot: false, ..controls };
        }
        let began = Instant::now();
        game.step(&mut room, controls, FRAME.as_secs_f32())?;
        if frame < first {
            bytes_before = meter.bytes_sent();
        } else {
            frames.push(began.elapsed());
            if room.players().len() != arguments.players as usize {
                return Err("the room is not whole".into());
            }
        }
    }
    Ok(Played {
        bytes: meter.bytes_sent() - bytes_before,
        frames,
        hits: room.shared().of(room.me()).hits,
        room,
    })
}

/// The processor time of all the network threads so far, the kernel's work for them included.
fn network_threads() -> Result<Duration> {
    let mut total = Duration::ZERO;
    for task in fs::read_dir("/proc/self/task")? {
        let task = task?.path();
        if fs::read_to_string(task.join("comm")).is_ok_and(|name| name.trim() == "cerium-net") {
            let times = fs::read_to_string(task.join("schedstat"))?;
            total += Duration::from_nanos(times.split(' ').next().unwrap_or_default().parse()?);
        }
    }
    Ok(total)
}

fn main() -> Result<()> {
    let arguments = &Arguments::parse();
    let (code, settings) = (Code::random(), Settings { rate: arguments.rate, ..Settings::default() });
    let mut rooms: Vec<(Room<NetChair>, Meter)> = Vec::new();
    for _ in 0..arguments.players {
        let quic = Quic::listen(([127, 0, 0, 1], 0).into(), &code)?;
        let meter = quic.meter();
        let room = match rooms.first() {
            None => Room::open(quic, "bot", settings)?,
            Some((host, _)) => Room::join(quic, host.address(), "bot", settings)?,
        };
        rooms.push((room, meter));
    }
    let start = Instant::now();
    let (played, background) = thread::scope(|scope| -> Result<_> {
        let spawn = |((room, meter), seed)| scope.spawn(move || play(room, meter, start, seed, arguments));
        let players = Vec::from_iter(rooms.into_iter().zip(0..).map(spawn));
        thread::sleep(WARM_UP);
        let before = network_threads()?;
        let played = players.into_iter().map(|player| player.join().expect("a bot panicked"));
        Ok((played.collect::<Result<Vec<_>>>()?, network_threads()? - before))
    })?;

    let rate = |played: &Played| played.bytes as f64 / f64::from(arguments.seconds);
    let host = played.iter().find(|one| one.room.host().id == one.room.me()).map_or(0.0, rate);
    let most = played.iter().map(rate).fold(0.0, f64::max);
    let mean = played.iter().map(rate).sum::<f64>() / played.len() as f64;
    let mut frames =
        Vec::from_iter(played.iter().flat_map(|one| &one.frames).map(|time| time.as_secs_f64() * 1e3));
    frames.sort_by(f64::total_cmp);
    let count = frames.len() as f64;
    let (frame, slow) = (frames.iter().sum::<f64>() / count, frames[frames.len() * 99 / 100]);
    let (background, hits) =
        (background.as_secs_f64() * 1e3 / count, played.iter().map(|one| one.hits).sum::<u32>());
    if arguments.json {
        let report = serde_json::json!({
            "players": arguments.players, "rate": arguments.rate, "hits": hits,
            "bytes_per_second": { "mean": mean, "host": host, "most": most },
            "frame_ms": { "mean": frame, "p99": slow, "network_thread": background },
        });
        println!("{report}");
    } else {
        let Arguments { players, rate, seconds, .. } = arguments;
        println!("{players} players, {rate} poses a second, {seconds} s, {hits} hits");
        println!("sent on the wire  {mean:.0} bytes/s a peer; the host {host:.0}, the most {most:.0}");
        println!("in the frame      {frame:.4} ms; 99% of frames under {slow:.4}");
        println!("network thread    {background:.4} ms a frame");
    }
    Ok(())
}
