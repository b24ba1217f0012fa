//! `render` and `wide`: a row for each case, with llvmpipe beside Cerium on request.
//!
//! A ratio counts only if both draw the same picture. That is checked with scale off, since OpenGL picks
//! a reduced copy for every four pixels, and Cerium one for each span.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use cerium::render::Settings;
use image::RgbImage;
use serde_json::{Value, json};

use crate::options::Options;
use crate::scenes::{Case, Stage};
use crate::timing::{Cerium, Contender, Round, StartUp, median};

/// Pictures at least this alike are the same to the eye.
const LEAST_DECIBELS: f64 = 44.0;
/// The share of pixels that may differ freely: rasterizers round differently along edges.
const EDGE_SHARE: f64 = 0.005;

#[derive(clap::Args)]
pub struct Arguments {
    /// Which cases to time; all, if none is named
    cases: Vec<String>,
    #[command(flatten)]
    options: Options,
    /// Read every texture at full size
    #[arg(long)]
    scale_off: bool,
    /// Time Mesa's llvmpipe too, and check that it draws the same picture
    #[arg(long)]
    llvmpipe: bool,
    /// Save each case's first frame here
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
}

struct Row {
    name: &'static str,
    size: [u32; 2],
    workers: usize,
    triangles: u64,
    start_up: StartUp,
    cerium: Round,
    peer: Option<Peer>,
}

struct Peer {
    name: String,
    ms: f64,
    decibels: f64,
}

pub fn run(all: &[Case], arguments: &Arguments) -> Result<()> {
    let find = |name: &String| {
        let case = all.iter().find(|case| case.name == name);
        case.with_context(|| format!("there is no case named {name}\n\n{}", crate::scenes::list(all)))
    };
    let named = arguments.cases.iter().map(find).collect::<Result<Vec<_>>>()?;
    let cases = if named.is_empty() { all.iter().collect() } else { named };

    let (options, mut rows) = (&arguments.options, Vec::new());
    for case in cases {
        let row = measure(case, arguments)?;
        if !options.json {
            if rows.is_empty() {
                row.print_heading(options);
            }
            row.print();
        }
        rows.push(row);
    }

    let differs = |row: &&Row| row.peer.as_ref().is_some_and(|peer| peer.decibels < LEAST_DECIBELS);
    let different: Vec<_> = rows.iter().filter(differs).map(|row| row.name).collect();
    let logs = rows.iter().map(|row| row.ratio().map(f64::ln)).sum::<Option<f64>>();
    let mean = logs.filter(|_| different.is_empty()).map(|sum| (sum / rows.len() as f64).exp());
    if options.json {
        let cases: Vec<_> = rows.iter().map(Row::json).collect();
        let (conditions, scale) = (options.describe(), !arguments.scale_off);
        println!(
            "{}",
            json!({ "conditions": conditions, "scale": scale, "cases": cases, "mean_ratio": mean })
        );
    } else if let Some(mean) = mean {
        println!("\nCerium is {mean:.2} times as fast as llvmpipe, by geometric mean.");
    }
    ensure!(different.is_empty(), "under {LEAST_DECIBELS} dB, the pictures differ: {}", different.join(", "));
    Ok(())
}

fn measure(case: &Case, arguments: &Arguments) -> Result<Row> {
    let options = &arguments.options;
    let settings = options.settings(!arguments.scale_off);
    let mut stage = (case.make)().with(options);
    let (mut cerium, start_up) = Cerium::start(&mut stage, options.frames, &settings)?;
    let mut peer = arguments.llvmpipe.then(|| llvmpipe(&stage, options.frames)).transpose()?;

    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..options.rounds {
        ours.push(cerium.round(&settings)?);
        if let Some((_, peer)) = &mut peer {
            theirs.push(peer.round(&settings)?);
        }
    }

    if let Some(folder) = &arguments.pictures {
        std::fs::create_dir_all(folder)?;
        cerium.picture(&settings)?.save(folder.join(format!("{}.png", case.name)))?;
        if let Some((_, peer)) = &mut peer {
            peer.picture(&settings)?.save(folder.join(format!("{}.llvmpipe.png", case.name)))?;
        }
    }
    let peer = peer.map(|(name, mut peer)| -> Result<_> {
        let sharp = Settings { scale: false, ..settings };
        let decibels = likeness(&cerium.picture(&sharp)?, &peer.picture(&sharp)?, settings.background);
        Ok(Peer { name, ms: median(theirs).ms, decibels })
    });
    let (size, workers, triangles) = (stage.size, stage.workers, stage.model.triangles());
    let (name, cerium) = (case.name, median(ours));
    Ok(Row { name, size, workers, triangles, start_up, cerium, peer: peer.transpose()? })
}

