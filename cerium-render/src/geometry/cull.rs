//! Drops the triangles that cannot show: those that face away, lie off the picture or miss every pixel.

use super::vertices::Vertices;
use crate::fill_rule::Triangles;
use crate::lanes::*;
use crate::meshlet::MAX_TRIANGLES;
use crate::polygon_pack::{BACK, X, Y};
use crate::view::View;

/// Triangles as a polygon pack holds them, with room to write a whole vector after the last.
pub type Survivors = [i32; MAX_TRIANGLES + LANES];

/// Which side of a draw's triangles shows.
#[derive(Clone, Copy)]
pub struct Facing {
    pub mirrored: bool,
    pub two_sided: bool,
}

/// The corners of sixteen triangle words, in the lowest six bits of each lane.
#[inline(always)]
pub fn corners<S: Simd>(triangles: Ints<S>) -> [Ints<S>; 3] {
    [triangles, triangles >> 8, triangles >> 16]
}

/// Keeps the triangles that may show, in order and turned clockwise. Returns how many.
#[inline(always)]
pub fn cull<S: Simd>(
    s: S,
    view: &View,
    facing: Facing,
    vertices: &Vertices,
    triangles: &[Line],
    survivors: &mut Survivors,
) -> usize {
    let mut count = 0;
    for line in triangles {
        let words = load(s, line);
        let corners = corners(words);
        let [x, y] =
            each!(2, |axis| each!(3, |i| look_up(vertices.planes[[X, Y][axis]].as_flattened(), corners[i])));
        let triangles = Triangles { x, y };

        let area = triangles.area();
        let (clockwise, counter_clockwise) = (area.simd_gt(0.0), area.simd_lt(0.0));
        let (front, back) =
            if facing.mirrored { (clockwise, counter_clockwise) } else { (counter_clockwise, clockwise) };
        let mut shows = if facing.two_sided { front | back } else { front };
        for ([first, last], size) in triangles.pixel_bounds().into_iter().zip(view.size) {
            shows &= first.max(0).simd_le(last.min(size - 1));
        }

        let turned = (words & 0xff) | (corners[1] & 0xff) << 16 | corners[2] << 8;
        let words = clockwise.select(words, turned);
        store::<S>(&mut survivors[count..], back.select(words | BACK, words).compress(shows));
        count += bits(shows).count_ones() as usize;
    }
    count
}
