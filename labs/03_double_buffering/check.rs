//! Lab 3: double buffering.

use cerium_core::trace::{Direction, Dma};
use cerium_core::{Buffer, Error, Result, Spe, TaskManager};

use crate::exam::photo::photo;
use crate::exam::plan::Plan;
use crate::exam::timeline::{self, BLUE, Bar, GREEN, ORANGE};
use crate::exam::{Exam, Image, Outcome, Pixel, at_most, equal, require};

/// The pixels in a block.
pub const BLOCK: usize = 1024;

const WIDTH: usize = 256;
const BLOCK_BYTES: usize = BLOCK * size_of::<Pixel>();
/// [`Job::develop`] waits for this tag, so that the trace shows where the work stands among the transfers.
const MARK: u8 = 31;

/// The buffers to work on.
#[derive(Clone, Copy)]
pub struct Job {
    /// How many whole blocks each buffer has.
    pub blocks: usize,
    /// The undeveloped picture.
    pub film: Buffer<Pixel>,
    /// For the developed one.
    pub print: Buffer<Pixel>,
    /// Private, so that the work cannot be done unseen.
    key: Pixel,
}

impl Job {
    /// The work: it turns one block of film into one block of print.
    pub fn develop(&self, spe: &Spe, film: &[Pixel], print: &mut [Pixel]) -> Result {
        if film.len() != BLOCK || print.len() != BLOCK {
            return Err(Error::other("`develop` takes one block of film, and one of print"));
        }
        print.iter_mut().zip(film).for_each(|(new, &old)| *new = self.flip(old));
        spe.start(MARK.into(), print, |_| Ok(())).map(drop)
    }

    fn flip(&self, pixel: Pixel) -> Pixel {
        std::array::from_fn(|channel| pixel[channel] ^ self.key[channel])
    }
}

/// Judges `submit`.
pub fn check(exam: &mut Exam, submit: fn(&mut TaskManager, Job) -> Result) -> Outcome {
    let manager = &mut exam.manager()?;
    let (blocks, key) = (exam.random.usize(24..32), exam.random.u32(1 << 24..).to_be_bytes());
    let [film, print] = [(); 2].map(|()| manager.buffer(blocks * BLOCK));
    let job = Job { blocks, film, print, key };
    let expected = photo(&mut exam.random, WIDTH, blocks * BLOCK / WIDTH);
    let plan = Plan::record(manager, submit, job)?;
    manager.write(film)?.copy_from_slice(&expected.map(|pixel| job.flip(pixel)).pixels);
    let facts = plan.run(manager)?;

    exam.same_picture("the print", &expected, &Image::new(WIDTH, manager.read(print)?))?;
    equal("bodies", 1, facts.bodies().len())?;
    equal(
        "bytes copied: the film in, and the print out",
        2 * blocks * BLOCK_BYTES,
        facts.stats.dma_bytes() as usize,
    )?;
    at_most("bytes of the store in use: four blocks", 4 * BLOCK_BYTES, facts.stats.local_store_peak)?;
    let events = Vec::from_iter(facts.trace.events(&facts.bodies()[0]).iter().map(|event| event.what));
    let by_library = events.iter().any(|event| matches!(event, Dma::Wait { tag: 32.. }));
    require(!by_library, "the double buffering", "your own", "that of `stream` or `drain`")?;
    let calls = events.iter().filter(|&&event| event == Dma::Wait { tag: MARK }).count();
    equal(format_args!("calls of `develop` (tag {MARK} counts as one, so leave it free)"), blocks, calls)?;
    exam.passed("the print is right");

    let blocking = |direction| Dma::Transfer { direction, bytes: BLOCK_BYTES, tag: None };
    let before =
        play(&[blocking(Direction::Get), Dma::Wait { tag: MARK }, blocking(Direction::Put)].repeat(blocks));
    let after = play(&events);
    exam.show(&Image::column(
        &[&before, &after].map(|bars| timeline::draw(bars, 2, timeline::end(&before), 800)),
    ))?;
    let waiting = 100 - 100 * WORK * blocks as u64 / timeline::end(&after);
    for (gap, limit) in [("gap 1", 40), ("gap 2", 10)] {
        at_most(format_args!("{gap}, per cent of its time that the SPE waits"), limit, waiting).map_err(
            |failure| failure.advising("result.png shows the starter's timeline, and yours under it."),
        )?;
        exam.passed(format_args!("{gap}: the SPE waits {waiting}% of its time, which is within {limit}%"));
    }
    Ok(())
}

/// The bus moves a byte in one tick, and developing a block takes this many.
const WORK: u64 = 2 * BLOCK_BYTES as u64;

/// Plays a task's events on an SPE (lane 0) whose bus (lane 1) works by itself.
fn play(events: &[Dma]) -> Vec<Bar> {
    let (mut bars, mut now, mut bus_free, mut done) = (Vec::new(), 0, 0, [0; MARK as usize + 1]);
    for &event in events {
        match event {
            Dma::Wait { tag: MARK } => {
                bars.push(Bar { lane: 0, time: now..now + WORK, colour: GREEN });
                now += WORK;
            }
            Dma::Wait { tag } => now = now.max(done[usize::from(tag)]),
            Dma::Transfer { bytes: 0, .. } => {}
            Dma::Transfer { direction, bytes, tag } => {
                let start = bus_free.max(now);
                bus_free = start + bytes as u64;
                let colour = if direction == Direction::Get { BLUE } else { ORANGE };
                bars.push(Bar { lane: 1, time: start..bus_free, colour });
                match tag {
                    Some(tag @ ..MARK) => done[usize::from(tag)] = bus_free,
                    _ => now = bus_free,
                }
            }
        }
    }
    bars
}
