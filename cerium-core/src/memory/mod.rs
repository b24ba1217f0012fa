//! Main memory: a table of buffers, which handles point into.

pub(crate) mod append;
pub(crate) mod block;
pub(crate) mod buffer;
pub(crate) mod pool;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Fault, Result};
use block::Block;
use pool::Pool;

/// A number that no other caller in this process gets, so that managers cannot confuse their handles.
pub(crate) fn unique() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Handle {
    pub slot: u32,
    id: u64,
}

/// One buffer or append buffer. A vacant slot has the id 0.
#[derive(Default)]
pub(crate) struct Slot {
    id: u64,
    /// Changes whenever the memory moves or changes length, which makes pointers into it stale.
    pub layout: u64,
    /// Changes whenever the contents may, which makes cached copies stale.
    pub version: u64,
    pub block: Block,
    pub bytes: usize,
    /// Bytes from here on were never in use, so they are still zero.
    pub used: usize,
    pub pool: Option<Arc<Pool>>,
}

#[derive(Default)]
pub(crate) struct Memory {
    slots: Vec<Slot>,
    vacant: Vec<u32>,
    /// No version is later than this.
    clock: u64,
}

impl Memory {
    pub fn insert(&mut self, pool: Option<Arc<Pool>>) -> Handle {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            u32::try_from(self.slots.len() - 1).expect("too many buffers")
        });
        let id = unique();
        self.clock += 1;
        self.slots[slot as usize] = Slot { id, layout: id, version: self.clock, pool, ..Slot::default() };
        Handle { slot, id }
    }

    pub fn remove(&mut self, handle: Handle) -> Result {
        *self.change(handle)? = Slot::default();
        self.vacant.push(handle.slot);
        Ok(())
    }

    #[inline(always)]
    pub fn get(&self, handle: Handle) -> Result<&Slot> {
        match self.slots.get(handle.slot as usize) {
            Some(slot) if slot.id == handle.id => Ok(slot),
            _ => Err(Fault::StaleBuffer.into()),
        }
    }

    /// The slot, for the PPE to change.
    pub fn change(&mut self, handle: Handle) -> Result<&mut Slot> {
        self.get(handle)?;
        self.clock += 1;
        let slot = &mut self.slots[handle.slot as usize];
        slot.version = self.clock;
        Ok(slot)
    }

    #[inline]
    pub fn layout(&self, slot: u32) -> Option<u64> {
        self.slots.get(slot as usize).map(|slot| slot.layout)
    }

    /// Sets a version aside for each of a batch's writes, and returns the version before them.
    pub fn advance(&mut self, slot: u32, writes: u64) -> u64 {
        let version = &mut self.slots[slot as usize].version;
        self.clock += writes;
        std::mem::replace(version, *version + writes)
    }
}
