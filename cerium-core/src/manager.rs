//! The TaskManager: the PPE's side of running tasks.

use std::time::Duration;
use std::{fmt, mem};

use crate::graph::footprint::Footprints;
use crate::graph::infer::Inference;
use crate::graph::{Callback, Tasks};
use crate::locks::{lock, read};
use crate::memory::{Handle, Memory, unique};
use crate::scheduler::{Machine, head_start};
use crate::spe::heap;
use crate::trace::Recorder;
use crate::{Config, Fault, Graph, MAX_WORKERS, Result, Scheduler, Stats, TaskId};

/// Owns main memory and the SPEs, and runs tasks on them.
///
/// Dropping it discards the tasks that have not begun.
pub struct TaskManager {
    /// First, so that the SPEs stop before the memory goes.
    pub(crate) machine: Machine,
    pub(crate) memory: Memory,
    config: Config,
    /// The tasks submitted since the last start.
    pub(crate) batch: Graph,
    /// The batch that has started and was not yet waited for, if `is_running`.
    started: Graph,
    is_running: bool,
    /// What the running tasks claim.
    claimed: Footprints,
    /// Callbacks whose tasks have completed.
    due: Vec<Callback>,
    recording: bool,
    inference: Inference,
    pub(crate) recorder: Option<Recorder>,
}

/// Setting up, and counting.
impl TaskManager {
    /// Starts the SPEs. For one a core, there is also [`TaskManager::default`].
    pub fn new(config: Config) -> Result<Self> {
        if !(1..=MAX_WORKERS).contains(&config.workers) {
            return Err(Fault::Workers(config.workers).into());
        }
        if config.cell_rules && !heap::is_guarded() {
            return Err(Fault::NoHeapGuard.into());
        }
        let id = unique();
        Ok(Self {
            machine: Machine::new(config)?,
            memory: Memory::default(),
            config,
            batch: Graph::new(id),
            started: Graph::new(id),
            is_running: false,
            claimed: Footprints::default(),
            due: Vec::new(),
            recording: false,
            inference: Inference::default(),
            recorder: None,
        })
    }

    /// How it was set up.
    pub fn config(&self) -> Config {
        self.config
    }

    /// How many SPEs it has.
    pub fn workers(&self) -> usize {
        self.config.workers
    }

    /// What all tasks have done so far. Wait first, to count those that are submitted.
    pub fn stats(&self) -> Stats {
        self.machine.shared.cores.iter().map(|core| lock(core).stats()).fold(Stats::default(), Stats::merge)
    }

    /// How long each SPE has worked since the manager was made. Waiting for work does not count.
    pub fn busy_times(&self) -> impl ExactSizeIterator<Item = Duration> {
        self.machine.shared.cores[..self.workers()].iter().map(|core| lock(core).busy)
    }

    /// Sets the counts to zero.
    pub fn reset_stats(&mut self) {
        self.machine.shared.cores.iter().for_each(|core| lock(core).reset_stats());
    }
}

/// Running.
impl TaskManager {
    /// Runs every submitted task and callback, and whatever those submit. This thread works as SPE 0 meanwhile.
    ///
    /// A task that fails stops those that wait for it; the others still run. The error is that of the first
    /// to fail in submission order. Nothing is left queued after an error, and the manager stays usable.
    pub fn wait(&mut self) -> Result {
        self.refuse_while_recording()?;
        self.drain().inspect_err(|_| self.discard())
    }

    /// Lets the other SPEs begin the submitted tasks, and returns. An earlier batch is finished first.
    pub fn start(&mut self) -> Result {
        self.refuse_while_recording()?;
        self.finish_batch().and_then(|()| self.start_batch(false)).inspect_err(|_| self.discard())
    }

    /// Skips a task, or the instances of an array that have not begun, and every task that waits for it.
    /// That is no error.
    pub fn cancel(&mut self, task: TaskId) {
        match self.batch.tasks.find(task) {
            Some(task) => self.batch.tasks.cancelled.push(task),
            None => read(&self.machine.shared.run).cancel(task),
        }
    }

