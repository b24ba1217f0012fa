//! The inner loops of a stroke: one interpolates its strips, and the next textures and paints them.

use super::Brush;
use super::colour::{Colours, Tint};
use super::gradients::{DEPTH, Gradient, Gradients, OVER_W, TINT, UV};
use super::large::{Piece, WIDE};
use super::region::{RGB, Region, strip_xs, xs};
use super::window::{Frame, Window};
use crate::lanes::*;
use crate::paint::Coat;
use bytemuck::{Pod, Zeroable};

pub const LINES: usize = WIDE * LANES;

/// What the first loop leaves for the second, by the piece's strips.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Brushwork {
    /// Each pixel's place in the window.
    places: [Line; LINES],
    /// Where the tint does not vary, the first serves for all.
    tints: [[Line; LINES]; 2],
    /// For 1 / w, two places and up to four tints.
    ramps: [Ramp; 7],
}

/// What a stroke paints.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub brush: &'a Brush,
    pub gradients: &'a Gradients,
    pub piece: &'a Piece,
    /// A bit for each of the piece's strips.
    pub strips: u64,
}

/// A gradient over one piece, split so that a strip costs one addition.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Ramp {
    starts: [f32; LANES],
    across: [Line; WIDE],
}

impl Ramp {
    #[inline(always)]
    fn set<S: Simd>(&mut self, gradient: Gradient<S>, piece: &Piece) {
        let s = gradient.at.simd;
        self.starts =
            *gradient.value([float(s, (piece.column * LANES) as i32 as f32), xs(s, piece.top / LANES)]);
        each!(2, |column| store::<S>(&mut self.across[column], gradient.dx * xs(s, column)));
    }

    #[inline(always)]
    fn on<S: Simd>(&self, s: S, strip: usize) -> Floats<S> {
        strip_of(s, &self.across, strip).bitcast::<Floats<S>>() + self.starts[row_of::<S>(strip)]
    }
}

#[inline(always)]
fn row_of<S: Simd>(strip: usize) -> usize {
    strip / (WIDE * strips::<S>()) % LANES
}

impl Brushwork {
    /// Works out where each pixel lies in the window, and its tint.
    #[inline(always)]
    pub fn interpolate<S: Simd, const TINTS: usize>(
        &mut self,
        s: S,
        Subject { brush, gradients, piece, strips }: Subject,
        frame: &Frame,
        indices: &mut Indices,
    ) {
        let ([over_w, u, v, tints @ ..], base) = (&mut self.ramps, Tint::of(s, &brush.paint));
        let (w_gradient, textured) = (gradients.splat(s, OVER_W, piece.polygon), brush.paint.is_textured());
        over_w.set(w_gradient, piece);
        for (axis, ramp) in [&mut *u, &mut *v].into_iter().enumerate() {
            let uv = gradients.splat(s, UV + axis, piece.polygon);
            ramp.set(if textured { frame.place(axis, uv, w_gradient) } else { w_gradient }, piece);
        }
        for (i, ramp) in tints[..TINTS].iter_mut().enumerate() {
            ramp.set(gradients.splat(s, TINT + i, piece.polygon), piece);
        }

        each!(2, |half| set_strip(&mut self.tints[half], 0, base.0[half].bitcast::<Ints<S>>()));
        let mut next_w = 1.0 / over_w.on(s, strips.trailing_zeros() as usize);
        let mut later = strips;
        for strip in ones(if textured || TINTS > 0 { strips } else { 0 }) {
            // Dividing is slow, so it runs a strip ahead.
            later &= later - 1;
            let w = std::mem::replace(&mut next_w, 1.0 / over_w.on(s, later.trailing_zeros() as usize));
            let place = frame.fix([u.on(s, strip) * w, v.on(s, strip) * w]);
            set_strip(&mut self.places, strip, place.bitcast::<Ints<S>>());
            indices.push(Window::index(place));
            if TINTS > 0 {
                let tint = base.varied(
                    TINTS,
                    #[inline(always)]
                    |i| tints[i].on(s, strip) * w,
                );
                each!(2, |half| set_strip(&mut self.tints[half], strip, tint.0[half].bitcast::<Ints<S>>()));
            }
        }
    }

    /// Reads the texels of the interpolated strips, and paints them.
    #[inline(always)]
    pub fn texture<'a, S: Simd, const TAPS: usize, const COAT: u8>(
        &self,
        s: S,
        Subject { brush, gradients, piece, strips }: Subject,
        mut texels: impl Iterator<Item = Squares<'a, S>>,
        region: &mut Region,
    ) {
        let (depth, cutoff, draw) =
            (gradients.splat(s, DEPTH, piece.polygon), int(s, brush.paint.cutoff()), int(s, brush.draw));
        let (starts, first) = (*depth.on_row(xs(s, piece.top / LANES)), piece.first_strip::<S>());
        let (glows, share) = (brush.paint.glows(), int(s, brush.share));
        let tinted = 0_usize.wrapping_sub(brush.tints.min(1));
        for strip in ones(strips) {
            let texels = match if TAPS == 0 { None } else { texels.next() } {
                Some(texels) => Colours::read(TAPS, texels, strip_of(s, &self.places, strip).bitcast()),
                None => Colours::white(s),
            };
            let colours = texels
                .filled(Coat::from_code(COAT) == Coat::Opaque)
                .tinted(Tint(each!(2, |half| strip_of(s, &self.tints[half], strip & tinted).bitcast())));
            let (shows, to) = (mask_of_strip(s, &piece.shows, strip), first + Piece::offset::<S>(strip));
            match Coat::from_code(COAT) {
                Coat::Opaque => region.cover(to, shows, colours.pack()),
                Coat::CutOut => {
                    let depth = strip_xs(s, to) * depth.dx + starts[row_of::<S>(strip)];
                    region.cut_out(
                        to,
                        shows & colours.alpha().simd_ge(cutoff),
                        (colours.pack() & RGB) | share,
                        depth,
                        draw,
                    );
                }
                Coat::Blend => region.blend(to, shows, colours, glows),
            }
        }
    }
}
