//! Small polygons. Each would leave most lanes idle, so the spans of several share their vectors.

use super::planes::{DEPTH, Planes};
use super::polygons::{Pack, Polygons, Run};
use super::region::{COLUMNS, REGION, Region, xs};
use super::spans::{self, Spans};
use super::{Brush, Canvas, Tools, sieve};
use crate::fill_rule::{SMALL, Sides};
use crate::lanes::*;
use crate::material::Coat;
use crate::polygon_pack::BACK;
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;

/// Spans are tested and handed on once there are this many.
const HELPING: usize = 128;
/// A sliver may add one on every line before that is noticed, and vectors are written whole.
const ROOM: usize = HELPING + REGION * COLUMNS + LANES;
const MOST_COLUMNS: usize = (SMALL - 1).div_ceil(LANES) + 1;

/// Spans on their way through the depth test.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct List {
    spans: [i32; ROOM],
    /// The depth at the start of each one's row, and its step.
    depths: [[i32; ROOM]; 2],
    pub count: usize,
}

impl List {
    pub fn is_full(&self) -> bool {
        self.count >= HELPING
    }

    /// Adds the `wanted` ones of a strip of spans.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, planes: &Planes, spans: Spans<S>, wanted: u32) {
        let (depth, end) = (planes.pick(DEPTH, spans.polygon()), self.count.min(ROOM - LANES));
        store_strip::<S>(&mut self.spans[end..], squeeze(spans.0, wanted));
        let ramp = [depth.on_row(spans.middle()[1]), depth.dx];
        each!(2, |i| store_strip::<S>(
            &mut self.depths[i][end..],
            squeeze(ramp[i].bitcast::<Ints<S>>(), wanted)
        ));
        self.count = end + wanted.count_ones() as usize;
    }

    /// Tests the spans, hands those that show to the batch, and empties the list.
    #[inline(always)]
    pub fn flush<S: Simd>(
        &mut self,
        s: S,
        canvas: &mut Canvas,
        brush: &Brush,
        polygons: &mut Polygons<S>,
    ) -> Result {
        let (count, mut showing) = (std::mem::take(&mut self.count), 0);
        test(s, canvas.region, self, count, brush);
        if canvas.shot.is_bare(&brush.paint) {
            return Ok(());
        }
        for first in (0..count).step_by(strip_lanes::<S>()) {
            let spans = Spans(load_strip(s, &self.spans[first..]));
            let show = strip_bits(spans.show()) & first_in_strip::<S>(count - first);
            store_strip::<S>(&mut self.depths[0][showing..], squeeze(spans.0, show));
            showing += show.count_ones() as usize;
        }
        if showing > 0 {
            polygons.set_up_varyings();
            canvas.add_to_batch(s, brush, polygons.planes, &self.depths[0], showing)?;
        }
        Ok(())
    }
}

/// Draws some small triangles, in order.
#[simd]
#[inline(never)]
pub fn draw<S: Simd>(s: S, canvas: &mut Canvas, tools: &mut Tools, pack: &Pack, run: Run) -> Result {
    align_stack();
    tools.queue.shade_sheer(s, canvas)?;
    // Solid backs come in packs of their own, after the fronts that hide them.
    let (blended, mut run) = (tools.brush.paint.coat() == Coat::Blend, run);
    if !blended && run.words[0] & BACK != 0 {
        run = sieve::unhidden(s, canvas.region, pack, run, &mut tools.planes, &mut tools.unhidden);
    }
    for first in run.strips::<S>() {
        let mut polygons = Polygons::new(s, pack, run, first, &mut tools.planes);
        let (lines, sides) = (Lines::new(&polygons, mask(s, polygons.lanes)), polygons.triangles.sides());
        let (list, mut next) = (&mut tools.list, 0);
        while next < lines.count {
            while next < lines.count && !list.is_full() {
                let spans = cover(&sides, lines.strip_from(next));
                list.add(
                    polygons.planes,
                    spans,
                    strip_bits(spans.show()) & first_in_strip::<S>(lines.count - next),
                );
                next += strip_lanes::<S>();
            }
            list.flush(s, canvas, &tools.brush, &mut polygons)?;
        }
    }
    canvas.region.touch(if blended { 0 } else { pack.cells }, float(s, pack.nearest));
    Ok(())
}

/// Takes from each span the pixels that are hidden.
#[inline(always)]
fn test<S: Simd>(s: S, region: &mut Region, list: &mut List, count: usize, brush: &Brush) {
    let (draw, opaque, pieces_wait) =
        (int(s, brush.draw), brush.paint.coat() == Coat::Opaque, region.is_awaited());
    for ((span, &start), &step) in list.spans[..count].iter_mut().zip(&list.depths[0]).zip(&list.depths[1]) {
        let ((line, covered), [start, step]) =
            (spans::unpack(*span), each!(2, |i| int(s, [start, step][i]).bitcast::<Floats<S>>()));
        let shows = region.test(line, covered, xs(s, line) * step + start, draw, opaque);
        if opaque && pieces_wait {
            region.stop_waiting(line, shows);
        }
        *span = spans::with_pixels(*span, shows);
    }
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
