//! `cerium bench`: chooses what to time, and prints the figures.

use cerium::bench::{Figures, Plan};
use cerium::prelude::*;
use cerium::tasks::Config;
use serde_json::{Value, json};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::arguments::Bench;

/// Frames a second with scale off and on, as the first Cerium's authors reported them.
const IN_2009: [(&str, f64, f64); 2] = [("PlayStation 3", 10.84, 13.51), ("Mac", 7.08, 8.53)];

pub fn run(Bench { file, frames, rounds, json, output, scale, part, drawing }: Bench) -> Result<String> {
    let options = Options { output, ..drawing.options() };
    let mut games = match &file {
        Some(file) => vec![crate::show::open(file, part, options)?.game],
        None => built_in(options)?,
    };
    let scales = scale.unwrap_or(if file.is_some() { &[true] } else { &[false, true] });
    let cases = (games.len() * scales.len()) as u64;
    let plan = Plan { frames, rounds: rounds.unwrap_or(if cases > 1 { 5 } else { 1 }), scales };

    let bar = crate::progress::bar(cases * plan.rounds * frames);
    let figures = plan.run(&mut games, || bar.inc(1))?;
    drop(bar);
    let game = games.last_mut().expect("there is a game");
    game.save()?;

    let scene = file.as_ref().map_or("the built-in scene".into(), |file| file.display().to_string());
    let ([width, height], cpu, simd) = (game.size(), cpu(), game.settings.simd.name());
    if json {
        // The last case is the usual one: scale on, and every worker.
        let mut object = to_json(&figures[figures.len() - 1]);
        object["scene"] = json!(scene);
        object["size"] = json!([width, height]);
        object["rounds"] = json!(plan.rounds);
        object["cpu"] = json!(cpu);
        object["simd"] = json!(simd);
        if cases > 1 {
            object["cases"] = figures.iter().map(to_json).collect();
        }
        if let [.., off, on] = &figures[..]
            && scales.len() == 2
        {
            object["gain"] = json!(gain(off, on));
        }
        return Ok(format!("{object}\n"));
    }
    let runs =
        if plan.rounds > 1 { format!("the median of {} rounds", plan.rounds) } else { "one round".into() };
    let mut report = format!("{scene}, {width}x{height}: {runs} of {frames} frames\n{cpu}, {simd}\n\n");
    report += &table(&figures, &plan);
    if file.is_none() {
        report += &history();
    }
    Ok(report)
}

/// The built-in scene on one worker, then on all of them if there are more.
fn built_in(options: Options) -> Result<Vec<Game>> {
    let model = cerium_demos::belt()?;
    let game = |options| {
        let mut game = Game::with("belt", options)?;
        game.scene.add(&model)?;
        Ok(game)
    };
    let one = Options { tasks: Config { workers: 1, ..options.tasks }, trace: None, ..options.clone() };
    (options.tasks.workers > 1).then_some(one).into_iter().chain([options]).map(game).collect()
}

fn gain(off: &Figures, on: &Figures) -> f64 {
    on.frame_rate() / off.frame_rate()
}

fn to_json(figures: &Figures) -> Value {
    json!({
        "scale": if figures.scale { "on" } else { "off" },
        "workers": figures.workers,
        "frames": figures.frames,
        "seconds": figures.seconds,
        "spread": figures.spread,
        "median_frame_seconds": figures.median_frame.as_secs_f64(),
        "p99_frame_seconds": figures.slow_frame.as_secs_f64(),
        "dma_bytes": figures.dma_bytes,
        "local_store_peak": figures.local_store_peak,
    })
}

fn table(figures: &[Figures], plan: &Plan) -> String {
    let heads = [
        "workers",
        "scale",
        "frames/s",
        "spread",
        "median ms",
        "slowest 1%",
        "DMA MB/frame",
        "store peak KB",
        "gain",
    ];
    let row = |cells: [String; 9]| {
        let cells = cells.iter().zip(heads).map(|(cell, head)| format!("{cell:>0$}", head.len().max(5)));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    let mut table = row(heads.map(String::from));
    for group in figures.chunks(plan.scales.len()) {
        for (index, case) in group.iter().enumerate() {
            table += &row([
                case.workers.to_string(),
                if case.scale { "on" } else { "off" }.into(),
                format!("{:.1}", case.frame_rate()),
                if plan.rounds > 1 { format!("{:.0}%", case.spread * 100.0) } else { "-".into() },
                format!("{:.2}", case.median_frame.as_secs_f64() * 1e3),
                format!("{:.2}", case.slow_frame.as_secs_f64() * 1e3),
                format!("{:.2}", case.dma_bytes as f64 / case.frames as f64 / 1e6),
                format!("{:.1}", case.local_store_peak as f64 / 1024.0),
                if index > 0 { format!("{:.2}x", gain(&group[0], case)) } else { String::new() },
            ]);
        }
    }
    table
}

fn history() -> String {
    let mut text = String::from(
        "\nThe first Cerium in 2009, in frames a second. This scene is not theirs, so only the gains compare.\n",
    );
    for (machine, off, on) in IN_2009 {
        text += &format!("  {machine:<14} scale off {off:5.2}, on {on:5.2}: {:.2}x\n", on / off);
    }
    text
}

fn cpu() -> String {
    let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    system.cpus().first().map_or("an unknown CPU", |cpu| cpu.brand().trim()).to_owned()
}
