//! Tiles in the store, for pixels that are scattered over a tapestry. It outlives the task.
//!
//! A slot holds a tile and a rim of one texel from its neighbours to the right and below. So one look-up
//! serves all four taps of the bilinear filter.

use super::batch::Samples;
use super::colour::{Colours, FRACTION_BITS, TEXEL};
use super::tiles::Tiles;
use crate::Wrap;
use crate::lanes::*;
use crate::material::Paint;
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
    /// Slots fill in order, and are all given up at once.
    used: usize,
}

impl TileCache {
    pub fn clear(&mut self) {
        self.index.fill(EMPTY);
        self.used = 0;
    }

    /// Brings in the tiles under `pixels`, or under as many as fit, and returns where it stopped.
    /// Their samples become what [`Self::read`] takes: an index for u, and the low bits of both coordinates for v.
    #[inline(always)]
    pub fn fetch<S: Simd>(
        &mut self,
        s: S,
        tiles: Tiles,
        paint: &Paint,
        samples: &mut Samples,
        pixels: Range<usize>,
    ) -> Result<usize> {
        if self.used + LANES > SLOTS {
            self.clear();
        }
        let (known, mut first) = (self.used, pixels.start);
        while first < pixels.end && self.used + LANES <= SLOTS {
            let scale = load(s, &samples.scale[first..]) & 15;
            let size = each!(2, |axis| (int(s, paint.tapestry.size[axis]) >> scale).max(1));
            let live = mask(s, first_lanes(pixels.end - first));
            let uv = each!(2, |axis| live.select(load_floats(s, &samples.uv[axis][first..]), float(s, 0.0)));
            let at = each!(2, |axis| wrap(uv[axis], size[axis], paint, axis));
            let [column, row] = each!(2, |axis| at[axis] >> (FRACTION_BITS + TILE.ilog2()));
            let tile = pick(load(s, &paint.tapestry.first_tile), scale) + row * ((size[0] + 7) >> 3) + column;

            // A tile with a rim is another thing than one without.
            let key = (tile << 1 | i32::from(paint.is_bilinear())) * SCRAMBLE;
            let entry = (key.cast_unsigned() >> (32 - INDEX_BITS)).cast_signed();
            let mut slot = gather(&self.index, entry) ^ (key << INDEX_BITS);
            let mut missing = bits(slot.cast_unsigned().simd_ge(SLOTS as u32) & live);
            while missing != 0 {
                let lane = missing.trailing_zeros() as usize % LANES;
                let same = key.simd_eq(key[lane]);
                tiles.prefetch(tile[lane]);
                self.index[entry[lane] as usize] = key[lane] << INDEX_BITS | self.used as i32;
                self.wanted[self.used] =
                    [column[lane], row[lane], scale[lane], 0].map(|number| number as u16);
                slot = same.select(int(s, self.used as i32), slot);
                missing &= !bits(same);
                self.used += 1;
            }

            let [x, y] = each!(2, |axis| at[axis] >> FRACTION_BITS & (TILE as i32 - 1));
            store::<S>(&mut samples.uv[0][first..], slot * SLOT as i32 + y * PITCH as i32 + x);
            store::<S>(&mut samples.uv[1][first..], (at[0] & 0xffff) | at[1] << 16);
            first += LANES;
        }
        for slot in known..self.used {
            self.fill(slot, tiles, paint)?;
        }
        Ok(first)
    }

    /// The texels of sixteen pixels that have just been fetched.
    #[inline(always)]
    pub fn read<S: Simd>(&self, s: S, taps: usize, samples: &Samples, first: usize) -> Colours<S> {
        let [index, at] = each!(2, |part| load(s, &samples.uv[part][first..]));
        Colours::read(self.texels.as_flattened(), PITCH, taps, index, at.bitcast())
    }

    #[inline(always)]
    fn fill(&mut self, slot: usize, tiles: Tiles, paint: &Paint) -> Result {
        let [column, row, scale, _] = self.wanted[slot].map(i32::from);
        let (copy, slot) = (paint.tapestry.copy(scale), &mut self.texels[slot]);
        tiles.get::<TILE, TILE>(copy.tile(column, row), slot, PITCH)?;
        if paint.is_bilinear() {
            let (right, below) = (copy.next(0, column), copy.next(1, row));
            tiles.get::<1, TILE>(copy.tile(right, row), &mut slot[TILE..], PITCH)?;
            tiles.get::<TILE, 1>(copy.tile(column, below), &mut slot[TILE * PITCH..], PITCH)?;
            tiles.get::<1, 1>(copy.tile(right, below), &mut slot[SLOT - 1..], PITCH)?;
        }
        Ok(())
    }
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
