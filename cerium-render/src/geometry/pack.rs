//! Gathers a meshlet's surviving triangles, and the vertices that they use, into a polygon pack.

use super::vertices::{Plane, Vertices};
use crate::fill_rule::pixels_between;
use crate::lanes::*;
use crate::polygon_pack::{DEPTH, HEADER_WORDS, Header, PolygonPack, X, Y};

/// How much a finished pack holds, and where on the screen.
pub struct Extent {
    pub lines: usize,
    /// The first and last column, then row. They may lie off the picture.
    pub pixels: [[i32; 2]; 2],
    pub nearest: f32,
}

/// Fills `pack` with the first `header.triangles` of `triangles`.
#[inline(always)]
pub fn fill<S: Simd>(
    s: S,
    pack: &mut PolygonPack,
    mut header: Header,
    vertices: &Vertices,
    triangles: &[i32],
) -> Extent {
    let (words, count) = (pack.as_flattened_mut(), header.triangles as usize);
    let used = triangles[..count].iter().fold(0_u64, |used, &triangle| {
        used | 1 << (triangle & 63) | 1 << (triangle >> 8 & 63) | 1 << (triangle >> 16 & 63)
    });
    header.vertices = used.count_ones() as u16;
    words[..HEADER_WORDS].copy_from_slice(bytemuck::cast_slice(&[header]));

    let lanes = each!(4, |line| mask(s, (used >> (line * LANES)) as u32 & 0xffff));
    let starts = each!(4, |line| (used & ((1 << (line * LANES)) - 1)).count_ones() as usize);
    for (index, plane) in vertices.planes[..header.varyings.end()].iter().enumerate() {
        let to = &mut words[header.plane(index)..];
        each!(4, |line| append(&mut to[starts[line]..], load(s, &plane[line]), lanes[line]));
    }

    let places: Plane = each!(4, |line| *(lane_numbers(s) + starts[line] as i32).expand(lanes[line]));
    for first in (0..count).step_by(LANES) {
        let [[a, b, c]] = look_up(s, [places.as_flattened()], &triangles[first..]);
        let triangles = load(s, &triangles[first..]);
        store::<S>(
            &mut words[header.first_triangle() + first..],
            a | b << 8 | c << 16 | (triangles & !0x3f3f3f),
        );
    }

    // Depths that are not negative have the order of their bits, and the others lie past the far plane.
    let [x, y, depth] = each!(3, |i| range(s, &vertices.planes[[X, Y, DEPTH][i]], lanes));
    let pixels = each!(2, |axis| {
        let [first, last] = pixels_between(int(s, [x, y][axis][0]), int(s, [x, y][axis][1]));
        [first[0], last[0]]
    });
    Extent {
        lines: (header.first_triangle() + count).div_ceil(LANES),
        pixels,
        nearest: f32::from_bits(depth[1].cast_unsigned()),
    }
}

/// The least and greatest number in some lanes of a plane.
#[inline(always)]
fn range<S: Simd>(s: S, plane: &Plane, lanes: [Mask<S>; 4]) -> [i32; 2] {
    let (mut low, mut high) = (int(s, i32::MAX), int(s, i32::MIN));
    for (line, lanes) in plane.iter().zip(lanes) {
        low = lanes.select(low.min(load(s, line)), low);
        high = lanes.select(high.max(load(s, line)), high);
    }
    [low.reduce_min(), high.reduce_max()]
}
