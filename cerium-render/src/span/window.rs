//! The tiles under one piece of a large polygon, laid out row by row in the store.
//!
//! Wrapping is settled as the tiles are copied, so a pixel finds its texel with two shifts and no look-up.

use super::colour::{FRACTION_BITS, TEXEL, Texels};
use super::tiles::Tiles;
use crate::Wrap;
use crate::lanes::*;
use crate::material::Paint;
use crate::tapestry::{ReducedCopy, TILE};
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;

const SIDE: usize = 64;

pub type Window = [i32; SIDE * SIDE];

/// Which part of a tapestry a window shows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    copy: ReducedCopy,
    pub axes: [Axis; 2],
}

/// One direction of a frame. A texture coordinate `u` lies at `(u - start) * gain + offset` in the window.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Axis {
    pub start: f32,
    pub gain: f32,
    pub offset: f32,
    /// The furthest place that is needed. Stopping there also clamps.
    last: f32,
    first_tile: i32,
    tiles: i32,
}

impl Axis {
    #[inline(always)]
    fn new(wrap: Wrap, size: i32, bilinear: bool, [low, high]: [f32; 2]) -> Option<Self> {
        let (texels, first_tap) = (size as f32, if bilinear { 0.5 } else { 0.0 });
        let (start, gain) = match wrap {
            Wrap::Repeat => ((low - first_tap / texels).floor(), texels),
            Wrap::Clamp => (0.0, texels),
            Wrap::Mirror if high > low.floor() + 1.0 => return None,
            Wrap::Mirror if low.floor() as i32 % 2 == 0 => (low.floor(), texels),
            Wrap::Mirror => (low.floor() + 1.0, -texels),
        };
        let (gain, offset) = (gain * TEXEL, if bilinear { 0.5 - TEXEL / 2.0 } else { 0.0 });
        let [a, b] = [low, high].map(|end| ((end - start) * gain + offset) as i32);
        let last_texel = (size - 1) << FRACTION_BITS;
        let limit = match wrap {
            // Such a copy repeats tile by tile. Any other only reaches into its last tile's filling.
            Wrap::Repeat if size % TILE as i32 == 0 || size & (size - 1) == 0 => i32::MAX,
            Wrap::Repeat if b >= size << FRACTION_BITS => return None,
            Wrap::Repeat => b,
            Wrap::Clamp | Wrap::Mirror => last_texel,
        };
        let [low, high] = [a.min(b), a.max(b)].map(|end| end.min(limit).max(0));
        let first_tile = (low.min(last_texel) >> FRACTION_BITS) / TILE as i32;
        let origin = (first_tile * TILE as i32) << FRACTION_BITS;
        let tiles = (((high - origin) >> FRACTION_BITS) + i32::from(bilinear)) / TILE as i32 + 1;
        let (offset, last) = (offset - origin as f32, (high - origin) as f32);
        (tiles <= (SIDE / TILE) as i32).then_some(Self { start, gain, offset, last, first_tile, tiles })
    }
}

impl Frame {
    /// The frame around a range of u and a range of v, if a window can show them.
    #[inline(always)]
    pub fn around(paint: &Paint, scale: i32, ranges: [[f32; 2]; 2]) -> Option<Self> {
        let copy = paint.tapestry.copy(scale);
        let axes =
            each!(2, |axis| Axis::new(paint.wrap(axis), copy.size[axis], paint.is_bilinear(), ranges[axis])?);
        Some(Self { copy, axes })
    }

    /// Visits each tile, with its place in the window.
    #[inline(always)]
    fn for_each_tile(&self, mut visit: impl FnMut(i32, usize) -> Result) -> Result {
        let [across, down] = self.axes;
        let mut row = down.first_tile;
        for y in 0..down.tiles as usize {
            let mut column = across.first_tile;
            for x in 0..across.tiles as usize {
                visit(self.copy.tile(column, row), (y * SIDE + x) * TILE)?;
                column = self.copy.next(0, column);
            }
            row = self.copy.next(1, row);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn prefetch(&self, tiles: Tiles) -> Result {
        self.for_each_tile(
            #[inline(always)]
            |tile, _| {
                tiles.prefetch(tile);
                Ok(())
            },
        )
    }

    #[inline(always)]
    pub fn fetch(&self, tiles: Tiles, window: &mut Window) -> Result {
        self.for_each_tile(
            #[inline(always)]
            |tile, place| tiles.get::<TILE, TILE>(tile, &mut window[place..], SIDE),
        )
    }

    /// The texels at sixteen places in the window.
    #[inline(always)]
    pub fn read<S: Simd>(&self, window: &Window, at: [Floats<S>; 2], bilinear: bool) -> Texels<S> {
        let at @ [x, y] = each!(2, |axis| bound(at[axis], 0.0, self.axes[axis].last).to_int::<Ints<S>>());
        Texels::read(window, SIDE, (y >> FRACTION_BITS) << SIDE.ilog2() | x >> FRACTION_BITS, at, bilinear)
    }
}
