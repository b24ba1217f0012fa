//! Paint tasks: one region's pixels and marks in, its pixels out.
//!
//! A mark is painted in columns one strip wide. Each pixel's result depends only on its own place.

mod image;
mod shape;
mod window;

use super::mark::{Ink, Kind, Mark};
use crate::lanes::*;
use crate::span::REGION;
use crate::span::colour::{Colours, Tint};
use cerium_core::{Reach, Rect, Result, Spe};
use glam::{IVec2, Vec2};

/// A strip may start at a region's last pixel.
const PITCH: usize = REGION + LANES;
/// How many marks come into the store together.
const HELPING: usize = 64;

/// A note for each pixel of a column, which one loop leaves for the next.
type Column = [i32; REGION * LANES];

/// What a paint task declares: the bins, the marks, the atlas's texels, and its region.
pub type Sources<'a> = (Reach<'a, u32>, Reach<'a, Mark>, Reach<'a, i32>, Rect<'a, u32>);

/// A region's pixels. They come into the store when the first mark needs them.
struct Region<'a> {
    spe: &'a Spe<'a>,
    main: Rect<'a, u32>,
    pixels: &'a mut [i32; PITCH * REGION],
    /// Its place in the picture.
    area: Patch,
    is_open: bool,
}

impl Region<'_> {
    #[inline(always)]
    fn open(&mut self) -> Result {
        if std::mem::replace(&mut self.is_open, true) { Ok(()) } else { self.fetch() }
    }

    #[inline(never)]
    fn fetch(&mut self) -> Result {
        self.spe.get_rect(self.main, bytemuck::cast_slice_mut(self.pixels), PITCH)
    }

    /// The rows of a patch, from the picture's column `x` on.
    #[inline(always)]
    fn rows(&mut self, patch: Patch, x: i32) -> impl Iterator<Item = &mut [i32]> {
        let start = IVec2::new(x, patch.first.y) - self.area.first;
        let rows = &mut self.pixels.as_chunks_mut::<PITCH>().0[start.y as usize..][..patch.size().y as usize];
        rows.iter_mut().map(move |row| &mut row[start.x as usize % REGION..][..LANES])
    }
}

/// A rectangle of the picture's pixels.
#[derive(Clone, Copy, PartialEq)]
struct Patch {
    first: IVec2,
    end: IVec2,
}

impl Patch {
    #[inline(always)]
    fn size(self) -> IVec2 {
        self.end - self.first
    }

    #[inline(always)]
    fn centre(self) -> Vec2 {
        (self.first + self.end).as_vec2() / 2.0
    }

    /// Where each of its columns of strips starts.
    #[inline(always)]
    fn columns<S: Simd>(self) -> impl Iterator<Item = i32> {
        (self.first.x..self.end.x).step_by(strip_lanes::<S>())
    }

    /// For the strip that starts at `x`: the centres of its pixels, and `ink` for those that are in the patch.
    #[inline(always)]
    fn strip<S: Simd>(self, s: S, x: i32, ink: Ink) -> (Floats<S>, Tint<S>) {
        let columns = lane_numbers(s) + x;
        let (inside, ink) = (columns.simd_lt(self.end.x), bytemuck::must_cast::<_, [i32; 2]>(ink));
        let tint = Tint(each!(2, |half| inside.select(int(s, ink[half]), int(s, 0)).bitcast()));
        (columns.to_float::<Floats<S>>() + 0.5, tint)
    }
}

#[simd]
pub fn task<S: Simd>(s: S, spe: &Spe, (bins, marks, texels, main): Sources) -> Result {
    let list = spe.alloc_stale::<u32>(HELPING)?;
    spe.get(bins, spe.index(), &mut list[..2])?;
    let (start, end) = (list[0] as usize, list[1] as usize);
    if start == end {
        return Ok(());
    }
    let [first, size] = [main.origin(), main.size()].map(|[x, y]| IVec2::new(x as i32, y as i32));
    let area = Patch { first, end: first + size };
    let mut region = Region { spe, main, pixels: spe.alloc_one_stale()?, area, is_open: false };
    let (helping, mut easel) = (spe.alloc_stale::<Mark>(HELPING)?, image::Easel::new(spe, texels)?);
    let covers = spe.alloc_one_stale()?;

    for next in (start..end).step_by(HELPING) {
        let list = &mut list[..HELPING.min(end - next)];
        spe.get(bins, next, list)?;
        for (&index, mark) in list.iter().zip(helping.chunks_exact_mut(1)) {
            spe.get(marks, index as usize, mark)?;
        }
        for mark in &helping[..list.len()] {
            let [first, end] = mark.bounds.map(|[x, y]| IVec2::new(x.into(), y.into()));
            let patch = Patch { first: first.max(area.first), end: end.min(area.end) };
            match mark.kind {
                // The mark may have been made for a larger picture.
                _ if patch.size().min_element() <= 0 => {}
                Kind::PLATE | Kind::TRIANGLE => shape::paint(s, &mut region, covers, mark, patch)?,
                _ => image::paint(s, &mut region, &mut easel, mark, patch)?,
            }
        }
    }
    if region.is_open { spe.put_rect(main, bytemuck::cast_slice(region.pixels), PITCH) } else { Ok(()) }
}

/// Clamps to between none and all.
#[inline(always)]
fn share<S: Simd>(value: Floats<S>) -> Floats<S> {
    bound(value, 0.0, 1.0)
}

/// A [`share`] in both halves of each lane, as [`times_fraction`] takes it.
#[inline(always)]
fn fraction<S: Simd>(share: Floats<S>) -> Pairs<S> {
    shuffle((share * f32::from(Ink::FULL)).to_int(), [0, 1, 0, 1])
}

#[inline(always)]
fn thinned<S: Simd>(tint: Tint<S>, by: Pairs<S>) -> Tint<S> {
    Tint(each!(2, |half| times_fraction(tint.0[half], by)))
}

/// Lays colours, already multiplied by their alphas, over a strip of pixels.
#[inline(always)]
fn lay<S: Simd>(s: S, pixels: &mut [i32], colours: Colours<S>) {
    // Alpha in both bytes is 257 times alpha, so 255 leaves nothing of what is behind.
    let kept = ((shuffle(colours.0[1].bitcast(), [2; 4]) ^ -1).cast_unsigned() >> 1).cast_signed();
    let behind = split_bytes(load_strip(s, pixels));
    let sum = Colours(each!(2, |half| (colours.0[half] + times_fraction(behind[half], kept)).min(255)));
    store_strip::<S>(pixels, sum.pack() & 0xff_ffff);
}
