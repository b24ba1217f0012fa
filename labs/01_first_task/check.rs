//! Lab 1: a first task and its DMA.

use cerium_core::{Buffer, Result, TaskManager};

use crate::exam::photo::photo;
use crate::exam::plan::Plan;
use crate::exam::{Exam, Image, Outcome, Pixel, equal};

/// The pixels in a row of each picture.
pub const WIDTH: usize = 160;
/// The rows of each picture.
pub const HEIGHT: usize = 120;

/// The buffers to work on. A picture lies row by row from the top.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    /// The picture to start from.
    pub photo: Buffer<Pixel>,
    /// For its negative.
    pub negative: Buffer<Pixel>,
    /// For the photo in grey.
    pub grey: Buffer<Pixel>,
    /// A second picture, to be mirrored where it lies.
    pub slide: Buffer<Pixel>,
    /// One row of the photo, counted from the top.
    pub row: usize,
    /// One number, for the sum of that row's red.
    pub red: Buffer<u32>,
}

/// Judges `submit`.
pub fn check(exam: &mut Exam, submit: fn(&mut TaskManager, Job) -> Result) -> Outcome {
    let manager = &mut exam.manager()?;
    let [original, second] = [(); 2].map(|()| photo(&mut exam.random, WIDTH, HEIGHT));
    let [photo, negative, grey, slide] = [(); 4].map(|()| manager.buffer(WIDTH * HEIGHT));
    let job = Job { photo, negative, grey, slide, row: exam.random.usize(20..70), red: manager.buffer(1) };
    let plan = Plan::record(manager, submit, job)?;
    manager.write(photo)?.copy_from_slice(&original.pixels);
    manager.write(slide)?.copy_from_slice(&second.pixels);
    let facts = plan.run(manager)?;

    let mut read = |buffer| manager.read(buffer).map(|pixels| Image::new(WIDTH, pixels));
    let (negative, grey, slide) = (read(negative)?, read(grey)?, read(slide)?);
    exam.show(&Image::row(&[original.clone(), negative.clone(), grey.clone(), slide.clone()]))?;
    exam.same_picture("the negative", &original.map(|pixel| pixel.map(|channel| !channel)), &negative)?;
    exam.passed("the negative is right");
    let mean = |pixel: Pixel| pixel[..3].iter().map(|&channel| u32::from(channel)).sum::<u32>() / 3;
    exam.same_picture("gap 1, the grey picture", &original.map(|pixel| [mean(pixel) as u8; 4]), &grey)?;
    exam.passed("gap 1: the grey picture is right");
    let mirrored = Image::from_fn(WIDTH, HEIGHT, |x, y| second.at(WIDTH - 1 - x, y));
    exam.same_picture("gap 2, the mirrored slide", &mirrored, &slide)?;
    exam.passed("gap 2: the slide is mirrored");
    let red: u32 = (0..WIDTH).map(|x| u32::from(original.at(x, job.row)[0])).sum();
    equal(format_args!("gap 3, the sum of the red in row {}", job.row), red, manager.read(job.red)?[0])?;
    exam.passed("gap 3: the sum is right");

    let (picture, row) = ((WIDTH * HEIGHT * size_of::<Pixel>()) as u64, (WIDTH * size_of::<Pixel>()) as u64);
    equal("bytes copied in: three pictures and one row", 3 * picture + row, facts.stats.get_bytes)?;
    equal("bytes copied out: three pictures and one number", 3 * picture + 4, facts.stats.put_bytes)?;
    exam.passed(format_args!("{} bytes went by DMA, and none was wasted", facts.stats.dma_bytes()));
    Ok(())
}
