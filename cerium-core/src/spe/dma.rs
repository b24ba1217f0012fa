//! DMA: the counted copies between main memory and the local store.
//!
//! Everything here is inlined, so that a transfer of constant size becomes a few vector moves in its caller.

use std::ops::RangeBounds;

use bytemuck::Pod;

use super::{Spe, add};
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
        let main = from.piece(offset, local.len())?;
        self.require_local(local)?;
        self.stage_in(main, local);
        Ok(())
    }

    /// Copies `local` to the elements at `offset`.
    #[inline(always)]
    pub fn put<T: Pod>(&self, to: ReachMut<T>, offset: usize, local: &[T]) -> Result {
        let main = to.piece(offset, local.len())?;
        self.require_local(local)?;
        self.stage_out(main, local);
        Ok(())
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
        self.require_rows(local, rows)?;
        main.copy_rows_to(local, rows);
        add(&self.core.get_bytes, rows.width * rows.height * size_of::<T>());
        add(&self.core.transfers, 1);
        Ok(())
    }

    /// Puts `rows`, of which the first starts at `offset`.
    #[inline(always)]
    pub fn put_2d<T: Pod>(&self, to: ReachMut<T>, offset: usize, local: &[T], rows: Rows) -> Result {
        let main = to.piece(offset, rows.main_len())?;
        self.require_rows(local, rows)?;
        for row in 0..if rows.width == 0 { 0 } else { rows.height } {
            main.piece(row * rows.main_stride, rows.width)?
                .copy_from(&local[row * rows.local_stride..][..rows.width]);
        }
        add(&self.core.put_bytes, rows.width * rows.height * size_of::<T>());
        add(&self.core.transfers, 1);
        Ok(())
    }

    /// Hints that this range will be got soon. It never blocks or fails, and is not counted.
    #[inline(always)]
    pub fn prefetch<T: Pod, const MUT: bool>(&self, from: Reach<T, MUT>, range: impl RangeBounds<usize>) {
        from.prefetch(range);
    }

    #[inline(always)]
    pub(crate) fn stage_in<T: Pod, const MUT: bool>(&self, main: Reach<T, MUT>, local: &mut [T]) {
        main.copy_to(local);
        add(&self.core.get_bytes, size_of_val(local));
        add(&self.core.transfers, 1);
    }

    #[inline(always)]
    pub(crate) fn stage_out<T: Pod>(&self, main: ReachMut<T>, local: &[T]) {
        main.copy_from(local);
        add(&self.core.put_bytes, size_of_val(local));
        add(&self.core.transfers, 1);
    }

    /// A slice lies within one allocation, so one that starts in the store ends there too.
    #[inline(always)]
    pub(crate) fn require_local<T>(&self, local: &[T]) -> Result {
        if self.core.store.offset_of(local) < LOCAL_STORE_BYTES || local.is_empty() {
            return Ok(());
        }
        Err(Fault::NotInStore.into())
    }

    #[inline(always)]
    fn require_rows<T>(&self, local: &[T], rows: Rows) -> Result {
        if rows.local_len() > local.len() {
            return Err(Fault::LocalTooShort { needed: rows.local_len(), len: local.len() }.into());
        }
        self.require_local(local)
    }
}
