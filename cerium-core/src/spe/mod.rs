//! An SPE, as a task's body sees it.

pub(crate) mod cache;
pub(crate) mod dma;
pub(crate) mod heap;
pub(crate) mod mailbox;
pub(crate) mod rules;
mod store;
pub(crate) mod stream;
pub(crate) mod tags;
pub(crate) mod watch;

use std::cell::Cell;
use std::time::{Duration, Instant};

use bytemuck::Pod;

use crate::scheduler::run::Run;
use crate::{LOCAL_STORE_BYTES, Place, Result, Stats, TaskId};
use store::Store;
use watch::Watch;

/// What an SPE keeps from task to task. One thread holds it at a time.
pub(crate) struct Core {
    /// The SPE's number. The PPE has a core too, numbered after the last SPE.
    pub id: usize,
    pub store: Store,
    pub watch: Watch,
    /// Counts through the tags of streams.
    next_tag: Cell<u8>,
    /// How long it has worked, in all.
    pub busy: Duration,
    tasks: u64,
    peak: usize,
    get_bytes: Cell<u64>,
    put_bytes: Cell<u64>,
    transfers: Cell<u64>,
    cache_hits: Cell<u64>,
    cache_misses: Cell<u64>,
}

#[inline(always)]
fn add(counter: &Cell<u64>, amount: usize) {
    counter.set(counter.get().wrapping_add(amount as u64));
}

impl Core {
    pub fn new(id: usize, rules: bool) -> Result<Self> {
        Ok(Self {
            id,
            store: Store::new()?,
            watch: Watch::new(rules),
            next_tag: Cell::new(0),
            busy: Duration::ZERO,
            tasks: 0,
            peak: 0,
            get_bytes: Cell::new(0),
            put_bytes: Cell::new(0),
            transfers: Cell::new(0),
            cache_hits: Cell::new(0),
            cache_misses: Cell::new(0),
        })
    }

    #[inline(always)]
    pub fn end_task(&mut self) {
        self.tasks += 1;
        self.peak = self.peak.max(self.store.used());
        self.store.release();
    }

    /// Runs `work`, and counts its time as busy.
    #[inline(always)]
    pub fn timed<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let start = Instant::now();
        let result = work(self);
        self.busy += start.elapsed();
        result
    }

    pub fn stats(&self) -> Stats {
        Stats {
            tasks: self.tasks,
            get_bytes: self.get_bytes.get(),
            put_bytes: self.put_bytes.get(),
            dma_transfers: self.transfers.get(),
            local_store_peak: self.peak,
            cache_hits: self.cache_hits.get(),
            cache_misses: self.cache_misses.get(),
        }
    }

    pub fn reset_stats(&mut self) {
        (self.tasks, self.peak) = (0, 0);
        for counter in
            [&self.get_bytes, &self.put_bytes, &self.transfers, &self.cache_hits, &self.cache_misses]
        {
            counter.set(0);
        }
    }
}

/// The SPE that a body runs on: its local store, and its DMA engine.
pub struct Spe<'a> {
    pub(crate) core: &'a Core,
    pub(crate) run: &'a Run,
    pub(crate) task: u32,
    pub(crate) instance: usize,
}

/// The running task.
impl Spe<'_> {
    /// Which instance of its array this is. A lone task is instance 0.
    #[inline(always)]
    pub fn index(&self) -> usize {
        self.instance
    }

    /// The instance as `[x, y, z]` in the array's shape. `x` changes fastest.
    pub fn position(&self) -> [usize; 3] {
        let [width, height, _] = self.run.graph.kind(self.task).shape;
        [self.instance % width, self.instance / width % height, self.instance / width / height]
    }

    /// Where the task is running. It is never [`Place::Any`].
    pub fn place(&self) -> Place {
        if self.core.id == self.run.config.workers { Place::Ppe } else { Place::Spe(self.core.id) }
    }

    /// The task's own id.
    pub fn id(&self) -> TaskId {
        self.run.graph.id(self.task)
    }

    /// Like [`TaskManager::cancel`](crate::TaskManager::cancel), for a task of the same batch.
    /// With [`id`](Self::id), it stops the rest of this array.
    pub fn cancel(&self, task: TaskId) {
        self.run.cancel(task);
    }

    /// Whether this task was cancelled after it began. A long body may ask, and return early.
    pub fn is_cancelled(&self) -> bool {
        self.run.is_skipped(self.task)
    }
}

/// The local store. Each allocation starts on a 64-byte line, and lasts until the body returns.
#[allow(clippy::mut_from_ref, reason = "the store is an arena: each call hands out different bytes")]
impl Spe<'_> {
    /// `len` zeros.
    #[inline(always)]
    pub fn alloc<T: Pod>(&self, len: usize) -> Result<&mut [T]> {
        let local = self.alloc_stale(len)?;
        bytemuck::cast_slice_mut::<T, u8>(local).fill(0);
        Ok(local)
    }

    /// `len` elements that hold whatever earlier tasks left. Write them before you read them.
    #[inline(always)]
    pub fn alloc_stale<T: Pod>(&self, len: usize) -> Result<&mut [T]> {
        self.core.store.alloc(len)
    }

    /// One zeroed `T`. However large, it never passes through the stack.
    #[inline(always)]
    pub fn alloc_one<T: Pod>(&self) -> Result<&mut T> {
        Ok(&mut self.alloc(1)?[0])
    }

    /// One `T` that holds whatever earlier tasks left.
    #[inline(always)]
    pub fn alloc_one_stale<T: Pod>(&self) -> Result<&mut T> {
        Ok(&mut self.alloc_stale(1)?[0])
    }

    /// How many more bytes this task can allocate.
    pub fn available(&self) -> usize {
        LOCAL_STORE_BYTES - self.core.store.used()
    }
}
