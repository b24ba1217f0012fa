//! DMA: the counted copies between main memory and the local store.
//!
//! Everything here is inlined, so that a transfer of constant size becomes a few vector moves in its caller.

use std::ops::{Range, RangeBounds};

use bytemuck::Pod;

use super::{Spe, add, rules};
use crate::trace::Direction;
use crate::{Fault, LOCAL_STORE_BYTES, Reach, ReachMut, Result};

/// The shape of a 2D transfer, in elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows {
    /// The length of a row.
    pub width: usize,
    /// How many rows there are.
    pub height: usize,
    /// From the start of one row to the next, in main memory.
    pub main_stride: usize,
    /// From the start of one row to the next, in the store.
    pub local_stride: usize,
}

impl Rows {
    #[inline(always)]
    fn one(width: usize) -> Self {
        Self { width, height: 1, main_stride: 0, local_stride: 0 }
    }

    #[inline(always)]
    pub(crate) fn main_len(&self) -> usize {
        self.len(self.main_stride)
    }

    #[inline(always)]
    pub(crate) fn local_len(&self) -> usize {
        self.len(self.local_stride)
    }

    /// From the first row's start to the last row's end.
    #[inline(always)]
    fn len(&self, stride: usize) -> usize {
        if self.width == 0 || self.height == 0 {
            return 0;
        }
        (self.height - 1).saturating_mul(stride).saturating_add(self.width)
    }
}

