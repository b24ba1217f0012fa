//! Lab 8: tapestry and scale.

mod floor;

use std::time::Instant;

use cerium_core::{Config, Scheduler};

use self::floor::{Floor, Work};
use crate::exam::photo::mix;
use crate::exam::plan::SPES;
use crate::exam::{Exam, Image, Outcome, Pixel, at_most, equal};
pub use crate::tiles::{TILE, Tile};

/// The side of the texture at full size, in texels.
pub const SIDE: usize = 512;
/// The scale of the smallest copy, which is one tile.
pub const LAST_SCALE: usize = 6;

/// Judges `first_tile`, `shrink` and `scale`. Under `cerium lab run`, it times them instead.
pub fn check(
    exam: &mut Exam,
    first_tile: fn(usize) -> usize,
    shrink: fn(&[Tile; 4], &mut Tile),
    scale: fn(f32, f32) -> usize,
) -> Outcome {
    let (work, copies) = (Work { first_tile, shrink, scale }, copies(&mut exam.random));
    let mut tiles = 0;
    for (scale, copy) in copies.iter().enumerate() {
        equal(format_args!("gap 1, first_tile({scale})"), tiles, first_tile(scale))?;
        tiles += copy.pixels.len() / (TILE * TILE);
    }
    exam.passed(format_args!("gap 1: the tapestry has {tiles} tiles"));

    let config = Config { workers: SPES, scheduler: Scheduler::Fifo, cell_rules: false };
    let mut floor = Floor::new(config, [400, 240], &copies[0], work)?;
    for (scale, copy) in copies.iter().enumerate().skip(1) {
        exam.same_picture(&format!("gap 2, the copy at scale {scale}"), copy, &floor.copy(scale)?)?;
    }
    exam.passed("gap 2: each copy is the mean of the one before");

    for round in 0..200 {
        // A step that is within 1.4 times of a texel of the right copy, and one that is smaller.
        let (level, off) = (round % 11 - 2, 0.72 + 0.68 * exam.random.f32());
        let larger = off * (1 << (level + 2)) as f32 / 4.0;
        let mut steps = [larger, larger * exam.random.f32()];
        exam.random.shuffle(&mut steps);
        let [along, between] = steps;
        let expected = level.clamp(0, LAST_SCALE as i32) as usize;
        equal(format_args!("gap 3, scale({along}, {between})"), expected, scale(along, between))?;
    }
    let ((off, off_bytes), (on, on_bytes)) = (floor.picture(false)?, floor.picture(true)?);
    exam.show(&Image::row(&[off, on]))?;
    at_most("gap 3, bytes of tiles for a frame with scale on", off_bytes / 4, on_bytes)?;
    exam.passed(format_args!(
        "gap 3: a frame gets {off_bytes} bytes of tiles with scale off, and {on_bytes} with it on"
    ));
    if exam.is_run { table(&copies[0], work) } else { Ok(()) }
}

/// Times whole frames. No verdict depends on it.
fn table(texture: &Image, work: Work) -> Outcome {
    const FRAMES: u32 = 30;
    println!("| SPEs | scale off, frames a second | scale on | gain |\n|--:|--:|--:|--:|");
    let mut counts = vec![1, Config::default().workers];
    counts.dedup();
    for workers in counts {
        let mut floor = Floor::new(Config { workers, ..Config::default() }, [1280, 720], texture, work)?;
        let mut seconds = [0.0; 2];
        // By turns, so that a change in the machine's speed hits both alike.
        for frame in 0..2 * FRAMES {
            let start = Instant::now();
            floor.draw(frame % 2 == 1, (frame / 2) as f32)?;
            seconds[frame as usize % 2] += start.elapsed().as_secs_f64();
        }
        let [off, on] = seconds.map(|seconds| f64::from(FRAMES) / seconds);
        println!("| {workers} | {off:.1} | {on:.1} | {:.2} |", on / off);
    }
    println!();
    Ok(())
}

/// A floor of glazed squares, and its reduced copies.
fn copies(random: &mut fastrand::Rng) -> Vec<Image> {
    let glazes = [[24, 84, 140, 0], [236, 226, 204, 0]];
    let shades = Vec::from_iter((0..16 * 16).map(|_| random.f32() * 0.3));
    let texture = Image::from_fn(SIDE, SIDE, |u, v| match (u / 32, v / 32) {
        _ if u % 32 < 3 || v % 32 < 3 => [30, 24, 28, 0],
        (column, row) => mix(glazes[(column + row) % 2], [200, 110, 50, 0], shades[row * 16 + column]),
    });
    let half = |old: &Image| {
        Some(Image::from_fn(old.width / 2, old.width / 2, |u, v| -> Pixel {
            let square = [0, 1, 2, 3].map(|corner| old.at(2 * u + corner % 2, 2 * v + corner / 2));
            [0, 1, 2, 3].map(|channel| {
                (square.iter().map(|texel| f32::from(texel[channel])).sum::<f32>() / 4.0).round() as u8
            })
        }))
    };
    std::iter::successors(Some(texture), half).take(LAST_SCALE + 1).collect()
}
