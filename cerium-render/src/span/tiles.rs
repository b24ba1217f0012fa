//! The DMA by which tiles reach the store, for the `tile_cache` and the `window` alike.

use crate::Insight;
use crate::tapestry::TILE;
use cerium_core::{Reach, Result, Rows, Spe};

/// All tapestries' tiles, as a span task reaches them.
#[derive(Clone, Copy)]
pub struct Tiles<'a> {
    pub spe: &'a Spe<'a>,
    pub texels: Reach<'a, i32>,
    pub insight: Option<Insight>,
}

impl Tiles<'_> {
    /// Gets a tile's top left `WIDTH` by `HEIGHT` texels, into rows that are `pitch` apart.
    #[inline(always)]
    pub fn get<const WIDTH: usize, const HEIGHT: usize>(
        self,
        tile: i32,
        local: &mut [i32],
        pitch: usize,
    ) -> Result {
        let rows = Rows { width: WIDTH, height: HEIGHT, main_stride: TILE, local_stride: pitch };
        self.spe.get_2d(self.texels, first_texel(tile), local, rows)
    }

    #[inline(always)]
    pub fn prefetch(self, tile: i32) {
        if let Ok(tile) = self.texels.slice(first_texel(tile)..first_texel(tile) + TILE * TILE) {
            self.spe.prefetch(tile, ..TILE * TILE);
        }
    }
}

#[inline(always)]
fn first_texel(tile: i32) -> usize {
    tile.cast_unsigned() as usize * TILE * TILE
}
