//! Lab 5: reading a trace, and Amdahl's law.

use cerium_core::{Buffer, Result, TaskManager, Trace};

use crate::exam::photo::{mix, photo};
use crate::exam::plan::{Plan, SPES};
use crate::exam::timeline::{self, BLUE, Bar, GREEN, ORANGE};
use crate::exam::{Exam, Image, Outcome, require};

/// The levels that a byte can have.
pub const LEVELS: usize = 256;

const WIDTH: usize = 396;
const GOAL: f64 = 5.0;

/// The buffers to work on. A picture is plain bytes here: red, green and blue are treated alike.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    /// How many bytes each picture has.
    pub len: usize,
    /// The picture to start from.
    pub foggy: Buffer<u8>,
    /// For the picture with its levels spread out.
    pub clear: Buffer<u8>,
}

/// From how many bytes have each level, works out what each level should become.
pub fn equalise(counts: &[u32], curve: &mut [u8]) {
    let (total, mut below) = (counts.iter().sum::<u32>().max(1), 0);
    for (new, count) in curve.iter_mut().zip(counts) {
        below += count;
        *new = (u64::from(below) * 255 / u64::from(total)) as u8;
    }
}

/// Judges `serial_share`, `amdahl` and `submit`.
pub fn check(
    exam: &mut Exam,
    serial_share: fn(&Trace) -> f64,
    amdahl: fn(f64, f64) -> f64,
    submit: fn(&mut TaskManager, Job) -> Result,
) -> Outcome {
    let manager = &mut exam.manager()?;
    let height = exam.random.usize(240..280);
    let foggy = photo(&mut exam.random, WIDTH, height).map(|pixel| mix(pixel, [170, 170, 170, 0], 0.7));
    let bytes = Vec::from_iter(foggy.pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]));
    let job =
        Job { len: bytes.len(), foggy: manager.buffer(bytes.len()), clear: manager.buffer(bytes.len()) };
    let plan = Plan::record(manager, submit, job)?;
    manager.write(job.foggy)?.copy_from_slice(&bytes);
    let facts = plan.run(manager)?;
    exam.show_trace(&facts.trace)?;

    let (mut counts, mut curve) = ([0; LEVELS], [0; LEVELS]);
    bytes.iter().for_each(|&level| counts[usize::from(level)] += 1);
    equalise(&counts, &mut curve);
    let pixels =
        manager.read(job.clear)?.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, 0]);
    let clear = Image::new(WIDTH, &Vec::from_iter(pixels));
    let costs = facts.bodies().iter().map(|body| (body.instance, body.get_bytes + body.put_bytes));
    let (yours, alone) = (schedule(costs), 3 * job.len as u64);
    let starter = [(0, alone / 3), (0, 1280)].into_iter().chain((0..24).map(|part| (part, alone / 36)));
    let starter = schedule(starter);
    let [before, after] =
        [&starter, &yours].map(|bars| timeline::draw(bars, SPES, timeline::end(&starter), 800));
    exam.show(&Image::column(&[Image::row(&[foggy.clone(), clear.clone()]), before, after]))?;
    exam.same_picture(
        "the clear picture",
        &foggy.map(|pixel| pixel.map(|level| curve[usize::from(level)])),
        &clear,
    )?;
    exam.passed("the picture is right; trace.html shows its tasks");

    for _ in 0..3 {
        let (trace, share) = sample(exam)?;
        near("gap 1, the serial share of a trace of three tasks", share, serial_share(&trace))?;
    }
    exam.passed(format_args!("gap 1: your own tasks are {:.1}% serial", 100.0 * serial_share(&facts.trace)));
    for _ in 0..20 {
        // Of work that takes `serial + spes * each` alone, many hands leave `serial + each`.
        let [serial, each, spes] = [0..50, 1..50, 1..65].map(|range| f64::from(exam.random.u8(range)));
        let (whole, share) = (serial + spes * each, serial / (serial + spes * each));
        near(&format!("gap 2, amdahl({share:.4}, {spes})"), whole / (serial + each), amdahl(share, spes))?;
    }
    let promise = amdahl(serial_share(&facts.trace), SPES as f64);
    exam.passed(format_args!("gap 2: so Amdahl's law allows them {promise:.2} times on {SPES} SPEs"));

    // Against the least work that the job needs, so that padding it with parallel work gains nothing.
    let gain = alone as f64 / timeline::end(&yours) as f64;
    require(
        gain >= GOAL,
        format_args!("gap 3, the speed-up on {SPES} SPEs"),
        format_args!("at least {GOAL}"),
        format_args!("{gain:.2}"),
    )
    .map_err(|failure| failure.advising("result.png shows the starter's timeline, and yours under it."))?;
    exam.passed(format_args!("gap 3: they reach {gain:.2} times"));
    Ok(())
}

fn near(what: &str, expected: f64, came: f64) -> Outcome {
    require((expected - came).abs() < 1e-6, what, format_args!("{expected:.6}"), format_args!("{came:.6}"))
}

/// Gives each body, as its instance number and cost, to the SPE that is free first. A task waits for the one before.
fn schedule(bodies: impl Iterator<Item = (usize, u64)>) -> Vec<Bar> {
    let (mut bars, mut free, mut colours) = (Vec::new(), [0; SPES], [BLUE, ORANGE, GREEN]);
    for (instance, cost) in bodies {
        if instance == 0 {
            free = [free.into_iter().max().unwrap_or(0); SPES];
            colours.rotate_left(1);
        }
        let lane = (0..SPES).min_by_key(|&lane| free[lane]).unwrap_or(0);
        bars.push(Bar { lane, time: free[lane]..free[lane] + cost, colour: colours[2] });
        free[lane] += cost;
    }
    bars
}

/// A trace of two lone tasks with an array between them, and its serial share.
fn sample(exam: &mut Exam) -> Outcome<(Trace, f64)> {
    let manager = &mut exam.manager()?;
    let [first, chunk, last] = [(); 3].map(|()| exam.random.usize(100..1000));
    let (parts, data) = (exam.random.usize(2..9), manager.buffer::<u8>(10_000));
    manager.start_trace();
    manager.task("first", data.read(..first), |_, _| Ok(()));
    manager.array("middle", parts, data.update(..parts * chunk).chunks(chunk), |_, _| Ok(()));
    manager.task("last", data.write(..last), |_, _| Ok(()));
    manager.wait()?;
    Ok((manager.take_trace(), (first + last) as f64 / (first + last + 2 * parts * chunk) as f64))
}
