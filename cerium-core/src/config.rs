//! How a [`TaskManager`](crate::TaskManager) is set up.

/// The size of each SPE's local store, in bytes.
pub const LOCAL_STORE_BYTES: usize = 256 * 1024;

/// The most SPEs that one manager runs.
pub const MAX_WORKERS: usize = 1024;

/// Buffers, pages and allocations in the store all start on a cache line.
pub(crate) const LINE: usize = 64;

/// The choices for [`TaskManager::new`](crate::TaskManager::new).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    /// How many SPEs there are. The default is one a core.
    pub workers: usize,
    /// Who picks the next task.
    pub scheduler: Scheduler,
    /// Enforces the real Cell's limits, for labs. Off by default.
    pub cell_rules: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self { workers: cores().min(MAX_WORKERS), scheduler: Scheduler::Parallel, cell_rules: false }
    }
}

/// Who picks the next task. All three give the same result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scheduler {
    /// A thread for each SPE. The thread that waits is SPE 0.
    #[default]
    Parallel,
    /// Submission order, on the thread that waits: for a debugger.
    Fifo,
    /// Any allowed order, on any SPE, on the thread that waits. The seed repeats a run exactly.
    Random(u64),
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
