//! Double buffering, ready made: a range of any size, block by block.

use std::ops::Range;

use bytemuck::Pod;

use super::Spe;
use super::tags::TAGS;
use crate::{Fault, Reach, ReachMut, Result};

/// Two blocks of the store, each with a tag of its own: the body works on one while the other is in flight.
struct Halves<'a, T> {
    spe: &'a Spe<'a>,
    blocks: [&'a mut [T]; 2],
    tags: [u8; 2],
}

impl<'a, T: Pod> Halves<'a, T> {
    #[inline(always)]
    fn new(spe: &'a Spe, block_len: usize) -> Result<Self> {
        if block_len == 0 {
            return Err(Fault::Zero("a block's length").into());
        }
        // The library's tags come after the body's, and go round.
        let first = spe.core.next_tag.get();
        spe.core.next_tag.set((first + 2) % TAGS as u8);
        let tags = [0, 1].map(|half| TAGS as u8 + first + half);
        Ok(Self { spe, blocks: [spe.alloc_stale(block_len)?, spe.alloc_stale(block_len)?], tags })
    }

    #[inline(always)]
    fn swap(&mut self) {
        self.blocks.swap(0, 1);
        self.tags.swap(0, 1);
    }

    /// Waits for the first half's transfer.
    #[inline(always)]
    fn wait(&self) {
        self.spe.core.watch.wait(self.tags[0]);
    }
}

/// Reads a reach block by block, always getting the next while the body works. [`Spe::stream`] returns it.
pub struct Stream<'a, T, const MUT: bool = false> {
    halves: Halves<'a, T>,
    /// What has not been asked for yet, and the length of the block in flight.
    rest: Reach<'a, T, MUT>,
    in_flight: usize,
    /// The part of the first half that the body has yet to consume.
    ready: Range<usize>,
}

/// Writes a reach block by block, always putting the last while the body works. [`Spe::drain`] returns it.
pub struct Drain<'a, T> {
    halves: Halves<'a, T>,
    to: ReachMut<'a, T>,
    written: usize,
}

/// Double buffering. Each of these takes two blocks of the store.
impl Spe<'_> {
    /// Starts to read `from` in blocks of `block_len` elements.
    #[inline(always)]
    pub fn stream<'a, T: Pod, const MUT: bool>(
        &'a self,
        from: Reach<'a, T, MUT>,
        block_len: usize,
    ) -> Result<Stream<'a, T, MUT>> {
        let mut stream =
            Stream { halves: Halves::new(self, block_len)?, rest: from, in_flight: 0, ready: 0..0 };
        stream.fetch();
        Ok(stream)
    }

    /// Prepares to write `to` from its start, in blocks of at most `block_len` elements.
    #[inline(always)]
    pub fn drain<'a, T: Pod>(&'a self, to: ReachMut<'a, T>, block_len: usize) -> Result<Drain<'a, T>> {
        Ok(Drain { halves: Halves::new(self, block_len)?, to, written: 0 })
    }
}

impl<T: Pod, const MUT: bool> Stream<'_, T, MUT> {
    /// The next block, or what `consume` has left of it. The last one may be short.
    #[inline(always)]
    pub fn next_block(&mut self) -> Option<&[T]> {
        self.front();
        Some(&self.halves.blocks[0][std::mem::take(&mut self.ready)]).filter(|block| !block.is_empty())
    }

    /// The elements that have arrived and were not consumed. It is empty only at the end.
    #[inline(always)]
    pub fn front(&mut self) -> &[T] {
        if self.ready.is_empty() && self.in_flight > 0 {
            self.ready = 0..self.in_flight;
            self.halves.swap();
            self.fetch();
            self.halves.wait();
        }
        &self.halves.blocks[0][self.ready.clone()]
    }

    /// Drops up to `count` elements from the [`front`](Self::front).
    #[inline(always)]
    pub fn consume(&mut self, count: usize) {
        self.ready.start += count.min(self.ready.len());
    }

    #[inline(always)]
    fn fetch(&mut self) {
        let Halves { spe, blocks: [_, spare], tags } = &mut self.halves;
        let (block, rest) = self.rest.split_at(spare.len());
        (self.rest, self.in_flight) = (rest, block.len());
        if !block.is_empty() {
            spe.under_tag(tags[1], || spe.stage_in(block, &mut spare[..block.len()]));
            // This is what overlaps on a CPU: the block after it travels towards the core while the body works.
            rest.prefetch(..block.len());
        }
    }
}

impl<T: Pod> Drain<'_, T> {
    /// Lets `fill` write the next `len` elements, which start as stale bytes, and starts to put them.
    #[inline(always)]
    pub fn write(&mut self, len: usize, fill: impl FnOnce(&mut [T])) -> Result {
        let main = self.to.piece(self.written, len)?;
        let (spe, tag, room) = (self.halves.spe, self.halves.tags[0], self.halves.blocks[0].len());
        if len > room {
            return Err(Fault::LocalTooShort { needed: len, len: room }.into());
        }
        main.prefetch(..);
        self.halves.wait();
        let block = &mut self.halves.blocks[0][..len];
        fill(block);
        spe.under_tag(tag, || spe.stage_out(main, block));
        self.halves.swap();
        self.written += len;
        Ok(())
    }
}
