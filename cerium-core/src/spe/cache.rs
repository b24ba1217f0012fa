//! The segment cache: read-only data that stays in the store from one task to the next.

use std::any::TypeId;

use bytemuck::Pod;

use super::store::Source;
use super::{Spe, add};
use crate::memory::block::element_size;
use crate::{Fault, Reach, Result};

/// A block of the store that outlives its task. [`Spe::resident`] returns it.
#[derive(Debug)]
pub struct Resident<'a, T> {
    /// The block.
    pub block: &'a mut T,
    /// If set, the block holds stale bytes, and the task must set it up.
    /// If not, it is as an earlier task on this SPE left it.
    pub fresh: bool,
}

/// A cache of equal segments of a [`Reach`], which drops the least recently used. [`Spe::segments`] returns it.
pub struct Segments<'a, T> {
    spe: &'a Spe<'a>,
    source: Reach<'a, T>,
    segment_len: usize,
    /// For each slot, its segment's number plus one, and when it was last used.
    tags: &'a mut [[u64; 2]],
    slots: &'a mut [T],
}

/// The segment cache.
impl Spe<'_> {
    /// A block for the task to fill from `source`, in any way that it likes.
    ///
    /// The next task on this SPE that asks for a `T` from the same source finds the block as it was left,
    /// unless the source's buffer was written, or a task needed the space.
    pub fn resident<T: Pod, S: Pod>(&self, source: Reach<S>) -> Result<Resident<'_, T>> {
        let (bytes, found) = self.keep::<T, S>(element_size::<T>(), [0; 2], source)?;
        self.count_lookup(found);
        Ok(Resident { block: bytemuck::from_bytes_mut(bytes), fresh: !found })
    }

    /// A cache that holds `slots` segments of `source`, of `segment_len` elements each.
    ///
    /// It stays in the store as a [`resident`](Self::resident) block does.
    pub fn segments<'a, T: Pod>(
        &'a self,
        source: Reach<'a, T>,
        segment_len: usize,
        slots: usize,
    ) -> Result<Segments<'a, T>> {
        if segment_len == 0 || slots == 0 {
            return Err(Fault::Zero("a segment's length and the number of slots").into());
        }
        let data_bytes = slots.saturating_mul(segment_len).saturating_mul(element_size::<T>());
        let tags_at = data_bytes.checked_next_multiple_of(size_of::<[u64; 2]>()).unwrap_or(usize::MAX);
        let bytes = tags_at.saturating_add(slots.saturating_mul(size_of::<[u64; 2]>()));
        let (block, found) = self.keep::<T, T>(bytes, [segment_len, slots], source)?;
        let (data, tags) = block.split_at_mut(tags_at);
        if !found {
            tags.fill(0);
        }
        let (tags, slots) =
            (bytemuck::cast_slice_mut(tags), bytemuck::cast_slice_mut(&mut data[..data_bytes]));
        Ok(Segments { spe: self, source, segment_len, tags, slots })
    }

    #[allow(clippy::mut_from_ref, reason = "the store is an arena")]
    fn keep<T: Pod, S: Pod>(
        &self,
        bytes: usize,
        shape: [usize; 2],
        from: Reach<S>,
    ) -> Result<(&mut [u8], bool)> {
        let source = from.version().map(|version| Source {
            kind: TypeId::of::<T>(),
            shape,
            address: from.address(),
            bytes: from.len() * size_of::<S>(),
            version,
        });
        self.core.store.resident(bytes, source)
    }

    fn count_lookup(&self, hit: bool) {
        add(if hit { &self.core.cache_hits } else { &self.core.cache_misses }, 1);
    }
}

impl<T: Pod> Segments<'_, T> {
    /// Segment number `segment`, from the store if it is there. The last one may be short.
    pub fn get(&mut self, segment: usize) -> Result<&[T]> {
        let start = segment.saturating_mul(self.segment_len);
        let len = self.source.len().saturating_sub(start).clamp(1, self.segment_len);
        let main = self.source.piece(start, len)?;
        let tag = segment as u64 + 1;
        let (mut found, mut oldest, mut now) = (None, 0, 0);
        for (slot, &[held, used]) in self.tags.iter().enumerate() {
            found = if held == tag { Some(slot) } else { found };
            oldest = if used < self.tags[oldest][1] { slot } else { oldest };
            now = now.max(used + 1);
        }
        let slot = found.unwrap_or(oldest);
        let local = &mut self.slots[slot * self.segment_len..][..len];
        if found.is_none() {
            self.spe.stage_in(main, local);
        }
        self.spe.count_lookup(found.is_some());
        self.tags[slot] = [tag, now];
        Ok(local)
    }
}
