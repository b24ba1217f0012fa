//! The three peers, behind one face.

use std::ffi::{CStr, c_char, c_void};
use std::ops::Range;

use rayon::prelude::*;

unsafe extern "C" {
    safe fn peers_start(threads: usize);
    fn peers_new_job(is_tbb: bool, name: *const c_char, data: *mut u64, n: usize) -> *mut c_void;
    fn peers_run_job(job: *mut c_void);
    fn peers_free_job(job: *mut c_void);
    fn peers_for_each(
        is_tbb: bool,
        n: usize,
        body: extern "C" fn(*const c_void, usize),
        context: *const c_void,
    );
}

pub fn start(threads: usize) {
    // With this thread in the pool, rayon pays for no hand-over to it. oneTBB and Cerium work that way too.
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .use_current_thread()
        .build_global()
        .expect("threads");
    peers_start(threads);
}

#[derive(Clone, Copy, PartialEq)]
pub enum Peer {
    Rayon,
    Tbb,
    Taskflow,
}

impl Peer {
    pub const ALL: [Self; 3] = [Self::Rayon, Self::Tbb, Self::Taskflow];

    pub fn name(self) -> &'static str {
        ["rayon", "oneTBB", "Taskflow"][self as usize]
    }

    /// The peer's parallel loop.
    pub fn for_each<F: Fn(usize) + Sync>(self, n: usize, body: F) {
        extern "C" fn call<F: Fn(usize)>(body: *const c_void, index: usize) {
            // SAFETY: it points to the `F` below, which outlives the loop.
            (unsafe { &*body.cast::<F>() })(index);
        }
        if self == Self::Rayon {
            return (0..n).into_par_iter().for_each(&body);
        }
        // SAFETY: the body is `Sync`, and the loop is over when this returns.
        unsafe { peers_for_each(self == Self::Tbb, n, call::<F>, (&raw const body).cast()) }
    }
}

/// One of the jobs in `peers.cpp`.
pub struct Job(*mut c_void);

impl Job {
    /// # Safety
    /// `data` is as large as the job needs for `n`, outlives it, and is left alone while it runs.
    pub unsafe fn new(peer: Peer, name: &CStr, data: &Shared<u64>, n: usize) -> Self {
        // SAFETY: the caller promises it.
        Self(unsafe { peers_new_job(peer == Peer::Tbb, name.as_ptr(), data.start(), n) })
    }

    pub fn run(&mut self) {
        // SAFETY: the job is alive, and `new`'s caller vouched for its data.
        unsafe { peers_run_job(self.0) }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        // SAFETY: it came from `peers_new_job`.
        unsafe { peers_free_job(self.0) }
    }
}

/// Memory that a peer's tasks use in place, with no copy and no check.
///
/// It is one of Cerium's buffers, so that the peers get the same alignment and the same huge pages.
pub struct Shared<T> {
    data: *mut [T],
    _owner: cerium_core::TaskManager,
}

// SAFETY: the elements are plain data, `part`'s callers keep threads apart, and the owner is never touched.
unsafe impl<T: Send> Sync for Shared<T> {}

impl<T: cerium_core::Pod> Shared<T> {
    pub fn new(data: &[T]) -> Self {
        let config = cerium_core::Config { workers: 1, ..Default::default() };
        let mut owner = cerium_core::TaskManager::new(config).expect("a manager");
        let buffer = owner.buffer_from(data);
        Self { data: owner.write(buffer).expect("a live buffer"), _owner: owner }
    }

    fn start(&self) -> *mut T {
        self.data.cast()
    }

    /// # Safety
    /// Nobody else uses these elements while the slice lives.
    #[inline(always)]
    #[allow(clippy::mut_from_ref)]
    pub unsafe fn part(&self, range: Range<usize>) -> &mut [T] {
        debug_assert!(range.end <= self.data.len());
        // SAFETY: the caller promises it, and that the range is inside.
        unsafe { std::slice::from_raw_parts_mut(self.start().add(range.start), range.len()) }
    }

    /// # Safety
    /// The element exists, and nobody is writing it.
    #[inline(always)]
    pub unsafe fn get(&self, index: usize) -> T {
        // SAFETY: the caller promises it.
        unsafe { *self.start().add(index) }
    }

    /// # Safety
    /// Nobody writes any element while the slice lives.
    pub unsafe fn all(&self) -> &[T] {
        // SAFETY: the caller promises it.
        unsafe { &*self.data }
    }
}
