//! Reachable ranges: of any size, and copied piece by piece by the body.

use std::marker::PhantomData;
use std::num::NonZeroU64;
use std::ops::{Range, RangeBounds};

use bytemuck::Pod;

use super::part::resolve;
use super::{Binder, Chunks, Claim, Declare, Mode, Part};
use crate::config::LINE;
use crate::{Buffer, Fault, Result, Rows, Spe};

/// A part of a buffer that the body may get from and, if `MUT`, put to.
#[derive(Clone, Copy, Debug)]
pub struct Reachable<T, P, const MUT: bool> {
    buffer: Buffer<T>,
    part: P,
}

/// Reachable declarations.
impl<T: Pod> Buffer<T> {
    /// The body may [`get`](Spe::get) from this part.
    pub fn reach<P: Part>(self, part: P) -> Reachable<T, P, false> {
        Reachable { buffer: self, part }
    }

    /// The body may [`get`](Spe::get) from this part and [`put`](Spe::put) to it.
    pub fn reach_mut<P: Part>(self, part: P) -> Reachable<T, P, true> {
        Reachable { buffer: self, part }
    }
}

impl<T, R: RangeBounds<usize>, const MUT: bool> Reachable<T, R, MUT> {
    /// Gives each instance of an array its own `len` elements of the range.
    pub fn chunks(self, len: usize) -> Reachable<T, Chunks<R>, MUT> {
        Reachable { buffer: self.buffer, part: Chunks { range: self.part, len } }
    }
}

impl<T: Pod, P: Part, const MUT: bool> Declare for Reachable<T, P, MUT> {
    /// The place, and how many writes to its buffer were submitted before.
    type Bound = (P::Place, u64);
    type View<'a> = Reach<'a, T, MUT>;
    type Opened = ();

    fn bind(self, binder: &Binder) -> Result<Self::Bound> {
        Ok((self.part.locate(self.buffer, binder)?, binder.footprints.writes(self.buffer.handle.slot)))
    }

    #[inline(always)]
    fn claims((place, _): &Self::Bound, visit: &mut impl FnMut(Claim)) {
        visit(Claim { staged: None, ..P::claim::<T>(place, if MUT { Mode::Write } else { Mode::Read }) });
    }

    #[inline(always)]
    unsafe fn open<'a>((place, writes): &Self::Bound, spe: &'a Spe) -> Result<(Self::View<'a>, ())> {
        let (start, len) = P::share::<T>(place, spe.index());
        let version = spe.run.version(P::claim::<T>(place, Mode::Read).slot, *writes);
        // SAFETY: the share lies within the claim and, if it is written, is this instance's alone.
        Ok((unsafe { Reach::new(start, len, version) }, ()))
    }
}

/// A range of main memory that a running task may [`get`](Spe::get) from. Offsets count from its start.
#[derive(Clone, Copy, Debug)]
pub struct Reach<'a, T, const MUT: bool = false> {
    start: *mut T,
    len: usize,
    /// Equal versions of one range have equal contents. `None` promises nothing.
    version: Option<NonZeroU64>,
    task: PhantomData<&'a ()>,
}

/// A [`Reach`] that a task may [`put`](Spe::put) to as well.
pub type ReachMut<'a, T> = Reach<'a, T, true>;

impl<T: Pod, const MUT: bool> Reach<'_, T, MUT> {
    /// # Safety
    /// For the reach's lifetime, the range is initialised main memory. No other thread writes an element that
    /// is copied through the reach, nor reads one that is written through it.
    #[inline(always)]
    pub(super) unsafe fn new(start: *mut T, len: usize, version: Option<NonZeroU64>) -> Self {
        Self { start, len, version, task: PhantomData }
    }

    /// How many elements are in reach.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether nothing is in reach.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// A narrower reach.
    #[inline(always)]
    pub fn slice(self, range: impl RangeBounds<usize>) -> Result<Self> {
        let Range { start, end } = resolve(range, self.len);
        if start > end || end > self.len {
            return Err(Fault::OutsideReach { start, end, len: self.len }.into());
        }
        Ok(Self { start: self.start.wrapping_add(start), len: end - start, ..self })
    }

    /// The first `len` elements, or as many as there are, and the rest.
    #[inline(always)]
    pub(crate) fn split_at(self, len: usize) -> (Self, Self) {
        let len = len.min(self.len);
        (Self { len, ..self }, Self { start: self.start.wrapping_add(len), len: self.len - len, ..self })
    }

    /// The `len` elements from `offset` on.
    #[inline(always)]
    pub(crate) fn piece(self, offset: usize, len: usize) -> Result<Self> {
        // A sum that wraps is less than `offset`, so `slice` refuses it.
        self.slice(offset..offset.wrapping_add(len)).map(|piece| Self { len, ..piece })
    }

    #[inline(always)]
    pub(crate) fn address(&self) -> usize {
        self.start.addr()
    }

    pub(crate) fn version(&self) -> Option<NonZeroU64> {
        self.version
    }

    #[inline(always)]
    pub(crate) fn prefetch(self, range: impl RangeBounds<usize>) {
        let Range { start, end } = resolve(range, self.len);
        let len = end.min(self.len).saturating_sub(start);
        prefetch(self.start.wrapping_add(start).cast(), len * size_of::<T>());
    }

    /// The copy behind every get.
    #[inline(always)]
    pub(crate) fn copy_rows_to(self, local: &mut [T], rows: Rows) {
        assert!(rows.main_len() <= self.len && rows.local_len() <= local.len());
        // SAFETY: `new` promises the range, and the assertion covers the last row on both sides.
        unsafe { copy_rows(self.start, rows.main_stride, local.as_mut_ptr(), rows.local_stride, rows) }
    }
}

