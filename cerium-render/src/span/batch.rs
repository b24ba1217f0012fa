//! Short spans that show in, their colours out to the region.
//!
//! The spans of one brush gather here, with their pixels packed into full strips. Each span picks its `scale` as
//! it comes. A full batch is interpolated, textured from the `tile_cache`, and dealt back out to its spans.

use super::colour::{Colours, Tint};
use super::gradients::{DEPTH, GRADIENTS, Gradient, Gradients, NORMAL, OVER_W, TINT, UV};
use super::region::{REGION, RGB, Region, strip_xs, strips_of};
use super::scale::scales;
use super::shader;
use super::spans::{self, Spans};
use super::{Brush, Shading};
use crate::lanes::*;
use crate::paint::{Coat, Paint};
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;

/// A batch is shaded once it has this many pixels, or spans.
const FULL: [usize; 2] = [256, 112];
/// Sixteen more spans may come before that is noticed, and vectors are written whole.
pub const PIXELS: usize = FULL[0] + LANES * LANES + LANES;
const SPANS: usize = FULL[1] + 2 * LANES;

/// What reading a texture needs of each pixel. Its *name* says whose it is, and where it goes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Samples {
    uv: [[i32; PIXELS]; 2],
    /// From the top: sixteen bits for its span, four for the scale, and twelve for its place in the region.
    names: [i32; PIXELS],
}

/// For each gradient and span: the value at the start of the span's row, and its step.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Ramps([[[i32; SPANS]; 2]; GRADIENTS]);

impl Ramps {
    /// Sets one gradient's ramps for a strip of spans from `first` on, and returns their polygons' gradients.
    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        which: usize,
        (gradients, spans, first): (&Gradients, Spans<S>, usize),
    ) -> Gradient<S> {
        let gradient = gradients.pick(which, spans.polygon());
        each!(2, |i| store_strip::<S>(
            &mut self.0[which][i][first..],
            [gradient.on_row(spans.middle()[1]), gradient.dx][i]
        ));
        gradient
    }

    /// One gradient's value at a strip of pixels, given the name of the first and the names of all.
    #[inline(always)]
    fn at<S: Simd>(&self, which: usize, (first, names): (i32, Ints<S>)) -> Floats<S> {
        // The pixels of a strip belong to no more spans in a row than it has lanes.
        let first = (first.cast_unsigned() as usize >> 16).min(SPANS - LANES);
        let [start, step] = each!(2, |i| {
            pick(load_strip(names.simd, &self.0[which][i][first..]), (names >> 16) - first as i32)
                .bitcast::<Floats<S>>()
        });
        start + step * (names & (REGION as i32 - 1)).to_float::<Floats<S>>()
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Batch {
    // By pixel.
    samples: Samples,
    /// Two halves of a tint. Shading leaves the colour in the first.
    tints: [[i32; PIXELS]; 2],
    // By span.
    spans: [i32; SPANS],
    ramps: Ramps,
    /// Only cut-outs need these.
    draws: [i32; SPANS],
    brush: Brush,
    pixel_count: usize,
    span_count: usize,
}

impl Batch {
    pub fn clear(&mut self) {
        (self.pixel_count, self.span_count) = (0, 0);
    }

    /// What a pixel shader may ask of its pixels, and their colours once they are textured.
    pub fn open(&mut self) -> (Surface<'_>, &mut [Line]) {
        let Self { samples, tints, ramps, brush, pixel_count, .. } = self;
        let names = &samples.names.as_chunks().0[..pixel_count.div_ceil(LANES)];
        (Surface { names, paint: &brush.paint, tints: brush.tints, ramps }, tints[0].as_chunks_mut().0)
    }
}

/// A batch, as its pixel shader reads it. What the shader does not use is never worked out.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    pub names: &'a [Line],
    pub paint: &'a Paint,
    pub tints: usize,
    ramps: &'a Ramps,
}

impl Surface<'_> {
    /// One gradient's value at the pixels of some names.
    #[inline(always)]
    pub fn at<S: Simd>(&self, s: S, which: usize, names: &Line) -> Floats<S> {
        join_strips(
            #[inline(always)]
            |lane| self.ramps.at(which, (names[lane], load_strip(s, &names[lane..]))),
        )
    }
}

/// The first pixel of each run of `width`, from the first run that shows to the last. It is shaded for them all.
#[inline(always)]
fn leaders<S: Simd>(shows: Ints<S>, width: u32) -> Ints<S> {
    let mut up_to_last = shows;
    each!(4, |step| up_to_last |= up_to_last >> (1 << step));
    let from_first = shows | -shows;
    up_to_last & (from_first >> (width - 1)) & if width == 2 { 0x5555 } else { 0x1111 }
}

