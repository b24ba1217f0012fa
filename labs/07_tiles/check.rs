//! Lab 7: tiles and a segment cache.

use std::collections::BTreeSet;

use cerium_core::{Buffer, Result, TaskManager};

use crate::exam::photo::{mix, photo};
use crate::exam::plan::Plan;
use crate::exam::{Exam, Image, Outcome, Pixel, at_most, equal, require};

/// The texture's side, in texels.
pub const SIDE: usize = 256;
/// A tile's side, in texels.
pub const TILE: usize = 8;
/// The picture's width and height.
pub const SIZE: [usize; 2] = [256, 256];
/// The side of the region that one instance draws, in pixels.
pub const REGION: usize = 32;

/// A tile's texels, row by row.
pub type Tile = [Pixel; TILE * TILE];

const TILES: usize = (SIDE / TILE) * (SIDE / TILE);

/// The buffers to work on.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    /// Row by row from the top.
    pub texture: Buffer<Pixel>,
    /// The same texels as tiles, which lie row by row too.
    pub tiles: Buffer<Tile>,
    /// For the turned texture.
    pub picture: Buffer<Pixel>,
    /// The step from one pixel to the next on its right, in 256ths of a texel.
    step: [i32; 2],
}

impl Job {
    /// The column and row of the texel that a pixel shows.
    pub fn texel_at(&self, x: usize, y: usize) -> [usize; 2] {
        let ([x, y], [along, down]) = ([x, y].map(|place| place as i32 - 128), self.step);
        [x * along - y * down, x * down + y * along]
            .map(|fine| ((fine >> 8) + 128).rem_euclid(SIDE as i32) as usize)
    }
}

/// Judges `locate`, `cut` and `draw`.
pub fn check(
    exam: &mut Exam,
    locate: fn([usize; 2]) -> (usize, usize),
    cut: fn(&mut TaskManager, Job) -> Result,
    draw: fn(&mut TaskManager, Job) -> Result,
) -> Outcome {
    let photo = photo(&mut exam.random, SIDE, SIDE);
    let is_border = |u: usize, v: usize| u.is_multiple_of(TILE) || v.is_multiple_of(TILE);
    let texture = Image::from_fn(SIDE, SIDE, |u, v| {
        mix(photo.at(u, v), [0; 4], if is_border(u, v) { 0.2 } else { 0.0 })
    });
    // Every texel, in the order in which the tiles hold them.
    let squares = |side: usize, step: usize| {
        (0..side).step_by(step).flat_map(move |v| (0..side).step_by(step).map(move |u| [u, v]))
    };
    let order =
        squares(SIDE, TILE).flat_map(|[left, top]| squares(TILE, 1).map(move |[u, v]| [left + u, top + v]));
    let order = Vec::from_iter(order);
    for (tile, texels) in order.chunks(TILE * TILE).enumerate() {
        for (place, &texel) in texels.iter().enumerate() {
            let came = locate(texel);
            if came != (tile, place) {
                return equal(format_args!("gap 1, locate({texel:?})"), (tile, place), came);
            }
        }
    }
    exam.passed("gap 1: every texel is found");

    let tiled = Vec::from_iter(order.iter().map(|&[u, v]| texture.at(u, v)));
    let (mut manager, job) = set_up(exam, [256, 0])?;
    let plan = Plan::record(&mut manager, cut, job)?;
    manager.write(job.texture)?.copy_from_slice(&texture.pixels);
    plan.run(&mut manager)?;
    let mut came = texture.clone();
    for (&[u, v], &texel) in order.iter().zip(manager.read(job.tiles)?.as_flattened()) {
        came.pixels[v * SIDE + u] = texel;
    }
    exam.same_picture("gap 2, the tiles, laid out as a picture again", &texture, &came)?;
    exam.passed("gap 2: the texture is cut into tiles");

    let mut pictures = vec![texture.clone()];
    let gentle = [exam.random.i32(215..235), exam.random.i32(90..120)];
    let steep = [exam.random.i32(40..70), -exam.random.i32(235..248)];
    for (turn, step) in [("gentle", gentle), ("steep", steep)] {
        let (mut manager, job) = set_up(exam, step)?;
        let plan = Plan::record(&mut manager, draw, job)?;
        manager.write(job.tiles)?.as_flattened_mut().copy_from_slice(&tiled);
        let stats = plan.run(&mut manager)?.stats;
        let picture = Image::new(SIZE[0], manager.read(job.picture)?);
        pictures.push(picture.clone());
        exam.show(&Image::row(&pictures))?;
        let texel = |x, y| texture.pixels[job.texel_at(x, y)[1] * SIDE + job.texel_at(x, y)[0]];
        exam.same_picture(
            &format!("gap 3, the {turn} turn"),
            &Image::from_fn(SIZE[0], SIZE[1], texel),
            &picture,
        )?;

        let regions = squares(SIZE[0], REGION).map(|[left, top]| {
            let tiles =
                squares(REGION, 1).map(|[x, y]| job.texel_at(left + x, top + y).map(|place| place / TILE));
            BTreeSet::from_iter(tiles).len() as u64
        });
        let (needed, puts) = (regions.sum::<u64>(), (SIZE[0] / REGION * SIZE[1] / REGION) as u64);
        let (gets, limit) = (stats.dma_transfers.saturating_sub(puts), needed + needed / 4);
        require(stats.cache_hits + stats.cache_misses == 0, "gap 3, the cache", "your own", "the library's")?;
        at_most(
            format_args!("gap 3, gets for the {turn} turn, whose regions touch {needed} tiles"),
            limit,
            gets,
        )?;
        at_most("gap 3, bytes copied in", limit * size_of::<Tile>() as u64, stats.get_bytes)?;
        at_most("gap 3, bytes of a store in use", 24 * 1024, stats.local_store_peak)?;
        exam.passed(format_args!("gap 3: the {turn} turn took {gets} gets for {} pixels", SIZE[0] * SIZE[1]));
    }
    Ok(())
}

fn set_up(exam: &mut Exam, step: [i32; 2]) -> Outcome<(TaskManager, Job)> {
    let mut manager = exam.manager()?;
    let (texture, picture) = (manager.buffer(SIDE * SIDE), manager.buffer(SIZE[0] * SIZE[1]));
    let job = Job { texture, tiles: manager.buffer(TILES), picture, step };
    Ok((manager, job))
}
