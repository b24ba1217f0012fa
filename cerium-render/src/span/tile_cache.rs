//! Tiles in the store, for pixels that are scattered over a tapestry. It outlives the task.
//!
//! A slot holds a tile and a rim of one texel from its neighbours to the right and below. So one look-up
//! serves all four taps of the bilinear filter.

use super::batch::PIXELS;
use super::colour::{FRACTION_BITS, TEXEL};
use super::tiles::Tiles;
use crate::Wrap;
use crate::lanes::*;
use crate::paint::Paint;
use crate::tapestry::TILE;
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;
use std::ops::Range;

const PITCH: usize = TILE + 1;
const SLOT: usize = PITCH * PITCH;
const SLOTS: usize = 320;
const INDEX_BITS: u32 = 11;
/// Matches no key, since it would name a slot that does not exist.
const EMPTY: i32 = (1 << INDEX_BITS) - 1;
/// Multiplying by an odd number loses nothing, and this one spreads neighbouring tiles evenly.
const SCRAMBLE: i32 = 0x9e37_79b1_u32.cast_signed();

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TileCache {
    texels: [[i32; SLOT]; SLOTS],
    /// A key's top bits pick the entry, which holds the key's other bits and then the slot.
    index: [i32; 1 << INDEX_BITS],
    /// For each slot: the tile's column, row and scale.
    wanted: [[u16; 4]; SLOTS],
    /// Where the pixels in hand have their texels.
    indices: [i32; PIXELS],
    /// Slots fill in order, and are all given up at once.
    used: usize,
    /// Whether a teaching view may have marked the tiles.
    pub marked: usize,
}

impl TileCache {
    pub fn clear(&mut self) {
        self.index.fill(EMPTY);
        self.used = 0;
    }

    /// Brings in the tiles under `pixels`, or under as many as fit, and returns their texels, strip by strip.
    /// Each pixel's scale is in its name, as in a batch. Leaves the low bits of both coordinates in place of v.
    #[inline(always)]
    pub fn fetch<'a, S: Simd, const N: usize>(
        &'a mut self,
        s: S,
        tiles: Tiles,
        paint: &Paint,
        (places, names): (&mut [[i32; N]; 2], &[i32; N]),
        pixels: Range<usize>,
    ) -> Result<impl Iterator<Item = Squares<'a, S>> + use<'a, S, N>> {
        if self.used + LANES > SLOTS {
            self.clear();
        }
        let mut indices = Indices::new(&mut self.indices, self.texels.as_flattened(), PITCH);
        let (known, mut first) = (self.used, pixels.start);
        while first < pixels.end && self.used + LANES <= SLOTS {
            let scale = load_strip(s, &names[first..]) >> 12 & 15;
            let size = each!(2, |axis| (int(s, paint.tapestry.size[axis]) >> scale).max(1));
            let uv = each!(2, |axis| load_strip(s, &places[axis][first..]).bitcast());
            let at = each!(2, |axis| wrap(uv[axis], size[axis], paint, axis));
            let [column, row] = each!(2, |axis| at[axis] >> (FRACTION_BITS + TILE.ilog2()));
            let tile = pick(load(s, &paint.tapestry.first_tile), scale) + row * ((size[0] + 7) >> 3) + column;

            // A tile with a rim is another thing than one without.
            let key = (tile << 1 | i32::from(paint.is_bilinear())) * SCRAMBLE;
            let entry = (key.cast_unsigned() >> (32 - INDEX_BITS)).cast_signed();
            let mut slot = gather(&self.index, entry) ^ (key << INDEX_BITS);
            let mut missing = strip_bits(slot.cast_unsigned().simd_ge(SLOTS as u32));
            while missing != 0 {
                let lane = missing.trailing_zeros() as usize % strip_lanes::<S>();
                let same = key.simd_eq(key[lane]);
                tiles.prefetch(tile[lane]);
                self.index[entry[lane] as usize] = key[lane] << INDEX_BITS | self.used as i32;
                self.wanted[self.used] =
                    [column[lane], row[lane], scale[lane], 0].map(|number| number as u16);
                slot = same.select(int(s, self.used as i32), slot);
                missing &= !strip_bits(same);
                self.used += 1;
            }

            let [x, y] = each!(2, |axis| at[axis] >> FRACTION_BITS & (TILE as i32 - 1));
            indices.push(slot * SLOT as i32 + y * PITCH as i32 + x);
            store_strip::<S>(&mut places[1][first..], (at[0] & 0xffff) | at[1] << 16);
            first += strip_lanes::<S>();
        }
        for slot in known..self.used {
            fill(&mut self.texels[slot], self.wanted[slot], tiles, paint)?;
        }
        Ok(indices.into_table(s, self.texels.as_flattened(), PITCH))
    }
}

#[inline(always)]
fn fill(slot: &mut [i32; SLOT], wanted: [u16; 4], tiles: Tiles, paint: &Paint) -> Result {
    let [column, row, scale, _] = wanted.map(i32::from);
    let copy = paint.tapestry.copy(scale);
    tiles.get::<TILE, TILE>(copy.tile(column, row), slot, PITCH)?;
    if paint.is_bilinear() {
        let (right, below) = (copy.next(0, column), copy.next(1, row));
        tiles.get::<1, TILE>(copy.tile(right, row), &mut slot[TILE..], PITCH)?;
        tiles.get::<TILE, 1>(copy.tile(column, below), &mut slot[TILE * PITCH..], PITCH)?;
        tiles.get::<1, 1>(copy.tile(right, below), &mut slot[SLOT - 1..], PITCH)?;
    }
    tiles.insight.inspect(|insight| insight.mark_texels(slot, PITCH, [PITCH; 2], scale));
    Ok(())
}

/// From a texture coordinate to fixed point within a copy of `size` texels. If bilinear, that is the place
/// of the first tap; the second, past the last texel, either repeats or has no weight.
#[inline(always)]
fn wrap<S: Simd>(coordinate: Floats<S>, size: Ints<S>, paint: &Paint, axis: usize) -> Ints<S> {
    let within = match paint.wrap(axis) {
        Wrap::Repeat => coordinate - coordinate.floor(),
        Wrap::Clamp => coordinate,
        Wrap::Mirror => (coordinate - (coordinate * 0.5).round_ties_even() * 2.0).abs(),
    };
    let (end, first_tap) = (size << FRACTION_BITS, if paint.is_bilinear() { TEXEL / 2.0 } else { 0.0 });
    let rounding = if paint.is_bilinear() { 0.5 } else { 0.0 };
    let at = (bound(within, 0.0, 1.0) * end.to_float::<Floats<S>>() + rounding).to_int::<Ints<S>>()
        - first_tap as i32;
    match paint.wrap(axis) {
        Wrap::Repeat => at.simd_lt(0).select(at + end, at).min(end - 1),
        Wrap::Clamp | Wrap::Mirror => at.max(0).min(end - TEXEL as i32),
    }
}
