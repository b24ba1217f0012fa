//! The tiles under one stroke of a large polygon, laid out row by row in the store.
//!
//! Wrapping is settled as the tiles are copied, so a pixel finds its texel with two shifts and no look-up.

use super::colour::{FRACTION_BITS, TEXEL};
use super::gradients::Gradient;
use super::tiles::Tiles;
use crate::lanes::*;
use crate::paint::Paint;
use crate::tapestry::{ReducedCopy, TILE};
use crate::{Insight, Wrap};
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;

pub const SIDE: usize = 64;
const TILES_A_SIDE: usize = SIDE / TILE;
/// From fixed-point texels to tiles.
const TILE_BITS: u32 = FRACTION_BITS + TILE.ilog2();

/// Places beyond this might overflow an integer.
const FAR_OFF: f32 = 4e6;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Window([i32; SIDE * SIDE + SIDE + LANES]);

impl Window {
    pub fn mark(&mut self, insight: Insight, frame: &Frame, scale: i32) {
        insight.mark_texels(&mut self.0, SIDE, frame.axes.map(|axis| axis.tiles as usize * TILE), scale);
    }

    #[inline(always)]
    pub fn words(&mut self) -> &mut [u32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    /// An empty list of indices for it, kept in `list`.
    #[inline(always)]
    pub fn indices<'a>(&self, list: &'a mut [i32]) -> Indices<'a> {
        Indices::new(list, &self.0, SIDE)
    }

    /// The indices of a strip of places from [`Frame::fix`].
    #[inline(always)]
    pub fn index<S: Simd>(at: Pairs<S>) -> Ints<S> {
        (at >> FRACTION_BITS)
            .pairwise_dot_product(int(at.simd, 1 | (SIDE as i32) << 16).bitcast::<Pairs<S>>())
    }

    #[inline(always)]
    pub fn read<'a, S: Simd>(&'a self, s: S, indices: Indices<'a>) -> impl Iterator<Item = Squares<'a, S>> {
        indices.into_table(s, &self.0, SIDE)
    }
}

/// Which part of a tapestry a window shows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    copy: ReducedCopy,
    axes: [Axis; 2],
}

/// One direction of a frame. A texture coordinate `u` lies at `(u - start) * gain + offset` in the window.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Axis {
    start: f32,
    gain: f32,
    offset: f32,
    /// The furthest place that is needed. Stopping there also clamps.
    last: i32,
    first_tile: i32,
    tiles: i32,
}

impl Axis {
    #[inline(always)]
    fn new(wrap: Wrap, size: i32, bilinear: bool, [low, high]: [f32; 2]) -> Option<Self> {
        let (end, offset) = ((size << FRACTION_BITS) as f32, if bilinear { 0.5 - TEXEL / 2.0 } else { 0.0 });
        let last_texel = (size - 1) << FRACTION_BITS;
        let (start, gain, limit) = match wrap {
            // Such a copy repeats tile by tile.
            Wrap::Repeat if size % TILE as i32 == 0 || size & (size - 1) == 0 => {
                ((low + offset / end).floor(), end, i32::MAX)
            }
            // Any other reaches no further than the filling of its last tile.
            Wrap::Repeat if (high + offset / end).floor() > (low + offset / end).floor() => return None,
            Wrap::Repeat => ((low + offset / end).floor(), end, (size << FRACTION_BITS) - 1),
            Wrap::Clamp => (0.0, end, last_texel),
            Wrap::Mirror if high > low.floor() + 1.0 => return None,
            Wrap::Mirror if low.floor() as i32 % 2 == 0 => (low.floor(), end, last_texel),
            Wrap::Mirror => (low.floor() + 1.0, -end, last_texel),
        };
        let [a, b] = [low, high].map(|end| (end - start) * gain + offset);
        if a.abs() + b.abs() > FAR_OFF {
            return None;
        }
        let [a, b] = [a, b].map(|end| whole(end).min(limit).max(0));
        let (low, high) = (a.min(b), a.max(b));
        let first_tile = low.min(last_texel) >> TILE_BITS;
        let origin = first_tile << TILE_BITS;
        let tiles = ((high - origin + (i32::from(bilinear) << FRACTION_BITS)) >> TILE_BITS) + 1;
        let (offset, last) = (offset - origin as f32, high - origin);
        (tiles <= TILES_A_SIDE as i32).then_some(Self { start, gain, offset, last, first_tile, tiles })
    }
}

