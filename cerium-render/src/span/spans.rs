//! A span: the pixels of one polygon on one *line* of a region, which is sixteen pixels of a row.
//!
//! `small`, `sliver` and `large` cut polygons into spans, by the `fill_rule`.

use super::region::COLUMNS;
use crate::lanes::*;

/// Sixteen spans, a word each. From the top: a bit for each pixel that shows, then four bits for the middle
/// pixel of all that the polygon covers, four for the polygon's lane, and eight for the line.
#[derive(Clone, Copy)]
pub struct Spans<S: Simd>(pub Ints<S>);

/// A bit for each pixel from `first` to `last`, which are counted within a row of `width` and may lie outside it.
#[inline(always)]
pub fn pixels<S: Simd>([first, last]: [Ints<S>; 2], width: i32) -> Ints<S> {
    let (first, last) = (first.max(0), last.min(width - 1));
    let run = (int(first.simd, 2) << (last & 31)) - (int(first.simd, 1) << (first & 31));
    run & !first.simd_gt(last).to_vector()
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

    /// A bit for each pixel that shows.
    #[inline(always)]
    pub fn shows(self) -> Ints<S> {
        self.0 >> 16 & 0xffff
    }

    /// In the lowest four bits.
    #[inline(always)]
    pub fn polygon(self) -> Ints<S> {
        self.0 >> 8
    }

    #[inline(always)]
    pub fn line(self) -> Ints<S> {
        self.0 & 0xff
    }

    /// The place in the region of each one's middle pixel.
    #[inline(always)]
    pub fn middle(self) -> [Floats<S>; 2] {
        let x = (self.0 & (COLUMNS as i32 - 1)) << 4 | (self.0 >> 12 & 15);
        [x.to_float(), (self.line() >> COLUMNS.ilog2()).to_float()]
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