impl Shading<'_> {
    /// Takes the first `count` spans. They reach the picture with [`shade`].
    #[inline(always)]
    pub fn add_to_batch<S: Simd>(
        &mut self,
        s: S,
        brush: &Brush,
        gradients: &Gradients,
        spans: &[i32],
        count: usize,
    ) -> Result {
        let look = |brush: &Brush| (brush.material, brush.tints, brush.paint.tint);
        if look(&self.batch.brush) != look(brush) {
            shade(s, self)?;
        }
        for first in (0..count).step_by(strip_lanes::<S>()) {
            if self.batch.pixel_count >= FULL[0] || self.batch.span_count >= FULL[1] {
                shade(s, self)?;
            }
            if self.batch.span_count == 0 {
                self.batch.brush = *brush;
            }
            let spans = Spans(load_strip(s, &spans[first..]));
            self.batch.add_spans(
                brush,
                gradients,
                spans,
                (count - first).min(strip_lanes::<S>()),
                self.scale_on,
            );
        }
        Ok(())
    }
}

impl Batch {
    /// Gives each span its ramps and its scale, and lists its pixels.
    #[inline(always)]
    fn add_spans<S: Simd>(
        &mut self,
        brush: &Brush,
        gradients: &Gradients,
        spans: Spans<S>,
        count: usize,
        scale_on: bool,
    ) {
        let (s, paint, first) = (spans.0.simd, &brush.paint, self.span_count.min(FULL[1]));
        store_strip::<S>(&mut self.spans[first..], spans.0);
        let (ramps, place) = (&mut self.ramps, (gradients, spans, first));
        let (over_w, mut scale) = (ramps.add(OVER_W, place), int(s, 0));
        if paint.is_textured() || paint.has_pixel_shader() {
            let uv = each!(2, |axis| ramps.add(UV + axis, place));
            scale = if scale_on && paint.is_textured() {
                scales(&paint.tapestry, over_w, uv, spans.middle())
            } else {
                scale
            };
        }
        for tint in 0..brush.tints {
            ramps.add(TINT + tint, place);
        }
        for axis in 0..if paint.has_pixel_shader() { 3 } else { 0 } {
            ramps.add(NORMAL + axis, place);
        }
        if paint.coat() == Coat::CutOut || paint.has_pixel_shader() {
            ramps.add(DEPTH, place);
            store_strip::<S>(&mut self.draws[first..], int(s, brush.draw));
        }

        let names = (lane_numbers(s) + first as i32) << 16 | scale << 12 | spans.line() << 4;
        let mut pixels = self.pixel_count;
        let shows = spans.shows();
        let listed = if brush.width > 1 { leaders(shows, brush.width) } else { shows };
        for (&shows, &name) in (*load_strip(s, &*listed))[..count].iter().zip(&*load_strip(s, &*names)) {
            append_numbers(s, &mut self.samples.names[pixels..], name, shows as u16);
            pixels += shows.count_ones() as usize;
        }
        (self.pixel_count, self.span_count) = (pixels, first + count);
    }

    /// Works out each pixel's texture coordinates and tint.
    #[inline(always)]
    fn interpolate<S: Simd, const TINTS: usize>(&mut self, s: S) {
        let (Samples { uv, names }, count) = (&mut self.samples, self.pixel_count.min(PIXELS - LANES));
        let (base, textured, last) =
            (Tint::of(s, &self.brush.paint), self.brush.paint.is_textured(), names[count - 1]);
        // Idle lanes repeat the last pixel, and so fetch no tiles of their own.
        store::<S>(&mut names[count..], int(s, last));
        for first in (0..count).step_by(strip_lanes::<S>()) {
            let (pixels, ramps) = ((names[first], load_strip(s, &names[first..])), &self.ramps);
            let w = 1.0 / ramps.at(OVER_W, pixels);
            if textured {
                each!(2, |axis| store_strip::<S>(&mut uv[axis][first..], ramps.at(UV + axis, pixels) * w));
            }
            let tint = base.varied(
                TINTS,
                #[inline(always)]
                |i| ramps.at(TINT + i, pixels) * w,
            );
            each!(2, |half| store_strip::<S>(&mut self.tints[half][first..], tint.0[half]));
        }
    }
}

/// Textures the batch's pixels, deals them back out to their spans, and empties it.
#[inline(always)]
pub fn shade<S: Simd>(s: S, shading: &mut Shading) -> Result {
    if shading.batch.pixel_count > 0 { shade_pixels(s, shading) } else { Ok(()) }
}

