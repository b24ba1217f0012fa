//! The TaskManager, through its public API.

mod append;
mod cache;
mod cell_rules;
mod control;
mod dma;
mod errors;
mod head_start;
mod helpers;
mod mailbox;
mod memory;
mod order;
mod robustness;
mod trace;

use cerium_core::{Config, Fault, HeapGuard, Result, Scheduler, Spe, TaskManager};

#[global_allocator]
static HEAP: HeapGuard = HeapGuard;

fn manager(workers: usize, scheduler: Scheduler) -> TaskManager {
    TaskManager::new(Config { workers, scheduler, ..Config::default() }).unwrap()
}

fn fifo() -> TaskManager {
    manager(1, Scheduler::Fifo)
}

/// Every scheduler, and both fewer and more workers than a small machine has cores.
fn managers() -> impl Iterator<Item = TaskManager> {
    use Scheduler::{Fifo, Parallel, Random};
    [(1, Parallel), (2, Parallel), (6, Parallel), (2, Fifo), (3, Random(1)), (6, Random(2))]
        .into_iter()
        .map(|(workers, scheduler)| manager(workers, scheduler))
}

#[track_caller]
fn fault<T>(result: Result<T>) -> Fault {
    result.err().expect("an error").fault().clone()
}

fn increment(_: &Spe, count: &mut u32) -> Result {
    *count += 1;
    Ok(())
}

fn nothing(_: &Spe, (): ()) -> Result {
    Ok(())
}
