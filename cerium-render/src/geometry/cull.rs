//! Drops the triangles that cannot show: those that face away, lie off the picture or miss every pixel.

use super::vertices::Vertices;
use crate::fill_rule::{SMALL, Triangles};
use crate::lanes::*;
use crate::meshlet::MAX_TRIANGLES;
use crate::polygon_pack::{BACK, LARGE, Square, TriangleList, X, footprint};
use crate::view::View;
use bytemuck::{Pod, Zeroable};

/// The triangles that may show.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Survivors {
    /// As a polygon pack holds them, in two lists.
    pub words: [TriangleList; 2],
    /// Between the two sieves, the x and y of their corners.
    corners: [[TriangleList; 3]; 2],
}

/// Which side of a draw's triangles shows.
#[derive(Clone, Copy)]
pub struct Facing {
    pub mirrored: bool,
    pub two_sided: bool,
    /// Whether those that show their backs go to the second list.
    pub backs_apart: bool,
}

/// Keeps the triangles that may show, in order and turned clockwise. Returns how many each list has.
#[inline(always)]
pub fn cull<S: Simd>(
    s: S,
    view: &View,
    facing: Facing,
    (vertices, square): (&Vertices, Square),
    triangles: &[Line],
    Survivors { words: [list, backs], corners }: &mut Survivors,
) -> [usize; 2] {
    let mut facing_us = 0;
    for strip in triangles.as_flattened().chunks_exact(strip_lanes::<S>()) {
        let [shared] = look_up(s, [vertices.shared.as_flattened()], strip);
        let Triangles { x, y } = square.triangles(s, shared, vertices.planes[X].as_flattened(), strip);
        let (area, words) = (Triangles { x, y }.area(), load_strip(s, strip));
        let clockwise = area.simd_gt(0.0);
        let back = clockwise.to_vector() ^ -i32::from(facing.mirrored);
        let shows = strip_bits((back & (i32::from(facing.two_sided) - 1)).simd_ge(0) & area.simd_ne(0.0));

        let words = clockwise.select(words, shuffle(words, [0, 2, 1, 3]).bitcast()) | (back & BACK);
        let end = facing_us.min(MAX_TRIANGLES);
        store_strip::<S>(&mut list[end..], squeeze(words, shows));
        each!(2, |axis| {
            let [a, b, c] = [x, y][axis];
            let turned = [a, clockwise.select(b, c), clockwise.select(c, b)];
            each!(3, |i| store_strip::<S>(&mut corners[axis][i][end..], squeeze(turned[i], shows)))
        });
        facing_us += shows.count_ones() as usize;
    }

    let mut counts = [0; 2];
    for first in (0..facing_us.min(MAX_TRIANGLES)).step_by(strip_lanes::<S>()) {
        let [x, y] = each!(2, |axis| each!(3, |i| load_strip(s, &corners[axis][i][first..])));
        let triangles = Triangles { x, y };
        let whole = triangles.pixel_bounds();
        let bounds = each!(2, |axis| [whole[axis][0].max(0), whole[axis][1].min(view.size[axis] - 1)]);
        let empty = ((bounds[0][1] - bounds[0][0]) | (bounds[1][1] - bounds[1][0])).simd_lt(0);
        let shows =
            !strip_bits(empty | triangles.slip_through(whole)) & first_in_strip::<S>(facing_us - first);
        let large = (whole[0][1] - whole[0][0]).max(whole[1][1] - whole[1][0]).simd_ge(SMALL as i32);
        let words = load_strip(s, &list[first..]) | (large.to_vector() & LARGE) | footprint(bounds);
        let apart = if facing.backs_apart { strip_bits((words & BACK).simd_ne(0)) } else { 0 };
        each!(2, |i| {
            let wanted = shows & [!apart, apart][i];
            store_strip::<S>(&mut [&mut *list, &mut *backs][i][counts[i]..], squeeze(words, wanted));
            counts[i] += wanted.count_ones() as usize;
        });
    }
    counts
}
