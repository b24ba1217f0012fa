//! Small polygons. Each would leave most lanes idle, so the spans of sixteen share their vectors.

use super::planes::DEPTH;
use super::polygons::{Polygons, SMALL};
use super::region::{COLUMNS, xs};
use super::spans::{self, Spans};
use super::{Brush, Canvas};
use crate::fill_rule::{self, Edge};
use crate::lanes::*;
use crate::material::Coat;
use cerium_core::Result;

/// Room for every line that sixteen small polygons can touch, and for writing past the last.
pub type Lines = [i32; LANES * (SMALL * (SMALL.div_ceil(LANES) + 1) + 2)];

/// Draws the polygons in `lanes`, in order.
#[inline(always)]
pub fn draw<S: Simd>(
    s: S,
    canvas: &mut Canvas,
    list: &mut Lines,
    brush: &Brush,
    polygons: &mut Polygons<S>,
    lanes: u32,
) -> Result {
    let lines = list_lines(s, polygons, lanes, list);
    let (draw, opaque) = (int(s, brush.draw), brush.paint.coat() == Coat::Opaque);
    // The spans that show replace the lines, which have been read by then.
    let mut count = 0;
    for first in (0..lines).step_by(LANES) {
        let (spans, rows) = cover(polygons, load(s, &list[first..]));
        let depth = polygons.planes.pick(DEPTH, spans.polygon());
        let (words, starts, steps) = (*spans.0, *depth.on_row(rows), *depth.dx);
        for i in ones(bits((spans.0 >> 16).simd_ne(0)) & first_lanes(lines - first)) {
            let (line, covered) = spans::unpack(words[i]);
            let depth = xs(s, line) * steps[i] + starts[i];
            let shows = canvas.region.test(line, mask(s, covered), depth, draw);
            if opaque {
                canvas.region.claim(line, shows, depth, draw);
                canvas.region.stop_waiting(line, bits(shows));
            }
            list[count] = (words[i] & 0xffff) | (bits(shows) << 16).cast_signed();
            count += usize::from(bits(shows) != 0);
        }
    }
    if count > 0 {
        polygons.set_up_varyings();
    }
    for first in (0..count).step_by(LANES) {
        let spans = Spans(load(s, &list[first..]));
        canvas.add_to_batch(brush, polygons.planes, spans, (count - first).min(LANES))?;
    }
    Ok(())
}

/// Lists the lines within each polygon's bounds, as spans without pixels. Returns how many.
#[inline(always)]
fn list_lines<S: Simd>(s: S, polygons: &Polygons<S>, lanes: u32, list: &mut Lines) -> usize {
    let [[left, right], [top, bottom]] = polygons.bounds;
    let tops = *(lane_numbers(s) << 8 | top << COLUMNS.ilog2() | left >> 4);
    let (heights, more_columns) = (*(bottom - top + 1), *((right >> 4) - (left >> 4)));
    let downwards = lane_numbers(s) * COLUMNS as i32;
    let mut count = 0;
    for lane in ones(lanes) {
        for column in 0..more_columns[lane] + 1 {
            for row in (0..SMALL).step_by(LANES) {
                store::<S>(
                    &mut list[count + row..],
                    downwards + (tops[lane] + column + (row * COLUMNS) as i32),
                );
            }
            count += heights[lane] as usize;
        }
    }
    count
}

/// The spans on sixteen listed lines, and their rows.
#[inline(always)]
fn cover<S: Simd>(polygons: &Polygons<S>, lines: Ints<S>) -> (Spans<S>, Floats<S>) {
    let (polygon, line) = (lines >> 8, lines & 0xff);
    let (row, left) = (line >> COLUMNS.ilog2(), (line & (COLUMNS as i32 - 1)) << 4);
    let edges = each!(3, |i| {
        let Edge { at, dx, dy } = polygons.edges[i];
        Edge { at: pick(at, polygon), dx: pick(dx, polygon), dy: pick(dy, polygon) }
    });
    let [first, last] = fill_rule::inside(&edges, row, [left, left + 15]);
    let extent = [first - left, last - left];
    (Spans::new(line, polygon, extent, spans::pixels(extent)), row.to_float())
}
