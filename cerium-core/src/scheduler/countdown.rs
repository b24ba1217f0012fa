//! The counters through which a task's predecessors, and an array's instances, agree on who came last.

use std::ops::Range;

use crossbeam_utils::CachePadded;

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

    /// Gives it more predecessors, before any arrives.
    pub fn extend(&self, predecessors: u32) {
        self.0.fetch_add(predecessors, Ordering::Relaxed);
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

/// How a [`Dispenser`] shares its numbers among the piles.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Deal {
    /// Round and round, like cards, so that they are taken in roughly ascending order.
    #[default]
    Round,
    /// The same, and never several at once.
    Singly,
    /// A stretch to each pile, so that two SPEs seldom work on neighbouring memory.
    Stretches,
}

/// Hands out the numbers below some total, each once, in blocks.
///
/// There is a pile for each SPE. An SPE takes from the top of its own, and then from the others'. So nothing is
/// shared until the end, the next block is known in time to prefetch it, and chunk `i` of each stage tends to
/// stay in the same core's cache.
#[derive(Default)]
pub(crate) struct Dispenser {
    /// Each pile's next number, and its end.
    piles: Vec<CachePadded<(AtomicUsize, usize)>>,
    /// The length of a block, if they were dealt round.
    block: Option<usize>,
}

impl Dispenser {
    pub fn deal(&mut self, total: usize, workers: usize, deal: Deal) {
        // Every SPE looks at every pile in the end, so very many SPEs share.
        const MOST_PILES: usize = 16;
        // Taking costs more than a tiny task, so thousands of numbers come several to a block.
        const BLOCKS_EACH: usize = 128;
        let piles = workers.min(MOST_PILES);
        self.block = match deal {
            Deal::Round => Some((total / (BLOCKS_EACH * workers)).max(1)),
            Deal::Singly => Some(1),
            Deal::Stretches => None,
        };
        let stretch = total.div_ceil(piles);
        self.piles.clear();
        for pile in 0..piles {
            let (start, end) = match self.block {
                Some(block) => (pile * block, total),
                None => (pile * stretch, total.min((pile + 1) * stretch)),
            };
            self.piles.push(CachePadded::new((AtomicUsize::new(start), end)));
        }
    }

    /// A block, and the number that this SPE will probably get after it.
    ///
    /// `emptied` starts at 0, and counts the piles that the SPE has found empty.
    #[inline]
    pub fn take(&self, spe: usize, emptied: &mut usize) -> Option<(Range<usize>, usize)> {
        while *emptied < self.piles.len() {
            let (next, end) = &*self.piles[(spe + *emptied) % self.piles.len()];
            if let left @ 1.. = end.saturating_sub(next.load(Ordering::Relaxed)) {
                // A stretch goes in shrinking blocks, so that SPEs finish together.
                let len = self.block.unwrap_or(left.div_ceil(8));
                let step = self.block.map_or(len, |block| block * self.piles.len());
                let start = next.fetch_add(step, Ordering::Relaxed);
                if start < *end {
                    return Some((start..(start + len).min(*end), start + step));
                }
            }
            *emptied += 1;
        }
        None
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