/// Rounds down, quicker than `as` can, for numbers under [`FAR_OFF`].
#[inline(always)]
fn whole(value: f32) -> i32 {
    (value.floor() + WHOLE).to_bits().cast_signed() - WHOLE.to_bits().cast_signed()
}

impl Frame {
    /// The frame around a range of u and a range of v, if there is a texture, no shader, and a window can show them.
    #[inline(always)]
    pub fn around(paint: &Paint, scale: i32, ranges: [[f32; 2]; 2]) -> Option<Self> {
        let copy = (paint.is_textured() && !paint.has_pixel_shader()).then(|| paint.tapestry.copy(scale))?;
        let axes =
            each!(2, |axis| Axis::new(paint.wrap(axis), copy.size[axis], paint.is_bilinear(), ranges[axis])?);
        Some(Self { copy, axes })
    }

    #[inline(always)]
    pub fn tiles(&self) -> usize {
        (self.axes[0].tiles * self.axes[1].tiles) as usize
    }

    /// From the gradient of u or v, over w, to that of the place in the window.
    #[inline(always)]
    pub fn place<S: Simd>(&self, axis: usize, uv: Gradient<S>, over_w: Gradient<S>) -> Gradient<S> {
        let (Axis { start, gain, offset, .. }, uv, over_w) =
            (self.axes[axis], [uv.at, uv.dx, uv.dy], [over_w.at, over_w.dx, over_w.dy]);
        let [at, dx, dy] = each!(3, |i| (uv[i] - over_w[i] * start) * gain + over_w[i] * offset);
        Gradient { at, dx, dy }
    }

    /// Turns a strip of places into fixed point, and keeps them in the frame.
    #[inline(always)]
    pub fn fix<S: Simd>(&self, [x, y]: [Floats<S>; 2]) -> Pairs<S> {
        let last = int(x.simd, self.axes[0].last | self.axes[1].last << 16).bitcast::<Pairs<S>>();
        pair_up(x.to_int(), y.to_int()).cast_unsigned().min(last.cast_unsigned()).cast_signed()
    }
}

/// How many tiles the prefetcher runs ahead of the copies.
const LEAD: usize = 24;
const SHIPMENT: usize = 320;

/// The tiles of several frames in one list, so that those of the next windows travel while one is in use.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Shipment {
    tiles: [i32; SHIPMENT + LEAD + LANES],
    /// Where each tile goes in its window.
    places: [i32; SHIPMENT + LEAD + LANES],
    count: usize,
    delivered: usize,
}

impl Shipment {
    pub fn clear(&mut self) {
        (self.count, self.delivered) = (0, 0);
    }

    pub fn has_room(&self) -> bool {
        self.count + TILES_A_SIDE * TILES_A_SIDE <= SHIPMENT
    }

    /// Lists a frame's tiles, two rows of them at a time.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, s: S, Frame { copy, axes }: &Frame) {
        let (x, mut y) =
            (lane_numbers(s) & (TILES_A_SIDE as i32 - 1), lane_numbers(s) >> TILES_A_SIDE.ilog2());
        let columns = copy.repeated(0, x + axes[0].first_tile);
        for _ in 0..(axes[1].tiles + 1) / 2 {
            let wanted = bits(x.simd_lt(axes[0].tiles) & y.simd_lt(axes[1].tiles));
            let tiles = copy.repeated(1, y + axes[1].first_tile) * copy.tiles[0] + columns + copy.tile(0, 0);
            append(&mut self.tiles[self.count..], tiles, wanted);
            append(&mut self.places[self.count..], (y * SIDE as i32 + x) * TILE as i32, wanted);
            self.count += wanted.count_ones() as usize;
            y += 2;
        }
    }

    /// Starts the first tiles on their way.
    #[inline(always)]
    pub fn announce(&mut self, tiles: Tiles) {
        self.tiles[self.count..][..LEAD].fill(0);
        self.tiles[..self.count.min(LEAD)].iter().for_each(|&tile| tiles.prefetch(tile));
    }

    /// Gets the next `count` tiles.
    #[inline(always)]
    pub fn deliver(&mut self, count: usize, tiles: Tiles, window: &mut Window) -> Result {
        let next = self.delivered..self.delivered + count;
        let ahead = &self.tiles[next.start + LEAD..][..count];
        for ((&tile, &place), &ahead) in self.tiles[next.clone()].iter().zip(&self.places[next]).zip(ahead) {
            tiles.get::<TILE, TILE>(tile, &mut window.0[place as usize..], SIDE)?;
            tiles.prefetch(ahead);
        }
        self.delivered += count;
        Ok(())
    }
}
