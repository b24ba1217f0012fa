//! Short spans of one material, with their pixels packed into full vectors for shading.

use super::colour::{Colours, Tint};
use super::planes::{DEPTH, OVER_W, Planes, TINT, UV};
use super::region::xs;
use super::scale::scales;
use super::spans::{self, Spans};
use super::{Brush, Canvas};
use crate::lanes::*;
use crate::material::{Coat, Paint};
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;

/// A batch is shaded once it has this many pixels.
const FULL: usize = 256;
/// Sixteen more spans may come before that is noticed, and vectors are written whole.
pub const ROOM: usize = FULL + LANES * LANES + LANES;

/// A span has at least one pixel.
const SPANS: usize = FULL + 2 * LANES;

/// What reading a texture needs of each pixel.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Samples {
    pub uv: [[i32; ROOM]; 2],
    pub scale: [i32; ROOM],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Batch {
    // By pixel.
    samples: Samples,
    tints: [[i32; ROOM]; 2],
    /// Until they are shaded, which pixels they are.
    colours: [i32; ROOM],
    // By span.
    spans: [i32; SPANS],
    span_scales: [i32; SPANS],
    /// Only for cut-outs: the depth at the start of the row, its step, and the draw.
    claims: [[i32; SPANS]; 3],
    brush: Brush,
    pixel_count: usize,
    span_count: usize,
}

impl Batch {
    pub fn clear(&mut self) {
        (self.pixel_count, self.span_count) = (0, 0);
    }
}

impl Canvas<'_> {
    /// Interpolates the pixels of the first `count` spans. They reach the picture with [`shade`].
    #[inline(always)]
    pub fn add_to_batch<S: Simd>(
        &mut self,
        s: S,
        brush: &Brush,
        planes: &Planes,
        spans: &[i32],
        count: usize,
    ) -> Result {
        let mut next = 0;
        while next < count {
            if self.batch.pixel_count >= FULL || self.batch.brush.material != brush.material {
                shade(s, self)?;
            }
            if self.batch.span_count == 0 {
                self.batch.brush = *brush;
            }
            let known = self.batch.pixel_count;
            while next < count && self.batch.pixel_count < FULL {
                self.batch.add_spans(
                    brush,
                    planes,
                    Spans(load(s, &spans[next..])),
                    (count - next).min(LANES),
                    self.scale,
                );
                next += LANES;
            }
            specialise!(brush.tints, |TINTS: usize = 0 | 1 | 4| self.batch.interpolate::<S, TINTS>(s, &brush.paint, planes, known));
        }
        Ok(())
    }
}

impl Batch {
    /// Gives each span its scale, and lists its pixels.
    #[inline(always)]
    fn add_spans<S: Simd>(
        &mut self,
        brush: &Brush,
        planes: &Planes,
        spans: Spans<S>,
        count: usize,
        scale_on: bool,
    ) {
        let (s, paint, polygon, first) = (spans.0.simd, &brush.paint, spans.polygon(), self.span_count);
        store::<S>(&mut self.spans[first..], spans.0);
        if paint.coat() == Coat::CutOut {
            let depth = planes.pick(DEPTH, polygon);
            let claim = [depth.on_row(spans.middle()[1]).bitcast(), depth.dx.bitcast(), int(s, brush.draw)];
            each!(3, |i| store::<S>(&mut self.claims[i][first..], claim[i]));
        }
        if paint.is_textured() {
            let uv = each!(2, |axis| planes.pick(UV + axis, polygon));
            let scale = scales(&paint.tapestry, planes.pick(OVER_W, polygon), uv, spans.middle());
            store::<S>(&mut self.span_scales[first..], if scale_on { scale } else { int(s, 0) });
        }
        // A pixel is its span's number and its own.
        let (mut pixels, mut names) = (self.pixel_count, lane_numbers(s) + ((first as i32) << 4));
        for &span in &self.spans[first..first + count] {
            let shows = spans::unpack(span).1;
            store::<S>(&mut self.colours[pixels..], names.compress(mask(s, shows)));
            pixels += shows.count_ones() as usize;
            names += LANES as i32;
        }
        (self.pixel_count, self.span_count) = (pixels, first + count);
    }

    /// Works out the samples and tints of the pixels from `known` on.
    #[inline(always)]
    fn interpolate<S: Simd, const TINTS: usize>(
        &mut self,
        s: S,
        paint: &Paint,
        planes: &Planes,
        known: usize,
    ) {
        let (base, textured) = (Tint::of(s, paint), paint.is_textured());
        for first in (known..self.pixel_count).step_by(LANES) {
            // Sixteen pixels belong to no more than sixteen spans in a row.
            let (names, first_span) = (load(s, &self.colours[first..]), self.colours[first] as usize >> 4);
            let own = (names >> 4) - first_span as i32;
            let spans = Spans(pick(load(s, &self.spans[first_span..]), own));
            let (polygon, place) = (spans.polygon(), spans.place(names));
            let w = 1.0 / planes.pick(OVER_W, polygon).value(place);
            if textured {
                each!(2, |axis| store::<S>(
                    &mut self.samples.uv[axis][first..],
                    planes.pick(UV + axis, polygon).value(place) * w
                ));
                store::<S>(
                    &mut self.samples.scale[first..],
                    pick(load(s, &self.span_scales[first_span..]), own),
                );
            }
            let tint = base.varied(
                TINTS,
                #[inline(always)]
                |i| planes.pick(TINT + i, polygon).value(place) * w,
            );
            each!(2, |half| store::<S>(&mut self.tints[half][first..], tint.0[half]));
        }
    }
}

/// Textures the batch's pixels, deals them back out to their spans, and empties it.
#[simd]
#[inline(never)]
pub fn shade<S: Simd>(s: S, canvas: &mut Canvas) -> Result {
    align_stack();
    let Canvas { batch, region, tile_cache, tiles, .. } = canvas;
    let Batch { samples, tints, colours, spans, claims, brush, pixel_count, span_count, .. } = &mut **batch;
    let (paint, count) = (&brush.paint, *pixel_count);
    let (mut first, mut fetched) = (0, if paint.is_textured() { 0 } else { count });
    while first < count {
        if first >= fetched {
            fetched = tile_cache.fetch(s, *tiles, paint, samples, first..count)?;
        }
        let texels = tile_cache.read(s, paint.taps(), samples, first);
        let tint = Tint(each!(2, |half| load(s, &tints[half][first..]).bitcast()));
        store::<S>(&mut colours[first..], texels.tinted(tint).pack());
        first += LANES;
    }

    let region = &mut **region;
    let (mut first, coat, cutoff) = (0, paint.coat(), paint.cutoff);
    for (i, &span) in spans[..*span_count].iter().enumerate() {
        let (line, shows) = spans::unpack(span);
        let colours = Colours::unpack(load(s, &colours[first..]).expand(mask(s, shows)));
        match coat {
            Coat::Opaque => region.cover(line, mask(s, shows), colours),
            Coat::CutOut => {
                let [start, step, draw] = each!(3, |part| int(s, claims[part][i]));
                let depth = xs(s, line) * step.bitcast::<Floats<S>>() + start.bitcast::<Floats<S>>();
                region.cut_out(line, mask(s, shows) & colours.alpha().simd_ge(cutoff), colours, depth, draw);
            }
            Coat::Blend => region.blend(line, mask(s, shows), colours),
        }
        first += shows.count_ones() as usize;
    }
    batch.clear();
    Ok(())
}
