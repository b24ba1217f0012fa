//! Times the TaskManager beside rayon, oneTBB and Taskflow. Start it with `benches/run tasks`.

mod peers;
mod programs;
mod tiny;
mod traces;

use std::time::{Duration, Instant};

use cerium_core::{Config, Pod, TaskManager};
use clap::Parser;

/// Does the work once, and returns its time and a digest of its result.
type Attempt = Box<dyn FnMut(&mut TaskManager) -> (Duration, u64)>;

#[derive(PartialEq)]
enum Role {
    Ours,
    Peer,
    /// Shown, and left out of the ratio.
    Aside,
}

struct Entry {
    name: &'static str,
    role: Role,
    attempt: Attempt,
}

impl Entry {
    fn new(
        name: &'static str,
        role: Role,
        attempt: impl FnMut(&mut TaskManager) -> (Duration, u64) + 'static,
    ) -> Self {
        Self { name, role, attempt: Box::new(attempt) }
    }
}

type Case = (&'static str, fn(&mut TaskManager) -> Vec<Entry>);

const CASES: [Case; 9] = [
    ("independent", tiny::independent),
    ("chain-rerun", tiny::chain),
    ("wavefront-rerun", tiny::wavefront_rerun),
    ("wavefront-build", tiny::wavefront_build),
    ("frame", programs::frame),
    ("sort", programs::sort),
    ("word-count", programs::word_count),
    ("fft", programs::fft),
    ("primes", programs::primes),
];

/// Times the TaskManager beside rayon, oneTBB and Taskflow. A ratio is the fastest peer's time over ours.
#[derive(Parser)]
#[command(bin_name = "benches/run tasks")]
struct Arguments {
    /// The cases to run [default: all]
    #[arg(value_parser = CASES.map(|case| case.0))]
    cases: Vec<String>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Instead, measure what tracing costs, and check its estimates against real runs
    #[arg(long, conflicts_with = "json")]
    traces: bool,
    /// Threads for each contender [default: one a core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Timed rounds, of which the median counts [default: at least 41, and at least 15 seconds a case]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: Option<u16>,
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn digest<T: Pod>(values: &[T]) -> u64 {
    let bytes: &[u8] = bytemuck::cast_slice(values);
    let (words, rest) = bytes.as_chunks();
    let values =
        words.iter().map(|&word| u64::from_le_bytes(word)).chain(rest.iter().map(|&byte| byte.into()));
    values.fold(0, |hash, value| (hash.rotate_left(5) ^ value).wrapping_mul(0x517c_c1b7_2722_0a95))
}

fn manager(workers: usize) -> TaskManager {
    TaskManager::new(Config { workers, ..Config::default() }).expect("a manager")
}

/// Calls `measure` with each number below `count`, in shuffled rounds. Returns the sorted seconds for each.
fn interleave(
    count: usize,
    rounds: Option<u16>,
    mut measure: impl FnMut(usize) -> Duration,
) -> Vec<Vec<f64>> {
    let mut times = vec![Vec::new(); count];
    let mut order = Vec::from_iter(0..count);
    // Short cases get more rounds, since a machine's speed drifts by more than the closest of them differ.
    let (least, until) = (usize::from(rounds.unwrap_or(41)), Instant::now() + Duration::from_secs(15));
    while times[0].len() < least || rounds.is_none() && Instant::now() < until {
        fastrand::shuffle(&mut order);
        for &index in &order {
            // The last contender's threads go to sleep; then a first attempt wakes these, and warms the caches.
            std::thread::sleep(Duration::from_millis(2));
            measure(index);
            times[index].push(measure(index).as_secs_f64());
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    times
}

/// Times one case. All contenders must give the same result, every time.
fn race((case, entries): Case, workers: usize, rounds: Option<u16>, print: bool) -> serde_json::Value {
    let mut manager = manager(workers);
    let (mut entries, mut expected) = (entries(&mut manager), None);
    let times = interleave(entries.len(), rounds, |index| {
        let (time, digest) = (entries[index].attempt)(&mut manager);
        assert_eq!(digest, *expected.get_or_insert(digest), "{} gave another result", entries[index].name);
        time
    });
    let rows = || entries.iter().zip(times.iter().map(|times| times[times.len() / 2]));
    let best = |role| rows().filter(|row| row.0.role == role).map(|row| row.1).fold(f64::MAX, f64::min);
    let ratio = best(Role::Peer) / best(Role::Ours);
    if print {
        println!("{case}: ratio {ratio:.2}");
        for (entry, seconds) in rows() {
            let aside = if entry.role == Role::Aside { "  (not in the ratio)" } else { "" };
            println!("  {:<24}{:>9.3} ms{aside}", entry.name, seconds * 1e3);
        }
    }
    let seconds: serde_json::Map<_, _> =
        rows().map(|(entry, time)| (entry.name.into(), time.into())).collect();
    serde_json::json!({"case": case, "ratio": ratio, "seconds": seconds})
}

fn main() {
    let Arguments { cases, json, traces, threads, rounds } = Arguments::parse();
    let workers = threads.map_or(Config::default().workers, usize::from);
    peers::start(workers);
    eprintln!("{workers} threads each, in interleaved rounds");
    let chosen = CASES.into_iter().filter(|case| cases.is_empty() || cases.iter().any(|name| name == case.0));
    if traces {
        return chosen.for_each(|case| traces::check(case, workers, rounds));
    }
    let results = Vec::from_iter(chosen.map(|case| race(case, workers, rounds, !json)));
    if json {
        println!("{}", serde_json::Value::from(results));
    }
}
