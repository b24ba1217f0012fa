//! The tiles of an image that a patch needs, row by row in the store.

use crate::canvas::mark::Image;
use crate::lanes::LANES;
use crate::tapestry::TILE;
use cerium_core::{Reach, Result, Rows, Spe};
use glam::IVec2;

/// A pixel crosses at most √2 texels, and a turned region is √2 times as wide: 128 texels, and a few to spare.
const MOST_TILES_A_SIDE: usize = 18;
/// An image of no more tiles comes whole, since the next mark is likely to be another part of the same.
const SMALL: i32 = 25;
/// Strips and squares of texels may hang over the last row.
const TEXELS: usize = (MOST_TILES_A_SIDE * TILE + 2) * MOST_TILES_A_SIDE * TILE + LANES;

pub struct Window<'a> {
    spe: &'a Spe<'a>,
    atlas: Reach<'a, i32>,
    pub texels: &'a mut [i32; TEXELS],
    /// The copy that it shows, by its first tile.
    copy: Option<i32>,
    /// The first column and row of the copy's tiles that it shows, and the last.
    tiles: [IVec2; 2],
}

impl<'a> Window<'a> {
    pub fn new(spe: &'a Spe, atlas: Reach<'a, i32>) -> Result<Self> {
        Ok(Self { spe, atlas, texels: spe.alloc_one_stale()?, copy: None, tiles: [IVec2::ZERO; 2] })
    }

    /// From one row of texels to the next.
    #[inline(always)]
    pub fn pitch(&self) -> i32 {
        (self.tiles[1].x - self.tiles[0].x + 1) * TILE as i32
    }

    /// Where the copy's top left texel would lie.
    #[inline(always)]
    pub fn origin(&self) -> i32 {
        -(self.tiles[0].y * self.pitch() + self.tiles[0].x) * TILE as i32
    }

    /// Shows at least the texels from one corner to the other.
    #[inline(always)]
    pub fn show(&mut self, image: &Image, corners: [IVec2; 2]) -> Result {
        let tiles = |corners: [IVec2; 2]| corners.map(|texel| texel >> TILE.ilog2());
        let (wanted, whole) = (tiles(corners), tiles(image.corners()));
        let is_shown = (wanted[0].cmpge(self.tiles[0]) & wanted[1].cmple(self.tiles[1])).all();
        if is_shown && self.copy == Some(image.first_tile) {
            return Ok(());
        }
        self.copy = Some(image.first_tile);
        self.tiles = if (whole[1] - whole[0] + 1).element_product() <= SMALL { whole } else { wanted };

        let ([first, last], pitch) = (self.tiles, self.pitch() as usize);
        let rows = Rows { width: TILE, height: TILE, main_stride: TILE, local_stride: pitch };
        for (down, row) in (first.y..last.y + 1).enumerate() {
            for (across, column) in (first.x..last.x + 1).enumerate() {
                let tile = (image.first_tile + row * image.tiles_across + column) as usize;
                let local = &mut self.texels[(down * pitch + across) * TILE..];
                self.spe.get_2d(self.atlas, tile * TILE * TILE, local, rows)?;
            }
        }
        Ok(())
    }
}
