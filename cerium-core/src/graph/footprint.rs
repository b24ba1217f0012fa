//! A summary of how a graph uses each buffer, kept up as tasks are submitted.

use crate::access::{Claim, Mode};
use crate::memory::Memory;

#[derive(Clone, Copy, Default)]
pub(crate) struct Footprint {
    /// The buffer's layout when it was first claimed, or 0 if it never was.
    layout: u64,
    pub claims: usize,
    pub writes: u64,
    /// The first claim's start, and the furthest end.
    pub first: usize,
    pub end: usize,
    /// The lowest start of any claim that did not lie beyond all those before it.
    pub revisited: Option<usize>,
    /// The bits in which any claim's ends differ from `first`. They tell how finely the buffer is cut.
    pub cuts: usize,
}

impl Footprint {
    /// Whether any two of the claims may conflict.
    pub fn is_contested(&self) -> bool {
        self.writes > 0 && self.revisited.is_some()
    }
}

#[derive(Default)]
pub(crate) struct Footprints {
    by_slot: Vec<Footprint>,
    touched: Vec<u32>,
}

impl Footprints {
    #[inline(always)]
    pub fn note(&mut self, claim: Claim, memory: &Memory) {
        let footprint = match self.by_slot.get_mut(claim.slot as usize) {
            Some(footprint) if footprint.layout != 0 => footprint,
            _ => self.touch(claim.slot, claim.start, memory),
        };
        footprint.claims += 1;
        footprint.writes += u64::from(claim.mode != Mode::Read);
        footprint.cuts |= claim.start.wrapping_sub(footprint.first) | (claim.end - claim.start);
        if claim.start < footprint.end {
            footprint.revisited = Some(footprint.revisited.map_or(claim.start, |low| low.min(claim.start)));
        }
        footprint.end = footprint.end.max(claim.end);
    }

    #[cold]
    fn touch(&mut self, slot: u32, first: usize, memory: &Memory) -> &mut Footprint {
        self.touched.push(slot);
        self.by_slot.resize(self.by_slot.len().max(slot as usize + 1), Footprint::default());
        let layout = memory.layout(slot).expect("the claim was just bound");
        self.by_slot[slot as usize] = Footprint { layout, first, ..Footprint::default() };
        &mut self.by_slot[slot as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &Footprint)> {
        self.touched.iter().map(|&slot| (slot, &self.by_slot[slot as usize]))
    }

    /// Whether any two tasks may conflict.
    pub fn are_contested(&self) -> bool {
        self.iter().any(|(_, footprint)| footprint.is_contested())
    }

    /// One more than the highest slot that may be claimed.
    pub fn slots(&self) -> usize {
        self.by_slot.len()
    }

    pub fn touches(&self, slot: u32) -> bool {
        self.by_slot.get(slot as usize).is_some_and(|footprint| footprint.layout != 0)
    }

    pub fn writes(&self, slot: u32) -> u64 {
        self.by_slot.get(slot as usize).map_or(0, |footprint| footprint.writes)
    }

    /// Whether every claimed buffer is still where it was.
    pub fn match_layout(&self, memory: &Memory) -> bool {
        self.iter().all(|(slot, footprint)| memory.layout(slot) == Some(footprint.layout))
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.clear();
        self.by_slot.resize(self.slots().max(other.slots()), Footprint::default());
        for (slot, footprint) in other.iter() {
            self.touched.push(slot);
            self.by_slot[slot as usize] = *footprint;
        }
    }

    pub fn clear(&mut self) {
        for slot in self.touched.drain(..) {
            self.by_slot[slot as usize] = Footprint::default();
        }
    }
}
