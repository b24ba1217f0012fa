//! Which part of a buffer a declaration names: one element, a range, or a chunk for each instance.

use std::ops::{Bound, Range, RangeBounds, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use bytemuck::Pod;

use super::{Binder, Claim, Mode, Split};
use crate::memory::block::element_size;
use crate::{Buffer, Fault, Result};

/// An index, a range or [`Chunks`]. As with a slice, an index gives a `T` and the others give a `[T]`.
pub trait Part: Locate {}

impl<P: Locate> Part for P {}

pub trait Locate {
    type Local<T: 'static>: ?Sized + 'static;
    type Place: Copy + 'static;
    const IS_SLICE: bool = true;

    fn locate<T: Pod>(self, buffer: Buffer<T>, binder: &Binder) -> Result<Self::Place>;

    /// The claim, as though the part were staged.
    fn claim<T>(place: &Self::Place, mode: Mode) -> Claim;

    /// One instance's share: its first element, and its length. It lies within the claim.
    fn share<T>(place: &Self::Place, instance: usize) -> (*mut T, usize);

    fn local<T>(elements: &mut [T]) -> &mut Self::Local<T>;
}

/// Packing it tighter makes submitting slower: the compiler then moves it about through the stack.
#[derive(Clone, Copy)]
pub struct Element {
    start: *mut u8,
    slot: u32,
}

impl Locate for usize {
    type Local<T: 'static> = T;
    type Place = Element;
    const IS_SLICE: bool = false;

    #[inline(always)]
    fn locate<T: Pod>(self, buffer: Buffer<T>, binder: &Binder) -> Result<Element> {
        let Extent { start, slot, .. } = Extent::new(buffer, self..=self, binder)?;
        Ok(Element { start, slot })
    }

    #[inline(always)]
    fn claim<T>(&Element { start, slot }: &Element, mode: Mode) -> Claim {
        Extent { start, len: 1, slot }.claim::<T>(mode)
    }

    #[inline(always)]
    fn share<T>(place: &Element, _instance: usize) -> (*mut T, usize) {
        (place.start.cast(), 1)
    }

    #[inline(always)]
    fn local<T: 'static>(elements: &mut [T]) -> &mut T {
        &mut elements[0]
    }
}

/// A checked range of a buffer.
#[derive(Clone, Copy)]
pub struct Extent {
    pub(super) start: *mut u8,
    pub(super) len: usize,
    slot: u32,
}

impl Extent {
    #[inline(always)]
    pub(super) fn new<T: Pod>(
        buffer: Buffer<T>,
        range: impl RangeBounds<usize>,
        binder: &Binder,
    ) -> Result<Self> {
        let slot = binder.memory.get(buffer.handle)?;
        let len = slot.bytes / element_size::<T>();
        let Range { start, end } = resolve(range, len);
        if start > end || end > len {
            return Err(Fault::OutsideBuffer { start, end, len }.into());
        }
        let first = slot.block.start().wrapping_add(start * size_of::<T>());
        Ok(Self { start: first, len: end - start, slot: buffer.handle.slot })
    }

    #[inline(always)]
    pub(super) fn claim<T>(self, mode: Mode) -> Claim {
        let (start, bytes) = (self.start.addr(), self.len * size_of::<T>());
        Claim { slot: self.slot, mode, start, end: start + bytes, split: Split::Whole, staged: Some(bytes) }
    }
}

/// Fills in a range's open ends. It checks nothing.
#[inline(always)]
pub(super) fn resolve(range: impl RangeBounds<usize>, len: usize) -> Range<usize> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(&start) => start.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&end) => end.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => len,
    };
    start..end
}

macro_rules! locate_ranges {
    ($($Range:ty),*) => {$(
        impl Locate for $Range {
            type Local<T: 'static> = [T];
            type Place = Extent;

            #[inline(always)]
            fn locate<T: Pod>(self, buffer: Buffer<T>, binder: &Binder) -> Result<Extent> {
                Extent::new(buffer, self, binder)
            }

            #[inline(always)]
            fn claim<T>(place: &Extent, mode: Mode) -> Claim {
                place.claim::<T>(mode)
            }

            #[inline(always)]
            fn share<T>(place: &Extent, _instance: usize) -> (*mut T, usize) {
                (place.start.cast(), place.len)
            }

            #[inline(always)]
            fn local<T: 'static>(elements: &mut [T]) -> &mut [T] {
                elements
            }
        }
    )*};
}

locate_ranges!(
    Range<usize>,
    RangeFrom<usize>,
    RangeFull,
    RangeInclusive<usize>,
    RangeTo<usize>,
    RangeToInclusive<usize>
);

/// A range cut into chunks, of which instance `i` gets chunk `i`.
///
/// The last chunk may be short, and any after it are empty.
#[derive(Clone, Copy, Debug)]
pub struct Chunks<R> {
    pub(super) range: R,
    pub(super) len: usize,
}

impl<R: RangeBounds<usize>> Locate for Chunks<R> {
    type Local<T: 'static> = [T];
    type Place = (Extent, usize);

    fn locate<T: Pod>(self, buffer: Buffer<T>, binder: &Binder) -> Result<Self::Place> {
        if self.len == 0 {
            return Err(Fault::Zero("a chunk's length").into());
        }
        let extent = Extent::new(buffer, self.range, binder)?;
        Ok((extent, self.len.min(extent.len)))
    }

    fn claim<T>(&(extent, chunk): &Self::Place, mode: Mode) -> Claim {
        let bytes = chunk * size_of::<T>();
        Claim { split: Split::Chunks { bytes }, staged: Some(bytes), ..extent.claim::<T>(mode) }
    }

    #[inline(always)]
    fn share<T>(&(extent, chunk): &Self::Place, instance: usize) -> (*mut T, usize) {
        let skipped = instance.saturating_mul(chunk).min(extent.len);
        (extent.start.cast::<T>().wrapping_add(skipped), chunk.min(extent.len - skipped))
    }

    #[inline(always)]
    fn local<T: 'static>(elements: &mut [T]) -> &mut [T] {
        elements
    }
}
