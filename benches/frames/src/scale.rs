//! `scale`: what choosing a reduced copy for each span gains.
//!
//! The camera faces a wall that fills the picture, papered with one texture. The pixels to draw are the
//! same in every row; only the texels under them change. At distance 1, a copy of the texture is 256 pixels wide.

use std::path::PathBuf;

use anyhow::Result;
use cerium::prelude::*;
use cerium_bench_frames::{images, shapes};
use serde_json::json;

use crate::options::Options;
use crate::scenes::{FOV_Y, Stage};
use crate::timing::{Cerium, Contender, Round, median};

pub const SIDES: [u32; 4] = [64, 256, 1024, 4096];
pub const DISTANCES: [f64; 5] = [0.25, 1.0, 4.0, 16.0, 64.0];
const PIXELS_AT_DISTANCE_ONE: f32 = 256.0;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    options: Options,
    /// Where to write the plot
    #[arg(long, value_name = "FILE.svg", default_value = "scale.svg")]
    plot: PathBuf,
}

pub struct Point {
    pub side: u32,
    pub distance: f64,
    pub off: Round,
    pub on: Round,
}

pub fn run(Arguments { options, plot }: &Arguments) -> Result<()> {
    if !options.json {
        println!("{}\n\n{:18}|{:^26}|{:^18}", options.describe(), "", "frames a second", "DMA MB a frame");
        println!("texture  distance |     off      on     gain |     off      on");
    }
    let mut points = Vec::new();
    for side in SIDES {
        for distance in DISTANCES {
            let point = measure(side, distance, options)?;
            if !options.json {
                let [off, on] = [point.off, point.on].map(|round| 1e3 / round.ms);
                let [dma_off, dma_on] = [point.off, point.on].map(|round| round.dma_bytes as f64 / 1e6);
                println!(
                    "{side:7}{distance:10} |{off:8.0}{on:8.0}{:8.2}x |{dma_off:8.1}{dma_on:8.1}",
                    on / off
                );
            }
            points.push(point);
        }
    }
    if options.json {
        let figures =
            |round: Round| json!({ "frames_a_second": 1e3 / round.ms, "dma_bytes": round.dma_bytes });
        let rows = points.iter().map(|&Point { side, distance, off, on }| {
            json!({ "texture": side, "distance": distance, "off": figures(off), "on": figures(on) })
        });
        println!("{}", json!({ "conditions": options.describe(), "points": rows.collect::<Vec<_>>() }));
    }
    crate::plot::draw(&points, plot)?;
    eprintln!("wrote {}", plot.display());
    Ok(())
}

fn measure(side: u32, distance: f64, options: &Options) -> Result<Point> {
    let mut stage = wall(side, distance as f32, options);
    let (mut cerium, _) = Cerium::start(&mut stage, options.frames, &options.settings(true))?;
    let (mut off, mut on) = (Vec::new(), Vec::new());
    for _ in 0..options.rounds {
        off.push(cerium.round(&options.settings(false))?);
        on.push(cerium.round(&options.settings(true))?);
    }
    Ok(Point { side, distance, off: median(off), on: median(on) })
}

fn wall(side: u32, distance: f32, options: &Options) -> Stage {
    // Far enough to clear the near plane, whatever the distance.
    const UNIT: f32 = 4.0;
    let mut stage = Stage::facing(distance * UNIT).with(options);
    let [width, height] = stage.size.map(|side| side as f32);
    let pixel = 2.0 * UNIT * (FOV_Y / 2.0).tan() / height;
    let extent = Vec2::splat(2.0 * width.max(height) * pixel * distance);
    let paint = stage.textured(images::plaid(side, 0));
    // Askew, so that rows of pixels do not follow rows of texels.
    let askew = Transform::IDENTITY.rotated(Quat::from_rotation_z(0.3));
    stage.single(shapes::card(extent, extent / (pixel * PIXELS_AT_DISTANCE_ONE)), paint, askew);
    stage
}
