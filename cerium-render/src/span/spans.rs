//! A span: the pixels of one polygon on one line of a region.

use super::region::COLUMNS;
use crate::lanes::*;

/// Sixteen spans, a word each. From the top: a bit for each pixel that shows, then four bits for the middle
/// pixel of all that the polygon covers, four for the polygon's lane, and eight for the line.
#[derive(Clone, Copy)]
pub struct Spans<S: Simd>(pub Ints<S>);

/// A bit for each pixel from `first` to `last`, which are counted within a line and may lie outside it.
#[inline(always)]
pub fn pixels<S: Simd>([first, last]: [Ints<S>; 2]) -> Ints<S> {
    let all = int(first.simd, 0xffff);
    (all << first.max(0).min(16)) & (all >> (15 - last).max(0).min(16))
}

impl<S: Simd> Spans<S> {
    /// `extent` is the first and last pixel that the polygon covers, counted within the line.
    #[inline(always)]
    pub fn new(line: Ints<S>, polygon: Ints<S>, extent: [Ints<S>; 2], pixels: Ints<S>) -> Self {
        Self(pixels << 16 | ((extent[0] + extent[1]) >> 1 & 15) << 12 | polygon << 8 | line)
    }

    /// The spans that have any pixels.
    #[inline(always)]
    pub fn show(self) -> Mask<S> {
        (self.0 & !0xffff).simd_ne(0)
    }

    /// In the lowest four bits.
    #[inline(always)]
    pub fn polygon(self) -> Ints<S> {
        self.0 >> 8
    }

    /// The place in the region of the given pixel of each span's line.
    #[inline(always)]
    pub fn place(self, pixel: Ints<S>) -> [Floats<S>; 2] {
        let x = (self.0 & (COLUMNS as i32 - 1)) << 4 | (pixel & 15);
        [x.to_float(), ((self.0 & 0xff) >> COLUMNS.ilog2()).to_float()]
    }

    #[inline(always)]
    pub fn middle(self) -> [Floats<S>; 2] {
        self.place(self.0 >> 12)
    }
}

/// One span, with other pixels.
#[inline(always)]
pub fn with_pixels(span: i32, pixels: u32) -> i32 {
    (span & 0xffff) | (pixels << 16).cast_signed()
}

/// One span's line, and the bits of its pixels.
#[inline(always)]
pub fn unpack(span: i32) -> (usize, u32) {
    (span as usize & 0xff, span.cast_unsigned() >> 16)
}
