//! One run of a graph: the state that all schedulers share, and the running of one instance.

use std::any::Any;
use std::num::NonZeroU64;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use crossbeam_utils::CachePadded;

use super::countdown::{Countdown, Deal, Dispenser, Tally};
use super::queues::Queues;
use crate::graph::Tasks;
use crate::locks::lock;
use crate::memory::Memory;
use crate::spe::Core;
use crate::spe::mailbox::Mailboxes;
use crate::{Config, Error, Fault, Place, Priority, Result, Scheduler, Spe, TaskId};

#[derive(Default)]
pub(crate) struct Run {
    pub config: Config,
    pub graph: Tasks,
    /// Whether `graph` has begun and not yet ended.
    pub active: bool,
    /// Whether any task has a high priority.
    pub urgent: bool,
    pub countdowns: Vec<Countdown>,
    /// How many of the first tasks have run in a head start.
    pub(super) ahead: u32,
    /// For each array, its instances to run and those that are over. There may be spare ones.
    pub arrays: Vec<(Dispenser, CachePadded<Tally>)>,
    pub roots: Dispenser,
    pub finished: CachePadded<Tally>,
    pub queues: Queues,
    pub mailboxes: Arc<Mailboxes>,
    /// Each buffer's version as the run began.
    versions: Vec<Option<u64>>,
    /// How many tasks earlier runs had.
    earlier_tasks: u64,
    failure: Mutex<Option<Error>>,
}

impl Run {
    pub fn new(config: Config) -> Self {
        Self { config, ..Self::default() }
    }

    /// Takes over a sealed graph, and leaves an idle one in its place.
    pub fn begin(&mut self, graph: &mut Tasks, memory: &mut Memory) -> Result {
        self.take_over(graph, memory)?;
        self.countdowns.extend(self.graph.edges.waits().iter().map(|&waits| Countdown::new(waits)));
        self.deal();
        Ok(())
    }

    /// The first step of beginning. It leaves no countdowns.
    pub(super) fn take_over(&mut self, graph: &mut Tasks, memory: &mut Memory) -> Result {
        if !graph.footprints.match_layout(memory) {
            return Err(Fault::StaleGraph.into());
        }
        std::mem::swap(&mut self.graph, graph);
        let graph = &self.graph;
        self.versions.resize(self.versions.len().max(graph.footprints.slots()), None);
        for (slot, footprint) in graph.footprints.iter() {
            // Under Cell's rules, submission order does not say which writes a reader sees.
            let known = !self.config.cell_rules || footprint.writes == 0;
            self.versions[slot as usize] = Some(memory.advance(slot, footprint.writes)).filter(|_| known);
        }
        self.countdowns.clear();
        self.ahead = 0;
        Ok(())
    }

    /// The last step of beginning: lays out what is ready for the SPEs to take.
    pub(super) fn deal(&mut self) {
        let graph = &self.graph;
        graph.cancelled.iter().for_each(|&task| self.countdowns[task as usize].skip());
        self.arrays.resize_with(self.arrays.len().max(graph.arrays as usize), Default::default);
        for ((dispenser, tally), kind) in
            self.arrays.iter_mut().zip(graph.kinds.iter().filter(|kind| kind.array.is_some()))
        {
            let workers = if kind.place == Place::Any { self.config.workers } else { 1 };
            dispenser.deal(
                kind.instances,
                workers,
                if kind.writes_chunks { Deal::Stretches } else { Deal::Round },
            );
            *tally = CachePadded::default();
        }
        self.urgent = graph.kinds.iter().any(|kind| kind.priority == Priority::High);
        // An urgent task must not wait behind a whole block of roots.
        self.roots.deal(
            graph.roots.len(),
            self.config.workers,
            if self.urgent { Deal::Singly } else { Deal::Round },
        );
        self.finished = CachePadded::default();
        if self.config.scheduler == Scheduler::Parallel {
            self.queues.prepare(graph, self.config.workers);
            graph.special_roots.iter().for_each(|&task| self.queues.push(task, graph.node(task)));
        }
        self.active = true;
    }

    /// Hands the graph back, and reports the failure that comes first in submission order.
    pub fn end(&mut self, graph: &mut Tasks) -> Result {
        self.active = false;
        self.earlier_tasks += self.graph.len() as u64;
        std::mem::swap(&mut self.graph, graph);
        lock(&self.failure).take().map_or(Ok(()), Err)
    }

    /// A buffer's version after `writes` of this graph's writes.
    pub fn version(&self, slot: u32, writes: u64) -> Option<NonZeroU64> {
        self.versions[slot as usize].and_then(|version| NonZeroU64::new(version + writes))
    }

    /// The task's place among all that this manager has run.
    #[inline]
    pub fn turn(&self, task: u32) -> u64 {
        self.earlier_tasks + u64::from(task)
    }

    pub fn cancel(&self, task: TaskId) {
        if let Some(task) = self.graph.find(task).filter(|_| self.active) {
            self.countdowns[task as usize].skip();
        }
    }

    #[inline(always)]
    pub fn is_skipped(&self, task: u32) -> bool {
        self.countdowns[task as usize].is_skipped()
    }

    /// Reports to its successors that `node` is over, and calls `ready` with those that waited for it last.
    #[inline(always)]
    pub fn release(&self, node: u32, mut ready: impl FnMut(u32)) {
        for &next in self.graph.edges.successors(node) {
            if self.countdowns[next as usize].arrive(self.countdowns[node as usize].completed()) {
                ready(next);
            }
        }
    }

    /// Runs one instance, unless its task is skipped or has run ahead.
    ///
    /// Schedulers call this once for each instance, and only after the task was found ready.
    #[inline(always)]
    pub(super) fn execute(&self, core: &mut Core, task: u32, instance: usize) {
        if self.is_skipped(task) || task < self.ahead {
            return;
        }
        let outcome = if core.watch.is_on() {
            core.watch_task(self.turn(task), instance, |core| self.call(core, task, instance))
        } else {
            self.call(core, task, instance)
        };
        if let Err(error) = outcome {
            self.fail(core, task, instance, error);
        }
        core.end_task();
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    fn call(&self, core: &Core, task: u32, instance: usize) -> Result {
        let spe = Spe { core, run: self, task, instance };
        // SAFETY: `begin` found the buffers in place, and the manager leaves them alone until `end`. Every task
        // that conflicts with this one is over or waits for it, and nobody else runs this instance.
        let run = || unsafe { self.graph.records.get(task).run(&spe) };
        catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| Err(describe(panic)))
    }

    #[cold]
    fn fail(&self, core: &Core, task: u32, instance: usize, error: Error) {
        core.store.forget();
        core.watch.tag.set(None);
        self.countdowns[task as usize].fail();
        let error = error.blame(self.graph.culprit(task, Some(instance)));
        let rank = |error: &Error| error.task().map(|task| (task.number, task.instance));
        let mut failure = lock(&self.failure);
        if failure.as_ref().is_none_or(|first| rank(&error) < rank(first)) {
            *failure = Some(error);
        }
    }
}

#[cold]
fn describe(panic: Box<dyn Any + Send>) -> Error {
    let text =
        panic.downcast_ref::<&str>().copied().or_else(|| panic.downcast_ref::<String>().map(String::as_str));
    let error = Fault::Panic(text.unwrap_or("(no message)").to_owned()).into();
    // Dropping a payload of the user's own type could panic again, and take the SPE's thread with it.
    if text.is_none() {
        std::mem::forget(panic);
    }
    error
}
