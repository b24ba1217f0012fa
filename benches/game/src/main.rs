//! Times a game's step, beside bevy_ecs with bevy_transform. Start it with `benches/run game`.

mod actors;
mod colliders;
mod rules;

use std::path::{Path, PathBuf};
use std::process::Command;

use cerium::prelude::*;
use cerium::tasks::Config;
use clap::Parser;

/// Fills a scene with this many nodes, and returns those that will still be there.
type Fill = fn(&mut Scene, usize) -> Result<Vec<NodeId>>;

/// Each with whether bevy has it too.
const CASES: [(&str, Fill, bool); 9] = [
    ("movers", actors::movers, true),
    ("families", actors::families, true),
    ("churn", actors::churn, true),
    ("school", actors::school, false),
    ("spheres", colliders::spheres, false),
    ("shapes", colliders::shapes, false),
    ("cluster", colliders::cluster, false),
    ("sizes", colliders::sizes, false),
    ("bullets", colliders::bullets, false),
];

/// Times a game's step: behaviours, and placing every node. A ratio is bevy's time over ours.
#[derive(Parser)]
#[command(bin_name = "benches/run game")]
struct Arguments {
    /// The cases to run [default: all]
    #[arg(value_parser = CASES.map(|case| case.0))]
    cases: Vec<String>,
    /// Nodes in each case; a school, and each case of colliders, has a tenth of them
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(100..))]
    nodes: u32,
    /// Steps in a round
    #[arg(long, default_value_t = 50, value_parser = clap::value_parser!(u16).range(1..))]
    steps: u16,
    /// Rounds, which the contenders take in turn, and of which the median counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// The program that runs a case in bevy
    #[arg(long, hide = true)]
    bevy: Option<PathBuf>,
}

/// A step's milliseconds, and a digest of where everything ends.
type Outcome = (f64, f64);

fn in_cerium(fill: Fill, nodes: usize, steps: usize) -> Result<Outcome> {
    let mut scene = Scene::new(Default::default());
    let mut nodes = fill(&mut scene, nodes)?;
    let time = rules::time(steps, || {
        scene.step(rules::DT).expect("a step");
        scene.tasks().wait().expect("the place tasks");
    });
    nodes.extend(scene.actors::<actors::Mortal>());
    let places = nodes.iter().map(|&node| scene.world(node).expect("a node").translation.into());
    Ok((time, rules::digest(places)))
}

fn in_bevy(program: &Path, case: &str, numbers: [usize; 3]) -> Outcome {
    let output = Command::new(program).arg(case).args(numbers.map(|number| number.to_string())).output();
    let output = output.expect("bevy's program");
    let text = String::from_utf8_lossy(&output.stdout);
    match Vec::from_iter(text.split_whitespace().flat_map(str::parse))[..] {
        [time, digest] => (time, digest),
        _ => panic!("{}", String::from_utf8_lossy(&output.stderr)),
    }
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() -> Result<()> {
    let Arguments { cases, nodes, steps, rounds, bevy } = Arguments::parse();
    let (nodes, steps, cores) = (nodes as usize, steps.into(), Config::default().workers);
    let is_chosen = |case: &str| cases.is_empty() || cases.iter().any(|name| name == case);
    println!(
        "{nodes} nodes on {cores} cores, in ms a step\n{:<10}{:>9}{:>9}{:>7}",
        "case", "Cerium", "bevy", "ratio"
    );
    for (case, fill, has_peer) in CASES.into_iter().filter(|case| is_chosen(case.0)) {
        // Bevy's own thread works beside its pool, so a pool one short of the cores may be faster. The better counts.
        let (mut ours, mut theirs) =
            (Vec::new(), [cores, cores.max(2) - 1].map(|threads| (threads, Vec::new())));
        let peer = bevy.as_deref().filter(|_| has_peer);
        for _ in 0..rounds {
            let (time, digest) = in_cerium(fill, nodes, steps)?;
            ours.push(time);
            for (program, (threads, times)) in peer.into_iter().cycle().zip(&mut theirs) {
                let (time, other) = in_bevy(program, case, [nodes, steps, *threads]);
                assert!(
                    (digest - other).abs() < 1e-4,
                    "{case} ends at {digest} here, and at {other} in bevy"
                );
                times.push(time);
            }
        }
        let ours = median(ours);
        print!("{case:<10}{ours:>9.3}");
        if peer.is_some() {
            let theirs = theirs.into_iter().map(|(_, times)| median(times)).fold(f64::MAX, f64::min);
            print!("{theirs:>9.3}{:>7.2}", theirs / ours);
        }
        println!();
    }
    Ok(())
}
