//! Lab 2: data larger than the store.

use cerium_core::{Buffer, Result, TaskManager};

use crate::exam::photo::photo;
use crate::exam::plan::{Plan, SPES};
use crate::exam::timeline::{self, GREEN};
use crate::exam::{Exam, Image, Outcome, Pixel, at_most, equal, require};

const WIDTH: usize = 500;

/// The buffers to work on.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    /// How many pixels the photo has: a multiple of 4.
    pub len: usize,
    /// The picture to start from.
    pub photo: Buffer<Pixel>,
    /// For the photo by night.
    pub night: Buffer<Pixel>,
    /// 256 numbers, for how many of the photo's pixels have each level of green.
    pub counts: Buffer<u32>,
}

/// A colour as it looks under the moon.
pub fn moonlit([red, green, blue, _]: Pixel) -> Pixel {
    let light = (u32::from(red) + 2 * u32::from(green) + u32::from(blue)) / 4;
    let dim = light * light / 255;
    [dim * 3 / 4, dim * 7 / 8, 30 + dim * 7 / 8, 0].map(|channel| channel as u8)
}

/// Judges `by_night` and `count`.
pub fn check(
    exam: &mut Exam,
    by_night: fn(&mut TaskManager, Job) -> Result,
    count: fn(&mut TaskManager, Job) -> Result,
) -> Outcome {
    let manager = &mut exam.manager()?;
    // An odd height, so that no round number of pixels divides the photo.
    let height = exam.random.usize(140..160) * 2 + 1;
    let day = photo(&mut exam.random, WIDTH, height);
    let (len, bytes) = (day.pixels.len(), size_of_val(day.pixels.as_slice()) as u64);
    let job =
        Job { len, photo: manager.buffer(len), night: manager.buffer(len), counts: manager.buffer(256) };
    let plans = (Plan::record(manager, by_night, job)?, Plan::record(manager, count, job));
    manager.write(job.photo)?.copy_from_slice(&day.pixels);

    let facts = plans.0.run(manager)?;
    let night = Image::new(WIDTH, manager.read(job.night)?);
    exam.show(&night)?;
    exam.same_picture("gap 1, the photo by night", &day.map(moonlit), &night)?;
    equal("gap 1, bytes copied: the photo in, and out", 2 * bytes, facts.stats.dma_bytes())?;
    at_most("gap 1, bytes of a store in use at once", 64 * 1024, facts.stats.local_store_peak)?;
    let bodies = facts.bodies().len();
    require((SPES..=200).contains(&bodies), "gap 1, instances", format_args!("{SPES} to 200"), bodies)?;
    exam.passed(format_args!("gap 1: {bodies} instances shared {bytes} bytes"));

    let facts = plans.1?.run(manager)?;
    let counts = manager.read(job.counts)?;
    let mut greens = Vec::from_iter(day.pixels.iter().map(|pixel| usize::from(pixel[1])));
    greens.sort_unstable();
    for (level, &came) in counts.iter().enumerate() {
        let expected =
            greens.partition_point(|&green| green <= level) - greens.partition_point(|&green| green < level);
        equal(format_args!("gap 2, pixels whose green is {level}"), expected, came as usize)?;
    }
    equal("gap 2, bodies", 1, facts.bodies().len())?;
    equal("gap 2, bytes copied in", bytes, facts.stats.get_bytes)?;
    at_most("gap 2, bytes of the store in use", 20 * 1024, facts.stats.local_store_peak)?;
    at_most("gap 2, transfers", 200, facts.stats.dma_transfers)?;
    exam.passed(format_args!(
        "gap 2: one task counted it all in {} bytes of store",
        facts.stats.local_store_peak
    ));
    exam.show(&Image::row(&[night, chart(counts, height)]))
}

fn chart(counts: &[u32], height: usize) -> Image {
    let most = counts.iter().copied().max().unwrap_or(1) as usize;
    let is_bar = |level: usize, y: usize| (height - y) * most <= counts[level] as usize * height;
    Image::from_fn(counts.len(), height, |level, y| if is_bar(level, y) { GREEN } else { timeline::EMPTY })
}
