//! The pool behind an append buffer.
//!
//! Each SPE fills a *chunk* of its own and keeps its own list of pages, so appending shares nothing but the
//! rare request for a new chunk. The first reader merges the lists into bins.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, RwLock, RwLockReadGuard};

use crossbeam_utils::{Backoff, CachePadded};

use super::block::{Block, HUGE_PAGE};
use crate::config::LINE;
use crate::locks::{lock, read, write};
use crate::spe::heap::outside_task;
use crate::{Fault, PageAddress, Result};

const SLAB: usize = HUGE_PAGE;
const CHUNK: usize = 64 * 1024;

/// A task's place in submission order, then its instance.
pub(crate) type Turn = (u64, usize);

pub(crate) struct Pool {
    stock: RwLock<Stock>,
    lanes: Box<[CachePadded<Mutex<Lane>>]>,
    bins: AtomicUsize,
    /// Set while the lanes may list pages that the stock does not.
    unsorted: AtomicBool,
}

/// What all SPEs share.
#[derive(Default)]
pub(crate) struct Stock {
    slabs: Vec<Block>,
    /// Bytes handed out as chunks, counted through the slabs in order.
    taken: usize,
    /// The listed pages, bin after bin, and where each bin ends.
    pages: Vec<Page>,
    ends: Vec<usize>,
    /// The bytes, pages and turns that there is room for.
    planned: [usize; 3],
    /// Scratch for sorting: each turn's lane, and its pages there.
    turns: Vec<(Turn, usize, Range<usize>)>,
}

/// What one SPE has appended.
#[derive(Default)]
pub(crate) struct Lane {
    /// The rest of its chunk, as offsets into the pool.
    room: Range<usize>,
    /// The exposed address of that chunk's slab.
    slab: usize,
    pages: Vec<Page>,
    /// Where each turn's pages begin.
    turns: Vec<(Turn, usize)>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Page {
    pub address: PageAddress,
    pub bytes: u32,
    pub bin: usize,
}

impl Pool {
    pub fn new(lanes: usize, bins: usize) -> Self {
        Self {
            stock: RwLock::default(),
            lanes: (0..lanes).map(|_| CachePadded::default()).collect(),
            bins: bins.into(),
            unsorted: true.into(),
        }
    }

    pub fn bins(&self) -> usize {
        self.bins.load(Ordering::Relaxed)
    }

    pub fn open_lane(&self, spe: usize) -> MutexGuard<'_, Lane> {
        if !self.unsorted.load(Ordering::Relaxed) {
            self.unsorted.store(true, Ordering::Relaxed);
        }
        lock(&self.lanes[spe])
    }

    /// Finds `bytes` that are this lane's alone. They are at most a local store's worth.
    #[inline(always)]
    pub fn reserve(&self, lane: &mut Lane, bytes: usize) -> Result<(PageAddress, *mut u8)> {
        // Even an empty page gets a line, so that its address is a real one.
        let bytes = bytes.max(1).next_multiple_of(LINE);
        if lane.room.len() < bytes {
            outside_task(|| self.take_chunk(lane, bytes.max(CHUNK)))?;
        }
        let offset = lane.room.start;
        lane.room.start += bytes;
        Ok((
            PageAddress((offset / LINE) as u32),
            std::ptr::with_exposed_provenance_mut(lane.slab + offset % SLAB),
        ))
    }

    #[cold]
    fn take_chunk(&self, lane: &mut Lane, bytes: usize) -> Result {
        let mut stock = write(&self.stock);
        let fits = stock.taken % SLAB + bytes <= SLAB;
        let start = if fits { stock.taken } else { stock.taken.next_multiple_of(SLAB) };
        if u32::try_from((start + bytes) / LINE).is_err() {
            return Err(Fault::OutOfMemory { bytes: start + bytes }.into());
        }
        stock.grow(start + bytes)?;
        stock.taken = start + bytes;
        lane.room = start..start + bytes;
        lane.slab = stock.slabs[start / SLAB].start().expose_provenance();
        Ok(())
    }

