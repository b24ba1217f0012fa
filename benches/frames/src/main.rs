//! Times whole frames, on scenes that are made in code.
//!
//! A *round* draws the same frames, spread evenly along a scene's flight. Contenders take turns, round by
//! round, so that a machine that speeds up or slows down treats all alike. Figures are the median round's.
//! Cerium's time is all of a frame: from the scene's update to finished pixels in main memory.

mod compare;
mod effects;
#[cfg(feature = "llvmpipe")]
mod llvmpipe;
mod options;
mod plot;
mod scale;
mod scenes;
mod timing;
mod workers;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "benches/run")]
enum Benchmark {
    /// Five scenes, each of which loads another part of a renderer.
    #[command(after_help = scenes::list(scenes::USUAL))]
    Render(compare::Arguments),
    /// Unusual frames beside a usual one.
    #[command(after_help = scenes::list(scenes::WIDE))]
    Wide(compare::Arguments),
    /// What each drawing feature adds to a plain frame.
    Effects(options::Options),
    /// Scale off and on, by distance and texture size.
    Scale(scale::Arguments),
    /// One SPE beside all, and estimates for more.
    #[command(after_help = scenes::list(scenes::USUAL))]
    Workers(workers::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Benchmark::parse() {
        Benchmark::Render(arguments) => compare::run(scenes::USUAL, &arguments),
        Benchmark::Wide(arguments) => compare::run(scenes::WIDE, &arguments),
        Benchmark::Effects(options) => effects::run(&options),
        Benchmark::Scale(arguments) => scale::run(&arguments),
        Benchmark::Workers(arguments) => workers::run(&arguments),
    }
}
