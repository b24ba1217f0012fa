//! The way by which a region's pixels reach the picture.

use super::region::{COLUMNS, REGION, Region};
use crate::lanes::LANES;
use cerium_core::{Rect, Result, Spe};

#[derive(Clone, Copy)]
pub struct Outlet<'a> {
    pub spe: &'a Spe<'a>,
    pub pixels: Rect<'a, u32>,
}

impl Outlet<'_> {
    /// Prepares a line's place in main memory. Done line by line during shading, that hides most of the put.
    #[inline(always)]
    pub fn warm(self, line: usize) {
        self.spe.prefetch_rect(self.pixels, [line % COLUMNS * LANES, line / COLUMNS]);
    }

    #[inline(always)]
    pub fn put(self, region: &Region) -> Result {
        self.spe.put_rect(self.pixels, bytemuck::cast_slice(&region.colour), REGION)
    }
}
