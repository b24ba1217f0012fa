//! Telling a task's own use of the heap from the runtime's.

use std::cell::Cell;

thread_local! {
    static IN_TASK: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is inside a task's body. It never allocates, so an allocator may ask.
#[inline]
pub fn in_task() -> bool {
    IN_TASK.get()
}

/// Runs a body.
#[inline(always)]
pub(crate) fn inside_task<R>(body: impl FnOnce() -> R) -> R {
    let _restore = Restore(IN_TASK.replace(true));
    body()
}

/// Runs the runtime's own work on a body's behalf, such as growing a pool.
#[inline(always)]
pub(crate) fn outside_task<R>(work: impl FnOnce() -> R) -> R {
    let _restore = Restore(IN_TASK.replace(false));
    work()
}

struct Restore(bool);

impl Drop for Restore {
    #[inline(always)]
    fn drop(&mut self) {
        IN_TASK.set(self.0);
    }
}
