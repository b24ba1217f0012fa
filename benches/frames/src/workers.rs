//! `workers`: how a frame's time falls with more SPEs, measured up to this machine's and estimated beyond.

use std::path::Path;

use anyhow::Result;
use cerium::tasks::Config;
use serde_json::json;

use crate::options::Options;
use crate::scenes::USUAL;
use crate::timing::{Cerium, Contender, median};

const ESTIMATES: [usize; 2] = [8, 16];

#[derive(clap::Args)]
pub struct Arguments {
    /// Scenes by name, or files that have a camera; all scenes, if none is named
    scenes: Vec<String>,
    #[command(flatten)]
    options: Options,
}

pub fn run(Arguments { scenes, options }: &Arguments) -> Result<()> {
    let all = USUAL.iter().map(|case| case.name).filter(|_| scenes.is_empty());
    let (workers, mut rows) = (options.workers.unwrap_or(Config::default().workers), Vec::new());
    if !options.json {
        println!(
            "{}\n\n{:14}   1 SPE, ms {workers:>2} SPEs, ms    gain  slowest / median   estimates for {ESTIMATES:?}",
            options.describe(),
            "scene"
        );
    }
    for name in all.chain(scenes.iter().map(String::as_str)) {
        let (mut one, mut many) = (start(name, 1, options)?, start(name, workers, options)?);
        let (settings, mut rounds) = (options.settings(true), [Vec::new(), Vec::new()]);
        for _ in 0..options.rounds {
            rounds[0].push(one.round(&settings)?);
            rounds[1].push(many.round(&settings)?);
        }
        let ([one, round], estimates) = (rounds.map(median), many.estimates(&settings, ESTIMATES)?);
        let (gain, slowest) = (one.ms / round.ms, round.slowest_ms / round.median_ms);
        if !options.json {
            let name = Path::new(name).file_name().unwrap_or_default().display();
            println!(
                "{:14}{:12.2}{:12.2}{gain:7.2}x{slowest:17.2}x   {estimates:.1?}",
                name.to_string(),
                one.ms,
                round.ms
            );
        }
        rows.push(json!({ "scene": name, "one_ms": one.ms, "ms": round.ms, "gain": gain, "slowest_over_median": slowest, "estimates": estimates }));
    }
    if options.json {
        println!(
            "{}",
            json!({ "conditions": options.describe(), "workers": workers, "estimated_for": ESTIMATES, "scenes": rows })
        );
    }
    Ok(())
}

fn start(name: &str, workers: usize, options: &Options) -> Result<Cerium> {
    let Some(case) = USUAL.iter().find(|case| case.name == name) else {
        return Cerium::open(Path::new(name), workers, options);
    };
    let mut stage = (case.make)().with(options);
    stage.workers = workers;
    Ok(Cerium::start(&mut stage, options.frames, &options.settings(true))?.0)
}