#[cfg(feature = "llvmpipe")]
fn llvmpipe(stage: &Stage, frames: u32) -> Result<(String, Box<dyn Contender>)> {
    let peer = crate::llvmpipe::Llvmpipe::start(stage, frames)?;
    Ok((peer.name(), Box::new(peer)))
}

#[cfg(not(feature = "llvmpipe"))]
fn llvmpipe(_: &Stage, _: u32) -> Result<(String, Box<dyn Contender>)> {
    anyhow::bail!("this build lacks the `llvmpipe` feature; start it through benches/run")
}

/// The peak signal-to-noise ratio in decibels, over what either has drawn, without the worst pixels.
/// Equal pictures get 100.
fn likeness(a: &RgbImage, b: &RgbImage, background: [u8; 3]) -> f64 {
    let pairs = a.pixels().zip(b.pixels()).map(|(a, b)| [a.0, b.0]);
    let error = |[a, b]: [[u8; 3]; 2]| (0..3).map(|at| u32::from(a[at].abs_diff(b[at])).pow(2)).sum();
    let mut errors: Vec<u32> = pairs.filter(|&pair| pair != [background; 2]).map(error).collect();
    errors.sort_unstable();
    errors.truncate(errors.len() - (errors.len() as f64 * EDGE_SHARE) as usize);
    let mean = errors.iter().copied().map(f64::from).sum::<f64>() / (3 * errors.len().max(1)) as f64;
    (10.0 * (255.0 * 255.0 / mean).log10()).min(100.0)
}

impl Row {
    fn ratio(&self) -> Option<f64> {
        self.peer.as_ref().map(|peer| peer.ms / self.cerium.ms)
    }

    fn print_heading(&self, options: &Options) {
        println!("{}", options.describe());
        if let Some(peer) = &self.peer {
            println!("{}", peer.name);
        }
        let peer = if self.peer.is_some() { " | llvmpipe   ratio     dB" } else { "" };
        println!("\n{:23}|{:^34}|{:^33}", "", "a frame", "start-up, ms");
        println!(
            "case         triangles |      ms slowest  DMA MB store KB | tapestries   adding first frame{peer}"
        );
    }

    fn print(&self) {
        let Self { name, triangles, start_up: StartUp { tapestries, adding, first_frame }, .. } = self;
        let Round { ms, slowest_ms, dma_bytes, local_store_peak, .. } = self.cerium;
        let (dma, store) = (dma_bytes as f64 / 1e6, local_store_peak.div_ceil(1024));
        print!("{name:12}{triangles:10} |{ms:8.2}{slowest_ms:8.2}{dma:8.1}{store:9} |");
        print!("{tapestries:11.1}{adding:9.1}{first_frame:12.1}");
        if let Some((Peer { ms, decibels, .. }, ratio)) = self.peer.as_ref().zip(self.ratio()) {
            print!(" |{ms:9.2}{ratio:7.2}x{decibels:7.1}");
        }
        println!();
    }

    fn json(&self) -> Value {
        let (Round { ms, slowest_ms, dma_bytes, local_store_peak, .. }, start_up) =
            (self.cerium, &self.start_up);
        let peer = self.peer.as_ref().map(|Peer { name, ms, decibels }| {
            json!({ "name": name, "ms": ms, "ratio": self.ratio(), "decibels": decibels })
        });
        json!({
            "name": self.name, "size": self.size, "workers": self.workers, "triangles": self.triangles,
            "ms": ms, "slowest_ms": slowest_ms, "dma_bytes": dma_bytes, "local_store_peak": local_store_peak,
            "tapestries_ms": start_up.tapestries, "adding_ms": start_up.adding,
            "first_frame_ms": start_up.first_frame, "llvmpipe": peer,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn likeness_forgives_a_few_edges_but_not_a_missing_object_or_a_tint() {
        let spoiled = |pixels: u32, by: u8| {
            RgbImage::from_fn(100, 100, |x, y| [if y * 100 + x < pixels { by } else { 0 }; 3].into())
        };
        let clean = spoiled(0, 0);
        assert_eq!(likeness(&clean, &spoiled(50, 255), [9; 3]), 100.0);
        assert!(likeness(&clean, &spoiled(100, 60), [9; 3]) < LEAST_DECIBELS);
        assert!(likeness(&clean, &spoiled(10_000, 1), [9; 3]) > LEAST_DECIBELS);
        assert!(likeness(&clean, &spoiled(10_000, 2), [9; 3]) < LEAST_DECIBELS);
        assert_eq!(likeness(&clean, &spoiled(50, 255), [0; 3]), 0.0, "the only object is missing");
    }
}
