//! The counters through which a task's predecessors, and an array's instances, agree on who came last.

use std::ops::Range;

use super::sync::{AtomicU32, AtomicUsize, Ordering};

/// The task was cancelled, or comes after one that did not complete.
const SKIPPED: u32 = 1 << 31;
const FAILED: u32 = 1 << 30;
const COUNT: u32 = FAILED - 1;

/// How many predecessors a task still waits for, and what became of it.
pub(crate) struct Countdown(AtomicU32);

impl Countdown {
    #[inline(always)]
    pub fn new(predecessors: u32) -> Self {
        Self(AtomicU32::new(predecessors))
    }

    /// Reports that one predecessor is over. Exactly one caller gets `true`, and sees what all of them wrote.
    #[inline(always)]
    pub fn arrive(&self, completed: bool) -> bool {
        if !completed {
            self.skip();
        }
        // The last to arrive has nobody to tell, and so saves the costly atomic subtraction.
        self.0.load(Ordering::Acquire) & COUNT == 1 || self.0.fetch_sub(1, Ordering::AcqRel) & COUNT == 1
    }

    pub fn skip(&self) {
        self.0.fetch_or(SKIPPED, Ordering::AcqRel);
    }

    pub fn fail(&self) {
        self.0.fetch_or(FAILED, Ordering::AcqRel);
    }

    #[inline(always)]
    pub fn is_skipped(&self) -> bool {
        self.0.load(Ordering::Relaxed) & SKIPPED != 0
    }

    /// Of a task that is over: whether it ran to its end.
    #[inline(always)]
    pub fn completed(&self) -> bool {
        self.0.load(Ordering::Relaxed) & !COUNT == 0
    }
}

/// Hands out the numbers below some total, each once and in ascending order.
#[derive(Default)]
pub(crate) struct Dispenser(AtomicUsize);

impl Dispenser {
    /// Takes a few while many remain, since taking costs more than a tiny task, and one at a time at the end.
    #[inline]
    pub fn take(&self, total: usize, workers: usize) -> Option<Range<usize>> {
        let left = total.checked_sub(self.0.load(Ordering::Relaxed)).filter(|&left| left > 0)?;
        let grain = (left / (64 * workers)).max(1);
        let start = self.0.fetch_add(grain, Ordering::Relaxed);
        (start < total).then(|| start..total.min(start + grain))
    }
}

/// Counts finished work up to some total.
#[derive(Default)]
pub(crate) struct Tally(AtomicUsize);

impl Tally {
    /// Exactly one caller gets `true`, and sees what all of them wrote.
    #[inline]
    pub fn add(&self, count: usize, total: usize) -> bool {
        count > 0 && self.0.fetch_add(count, Ordering::AcqRel) + count == total
    }

    pub fn has_reached(&self, total: usize) -> bool {
        self.0.load(Ordering::Acquire) == total
    }
}