    /// The stock, with every page in its bin. No appender may be running.
    pub fn open_stock(&self) -> RwLockReadGuard<'_, Stock> {
        let backoff = Backoff::new();
        // Blocking on the lock could mean waiting for the whole task of the reader that sorted.
        while self.unsorted.load(Ordering::Acquire) {
            match self.stock.try_write() {
                Ok(mut stock) if self.unsorted.load(Ordering::Acquire) => {
                    outside_task(|| self.sort(&mut stock));
                    self.unsorted.store(false, Ordering::Release);
                }
                _ => backoff.snooze(),
            }
        }
        read(&self.stock)
    }

    /// A counting sort by bin, which takes the turns in order.
    fn sort(&self, Stock { pages, ends, turns, .. }: &mut Stock) {
        ends.clear();
        ends.resize(self.bins(), 0);
        turns.clear();
        for (index, lane) in self.lanes.iter().enumerate() {
            let lane = lock(lane);
            let stops = lane.turns.iter().skip(1).map(|&(_, start)| start).chain([lane.pages.len()]);
            turns.extend(
                lane.turns.iter().zip(stops).map(|(&(turn, start), stop)| (turn, index, start..stop)),
            );
            lane.pages.iter().for_each(|page| ends[page.bin] += 1);
        }
        turns.sort_unstable_by_key(|&(turn, ..)| turn);
        let mut total = 0;
        for end in ends.iter_mut() {
            total += std::mem::replace(end, total);
        }
        pages.resize(total, Page::default());
        for (_, lane, range) in turns.iter() {
            for page in &lock(&self.lanes[*lane]).pages[range.clone()] {
                pages[ends[page.bin]] = *page;
                ends[page.bin] += 1;
            }
        }
    }

    pub fn clear(&self, bins: usize) -> Result {
        let (mut pages, mut turns) = (0, 0);
        for lane in &self.lanes {
            let mut lane = lock(lane);
            (pages, turns) = (pages + lane.pages.len(), turns + lane.turns.len());
            lane.room = 0..0;
            lane.pages.clear();
            lane.turns.clear();
        }
        self.bins.store(bins, Ordering::Relaxed);
        self.unsorted.store(true, Ordering::Relaxed);
        let stock = &mut *write(&self.stock);
        // Next time, each SPE may start a chunk, or any one may do all the work.
        let bytes = std::mem::take(&mut stock.taken) + self.lanes.len() * CHUNK;
        let [bytes, pages, turns] = stock.plan([bytes, pages, turns]);
        for lane in &self.lanes {
            let mut lane = lock(lane);
            lane.pages.reserve(pages);
            lane.turns.reserve(turns);
        }
        stock.pages.clear();
        stock.pages.reserve(pages);
        stock.turns.clear();
        stock.turns.reserve(turns);
        stock.grow(bytes)
    }
}

impl Lane {
    #[inline]
    pub fn list(&mut self, turn: Turn, page: Page) {
        outside_task(|| {
            if self.turns.last().is_none_or(|&(last, _)| last != turn) {
                self.turns.push((turn, self.pages.len()));
            }
            self.pages.push(page);
        });
    }
}

impl Stock {
    /// How much room to keep after these loads: always half as much again. When that takes more, it takes
    /// plenty, so that a wavering load settles at once. Memory that is never touched costs nothing.
    fn plan(&mut self, loads: [usize; 3]) -> [usize; 3] {
        for (planned, load) in self.planned.iter_mut().zip(loads) {
            if *planned <= load + load / 2 {
                *planned = 3 * load + 64;
            }
        }
        self.planned
    }

    fn grow(&mut self, bytes: usize) -> Result {
        while self.slabs.len() * SLAB < bytes {
            self.slabs.push(Block::zeroed(SLAB)?);
        }
        Ok(())
    }

    #[inline]
    pub fn bin(&self, bin: usize) -> Result<&[Page]> {
        let &end = self.ends.get(bin).ok_or(Fault::NoSuchBin { bin, bins: self.ends.len() })?;
        Ok(&self.pages[if bin == 0 { 0 } else { self.ends[bin - 1] }..end])
    }

    /// Where a page starts, and how many bytes of its slab follow.
    #[inline(always)]
    pub fn locate(&self, address: PageAddress) -> Option<(*mut u8, usize)> {
        let offset = (address.0 as usize).checked_mul(LINE).filter(|&offset| offset < self.taken)?;
        Some((self.slabs.get(offset / SLAB)?.start().wrapping_add(offset % SLAB), SLAB - offset % SLAB))
    }
}
