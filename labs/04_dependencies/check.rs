//! Lab 4: dependencies, and the bugs that the random scheduler exposes.

use cerium_core::{Buffer, Config, Result, Scheduler, TaskManager};

use crate::exam::photo::mix;
use crate::exam::plan::{Facts, Plan, SPES};
use crate::exam::{Exam, Failure, Image, Outcome, at_most, equal};

/// The cells in a row of the plate.
pub const WIDTH: usize = 48;
/// The rows in a band.
pub const ROWS: usize = 6;
/// The bands of the plate. Above the first and below the last lies one more row, which stays cold.
pub const BANDS: usize = 6;
/// How often the heat spreads.
pub const STEPS: usize = 5;

const CELLS: usize = WIDTH * (ROWS * BANDS + 2);
const ORDERS: usize = 200;

/// The buffers to work on. A cell is a temperature.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    /// Each step reads one and writes the other. Step 0 reads the first.
    pub plates: [Buffer<u8>; 2],
    /// For a copy of the plate as step 1 left it.
    pub snapshot: Buffer<u8>,
}

/// Sets each cell of `new` to a mean of those around it in `old`, which has one more row above and below.
pub fn spread(old: &[u8], new: &mut [u8]) {
    for (index, cell) in new.iter_mut().enumerate() {
        let (row, x) = (index / WIDTH * WIDTH + WIDTH, index % WIDTH);
        let (left, right) = (row + x.saturating_sub(1), row + (x + 1).min(WIDTH - 1));
        let around = [row + x, left, right, row + x - WIDTH, row + x + WIDTH];
        *cell = (around.iter().map(|&cell| u32::from(old[cell])).sum::<u32>() / 5) as u8;
    }
}

/// Judges `submit`.
pub fn check(exam: &mut Exam, submit: fn(&mut TaskManager, Job) -> Result) -> Outcome {
    let plates = history(&mut exam.random);
    exam.show(&Image::row(&Vec::from_iter(plates.iter().map(|plate| glowing(plate).zoomed(3)))))?;
    let run = |exam: &Exam, manager: &mut TaskManager| -> Outcome<(Facts, Outcome)> {
        let [first, second, snapshot] = [(); 3].map(|()| manager.buffer(CELLS));
        let job = Job { plates: [first, second], snapshot };
        let plan = Plan::record(manager, submit, job)?;
        manager.write(first)?.copy_from_slice(&plates[0]);
        let facts = plan.run(manager)?;
        let (last, snapshot) =
            (glowing(manager.peek(job.plates[STEPS % 2])?), glowing(manager.peek(snapshot)?));
        let right = exam.same_picture("the last plate", &glowing(&plates[STEPS]), &last);
        Ok((facts, right.and_then(|()| exam.same_picture("the snapshot", &glowing(&plates[2]), &snapshot))))
    };

    let in_order = Config { workers: SPES, scheduler: Scheduler::Fifo, cell_rules: false };
    let (facts, right) = run(exam, &mut TaskManager::new(in_order)?)?;
    right?;
    equal(
        "bodies: one for each band of each step, and the snapshot",
        STEPS * BANDS + 1,
        facts.bodies().len(),
    )?;
    exam.passed("run in submission order, the result is right");

    let mut depth = 0;
    let mut manager = exam.manager()?;
    for order in 1..=ORDERS {
        let (facts, right) = run(exam, &mut manager)?;
        if let Err(failure) = right {
            exam.show_trace(&facts.trace)?;
            return Err(in_this_order(failure, order, &facts));
        }
        depth = depth.max(facts.trace.depth());
    }
    exam.passed(format_args!("it is right in {ORDERS} random orders too"));
    at_most("tasks in the longest chain that wait for each other", STEPS, depth)?;
    exam.passed(format_args!("the critical path has {depth} tasks, so a step's bands can all run at once"));
    Ok(())
}

/// Adds the order in which the tasks began, each as its step and band.
fn in_this_order(failure: Failure, order: usize, facts: &Facts) -> Failure {
    let mut bodies = Vec::from_iter(facts.bodies());
    bodies.sort_by_key(|body| body.start);
    let names = Vec::from_iter(bodies.iter().map(|body| facts.trace.name(body)));
    failure.advising(format_args!(
        "That was random order {order} of {ORDERS}, in which the tasks ran like this:\n{}",
        names.join(" ")
    ))
}

/// A task's name: its step, and its band as a letter.
pub fn name(step: usize, band: usize) -> &'static str {
    &"0a0b0c0d0e0f1a1b1c1d1e1f2a2b2c2d2e2f3a3b3c3d3e3f4a4b4c4d4e4f"[2 * (step * BANDS + band)..][..2]
}

/// A plate with sparks on it, and the same after each step.
fn history(random: &mut fastrand::Rng) -> Vec<Vec<u8>> {
    let mut plate = vec![0; CELLS];
    for _ in 0..70 {
        let corner = random.usize(1..ROWS * BANDS - 1) * WIDTH + random.usize(..WIDTH - 2);
        (0..3).for_each(|row| plate[corner + row * WIDTH..][..3].fill(255));
    }
    let next = |old: &Vec<u8>| {
        let mut new = vec![0; CELLS];
        spread(old, &mut new[WIDTH..CELLS - WIDTH]);
        Some(new)
    };
    std::iter::successors(Some(plate), next).take(STEPS + 1).collect()
}

/// Each temperature has a colour of its own.
fn glowing(plate: &[u8]) -> Image {
    Image::from_fn(WIDTH, CELLS / WIDTH, |x, y| match plate[y * WIDTH + x] {
        heat @ ..128 => mix([16, 10, 50, 0], [230, 60, 40, 0], f32::from(heat) / 128.0),
        heat => mix([230, 60, 40, 0], [255, 245, 160, 0], f32::from(heat - 128) / 127.0),
    })
}