/// Transfers. Offsets count elements from the reach's start, and the local side must be in the store.
impl Spe<'_> {
    /// Fills `local` from the elements at `offset`.
    #[inline(always)]
    pub fn get<T: Pod, const MUT: bool>(
        &self,
        from: Reach<T, MUT>,
        offset: usize,
        local: &mut [T],
    ) -> Result {
        self.get_2d(from, offset, local, Rows::one(local.len()))
    }

    /// Copies `local` to the elements at `offset`.
    #[inline(always)]
    pub fn put<T: Pod>(&self, to: ReachMut<T>, offset: usize, local: &[T]) -> Result {
        self.put_2d(to, offset, local, Rows::one(local.len()))
    }

    /// Gets `rows`, of which the first starts at `offset`.
    #[inline(always)]
    pub fn get_2d<T: Pod, const MUT: bool>(
        &self,
        from: Reach<T, MUT>,
        offset: usize,
        local: &mut [T],
        rows: Rows,
    ) -> Result {
        let main = from.piece(offset, rows.main_len())?;
        self.admit(Direction::Get, main.address(), local, rows)?;
        main.copy_rows_to(local, rows);
        self.count(Direction::Get, rows.width * rows.height * size_of::<T>());
        Ok(())
    }

    /// Puts `rows`, of which the first starts at `offset`.
    #[inline(always)]
    pub fn put_2d<T: Pod>(&self, to: ReachMut<T>, offset: usize, local: &[T], rows: Rows) -> Result {
        self.put_rows(to, offset, local, rows, ReachMut::copy_rows_from)
    }

    #[inline(always)]
    pub(crate) fn put_rows<'a, T: Pod>(
        &self,
        to: ReachMut<'a, T>,
        offset: usize,
        local: &[T],
        rows: Rows,
        copy: impl FnOnce(ReachMut<'a, T>, &[T], Rows),
    ) -> Result {
        let main = to.piece(offset, rows.main_len())?;
        self.admit(Direction::Put, main.address(), local, rows)?;
        copy(main, local, rows);
        self.count(Direction::Put, rows.width * rows.height * size_of::<T>());
        Ok(())
    }

    /// Gathers the ranges of `list` into the front of `local`, end to end, and returns their total length.
    pub fn get_list<T: Pod, const MUT: bool>(
        &self,
        from: Reach<T, MUT>,
        list: impl IntoIterator<Item = Range<usize>>,
        local: &mut [T],
    ) -> Result<usize> {
        self.walk_list(Direction::Get, from, list, Local::of(self, local)?, |main, range| {
            main.copy_rows_to(&mut local[range], Rows::one(main.len()));
        })
    }

    /// Scatters the front of `local` over the ranges of `list`, and returns their total length.
    pub fn put_list<T: Pod>(
        &self,
        to: ReachMut<T>,
        list: impl IntoIterator<Item = Range<usize>>,
        local: &[T],
    ) -> Result<usize> {
        self.walk_list(Direction::Put, to, list, Local::of(self, local)?, |main, range| {
            main.copy_rows_from(&local[range], Rows::one(main.len()));
        })
    }

    /// Hints that this range will be got soon. It never blocks or fails, and is not counted.
    #[inline(always)]
    pub fn prefetch<T: Pod, const MUT: bool>(&self, from: Reach<T, MUT>, range: impl RangeBounds<usize>) {
        from.prefetch(range);
    }

    /// A get by the library, which splits and pads as the Cell needs, and so is held to no rule.
    #[inline(always)]
    pub(crate) fn stage_in<T: Pod, const MUT: bool>(&self, main: Reach<T, MUT>, local: &mut [T]) {
        self.core.watch.note(Direction::Get, size_of_val(local));
        main.copy_rows_to(local, Rows::one(local.len()));
        self.count(Direction::Get, size_of_val(local));
    }

    /// A put by the library.
    #[inline(always)]
    pub(crate) fn stage_out<T: Pod>(&self, main: ReachMut<T>, local: &[T]) {
        self.core.watch.note(Direction::Put, size_of_val(local));
        main.copy_rows_from(local, Rows::one(local.len()));
        self.count(Direction::Put, size_of_val(local));
    }

    #[inline(always)]
    fn count(&self, direction: Direction, bytes: usize) {
        add(if direction == Direction::Get { &self.core.get_bytes } else { &self.core.put_bytes }, bytes);
        add(&self.core.transfers, 1);
    }

    /// One comparison finds that the local side is in the store, and that nobody is watching transfers.
    #[inline(always)]
    fn admit<T>(&self, direction: Direction, main: usize, local: &[T], rows: Rows) -> Result {
        if rows.local_len() > local.len() {
            return Err(Fault::LocalTooShort { needed: rows.local_len(), len: local.len() }.into());
        }
        if self.core.store.offset_of(local) < self.core.watch.unwatched_bytes {
            return Ok(());
        }
        self.inspect(direction, main, local, rows.width, rows.height, [rows.main_stride, rows.local_stride])
    }

    /// It takes the rows apart, so that the caller need not build them in memory.
    #[cold]
    #[inline(never)]
    fn inspect<T>(
        &self,
        direction: Direction,
        main: usize,
        local: &[T],
        width: usize,
        height: usize,
        strides: [usize; 2],
    ) -> Result {
        let (local, bytes) = (Local::of(self, local)?, width.saturating_mul(size_of::<T>()));
        if self.core.watch.rules && bytes > 0 {
            for row in 0..height {
                let [down_main, down_local] = strides.map(|stride| row * stride * size_of::<T>());
                rules::check_piece(row, main + down_main, local.offset + down_local, bytes)?;
            }
        }
        self.core.watch.issue(direction, bytes.saturating_mul(height))
    }

    #[inline(always)]
    fn walk_list<'a, T: Pod, const MUT: bool>(
        &self,
        direction: Direction,
        reach: Reach<'a, T, MUT>,
        list: impl IntoIterator<Item = Range<usize>>,
        local: Local,
        mut copy: impl FnMut(Reach<'a, T, MUT>, Range<usize>),
    ) -> Result<usize> {
        let mut done = 0;
        for (index, range) in list.into_iter().enumerate() {
            let main = reach.slice(range)?;
            if main.len() > local.len - done {
                return Err(Fault::LocalTooShort { needed: done + main.len(), len: local.len }.into());
            }
            if self.core.watch.rules {
                let offset = local.offset + done * size_of::<T>();
                rules::check_piece(index, main.address(), offset, main.len() * size_of::<T>())?;
            }
            copy(main, done..done + main.len());
            done += main.len();
        }
        self.core.watch.issue(direction, done * size_of::<T>())?;
        self.count(direction, done * size_of::<T>());
        Ok(done)
    }
}

/// The local side of a transfer, once it is known to be in the store.
#[derive(Clone, Copy)]
pub(crate) struct Local {
    /// In bytes, from the store's start.
    offset: usize,
    len: usize,
}

impl Local {
    /// A slice lies within one allocation, so one that starts in the store ends there too.
    #[inline(always)]
    pub fn of<T>(spe: &Spe, local: &[T]) -> Result<Self> {
        match spe.core.store.offset_of(local) {
            offset @ ..LOCAL_STORE_BYTES => Ok(Self { offset, len: local.len() }),
            _ if local.is_empty() => Ok(Self { offset: 0, len: 0 }),
            _ => Err(Fault::NotInStore.into()),
        }
    }
}
