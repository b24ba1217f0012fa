//! The inner loops of a stroke: one interpolates its lines, and the next textures and paints them.

use super::colour::Tint;
use super::large::{Piece, WIDE, band_offset};
use super::planes::{DEPTH, OVER_W, Plane, Planes, TINT, UV};
use super::region::xs;
use super::window::Frame;
use super::{Brush, Canvas};
use crate::lanes::*;
use crate::material::{Coat, Paint};
use bytemuck::{Pod, Zeroable};

const LINES: usize = WIDE * LANES;

/// What the first loop leaves for the second, by the piece's lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Brushwork {
    /// Each pixel's place in the window.
    places: [Line; LINES],
    /// Where the tint does not vary, the first serves for all.
    tints: [[Line; 2]; LINES],
    /// For each [`Ramp`]: 1 / w, two places and up to four tints.
    starts: [[f32; LINES]; 7],
}

/// A plane over one piece, split so that a line costs one addition.
struct Ramp<'a, S: Simd> {
    starts: &'a [f32; LINES],
    across: Floats<S>,
}

impl<'a, S: Simd> Ramp<'a, S> {
    #[inline(always)]
    fn new(plane: Plane<S>, piece: &Piece, starts: &'a mut [f32; LINES]) -> Self {
        let s = plane.at.simd;
        let left = plane.value([float(s, (piece.column * LANES) as i32 as f32), xs(s, piece.top / LANES)]);
        *starts = bytemuck::cast([*left, *(left + plane.dx * LANES as f32)]);
        Self { starts, across: plane.dx * xs(s, 0) }
    }

    #[inline(always)]
    fn on(&self, line: usize) -> Floats<S> {
        self.across + self.starts[line % LINES]
    }
}

impl Brushwork {
    /// Works out where each pixel of `lines` lies in the window, and its tint.
    #[inline(always)]
    pub fn interpolate<S: Simd, const TINTS: usize>(
        &mut self,
        s: S,
        paint: &Paint,
        planes: &Planes,
        piece: &Piece,
        frame: &Frame,
        lines: u32,
    ) {
        let ([for_w, for_u, for_v, for_tints @ ..], base) = (&mut self.starts, Tint::of(s, paint));
        let (over_w, textured) = (planes.splat(s, OVER_W, piece.polygon), paint.is_textured());
        let [u, v] = each!(2, |axis| if textured {
            frame.place(axis, planes.splat(s, UV + axis, piece.polygon), over_w)
        } else {
            over_w
        });
        let (u, v, over_w) =
            (Ramp::new(u, piece, for_u), Ramp::new(v, piece, for_v), Ramp::new(over_w, piece, for_w));
        let mut for_tints = for_tints.iter_mut();
        let tints = each!(4, |i| match for_tints.next() {
            Some(starts) if i < TINTS => Ramp::new(planes.splat(s, TINT + i, piece.polygon), piece, starts),
            _ => Ramp { ..over_w },
        });

        each!(2, |half| store::<S>(&mut self.tints[0][half], base.0[half]));
        for line in ones(if textured || TINTS > 0 { lines } else { 0 }) {
            let w = 1.0 / over_w.on(line);
            store::<S>(&mut self.places[line % LINES], frame.fix([u.on(line) * w, v.on(line) * w]));
            if TINTS > 0 {
                let tint = base.varied(
                    TINTS,
                    #[inline(always)]
                    |i| tints[i].on(line) * w,
                );
                each!(2, |half| store::<S>(&mut self.tints[line % LINES][half], tint.0[half]));
            }
        }
    }
}

/// Reads the texels of the interpolated `lines`, and paints them.
#[inline(always)]
pub fn texture<S: Simd, const TAPS: usize, const COAT: u8>(
    s: S,
    canvas: &mut Canvas,
    brush: &Brush,
    planes: &Planes,
    piece: &Piece,
    lines: u32,
) {
    let (work, region, window) = (&canvas.strokes.brushwork, &mut *canvas.region, &*canvas.window);
    let (depth, cutoff, draw) =
        (planes.splat(s, DEPTH, piece.polygon), int(s, brush.paint.cutoff), int(s, brush.draw));
    let (starts, first_line) = (depth.on_row(xs(s, piece.top / LANES)), piece.first_line());
    let tinted_lines = if brush.tints > 0 { LINES - 1 } else { 0 };
    for line in ones(lines).map(|line| line % LINES) {
        let texels = window.read(TAPS, load(s, &work.places[line]).bitcast());
        let colours =
            texels.tinted(Tint(each!(2, |half| load(s, &work.tints[line & tinted_lines][half]).bitcast())));
        let (shows, to) =
            (mask(s, piece.shows.as_flattened()[line].cast_unsigned()), first_line + band_offset(line));
        match Coat::from_code(COAT) {
            Coat::Opaque => region.cover(to, shows, colours),
            Coat::CutOut => {
                let depth = xs(s, to) * depth.dx + starts[line % LANES];
                region.cut_out(to, shows & colours.alpha().simd_ge(cutoff), colours, depth, draw);
            }
            Coat::Blend => region.blend(to, shows, colours),
        }
    }
}
