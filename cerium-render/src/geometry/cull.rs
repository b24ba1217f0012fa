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
    for strip in triangles.as_flattened().chunks_exact(strip_lanes::<S>()) {
        let words = load_strip(s, strip);
        let [x, y] = look_up(s, [X, Y].map(|axis| vertices.planes[axis].as_flattened()), strip);
        let triangles = Triangles { x, y };

        let area = triangles.area();
        let (clockwise, whole) = (area.simd_gt(0.0), triangles.pixel_bounds());
        let back = clockwise.to_vector() ^ -i32::from(facing.mirrored);
        let bounds = each!(2, |axis| [whole[axis][0].max(0), whole[axis][1].min(view.size[axis] - 1)]);
        let [x, y] = each!(2, |axis| {
            let [a, b, c] = [x, y][axis];
            [a, clockwise.select(b, c), clockwise.select(c, b)]
        });
        let turned_away = back & (i32::from(facing.two_sided) - 1);
        let outside = (bounds[0][1] - bounds[0][0]) | (bounds[1][1] - bounds[1][0]);
        let hidden = (turned_away | outside).simd_lt(0) | area.simd_eq(0.0) | Triangles { x, y }.slip_through(whole);

        let words = clockwise.select(words, shuffle(words, [0, 2, 1, 3]).bitcast());
        let shows = strip_bits(!hidden);
        store_strip::<S>(&mut survivors[count..], squeeze(words | (back & BACK) | reach(bounds), shows));
        count += shows.count_ones() as usize;
    }
    count
}
