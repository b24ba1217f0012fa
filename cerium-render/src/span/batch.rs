//! Short spans of one material, with their pixels packed into full vectors for shading.

use super::colour::{Colours, Tint};
use super::planes::{DEPTH, OVER_W, Planes, TINT, UV};
use super::region::xs;
use super::scale::scales;
use super::spans::{self, Spans};
use super::{Brush, Canvas};
use crate::lanes::*;
use crate::material::Coat;
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;

/// A batch is shaded once it has this many pixels.
const FULL: usize = 256;
/// Sixteen more spans may come before that is noticed, and vectors are written whole.
pub const ROOM: usize = FULL + LANES * LANES + LANES;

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
    colours: [i32; ROOM],
    // By span.
    spans: [i32; ROOM],
    /// Only for cut-outs: the depth at the start of the row, its step, and the draw.
    claims: [[i32; ROOM]; 3],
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
        brush: &Brush,
        planes: &Planes,
        spans: Spans<S>,
        count: usize,
    ) -> Result {
        let s = spans.0.simd;
        if self.batch.pixel_count >= FULL || self.batch.brush.material != brush.material {
            shade(s, self)?;
        }
        let (batch, paint, polygon) = (&mut *self.batch, &brush.paint, spans.polygon());
        if batch.span_count == 0 {
            batch.brush = *brush;
        }
        store::<S>(&mut batch.spans[batch.span_count..], spans.0);
        if paint.coat() == Coat::CutOut {
            let depth = planes.pick(DEPTH, polygon);
            let claim = [depth.on_row(spans.middle()[1]).bitcast(), depth.dx.bitcast(), int(s, brush.draw)];
            each!(3, |i| store::<S>(&mut batch.claims[i][batch.span_count..], claim[i]));
        }
        batch.span_count += count;

        let mut scale = int(s, 0);
        if paint.is_textured() && self.scale {
            let uv = each!(2, |axis| planes.pick(UV + axis, polygon));
            scale = scales(&paint.tapestry, planes.pick(OVER_W, polygon), uv, spans.middle());
        }
        // A pixel is its span's word, with the scale for the middle, and its own number for the pixels' bits.
        let (words, tails) = (*spans.0, *((spans.0 & 0xfff) | scale << 12));
        let mut pixels = 0;
        for i in 0..count {
            let shows = spans::unpack(words[i]).1;
            store::<S>(
                &mut batch.colours[pixels..],
                (lane_numbers(s) << 16 | tails[i]).compress(mask(s, shows)),
            );
            pixels += shows.count_ones() as usize;
        }

        let base = Tint::of(s, paint);
        for first in (0..pixels).step_by(LANES) {
            let (pixel, to) = (Spans(load(s, &batch.colours[first..])), batch.pixel_count + first);
            let (polygon, place) = (pixel.polygon(), pixel.place(pixel.0 >> 16));
            let w = 1.0 / planes.pick(OVER_W, polygon).value(place);
            if paint.is_textured() {
                each!(2, |axis| store::<S>(
                    &mut batch.samples.uv[axis][to..],
                    planes.pick(UV + axis, polygon).value(place) * w
                ));
                store::<S>(&mut batch.samples.scale[to..], pixel.0 >> 12 & 15);
            }
            let tint = base.varied(
                brush.tints,
                #[inline(always)]
                |i| planes.pick(TINT + i, polygon).value(place) * w,
            );
            each!(2, |half| store::<S>(&mut batch.tints[half][to..], tint.0[half]));
        }
        batch.pixel_count += pixels;
        Ok(())
    }
}

/// Textures the batch's pixels, deals them back out to their spans, and empties it.
#[simd]
#[inline(never)]
pub fn shade<S: Simd>(s: S, canvas: &mut Canvas) -> Result {
    let Canvas { batch, region, tile_cache, tiles, .. } = canvas;
    let Batch { samples, tints, colours, spans, claims, brush, pixel_count, span_count } = &mut **batch;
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

    let (mut first, coat, cutoff, outlet) = (0, paint.coat(), paint.cutoff, canvas.outlet);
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
        outlet.warm(line);
        first += shows.count_ones() as usize;
    }
    batch.clear();
    Ok(())
}
