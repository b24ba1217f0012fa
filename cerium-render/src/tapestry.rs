//! An image in, a tapestry out: the texture and its reduced copies down to one texel, all cut into tiles.
//!
//! The `library` holds the tiles. `span::scale` picks a copy for each span, and `span::tiles` fetches from it.

use crate::lanes::*;
use crate::{Error, Result};
use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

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
    /// Tile after tile.
    pub(crate) texels: Vec<i32>,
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

/// Less is not worth waking another thread for.
const LEAST_TILES_A_THREAD: usize = 2048;

impl Tapestry {
    /// The longest side that a texture may have.
    pub const MAX_SIDE: u32 = 16384;

    /// Cuts up an image, given as red, green, blue and alpha bytes from the top row down.
    pub fn new(width: u32, height: u32, rgba: &[u8]) -> Result<Self> {
        check_size(width, height)?;
        let row_bytes = 4 * width as usize;
        if rgba.len() != row_bytes * height as usize {
            return Err(Error::TextureBytes { width, height, bytes: rgba.len() });
        }
        Self::from_rows(width, height, |y| rgba[y * row_bytes..][..row_bytes].as_chunks().0.iter().copied())
    }

    /// The same for an image in any other form. `row` gives the texels of a row, from the left.
    ///
    /// ```
    /// let greys = [[0, 80], [160, 240]];
    /// let tapestry = cerium_render::Tapestry::from_rows(2, 2, |y| greys[y].map(|grey| [grey, grey, 0, 255]))?;
    /// assert_eq!(tapestry.to_rgba()[8..12], [160, 160, 0, 255]);
    /// # Ok::<(), cerium_render::Error>(())
    /// ```
    pub fn from_rows<Row>(width: u32, height: u32, row: impl Fn(usize) -> Row + Sync) -> Result<Self>
    where
        Row: IntoIterator<Item = [u8; 4]>,
    {
        check_size(width, height)?;
        let mut layout = Layout { size: [width as i32, height as i32], ..Zeroable::zeroed() };
        let mut count = 0;
        for scale in 0..=layout.last_scale() {
            let [across, down] = layout.copy(scale).tiles;
            layout.first_tile[scale as usize] = count;
            count += across * down;
        }
        let mut texels = vec![0; count as usize * TILE * TILE];
        let tiles: &mut [Tile] = texels.as_chunks_mut().0;

        weave(tiles, layout.copy(0), |y, line| {
            for (word, [red, green, blue, alpha]) in line.iter_mut().zip(row(y)) {
                *word = i32::from_le_bytes([blue, green, red, alpha]);
            }
        });
        for scale in 1..=layout.last_scale() {
            let (woven, rest) = tiles.split_at_mut(layout.first_tile[scale as usize] as usize);
            reduce(woven, layout.copy(scale - 1), rest, layout.copy(scale));
        }
        Ok(Self { layout, texels })
    }

    /// The full-size image, as [`Self::new`] takes it.
    pub fn to_rgba(&self) -> Vec<u8> {
        let (copy, tiles): (_, &[Tile]) = (self.layout.copy(0), self.texels.as_chunks().0);
        let places = (0..copy.size[1]).flat_map(|y| (0..copy.size[0]).map(move |x| [x as usize, y as usize]));
        let texel = |[x, y]: [usize; 2]| {
            let tile = &tiles[copy.tile((x / TILE) as i32, (y / TILE) as i32) as usize];
            let [blue, green, red, alpha] = tile[y % TILE * TILE + x % TILE].to_le_bytes();
            [red, green, blue, alpha]
        };
        places.flat_map(texel).collect()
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

fn check_size(width: u32, height: u32) -> Result<()> {
    let fits = [width, height].iter().all(|side| (1..=Tapestry::MAX_SIDE).contains(side));
    if fits { Ok(()) } else { Err(Error::TextureSize { width, height }) }
}

/// Fills the first of `tiles` with a copy, whose lines of texels `fill` writes on request.
fn weave(tiles: &mut [Tile], copy: ReducedCopy, fill: impl Fn(usize, &mut [i32]) + Sync) {
    let ([width, height], [across, down]) = (copy.size.map(|n| n as usize), copy.tiles.map(|n| n as usize));
    let bands = tiles[..across * down].par_chunks_mut(across).with_min_len(LEAST_TILES_A_THREAD / across);
    bands.enumerate().for_each(|(band, tiles)| {
        let mut line = vec![0; across * TILE];
        for y in 0..TILE {
            fill((band * TILE + y) % height, &mut line[..width]);
            (width..line.len()).for_each(|x| line[x] = line[x - width]);
            for (tile, texels) in tiles.iter_mut().zip(line.as_chunks::<TILE>().0) {
                tile[y * TILE..][..TILE].copy_from_slice(texels);
            }
        }
    });
}

/// Weaves the next smaller copy, in which each texel is the average of those under it.
fn reduce(woven: &[Tile], from: ReducedCopy, tiles: &mut [Tile], to: ReducedCopy) {
    let line = |y: usize| {
        let band = &woven[from.tile(0, (y / TILE) as i32) as usize..][..from.tiles[0] as usize];
        let mut line = vec![[0; TILE]; band.len()];
        line.iter_mut().zip(band).for_each(|(texels, tile)| *texels = tile.as_chunks().0[y % TILE]);
        line.into_flattened()
    };
    if from.size == to.size.map(|side| 2 * side) {
        return weave(tiles, to, |y, reduced| {
            let (upper, lower) = (line(2 * y), line(2 * y + 1));
            let squares = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
            for (texel, (&[a, b], &[c, d])) in reduced.iter_mut().zip(squares) {
                *texel = average([a, b, c, d]);
            }
        });
    }
    let shares = |axis: usize, at| shares(at, from.size[axis] as usize, to.size[axis] as usize);
    let columns: Vec<_> = (0..to.size[0] as usize).map(|x| shares(0, x)).collect();
    weave(tiles, to, |y, reduced| {
        let [(a, p), (b, q), (c, r)] = shares(1, y).map(|(y, share)| (line(y), share));
        let channels = |texel: i32| texel.to_le_bytes().map(f32::from);
        let mix = |x: usize| weigh([(channels(a[x]), p), (channels(b[x]), q), (channels(c[x]), r)]);
        let mixed: Vec<_> = (0..a.len()).map(mix).collect();
        for (texel, column) in reduced.iter_mut().zip(&columns) {
            let channels = weigh(column.map(|(x, share)| (mixed[x], share)));
            *texel = i32::from_le_bytes(channels.map(|channel| (channel + 0.5) as u8));
        }
    });
}

/// Two channels at a time, each in half a word. Halves round to even, or every copy would be brighter.
fn average(square: [i32; 4]) -> i32 {
    let quarter = |shift: u32| {
        let sum: u32 = square.iter().map(|&texel| (texel as u32 >> shift) & 0x00ff_00ff).sum();
        ((sum + 0x0001_0001 + ((sum >> 2) & 0x0001_0001)) >> 2 & 0x00ff_00ff) << shift
    };
    (quarter(0) | quarter(8)) as i32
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
