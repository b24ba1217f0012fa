//! A head start, for tasks that take less time to run than to order.
//!
//! Submission order is always a right order. So the waiting thread simply runs a long row of like tasks, for as long
//! as they prove tiny. Only if they do not, or one fails, is the batch's order worked out, and the rest shared.

use std::time::{Duration, Instant};

use super::Machine;
use super::countdown::Countdown;
use super::run::Run;
use crate::graph::Tasks;
use crate::graph::infer::Inference;
use crate::locks::{lock, write};
use crate::memory::Memory;
use crate::spe::Core;
use crate::{Priority, Result};

/// In a shorter row, one slow task that runs alone could cost more than the head start saves.
const LEAST_TASKS: usize = 1024;
/// Twice what it takes to order a task. Sharing a quicker one between two SPEs saves less than that costs.
const TINY: Duration = Duration::from_nanos(80);
/// Allows for cold caches, and for an interrupt. Time saved earlier counts for no more than this.
const SLACK: Duration = Duration::from_micros(30);
/// Reading the clock takes as long as a few tiny tasks.
const MOST_BETWEEN_LOOKS: u32 = 32;

/// How many of a batch's first tasks may run ahead.
pub(crate) fn row(graph: &Tasks) -> Option<u32> {
    let contested = graph.footprints.are_contested();
    let simple = graph.waits.is_empty() && graph.cancelled.is_empty() && graph.mistake.is_none();
    let len = graph.kinds.get(1).map_or(graph.len() as u32, |kind| kind.first);
    let plain = graph.kinds.first()?.plain && graph.kinds.iter().all(|kind| kind.priority != Priority::High);
    (contested && simple && plain && len as usize >= LEAST_TASKS).then_some(len)
}

impl Machine {
    /// Begins a run of a graph that is not sealed, by running up to `row` of its tasks on this thread.
    pub fn head_start(
        &self,
        graph: &mut Tasks,
        memory: &mut Memory,
        inference: &mut Inference,
        row: u32,
    ) -> Result {
        let mut run = write(&self.shared.run);
        run.take_over(graph, memory)?;
        let tasks = run.graph.len();
        run.countdowns.resize_with(tasks, || Countdown::new(0));
        // Tasks may cancel each other only in an active run.
        run.active = true;
        run.ahead = run_while_tiny(&run, &mut lock(&self.shared.cores[0]), row);

        let Run { graph, countdowns, ahead, .. } = &mut *run;
        if *ahead as usize == tasks {
            graph.roots.clear();
            graph.special_roots.clear();
            run.deal();
            run.finished.add(tasks, tasks);
            return Ok(());
        }
        graph.seal(inference, None).expect("a row has no mistake and no cycle");
        countdowns.resize_with(graph.edges.waits().len(), || Countdown::new(0));
        countdowns.iter().zip(graph.edges.waits()).for_each(|(countdown, &waits)| countdown.extend(waits));
        run.deal();
        drop(run);
        self.shared.bell.ring();
        Ok(())
    }
}

/// Returns how many tasks are over.
fn run_while_tiny(run: &Run, core: &mut Core, row: u32) -> u32 {
    let (mut next, mut deadline) = (0, Instant::now() + SLACK);
    while next < row {
        let count = next.clamp(1, MOST_BETWEEN_LOOKS).min(row - next);
        for task in next..next + count {
            run.execute(core, task, 0);
            if !run.countdowns[task as usize].completed() {
                return task + 1;
            }
        }
        let now = Instant::now();
        (next, deadline) = (next + count, (deadline + TINY * count).min(now + SLACK));
        if now > deadline {
            break;
        }
    }
    next
}