#[simd]
#[inline(never)]
fn shade_pixels<S: Simd>(s: S, shading: &mut Shading) -> Result {
    align_stack();
    let Shading { batch, tile_cache, tiles, .. } = shading;
    specialise!(batch.brush.tints, |TINTS: usize = 0 | 1 | 4| batch.interpolate::<S, TINTS>(s));
    let Batch { samples, tints, brush, pixel_count, .. } = &mut **batch;
    let (paint, count, mut first) = (&brush.paint, *pixel_count, 0);
    let opaque = paint.coat() == Coat::Opaque;
    while first < count && paint.is_textured() {
        let texels = tile_cache.fetch(s, *tiles, paint, (&mut samples.uv, &samples.names), first..count)?;
        first = match paint.taps() {
            1 => texture::<S, 1>(s, texels, samples, tints, first, opaque),
            _ => texture::<S, 4>(s, texels, samples, tints, first, opaque),
        };
    }
    while first < count {
        first = tint(tints, first, Colours::white(s));
    }
    if paint.has_pixel_shader() {
        shader::run(s, shading)?;
    }

    let (batch, region) = (&mut *shading.batch, &mut *shading.region);
    let (names, colours, spans) =
        (&batch.samples.names[..count], &batch.tints[0], &batch.spans[..batch.span_count]);
    let mut first = 0;
    if batch.brush.width > 1 {
        batch.paint_runs(s, region);
    } else if opaque {
        names.iter().zip(colours).for_each(|(&name, &colour)| region.dot(name as usize, colour));
    } else {
        for (index, &span) in spans.iter().enumerate() {
            let (line, shows) = spans::unpack(span);
            for (strip, shows) in strips_of::<S>(line, shows) {
                let pixels = mask(s, shows);
                batch.paint(region, index, strip, pixels, load_strip(s, &colours[first..]).expand(pixels));
                first += (shows & first_lanes(strip_lanes::<S>())).count_ones() as usize;
            }
        }
    }
    batch.clear();
    Ok(())
}

impl Batch {
    /// Spreads the colour that a wide shader gave each of the [`leaders`] over its run.
    #[inline(always)]
    fn paint_runs<S: Simd>(&self, s: S, region: &mut Region) {
        let (shift, mut next) = (self.brush.width.ilog2(), 0);
        for first in (0..self.span_count).step_by(strip_lanes::<S>()) {
            let listed = leaders(Spans(load_strip(s, &self.spans[first..])).shows(), self.brush.width);
            let listed = *load_strip(s, &*listed);
            for (index, listed) in (first..self.span_count).zip(&listed[..strip_lanes::<S>()]) {
                let (line, shows) = spans::unpack(self.spans[index]);
                let (colours, left) =
                    (load_strip(s, &self.tints[0][next..]), listed.trailing_zeros() >> shift);
                for (strip, shows) in strips_of::<S>(line, shows) {
                    let pixels = lane_numbers(s) + (strip * strip_lanes::<S>() % LANES) as i32;
                    let colours = pick_in_strip(colours, (pixels >> shift) - left as i32);
                    self.paint(region, index, strip, mask(s, shows), colours);
                }
                next += listed.count_ones() as usize;
            }
        }
    }

    /// Puts colours on the pixels that one span has in a strip of the region.
    #[inline(always)]
    fn paint<S: Simd>(
        &self,
        region: &mut Region,
        span: usize,
        strip: usize,
        pixels: Mask<S>,
        words: Ints<S>,
    ) {
        let (s, colours, Brush { paint, share, .. }) = (words.simd, Colours::unpack(words), &self.brush);
        match paint.coat() {
            Coat::Opaque => region.cover(strip, pixels, words),
            Coat::Blend => region.blend(strip, pixels, colours, paint.glows()),
            Coat::CutOut => {
                let [start, step] =
                    each!(2, |part| f32::from_bits(self.ramps.0[DEPTH][part][span].cast_unsigned()));
                let (kept, depth) =
                    (colours.alpha().simd_ge(paint.cutoff()), strip_xs(s, strip) * step + start);
                region.cut_out(strip, pixels & kept, (words & RGB) | *share, depth, int(s, self.draws[span]));
            }
        }
    }
}

/// Colours the pixels from `first` on for which there are `texels`, and returns where it stopped.
#[inline(always)]
fn texture<'a, S: Simd, const TAPS: usize>(
    s: S,
    texels: impl Iterator<Item = Squares<'a, S>>,
    samples: &Samples,
    tints: &mut [[i32; PIXELS]; 2],
    mut first: usize,
    opaque: bool,
) -> usize {
    for texels in texels {
        let texels = Colours::read(TAPS, texels, load_strip(s, &samples.uv[1][first..]).bitcast());
        first = tint(tints, first, texels.filled(opaque));
    }
    first
}

/// Replaces the tints of the strip of pixels at `first` with their colours, and returns where the next starts.
#[inline(always)]
fn tint<S: Simd>(tints: &mut [[i32; PIXELS]; 2], first: usize, texels: Colours<S>) -> usize {
    let (s, first) = (texels.alpha().simd, first.min(PIXELS - LANES));
    let tint = Tint(each!(2, |half| load_strip(s, &tints[half][first..]).bitcast()));
    store_strip::<S>(&mut tints[0][first..], texels.tinted(tint).pack());
    first + strip_lanes::<S>()
}
