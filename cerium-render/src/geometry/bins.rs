//! Sends polygon packs to main memory, and lists each in the bin of every row of regions that it touches.

use super::pack::Extent;
use crate::lanes::{LANES, Line, each};
use crate::polygon_pack::Label;
use crate::span::REGION;
use bytemuck::{Pod, Zeroable};
use cerium_core::{Appender, PageAddress, Result, Spe};

/// Labels leave the store in pages of up to this many.
pub const PAGE: usize = 64;

pub struct Bins<'a> {
    spe: &'a Spe<'a>,
    packs: Appender<'a>,
    size: [i32; 2],
    pages: &'a mut [[Label; PAGE]],
    counts: &'a mut [usize],
    /// Packs that are sent but not yet listed, and how many.
    held: &'a mut [Sent; LANES],
    holding: usize,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Sent {
    address: PageAddress,
    extent: Extent,
}

impl<'a> Bins<'a> {
    /// For a picture of `size`.
    pub fn new(spe: &'a Spe, packs: Appender<'a>, size: [i32; 2]) -> Result<Self> {
        let bins = (size[1] as usize).div_ceil(REGION);
        Ok(Self {
            spe,
            packs,
            size,
            pages: spe.alloc_stale(bins)?,
            counts: spe.alloc(bins)?,
            held: spe.alloc_one_stale()?,
            holding: 0,
        })
    }

    /// Sends a pack. One that comes `late` is listed only by [`Self::catch_up`].
    #[inline(always)]
    pub fn add(&mut self, pack: &[Line], extent: Extent, late: bool) -> Result {
        let sent =
            Sent { address: self.spe.append_unlisted(&self.packs, &pack[..extent.lines as usize])?, extent };
        if late && self.holding < LANES {
            self.held[self.holding] = sent;
            self.holding += 1;
            return Ok(());
        }
        self.list(sent)
    }

    /// Sends a pack of sixteen small things that may lie far apart, given the first and last column and row of each.
    /// It is listed only for the regions that they touch, or every region between them would fetch it.
    #[inline(never)]
    pub fn add_scattered(
        &mut self,
        pack: &[Line],
        extent: Extent,
        [columns, rows]: [[Line; 2]; 2],
    ) -> Result {
        let address = self.spe.append_unlisted(&self.packs, &pack[..extent.lines as usize])?;
        let regions = |axis: usize, [first, last]: [i32; 2]| {
            let (first, last) = (first.max(0), last.min(self.size[axis] - 1));
            let [from, to] = [first, last].map(|pixel| (pixel >> REGION.ilog2()) as u32);
            if first <= last { (u128::MAX << from) & (u128::MAX >> (127 - to)) } else { 0 }
        };
        let touched: [[u128; 2]; LANES] = std::array::from_fn(|lane| {
            [regions(0, [columns[0][lane], columns[1][lane]]), regions(1, [rows[0][lane], rows[1][lane]])]
        });
        for [top, bottom] in runs(touched.iter().fold(0, |rows, [_, own]| rows | own)) {
            for bin in top..=bottom {
                let in_bin = touched.iter().filter(|[_, rows]| rows >> bin & 1 == 1);
                for run in runs(in_bin.fold(0, |columns, [own, _]| columns | own)) {
                    let pixels = each!(2, |axis| {
                        let ([first, last], [low, high]) = ([run, [bin; 2]][axis], extent.pixels[axis]);
                        [low.max(first * REGION as i32), high.min((last + 1) * REGION as i32 - 1)]
                    });
                    if pixels.iter().all(|[first, last]| first <= last) {
                        self.list(Sent { address, extent: Extent { pixels, ..extent } })?;
                    }
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn catch_up(&mut self) -> Result {
        for index in 0..std::mem::take(&mut self.holding) {
            self.list(self.held[index])?;
        }
        Ok(())
    }

    #[inline(always)]
    fn list(&mut self, Sent { address, extent }: Sent) -> Result {
        let [columns, [top, bottom]] = each!(2, |axis| each!(2, |end| extent.pixels[axis][end]
            .min(self.size[axis] - 1)
            .max(0) as usize));
        for bin in top / REGION..bottom / REGION + 1 {
            let rows =
                [top.saturating_sub(bin * REGION) as u8, (bottom - bin * REGION).min(REGION - 1) as u8];
            let (columns, lines) = (columns.map(|column| column as u16), extent.lines as u16);
            self.pages[bin][self.counts[bin]] =
                Label { address, nearest: extent.nearest, columns, rows, lines };
            self.counts[bin] += 1;
            if self.counts[bin] == PAGE {
                self.send(bin)?;
            }
        }
        Ok(())
    }

    /// Sends the pages that are not full.
    pub fn finish(mut self) -> Result {
        (0..self.counts.len()).try_for_each(|bin| self.send(bin))
    }

    fn send(&mut self, bin: usize) -> Result {
        let count = std::mem::take(&mut self.counts[bin]);
        if count > 0 {
            self.spe.append(&self.packs, bin, &self.pages[bin][..count])?;
        }
        Ok(())
    }
}

/// The first and last bit of each run of set bits.
fn runs(mut bits: u128) -> impl Iterator<Item = [i32; 2]> {
    std::iter::from_fn(move || {
        let first = std::num::NonZero::new(bits)?.trailing_zeros();
        let length = (bits >> first).trailing_ones();
        bits &= bits.wrapping_add(1 << first);
        Some([first, first + length - 1].map(u32::cast_signed))
    })
}
