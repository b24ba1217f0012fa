//! The depth test of short spans: those of `small` polygons and slivers in, those that show out to the `batch`.

use super::gradients::{DEPTH, Gradients};
use super::polygons::Polygons;
use super::region::{COLUMNS, REGION, Region, xs};
use super::spans::{self, Spans};
use super::{Brush, Shading};
use crate::lanes::*;
use crate::paint::Coat;
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;

/// Spans are tested and handed on once there are this many.
const HELPING: usize = 128;
/// A sliver may add one on every line before that is noticed, and vectors are written whole.
const ROOM: usize = HELPING + REGION * COLUMNS + LANES;

/// Spans on their way through the depth test.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SpanList {
    spans: [i32; ROOM],
    /// The depth at the start of each one's row, and its step.
    depths: [[i32; ROOM]; 2],
    pub count: usize,
}

impl SpanList {
    pub fn is_full(&self) -> bool {
        self.count >= HELPING
    }

    /// Adds the `wanted` ones of a strip of spans.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, gradients: &Gradients, spans: Spans<S>, wanted: u32) {
        let (depth, end) = (gradients.pick(DEPTH, spans.polygon()), self.count.min(ROOM - LANES));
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
        shading: &mut Shading,
        brush: &Brush,
        polygons: &mut Polygons<S>,
    ) -> Result {
        let (count, mut showing) = (std::mem::take(&mut self.count), 0);
        test(s, shading.region, self, count, brush);
        if shading.shot.is_bare(&brush.paint) {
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
            shading.add_to_batch(s, brush, polygons.gradients, &self.depths[0], showing)?;
        }
        Ok(())
    }
}

/// Takes from each span the pixels that are hidden.
#[inline(always)]
fn test<S: Simd>(s: S, region: &mut Region, list: &mut SpanList, count: usize, brush: &Brush) {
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