impl<T: Pod> ReachMut<'_, T> {
    /// The copy behind every put.
    #[inline(always)]
    pub(crate) fn copy_rows_from(self, local: &[T], rows: Rows) {
        assert!(rows.main_len() <= self.len && rows.local_len() <= local.len());
        // SAFETY: as in `copy_rows_to`.
        unsafe { copy_rows(local.as_ptr(), rows.local_stride, self.start, rows.main_stride, rows) }
    }

    /// The same copy, which does not first read the lines that it replaces whole.
    #[inline(always)]
    pub(crate) fn stream_rows_from(self, local: &[T], rows: Rows) {
        #[cfg(all(target_arch = "x86_64", not(miri)))]
        {
            use std::arch::x86_64::{_mm_sfence, _mm_stream_si128};
            assert!(rows.main_len() <= self.len);
            for row in 0..if rows.width == 0 { 0 } else { rows.height } {
                let from: &[u8] = bytemuck::cast_slice(&local[row * rows.local_stride..][..rows.width]);
                let to = self.start.wrapping_add(row * rows.main_stride).cast::<u8>();
                let (head, rest) = from.split_at(from.len().min(to.addr().wrapping_neg() % LINE));
                let (lines, tail) = rest.split_at(rest.len() / LINE * LINE);
                // SAFETY: as in `copy_rows_to`. The three parts make up the row, and `lines` starts on a line.
                unsafe {
                    for (i, &bytes) in lines.as_chunks::<16>().0.iter().enumerate() {
                        _mm_stream_si128(to.add(head.len() + 16 * i).cast(), bytemuck::cast(bytes));
                    }
                    if lines.len() < from.len() {
                        to.copy_from_nonoverlapping(head.as_ptr(), head.len());
                        to.add(from.len() - tail.len()).copy_from_nonoverlapping(tail.as_ptr(), tail.len());
                    }
                }
            }
            // SAFETY: every x86-64 has SSE. The fence orders the stores above before all later ones.
            unsafe { _mm_sfence() };
        }
        #[cfg(not(all(target_arch = "x86_64", not(miri))))]
        self.copy_rows_from(local, rows);
    }
}

/// # Safety
/// Every row may be read at `from` and written at `to`. One side is main memory, and the other is not.
#[inline(always)]
unsafe fn copy_rows<T>(from: *const T, from_stride: usize, to: *mut T, to_stride: usize, rows: Rows) {
    // Empty rows have no extent, so their strides were never checked.
    for row in 0..if rows.width == 0 { 0 } else { rows.height } {
        // SAFETY: the caller promises it.
        unsafe { from.add(row * from_stride).copy_to_nonoverlapping(to.add(row * to_stride), rows.width) };
    }
}

/// Asks for the lines of a range to be brought near. It is only a hint, so any address will do.
///
/// Near is the second cache. Lines bound for the first would hold its few fill buffers while they travel.
#[inline(always)]
pub(super) fn prefetch(start: *const u8, bytes: usize) {
    for offset in (0..bytes).step_by(LINE) {
        let _line = start.wrapping_add(offset);
        #[cfg(all(target_arch = "x86_64", not(miri)))]
        // SAFETY: a prefetch never faults, and every x86-64 has SSE.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_line.cast());
        }
        #[cfg(all(target_arch = "aarch64", not(miri)))]
        // SAFETY: a prefetch never faults, and changes no register.
        unsafe {
            std::arch::asm!("prfm pldl2keep, [{}]", in(reg) _line, options(nostack, readonly, preserves_flags));
        }
    }
}
