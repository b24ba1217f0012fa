//! Drops the triangles that cannot show: those that face away, lie off the picture or miss every pixel.

use super::vertices::Vertices;
use crate::fill_rule::Triangles;
use crate::lanes::*;
use crate::meshlet::MAX_TRIANGLES;
use crate::polygon_pack::{BACK, X, Y, reach};
use crate::view::View;

/// Triangles as a polygon pack holds them, with room to write a whole vector after the last.
pub type Survivors = [i32; MAX_TRIANGLES + LANES];

/// Which side of a draw's triangles shows.
#[derive(Clone, Copy)]
pub struct Facing {
    pub mirrored: bool,
    pub two_sided: bool,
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
        let [x, y] = look_up(s, [X, Y].map(|axis| vertices.planes[axis].as_flattened()), line);
        let triangles = Triangles { x, y };

        let area = triangles.area();
        let (clockwise, counter_clockwise) = (area.simd_gt(0.0), area.simd_lt(0.0));
        let (front, back) =
            if facing.mirrored { (clockwise, counter_clockwise) } else { (counter_clockwise, clockwise) };
        let mut shows = if facing.two_sided { front | back } else { front };
        let bounds = triangles.pixel_bounds();
        let bounds = each!(2, |axis| [bounds[axis][0].max(0), bounds[axis][1].min(view.size[axis] - 1)]);
        shows &= bounds[0][0].simd_le(bounds[0][1]) & bounds[1][0].simd_le(bounds[1][1]);

        let words = clockwise.select(words, shuffle(words, [0, 2, 1, 3]).bitcast());
        append(&mut survivors[count..], words | (back.to_vector() & BACK) | reach(bounds), shows);
        count += bits(shows).count_ones() as usize;
    }
    count
}
