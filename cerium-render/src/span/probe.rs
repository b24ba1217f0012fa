//! Reads a texture at any places, through the tile cache. Pixel shaders and the sky need that.

use super::colour::Colours;
use super::tile_cache::TileCache;
use super::tiles::Tiles;
use crate::lanes::*;
use crate::paint::Paint;
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;

/// The most pixels that one [`Probe`] reads.
pub const PROBE: usize = 8 * LANES;

/// Places in a texture, to be read wherever they lie.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Probe {
    uv: [[i32; PROBE]; 2],
    /// Only their scales count.
    names: [i32; PROBE],
}

impl Probe {
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, line: usize, uv: [Floats<S>; 2], scales: Ints<S>) {
        each!(2, |axis| store::<S>(&mut self.uv[axis][line * LANES..], uv[axis]));
        store::<S>(&mut self.names[line * LANES..], scales << 12);
    }
}

/// Fills `texels` from the probe's first places.
#[simd]
#[inline(never)]
pub fn read<S: Simd>(
    s: S,
    (cache, tiles): (&mut TileCache, Tiles),
    paint: &Paint,
    Probe { uv, names }: &mut Probe,
    texels: &mut [i32],
) -> Result {
    let mut first = 0;
    while first < texels.len() {
        for squares in cache.fetch(s, tiles, paint, (uv, names), first..texels.len())? {
            let colours = Colours::read(paint.taps(), squares, load_strip(s, &uv[1][first..]).bitcast());
            store_strip::<S>(&mut texels[first..], colours.pack());
            first += strip_lanes::<S>();
        }
    }
    Ok(())
}

/// Reads a paint's texture at the first line of a probe. It is called, not inlined, so that a game does not
/// compile the tile cache again for each of its shaders.
pub type Reader<'a> = dyn FnMut(&Paint, &mut Probe, &mut Line) + 'a;
