//! The local store: one 256 KB arena.
//!
//! A task allocates upwards from the bottom. Resident blocks, which outlive it, go downwards from the top.
//! Where anything lies depends only on what this task asked for, so what fits does too.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::cell::Cell;
use std::num::NonZeroU64;
use std::slice;

use bytemuck::Pod;

use crate::config::LINE;
use crate::memory::block::{Block, element_size};
use crate::{Fault, LOCAL_STORE_BYTES, Result};

/// How many resident blocks a store remembers. A task may have more, but finds the others fresh each time.
const REMEMBERED: usize = 8;

/// What a resident block was filled from, and by what kind of code.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Source {
    pub kind: TypeId,
    pub shape: [usize; 2],
    pub address: usize,
    pub bytes: usize,
    pub version: NonZeroU64,
}

#[derive(Clone, Copy, PartialEq)]
struct Kept {
    start: usize,
    end: usize,
    source: Source,
}

/// The running task holds the bytes below `bottom`, and those from `top` on.
pub(crate) struct Store {
    block: Block,
    bottom: Cell<usize>,
    top: Cell<usize>,
    /// At most `top`, and no kept block starts below it, so allocating up to here needs no thought.
    floor: Cell<usize>,
    kept: [Cell<Option<Kept>>; REMEMBERED],
}

impl Store {
    pub fn new() -> Result<Self> {
        Ok(Self {
            block: Block::zeroed(LOCAL_STORE_BYTES)?,
            bottom: Cell::new(0),
            top: Cell::new(LOCAL_STORE_BYTES),
            floor: Cell::new(LOCAL_STORE_BYTES),
            kept: Default::default(),
        })
    }

    #[inline(always)]
    pub fn used(&self) -> usize {
        self.bottom.get() + (LOCAL_STORE_BYTES - self.top.get())
    }

    /// How far into the store `local` starts. Anything elsewhere gives at least the store's size.
    #[inline(always)]
    pub fn offset_of<T>(&self, local: &[T]) -> usize {
        local.as_ptr().addr().wrapping_sub(self.block.start().addr())
    }

    #[inline(always)]
    #[allow(clippy::mut_from_ref, reason = "an arena: each call hands out different bytes")]
    pub fn alloc<T: Pod>(&self, len: usize) -> Result<&mut [T]> {
        let (start, bytes) = (self.bottom.get(), len.saturating_mul(element_size::<T>()));
        if bytes > self.floor.get() - start {
            self.make_room(bytes)?;
        }
        self.bottom.set(start + bytes.next_multiple_of(LINE));
        // SAFETY: these bytes lay between `bottom` and `top`, so nobody else has them until `release`, which
        // needs every borrow to have ended. They are aligned, and initialised since only `Pod`s are written.
        Ok(unsafe { slice::from_raw_parts_mut(self.block.start().add(start).cast(), len) })
    }

    /// Takes `bytes` from the top, and says whether they still hold what a task made of `source`.
    #[allow(clippy::mut_from_ref, reason = "an arena: each call hands out different bytes")]
    pub fn resident(&self, bytes: usize, source: Option<Source>) -> Result<(&mut [u8], bool)> {
        self.check_room(bytes)?;
        let end = self.top.get();
        let start = end - bytes.next_multiple_of(LINE);
        let wanted = source.map(|source| Kept { start, end, source });
        let found = wanted.is_some() && self.kept.iter().any(|kept| kept.get() == wanted);
        if !found {
            self.evict(start, end);
            if let Some(vacant) = self.kept.iter().find(|kept| kept.get().is_none()) {
                vacant.set(wanted);
            }
        }
        self.top.set(start);
        self.floor.set(self.floor.get().min(start));
        // SAFETY: as in `alloc`.
        Ok((unsafe { slice::from_raw_parts_mut(self.block.start().add(start), bytes) }, found))
    }

    /// Ends a task's allocations.
    #[inline(always)]
    pub fn release(&mut self) {
        self.bottom.set(0);
        self.top.set(LOCAL_STORE_BYTES);
    }

    /// Forgets the resident blocks, which a task that failed may have left half filled.
    pub fn forget(&self) {
        self.evict(0, LOCAL_STORE_BYTES);
    }

    fn check_room(&self, wanted: usize) -> Result {
        let used = self.used();
        if wanted > LOCAL_STORE_BYTES - used {
            Err(Fault::StoreOverflow { wanted, used }.into())
        } else {
            Ok(())
        }
    }

    #[cold]
    fn make_room(&self, bytes: usize) -> Result {
        self.check_room(bytes)?;
        self.evict(0, self.bottom.get() + bytes);
        Ok(())
    }

    fn evict(&self, start: usize, end: usize) {
        let mut floor = self.top.get();
        for slot in &self.kept {
            slot.set(slot.get().filter(|kept| kept.end <= start || end <= kept.start));
            floor = slot.get().map_or(floor, |kept| floor.min(kept.start));
        }
        self.floor.set(floor);
    }
}
