//! A texture as the SPEs want it: cut into tiles, with reduced copies down to one texel.

use crate::lanes::*;
use crate::{Error, Result};
use bytemuck::{Pod, Zeroable};

/// A tile's side, in texels.
pub(crate) const TILE: usize = 8;
/// A tile's texels row by row, each as `0xAARRGGBB`.
pub(crate) type Tile = [i32; TILE * TILE];

/// A texture and its reduced copies, in 8x8 tiles.
///
/// The copy at *scale* `n` is `2ⁿ` times smaller each way, rounded down. Its tiles lie row by row. A tile
/// that hangs over the edge is filled by repeating the copy.
#[derive(Clone)]
pub struct Tapestry {
    pub(crate) layout: Layout,
    pub(crate) tiles: Vec<Tile>,
}

/// Where a tapestry's copies lie among the tiles.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Layout {
    /// By scale.
    pub first_tile: Line,
    /// Width and height at full size.
    pub size: [i32; 2],
}

impl Layout {
    /// The scale of the copy that is one texel.
    #[inline(always)]
    pub fn last_scale(&self) -> i32 {
        (self.size[0] | self.size[1] | 1).ilog2() as i32
    }

    #[inline(always)]
    pub fn copy(&self, scale: i32) -> ReducedCopy {
        let size = self.size.map(|side| (side >> scale).max(1));
        let tiles = size.map(|side| (side + TILE as i32 - 1) >> TILE.ilog2());
        ReducedCopy { first_tile: self.first_tile[scale as usize % LANES], size, tiles }
    }
}

/// A tapestry's copy at one scale.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ReducedCopy {
    first_tile: i32,
    /// Across and down, in texels.
    pub size: [i32; 2],
    /// Across and down, in tiles.
    pub tiles: [i32; 2],
}

impl ReducedCopy {
    #[inline(always)]
    pub fn tile(&self, column: i32, row: i32) -> i32 {
        self.first_tile + row * self.tiles[0] + column
    }

    /// The column or row of tiles after this one, as the copy repeats.
    #[inline(always)]
    pub fn next(&self, axis: usize, place: i32) -> i32 {
        if place + 1 < self.tiles[axis] { place + 1 } else { 0 }
    }

    /// Brings columns or rows of tiles, up to eight past the last, back into the copy.
    #[inline(always)]
    pub fn repeated<S: Simd>(&self, axis: usize, places: Ints<S>) -> Ints<S> {
        // A subtraction that goes below zero wraps round, and so loses the `min`.
        let mut places = places.cast_unsigned();
        for repeats in [4, 2, 1, 1] {
            places = places.min(places - (repeats * self.tiles[axis]) as u32);
        }
        places.cast_signed()
    }
}

type Texel = [u8; 4];

impl Tapestry {
    /// The longest side that a texture may have.
    pub const MAX_SIDE: u32 = 16384;

    /// Cuts up an image, given as red, green, blue and alpha bytes from the top row down.
    pub fn new(width: u32, height: u32, rgba: &[u8]) -> Result<Self> {
        if ![width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(Error::TextureSize { width, height });
        }
        if rgba.len() != 4 * width as usize * height as usize {
            return Err(Error::TextureBytes { width, height, bytes: rgba.len() });
        }
        let mut layout = Layout { size: [width as i32, height as i32], ..Zeroable::zeroed() };
        let sizes: Vec<_> =
            (0..=layout.last_scale()).map(|n| layout.copy(n).size.map(|n| n as usize)).collect();
        let mut tiles =
            Vec::with_capacity(sizes.iter().map(|[w, h]| w.div_ceil(TILE) * h.div_ceil(TILE)).sum());
        let mut copy = std::borrow::Cow::Borrowed(rgba.as_chunks().0);
        for (scale, &size) in sizes.iter().enumerate() {
            if scale > 0 {
                copy = reduce(&copy, sizes[scale - 1], size).into();
            }
            layout.first_tile[scale] = tiles.len() as i32;
            cut(&copy, size, &mut tiles);
        }
        Ok(Self { layout, tiles })
    }

    /// The width at full size.
    pub fn width(&self) -> u32 {
        self.layout.size[0] as u32
    }

    /// The height at full size.
    pub fn height(&self) -> u32 {
        self.layout.size[1] as u32
    }
}

impl std::fmt::Debug for Tapestry {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Tapestry({}x{})", self.width(), self.height())
    }
}

/// Appends the tiles of one copy.
fn cut(texels: &[Texel], [width, height]: [usize; 2], tiles: &mut Vec<Tile>) {
    let word = |[r, g, b, a]: Texel| i32::from_le_bytes([b, g, r, a]);
    for top in (0..height).step_by(TILE) {
        let rows: [_; TILE] = std::array::from_fn(|y| &texels[(top + y) % height * width..][..width]);
        tiles.extend((0..width).step_by(TILE).map(|left| -> Tile {
            bytemuck::cast(rows.map(|row| match row[left..].first_chunk::<TILE>() {
                Some(whole) => whole.map(word),
                None => std::array::from_fn(|x| word(row[(left + x) % width])),
            }))
        }));
    }
}

/// Averages the texels under each texel of the next smaller copy.
fn reduce(texels: &[Texel], from: [usize; 2], to: [usize; 2]) -> Vec<Texel> {
    let mut reduced = Vec::with_capacity(to[0] * to[1]);
    if from == to.map(|side| 2 * side) {
        for rows in texels.chunks_exact(2 * from[0]) {
            let (upper, lower) = rows.split_at(from[0]);
            let squares = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
            reduced.extend(squares.map(|(&[a, b], &[c, d])| average([a, b, c, d])));
        }
        return reduced;
    }
    let columns: Vec<_> = (0..to[0]).map(|x| shares(x, from[0], to[0])).collect();
    let mut mixed = vec![[0.0; 4]; from[0]];
    for y in 0..to[1] {
        let [a, b, c] =
            shares(y, from[1], to[1]).map(|(y, share)| (&texels[y * from[0]..][..from[0]], share));
        for (x, mixed) in mixed.iter_mut().enumerate() {
            *mixed = weigh([a, b, c].map(|(row, share)| (row[x].map(f32::from), share)));
        }
        let row = columns.iter().map(|column| weigh(column.map(|(x, share)| (mixed[x], share))));
        reduced.extend(row.map(|texel| texel.map(|channel| (channel + 0.5) as u8)));
    }
    reduced
}

/// Two channels at a time, each in half a word. Halves round to even, or every copy would be brighter.
fn average(square: [Texel; 4]) -> Texel {
    let quarter = |shift: u32| {
        let sum: u32 = square.iter().map(|&texel| (u32::from_le_bytes(texel) >> shift) & 0x00ff_00ff).sum();
        ((sum + 0x0001_0001 + ((sum >> 2) & 0x0001_0001)) >> 2 & 0x00ff_00ff) << shift
    };
    (quarter(0) | quarter(8)).to_le_bytes()
}

/// The places that lie under place `at` when a side of `from` shrinks to `to`, with the share of each.
fn shares(at: usize, from: usize, to: usize) -> [(usize, f32); 3] {
    [2 * at, 2 * at + 1, 2 * at + 2].map(|under| {
        let overlap = ((under + 1) * to).min((at + 1) * from).saturating_sub((under * to).max(at * from));
        (under.min(from - 1), overlap as f32 / from as f32)
    })
}

fn weigh([(a, p), (b, q), (c, r)]: [([f32; 4], f32); 3]) -> [f32; 4] {
    std::array::from_fn(|channel| a[channel] * p + b[channel] * q + c[channel] * r)
}
