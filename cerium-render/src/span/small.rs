//! Small polygons in, their spans out to the `span_list`.
//!
//! One such polygon would leave most lanes idle, so the spans of several share their vectors.

use super::polygons::{Pack, Polygons, Run};
use super::region::COLUMNS;
use super::spans::{self, Spans};
use super::{Shading, Tools, sieve};
use crate::fill_rule::{SMALL, Sides};
use crate::lanes::*;
use crate::paint::Coat;
use crate::polygon_pack::BACK;
use cerium_core::Result;

const MOST_COLUMNS: usize = (SMALL - 1).div_ceil(LANES) + 1;

/// Draws some small triangles, in order.
#[simd]
#[inline(never)]
pub fn draw<S: Simd>(s: S, shading: &mut Shading, tools: &mut Tools, pack: &Pack, run: Run) -> Result {
    align_stack();
    tools.queue.shade_sheer(s, shading)?;
    // Solid backs come in packs of their own, after the fronts that hide them.
    let (blended, mut run) = (tools.brush.paint.coat() == Coat::Blend, run);
    if !blended && run.words[0] & BACK != 0 {
        run = sieve::unhidden(s, shading.region, pack, run, &mut tools.gradients, &mut tools.unhidden);
    }
    for first in run.strips::<S>() {
        let mut polygons = Polygons::new(s, pack, run, first, &mut tools.gradients);
        let (lines, sides) = (Lines::new(&polygons, mask(s, polygons.lanes)), polygons.triangles.sides());
        let (list, mut next) = (&mut tools.list, 0);
        while next < lines.count {
            while next < lines.count && !list.is_full() {
                let spans = cover(&sides, lines.strip_from(next));
                list.add(
                    polygons.gradients,
                    spans,
                    strip_bits(spans.show()) & first_in_strip::<S>(lines.count - next),
                );
                next += strip_lanes::<S>();
            }
            list.flush(s, shading, &tools.brush, &mut polygons)?;
        }
    }
    shading.region.touch(if blended { 0 } else { pack.cells }, float(s, pack.nearest));
    Ok(())
}

/// All lines within the polygons' bounds, numbered polygon by polygon and column by column.
struct Lines<S: Simd> {
    count: usize,
    /// By polygon: the number of its first line, the region's number for that line, and its height.
    starts: Ints<S>,
    corners: Ints<S>,
    heights: Ints<S>,
}

impl<S: Simd> Lines<S> {
    #[inline(always)]
    fn new(polygons: &Polygons<S>, lanes: Mask<S>) -> Self {
        let [[left, right], [top, bottom]] = polygons.bounds;
        let heights = bottom - top + 1;
        let counts = lanes.select(heights * ((right >> 4) - (left >> 4) + 1), int(top.simd, 0));
        let ends = running_sums(counts);
        Self {
            count: ends[strip_lanes::<S>() - 1] as usize,
            starts: ends - counts,
            corners: top << COLUMNS.ilog2() | left >> 4,
            heights,
        }
    }

    /// For a strip of numbers from `first` on: the polygon, and the region's line.
    #[inline(always)]
    fn strip_from(&self, first: usize) -> [Ints<S>; 2] {
        let number = lane_numbers(self.starts.simd) + first as i32;
        // A binary search for the last polygon that starts no later.
        let mut polygon = int(number.simd, 0);
        for &step in &[8, 4, 2, 1][strips::<S>() - 1..] {
            polygon =
                pick_in_strip(self.starts, polygon + step).simd_le(number).select(polygon + step, polygon);
        }
        let (mut row, mut line, height) = (
            number - pick_in_strip(self.starts, polygon),
            pick_in_strip(self.corners, polygon),
            pick_in_strip(self.heights, polygon),
        );
        for _ in 1..MOST_COLUMNS {
            let further = row.simd_ge(height);
            (row, line) = (further.select(row - height, row), further.select(line + 1, line));
        }
        [polygon, (line + (row << COLUMNS.ilog2())) & 0xff]
    }
}

/// The spans of a strip of polygons on their lines.
#[inline(always)]
fn cover<S: Simd>(sides: &Sides<S>, [polygon, line]: [Ints<S>; 2]) -> Spans<S> {
    let (row, left) = ((line >> COLUMNS.ilog2()).to_float(), (line & (COLUMNS as i32 - 1)) << 4);
    let [first, last] = sides.pick(polygon).inside(row);
    let extent = [(first - left).max(0), (last - left).min(15)];
    Spans::new(line, polygon, extent, spans::pixels(extent, LANES as i32))
}
