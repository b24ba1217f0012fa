//! Large polygons that are long and thin. Their pieces would be nearly empty, so their spans join the short ones.

use super::polygons::Polygons;
use super::region::{COLUMNS, REGION};
use super::span_list::SpanList;
use super::spans::{self, Spans};
use crate::fill_rule::{self, Edge, SUBPIXELS};
use crate::lanes::*;

/// A sliver covers fewer pixels than this for each one of its length.
const THICKNESS: f32 = 4.0;

/// Which of the polygons are slivers.
#[inline(always)]
pub fn among<S: Simd>(polygons: &Polygons<S>) -> u32 {
    let [[left, right], [top, bottom]] = polygons.triangles.pixel_bounds();
    let length = (right - left).max(bottom - top).to_float::<Floats<S>>();
    strip_bits(polygons.triangles.area().simd_lt(length * (2.0 * THICKNESS * (SUBPIXELS * SUBPIXELS) as f32)))
}

/// Lists the spans of the polygon in `lane`.
#[inline(always)]
pub fn cover<S: Simd>(s: S, list: &mut SpanList, polygons: &Polygons<S>, edges: &[Edge<S>; 3], lane: usize) {
    let ([top, bottom], edges) = (each!(2, |end| polygons.bounds[1][end][lane]), Edge::splat(edges, lane));
    for top in (top..bottom + 1).step_by(strip_lanes::<S>()) {
        let rows = lane_numbers(s) + top;
        let [mut first, last] = fill_rule::inside(&edges, rows, [int(s, 0), int(s, REGION as i32 - 1)]);
        while let covered @ 1.. = strip_bits(first.simd_le(last) & rows.simd_le(bottom)) {
            let left = first & !15;
            let (line, extent) =
                (rows << COLUMNS.ilog2() | first >> 4, [first - left, (last - left).min(15)]);
            let spans =
                Spans::new(line & 0xff, int(s, lane as i32), extent, spans::pixels(extent, LANES as i32));
            list.add(polygons.gradients, spans, covered);
            first = left + LANES as i32;
        }
    }
}
