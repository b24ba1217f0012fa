//! Gathers a meshlet's surviving triangles, and the vertices that they use, into a polygon pack.

use super::vertices::{Plane, Vertices};
use crate::fill_rule::pixels_between;
use crate::lanes::*;
use crate::meshlet::MAX_VERTICES;
use crate::polygon_pack::{CORNERS, DEPTH, HEADER_WORDS, Header, PolygonPack, X, Y};
use bytemuck::{Pod, Zeroable};
use fearless_simd::{u8x64, u64x8};

/// How much a finished pack holds, and where on the screen.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Extent {
    pub lines: u32,
    /// The first and last column, then row. They may lie off the picture.
    pub pixels: [[i32; 2]; 2],
    pub nearest: f32,
}

/// Fills `pack` with the first `header.triangles` of `triangles`, and the tints from `side` on.
#[inline(always)]
pub fn fill<S: Simd>(
    s: S,
    pack: &mut PolygonPack,
    mut header: Header,
    vertices: &Vertices,
    triangles: &[i32],
    side: usize,
) -> Extent {
    let (words, count) = (pack.as_flattened_mut(), header.triangles as usize);
    let used = triangles[..count].iter().fold(0_u64, |used, &triangle| {
        used | 1 << (triangle & 63) | 1 << (triangle >> 8 & 63) | 1 << (triangle >> 16 & 63)
    });
    header.vertices = used.count_ones() as u16;
    words[..HEADER_WORDS].copy_from_slice(bytemuck::cast_slice(&[header]));

    for index in header.square.first_plane()..header.varyings.end() {
        let plane = match index {
            Y => &vertices.shared,
            _ if index < header.varyings.tint(0) => &vertices.planes[index],
            _ => &vertices.planes[index - header.varyings.tint(0) + header.varyings.tint(side)],
        };
        let to = words[header.plane(index)..]
            .first_chunk_mut::<{ MAX_VERTICES + LANES }>()
            .expect("a pack has room");
        for (strip, first) in (0..MAX_VERTICES).step_by(strip_lanes::<S>()).enumerate() {
            let before = (used & ((1 << first) - 1)).count_ones() as usize;
            store_strip::<S>(&mut to[before..], squeeze(strip_of(s, plane, strip), (used >> first) as u32));
        }
    }

    let places = ranks(s, used);
    for first in (0..count).step_by(LANES) {
        let triangles = load(s, &triangles[first..]);
        let corners = places.swizzle_dyn((triangles & CORNERS).to_bytes()).bitcast::<Ints<S>>();
        store::<S>(
            &mut words[header.first_triangle() + first..],
            (corners & CORNERS) | (triangles & !CORNERS),
        );
    }

    // Depths that are not negative have the order of their bits, and the others lie past the far plane.
    let [x, y, depth] = ranges(s, each!(3, |i| &vertices.planes[[X, Y, DEPTH][i]]), used);
    let pixels = each!(2, |axis| {
        let [first, last] = pixels_between(int(s, [x, y][axis][0]), int(s, [x, y][axis][1]));
        [first[0], last[0]]
    });
    Extent {
        lines: (header.first_triangle() + count).div_ceil(LANES) as u32,
        pixels,
        nearest: f32::from_bits(depth[1].cast_unsigned()),
    }
}

/// For each of 64 bits, how many of those before it are set.
#[inline(always)]
fn ranks<S: Simd>(s: S, bits: u64) -> u8x64<S> {
    let ranks = u64x8::from_fn(s, |byte| {
        // The first product gives each bit a byte, and the second sums the bytes before each.
        let own = ((bits >> (8 * byte) & 0x7f) * 0x0002_0408_1020_4081) & 0x0101_0101_0101_0101;
        let before = u64::from((bits & ((1 << (8 * byte)) - 1)).count_ones());
        (own << 8 | before).wrapping_mul(0x0101_0101_0101_0101)
    });
    ranks.to_bytes()
}

/// The least and greatest number of each plane, among the `used` vertices.
#[inline(always)]
fn ranges<S: Simd>(s: S, planes: [&Plane; 3], used: u64) -> [[i32; 2]; 3] {
    let first = used.trailing_zeros() as usize % MAX_VERTICES;
    let spare = each!(3, |i| int(s, planes[i].as_flattened()[first]));
    let (mut low, mut high) = (spare, spare);
    for (strip, first) in (0..MAX_VERTICES).step_by(strip_lanes::<S>()).enumerate() {
        let numbers =
            each!(3, |i| mask(s, (used >> first) as u32).select(strip_of(s, planes[i], strip), spare[i]));
        (low, high) = (each!(3, |i| low[i].min(numbers[i])), each!(3, |i| high[i].max(numbers[i])));
    }
    each!(3, |i| [load_strip(s, &*low[i]).reduce_min(), load_strip(s, &*high[i]).reduce_max()])
}