    /// Keeps the tasks that `build` submits as a graph, instead of running them. Earlier tasks run first.
    pub fn record(&mut self, build: impl FnOnce(&mut Self) -> Result) -> Result<Graph> {
        self.wait()?;
        let batch = mem::replace(&mut self.batch, Graph::new(self.started.owner));
        self.recording = true;
        let built = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| build(self)));
        self.recording = false;
        let mut graph = mem::replace(&mut self.batch, batch);
        built.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        seal(&mut graph.tasks, &mut self.inference, &mut self.machine, self.config)?;
        Ok(graph)
    }

    /// Runs a recorded graph after the tasks submitted so far, and waits for it.
    ///
    /// Its buffers' contents may have changed since it was recorded, but not their lengths.
    pub fn run(&mut self, graph: &mut Graph) -> Result {
        self.wait()?;
        if graph.owner != self.batch.owner {
            return Err(Fault::StaleGraph.into());
        }
        self.machine.begin(&mut graph.tasks, &mut self.memory, &mut self.recorder)?;
        let mut run = self.machine.finish(&mut self.recorder);
        run.end(&mut graph.tasks)?;
        let completed: Vec<bool> =
            graph.callbacks.iter().map(|&(task, _)| run.countdowns[task as usize].completed()).collect();
        drop(run);
        for ((_, callback), _) in
            graph.callbacks.iter_mut().zip(completed).filter(|&(_, completed)| completed)
        {
            callback(self).inspect_err(|_| self.discard())?;
        }
        self.wait()
    }

    fn drain(&mut self) -> Result {
        loop {
            self.finish_batch()?;
            if !self.due.is_empty() {
                // Taken out first, so that a callback which waits does not run the later ones inside itself.
                mem::take(&mut self.due).iter_mut().try_for_each(|callback| callback(self))?;
            } else if self.batch.tasks.is_empty() {
                return Ok(());
            } else {
                self.start_batch(true)?;
            }
        }
    }

    fn start_batch(&mut self, waiting: bool) -> Result {
        if self.batch.tasks.is_empty() {
            return Ok(());
        }
        let (tasks, config) = (&mut self.batch.tasks, self.config);
        // Traces and the schedulers for debugging need every edge.
        let hurried = waiting
            && config.scheduler == Scheduler::Parallel
            && !config.cell_rules
            && self.recorder.is_none();
        self.claimed.copy_from(&tasks.footprints);
        if hurried && let Some(row) = head_start::row(tasks) {
            self.machine.head_start(tasks, &mut self.memory, &mut self.inference, row)?;
        } else {
            seal(tasks, &mut self.inference, &mut self.machine, config)?;
            self.machine.begin(tasks, &mut self.memory, &mut self.recorder)?;
        }
        self.is_running = true;
        mem::swap(&mut self.batch, &mut self.started);
        Ok(())
    }

    pub(crate) fn finish_batch(&mut self) -> Result {
        if !self.is_running {
            return Ok(());
        }
        let mut run = self.machine.finish(&mut self.recorder);
        let outcome = run.end(&mut self.started.tasks);
        self.is_running = false;
        self.claimed.clear();
        self.started.tasks.clear();
        let completed = |(task, callback)| run.countdowns[task as usize].completed().then_some(callback);
        self.due.extend(self.started.callbacks.drain(..).filter_map(completed));
        // Reusing the same memory for every batch keeps it warm, and its size settles after one frame.
        if self.batch.tasks.is_empty() {
            mem::swap(&mut self.batch, &mut self.started);
        }
        outcome
    }

    /// Leaves nothing queued or running.
    pub(crate) fn discard(&mut self) {
        // There is an error to report already.
        let _ = self.finish_batch();
        self.batch.tasks.clear();
        self.batch.callbacks.clear();
        self.claimed.clear();
        self.due.clear();
    }

    pub(crate) fn refuse_while_recording(&self) -> Result {
        if self.recording { Err(Fault::Recording.into()) } else { Ok(()) }
    }

    /// Whether a submitted or running task writes the buffer.
    pub(crate) fn is_written(&self, buffer: Handle) -> Result<bool> {
        self.memory.get(buffer)?;
        Ok(self.batch.tasks.footprints.writes(buffer.slot) + self.claimed.writes(buffer.slot) > 0)
    }

    /// Returns once no submitted or running task uses the buffer.
    pub(crate) fn wait_to_change(&mut self, buffer: Handle) -> Result {
        self.memory.get(buffer)?;
        if self.batch.tasks.footprints.touches(buffer.slot) || self.claimed.touches(buffer.slot) {
            self.wait()?;
        }
        Ok(())
    }
}

fn seal(tasks: &mut Tasks, inference: &mut Inference, machine: &mut Machine, config: Config) -> Result {
    tasks.seal(inference, config.cell_rules.then_some(&mut machine.rng))
}

impl Default for TaskManager {
    /// One SPE a core, with the parallel scheduler.
    ///
    /// # Panics
    /// If the system cannot start the threads.
    fn default() -> Self {
        Self::new(Config::default()).unwrap_or_else(|error| panic!("{error}"))
    }
}

impl fmt::Debug for TaskManager {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("TaskManager").field("config", &self.config).finish_non_exhaustive()
    }
}
