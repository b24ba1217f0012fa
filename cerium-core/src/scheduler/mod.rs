//! The SPEs' threads, and the three ways to share a run among SPEs.
//!
//! The run sits behind a read-write lock. Threads read it while they have work, and the PPE writes it only to
//! begin and end it, so a graph never changes under an SPE.

mod bell;
mod countdown;
pub(crate) mod head_start;
mod parallel;
mod queues;
pub(crate) mod run;
mod serial;

/// What the protocols in `bell` and `countdown` are built on. The model checker swaps in its own.
mod sync {
    pub use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
    pub use std::sync::{Condvar, Mutex};
}

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, RwLock, RwLockWriteGuard};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam_utils::CachePadded;

use crate::graph::Tasks;
use crate::locks::{lock, read, write};
use crate::memory::Memory;
use crate::spe::Core;
use crate::trace::Recorder;
use crate::{Config, Fault, Result, Scheduler, config};
use bell::Bell;
use parallel::Shift;
use run::Run;
use serial::Serial;

/// How long an idle thread stays awake. It bridges the gaps within a frame; waking costs some 50 microseconds.
const PATIENCE: Duration = Duration::from_micros(250);

pub(crate) type Cores = [CachePadded<Mutex<Core>>];

pub(crate) struct Shared {
    pub run: CachePadded<RwLock<Run>>,
    /// One for each SPE, and then the PPE's.
    pub cores: Box<Cores>,
    bell: CachePadded<Bell>,
    patience: Duration,
    quit: AtomicBool,
}

pub(crate) struct Machine {
    pub shared: Arc<Shared>,
    pub rng: fastrand::Rng,
    threads: Vec<JoinHandle<()>>,
    serial: Serial,
}

impl Machine {
    pub fn new(config: Config) -> Result<Self> {
        let cores = (0..=config.workers).map(|id| {
            Ok(CachePadded::new(Mutex::new(Core::new(id, config.cell_rules && id < config.workers)?)))
        });
        let shared = Arc::new(Shared {
            run: CachePadded::new(RwLock::new(Run::new(config))),
            cores: cores.collect::<Result<_>>()?,
            bell: CachePadded::default(),
            // Threads that share a core should not all spend it on waiting.
            patience: PATIENCE / config.workers.div_ceil(config::cores()) as u32,
            quit: AtomicBool::new(false),
        });
        let seed = if let Scheduler::Random(seed) = config.scheduler { seed } else { 0 };
        let rng = fastrand::Rng::with_seed(seed);
        let mut machine = Self { shared, rng, threads: Vec::new(), serial: Serial::default() };
        if config.scheduler == Scheduler::Parallel {
            // A thread allocates as it starts, which must not happen in the middle of somebody's frame.
            let started = crossbeam_utils::sync::WaitGroup::new();
            for spe in 1..config.workers {
                let (shared, started) = (Arc::clone(&machine.shared), started.clone());
                let thread = thread::Builder::new().name(format!("SPE {spe}")).spawn(move || {
                    drop(started);
                    shared.serve(spe);
                });
                machine.threads.push(thread.map_err(|error| Fault::Thread(error.to_string()))?);
            }
            started.wait();
        }
        Ok(machine)
    }

    /// Begins a run of `graph`, and tells the SPEs.
    pub fn begin(&self, graph: &mut Tasks, memory: &mut Memory, recorder: &mut Option<Recorder>) -> Result {
        let mut run = write(&self.shared.run);
        run.begin(graph, memory)?;
        if let Some(recorder) = recorder {
            recorder.begin_batch(&run, &self.shared.cores);
        }
        drop(run);
        self.shared.bell.ring();
        Ok(())
    }

    /// Lends this thread to the run until all of it is over, and returns it for the caller to end.
    pub fn finish(&mut self, recorder: &mut Option<Recorder>) -> RwLockWriteGuard<'_, Run> {
        recorder.iter_mut().for_each(Recorder::begin_wait);
        self.work();
        let run = write(&self.shared.run);
        recorder.iter_mut().for_each(Recorder::end_batch);
        run
    }

    fn work(&mut self) {
        let Shared { run, cores, bell, patience, .. } = &*self.shared;
        let run = read(run);
        match run.config.scheduler {
            Scheduler::Fifo => self.serial.fifo(&run, cores),
            Scheduler::Random(_) => self.serial.random(&run, cores, &mut self.rng),
            Scheduler::Parallel => loop {
                let ticket = bell.ticket();
                Shift::work(&run, bell, &mut lock(&cores[run.config.workers]));
                lock(&cores[0]).timed(|core| Shift::work(&run, bell, core));
                if run.finished.has_reached(run.countdowns.len()) {
                    break;
                }
                bell.wait(ticket, *patience);
            },
        }
    }
}

impl Shared {
    /// The life of an SPE's thread.
    fn serve(&self, spe: usize) {
        loop {
            let ticket = self.bell.ticket();
            if self.quit.load(Ordering::Acquire) {
                return;
            }
            let run = read(&self.run);
            let last = run.active && lock(&self.cores[spe]).timed(|core| Shift::work(&run, &self.bell, core));
            drop(run);
            if last {
                self.bell.ring();
            }
            self.bell.wait(ticket, self.patience);
        }
    }
}

impl Drop for Machine {
    /// Skips whatever has not begun, and waits for the rest.
    fn drop(&mut self) {
        read(&self.shared.run).countdowns.iter().for_each(|countdown| countdown.skip());
        self.shared.quit.store(true, Ordering::Release);
        self.shared.bell.ring();
        for thread in self.threads.drain(..) {
            // Bodies' panics are caught, and a thread's own has been printed already.
            let _ = thread.join();
        }
    }
}
