//! Telling a task's own use of the heap from the runtime's.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};

thread_local! {
    static IN_TASK: Cell<bool> = const { Cell::new(false) };
    /// The size of the last block that the guard saw a body use.
    static SEEN: Cell<Option<usize>> = const { Cell::new(None) };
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

/// The system's allocator, with an eye on tasks. Cell-rules mode needs it, to see heap use in a body.
///
/// ```
/// #[global_allocator]
/// static HEAP: cerium_core::HeapGuard = cerium_core::HeapGuard;
/// ```
///
/// `println!` may grow a byte buffer that outlives the task. So the guard lets that one pattern pass: bytes
/// that are allocated in a body and not freed there.
#[derive(Clone, Copy, Debug, Default)]
pub struct HeapGuard;

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);
static ALLOCATIONS_IN_TASKS: AtomicUsize = AtomicUsize::new(0);

impl HeapGuard {
    /// How often the whole program has allocated or reallocated. A test can check that a frame adds nothing.
    pub fn allocations() -> usize {
        ALLOCATIONS.load(Ordering::Relaxed)
    }

    /// How many of those were inside a body.
    pub fn allocations_in_tasks() -> usize {
        ALLOCATIONS_IN_TASKS.load(Ordering::Relaxed)
    }
}

fn see(layout: Layout, freed: bool) {
    ALLOCATIONS.fetch_add(usize::from(!freed), Ordering::Relaxed);
    ALLOCATIONS_IN_TASKS.fetch_add(usize::from(!freed && in_task()), Ordering::Relaxed);
    if in_task() && (freed || layout.align() > 1) {
        SEEN.set(Some(layout.size()));
    }
}

// SAFETY: every call goes to `System` unchanged, and `see` neither allocates nor panics.
unsafe impl GlobalAlloc for HeapGuard {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        see(layout, false);
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        see(layout, false);
        // SAFETY: as in `alloc`.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        see(layout, false);
        // SAFETY: as in `alloc`.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        see(layout, true);
        // SAFETY: as in `alloc`.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Runs `task`, and also returns the size of a block of the heap that its body used, if it used any.
pub(crate) fn guard<R>(task: impl FnOnce() -> R) -> (R, Option<usize>) {
    // A thread's first print may set up more than bytes.
    print!("");
    SEEN.set(None);
    (task(), SEEN.take())
}

/// Whether [`HeapGuard`] is the program's allocator.
pub(crate) fn is_guarded() -> bool {
    // An opaque pointer, since the optimiser assumes that an allocator touches no variable of ours.
    let probe: fn() = std::hint::black_box(|| drop(std::hint::black_box(Box::new(0u32))));
    probe();
    HeapGuard::allocations() > 0
}

#[test]
fn cell_rules_need_the_guard() {
    let manager = crate::TaskManager::new(crate::Config { cell_rules: true, ..Default::default() });
    assert_eq!(manager.unwrap_err().fault(), &crate::Fault::NoHeapGuard);
}
