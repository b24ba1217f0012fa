//! What geometry tasks hand to span tasks: the part of one meshlet that may show, ready for the screen.
//!
//! A pack is a [`Header`], then planes that hold one number of every vertex, then the triangles. Packs keep
//! their shared vertices, which takes a quarter of the bytes that whole triangles would.

use crate::fill_rule::Triangles;
use crate::lanes::*;
use crate::meshlet::{MAX_TRIANGLES, MAX_VERTICES};
use crate::paint::Paint;
use crate::span::REGION;
use bytemuck::{Pod, Zeroable};
use cerium_core::PageAddress;

pub const X: usize = 0;
pub const Y: usize = 1;
pub const DEPTH: usize = 2;
/// The planes from here on are the [`Varyings`].
pub const VARYINGS: usize = 3;
pub const MAX_PLANES: usize = VARYINGS + 2 + 2 * (4 + 3);

pub const HEADER_WORDS: usize = size_of::<Header>() / 4;
/// Room for the largest pack, and for reading or writing a whole vector at its last word.
pub type PolygonPack = [Line; (HEADER_WORDS + MAX_PLANES * MAX_VERTICES + MAX_TRIANGLES) / LANES + 6];

/// One number of each triangle, with room to write a whole vector after the last.
pub type TriangleList = [i32; MAX_TRIANGLES + LANES];

/// A triangle is a word of three corners, a byte each and clockwise, and a byte of [`footprint`].
/// This bit, which no corner needs, says that it shows its back.
pub const BACK: i32 = 1 << 23;
/// Another such bit, for a triangle that is not [small](crate::fill_rule::SMALL).
pub const LARGE: i32 = 1 << 22;
/// The bits of the corners.
pub const CORNERS: i32 = 0x3f_3f3f;

/// Which regions sixteen triangles may touch, from their first and last column and row. Each axis has two bits
/// for the first region, and two for how many follow. So regions four apart look alike, which errs safely.
#[inline(always)]
pub fn footprint<S: Simd>(bounds: [[Ints<S>; 2]; 2]) -> Ints<S> {
    let [across, down] = each!(2, |axis| {
        let [first, last] = each!(2, |end| bounds[axis][end] >> REGION.ilog2());
        (first & 3) | (last - first).min(3) << 2
    });
    across << 24 | down << 28
}

/// Which of sixteen triangles may touch the region in some column and row.
#[inline(always)]
pub fn touches<S: Simd>(triangles: Ints<S>, region: [i32; 2]) -> Mask<S> {
    let [across, down] = each!(2, |axis| {
        let own = triangles >> (24 + 4 * axis as u32);
        ((region[axis] - own) & 3).simd_gt(own >> 2 & 3)
    });
    !(across | down)
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    /// The place in the draw list.
    pub draw: i32,
    pub material: u32,
    pub vertices: u16,
    pub triangles: u16,
    pub varyings: Varyings,
    pub square: Square,
}

/// Most meshlets fit a square of 2¹⁶ subpixels. Then x and y count from its corner, and share the plane of y.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Square {
    corner: [i32; 2],
    fits: u32,
}

impl Square {
    /// The square around the first of some vertices. Fills `shared` with what the plane of y is to hold.
    #[inline(always)]
    pub fn around<S: Simd>(s: S, [x, y]: [&[Line]; 2], shared: &mut [Line]) -> Self {
        let (corner, mut beyond) =
            ([x, y].map(|plane| plane.first().map_or(0, |line| line[0] - (1 << 15))), int(s, 0));
        for ((x, y), shared) in x.iter().zip(y).zip(&mut *shared) {
            let (x, y) = (load(s, x) - corner[0], load(s, y) - corner[1]);
            store::<S>(shared, x | y << 16);
            beyond |= x | y;
        }
        let fits = (beyond >> 16).simd_eq(0).all_true();
        if !fits {
            shared[..y.len()].copy_from_slice(y);
        }
        Self { corner, fits: fits.into() }
    }

    /// The first plane that a pack needs.
    #[inline(always)]
    pub fn first_plane(self) -> usize {
        if self.fits == 0 { X } else { Y }
    }

    /// A strip of triangles, from their corners' entries in the plane of y. It looks in that of `x` if it must.
    #[inline(always)]
    pub fn triangles<S: Simd>(self, s: S, shared: [Ints<S>; 3], x: &[i32], words: &[i32]) -> Triangles<S> {
        if self.fits == 0 {
            return Triangles { x: look_up(s, [x], words)[0], y: shared };
        }
        let x = each!(3, |i| (shared[i] & 0xffff) + self.corner[0]);
        Triangles { x, y: each!(3, |i| (shared[i].cast_unsigned() >> 16).cast_signed() + self.corner[1]) }
    }
}

impl Header {
    /// The word at which a plane starts.
    #[inline(always)]
    pub fn plane(&self, plane: usize) -> usize {
        HEADER_WORDS + plane.saturating_sub(self.square.first_plane()) * self.vertices as usize
    }

    #[inline(always)]
    pub fn first_triangle(&self) -> usize {
        self.plane(self.varyings.end())
    }
}

/// The numbers that are interpolated across a pack's triangles. A pack holds only those that it needs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Varyings {
    /// 2 with a texture or a pixel shader, else 0.
    pub uvs: u8,
    /// 4 with colours, 1 for light alone, else 0.
    pub tints: u8,
    /// 3 with a pixel shader, else 0. They follow the tints.
    pub normals: u8,
    /// 2 if the back has tints and normals of its own, else 1.
    pub sides: u8,
}

impl Varyings {
    #[inline(always)]
    pub fn new(paint: &Paint, coloured: bool) -> Self {
        Self {
            uvs: 2 * u8::from(paint.is_textured() || paint.has_pixel_shader()),
            tints: if coloured { 4 } else { paint.is_lit().into() },
            normals: 3 * u8::from(paint.has_pixel_shader()),
            sides: 1 + u8::from((paint.is_lit() || paint.has_pixel_shader()) && paint.is_two_sided()),
        }
    }

    /// The first plane of the front's tints (side 0) or the back's.
    #[inline(always)]
    pub fn tint(self, side: usize) -> usize {
        VARYINGS + self.uvs as usize + side * (self.tints + self.normals) as usize
    }

    /// How many planes the pack has.
    #[inline(always)]
    pub fn end(self) -> usize {
        self.tint(self.sides as usize)
    }
}

/// A bin's note of a pack: enough to tell whether a region needs it. There is a bin for each row of regions.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Label {
    pub address: PageAddress,
    /// The depth of the nearest vertex.
    pub nearest: f32,
    /// The first and last column of pixels.
    pub columns: [u16; 2],
    /// The first and last row, counted from the top of the bin.
    pub rows: [u8; 2],
    pub lines: u16,
}
