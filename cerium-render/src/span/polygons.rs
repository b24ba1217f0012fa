//! A strip of polygons out of a pack, made ready for one region.

use super::gradients::{self, Gradients, Slopes};
use super::region::REGION;
use crate::fill_rule::{SUBPIXELS, Triangles};
use crate::lanes::*;
use crate::polygon_pack::{self, BACK, Header, LARGE, TriangleList, VARYINGS, X, Y, touches};

/// A polygon pack in the store, as one region sees it.
#[derive(Clone, Copy)]
pub struct Pack<'a> {
    pub header: Header,
    pub words: &'a [i32],
    /// The region's top left pixel.
    pub origin: [i32; 2],
    pub perspective: bool,
    /// The cells that it may touch, and how near it may come.
    pub cells: u32,
    pub nearest: f32,
}

impl Pack<'_> {
    /// Lists the triangles that may touch the region, which fills the lanes of all that follows.
    /// If told to `part` them, it gives the large ones a list of their own.
    #[inline(always)]
    pub fn sift<'a, S: Simd>(&self, s: S, lists: &'a mut [TriangleList; 2], part: bool) -> [Run<'a>; 2] {
        let all =
            Run { words: &self.words[self.header.first_triangle()..], count: self.header.triangles.into() };
        let (region, mut counts) = (self.origin.map(|pixel| pixel >> REGION.ilog2()), [0; 2]);
        for first in all.strips::<S>() {
            let words = load_strip(s, &all.words[first..]);
            let here = strip_bits(touches(words, region)) & first_in_strip::<S>(all.count - first);
            let large = if part { strip_bits((words & LARGE).simd_ne(0)) } else { 0 };
            each!(2, |i| {
                let wanted = here & [!large, large][i];
                store_strip::<S>(&mut lists[i][counts[i]..], squeeze(words, wanted));
                counts[i] += wanted.count_ones() as usize;
            });
        }
        each!(2, |i| store_strip::<S>(&mut lists[i][counts[i]..], int(s, all.words[0])));
        each!(2, |i| Run { words: &lists[i], count: counts[i] })
    }

    /// Some planes' numbers at the corners of a strip of triangles.
    #[inline(always)]
    fn at_corners<S: Simd, const N: usize>(
        &self,
        s: S,
        planes: [usize; N],
        triangles: &[i32],
    ) -> [[Ints<S>; 3]; N] {
        look_up(s, planes.map(|plane| &self.words[self.header.plane(plane)..]), triangles)
    }
}

#[inline(always)]
fn as_floats<S: Simd>(corners: [Ints<S>; 3]) -> [Floats<S>; 3] {
    each!(3, |i| corners[i].bitcast())
}

/// Some of a pack's triangles.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// Others follow, to fill a strip. Stray numbers would make for floats so tiny that arithmetic is slow.
    pub words: &'a [i32],
    pub count: usize,
}

impl Run<'_> {
    /// Where each of its strips starts.
    #[inline(always)]
    pub fn strips<S: Simd>(self) -> impl Iterator<Item = usize> {
        (0..self.count.div_ceil(strip_lanes::<S>())).map(|strip| strip * strip_lanes::<S>())
    }
}

pub struct Polygons<'a, S: Simd> {
    pack: &'a Pack<'a>,
    s: S,
    words: &'a [i32],
    slopes: Slopes<S>,
    depths: [Floats<S>; 3],
    has_varyings: bool,
    /// Zero where the light varies.
    even_lights: Floats<S>,
    /// Those that touch the region.
    pub lanes: u32,
    /// The first and last column, then row, inside the region.
    pub bounds: [[Ints<S>; 2]; 2],
    pub triangles: Triangles<S>,
    /// Only the depth gradient is there until [`Self::set_up_varyings`].
    pub gradients: &'a mut Gradients,
}

impl<'a, S: Simd> Polygons<'a, S> {
    /// Sets up a strip of `triangles`, from `first` on, as far as visibility needs.
    #[inline(always)]
    pub fn new(s: S, pack: &'a Pack, triangles: Run<'a>, first: usize, gradients: &'a mut Gradients) -> Self {
        let (words, lanes) =
            (&triangles.words[first..][..strip_lanes::<S>()], first_in_strip::<S>(triangles.count - first));
        let [shared, depths] = pack.at_corners(s, [Y, polygon_pack::DEPTH], words);
        let Triangles { x, y } =
            pack.header.square.triangles(s, shared, &pack.words[pack.header.plane(X)..], words);
        let [x, y] = each!(2, |axis| each!(3, |i| [x, y][axis][i] - pack.origin[axis] * SUBPIXELS));
        let triangles = Triangles { x, y };
        let whole = triangles.pixel_bounds();
        let bounds @ [columns, rows] =
            each!(2, |axis| [whole[axis][0].max(0), whole[axis][1].min(REGION as i32 - 1)]);
        let lanes = lanes & strip_bits(columns[0].simd_le(columns[1]) & rows[0].simd_le(rows[1]));

        let (slopes, depths) = (Slopes::new(&triangles), as_floats(depths));
        gradients.set(gradients::DEPTH, slopes.gradient(depths));
        Self {
            s,
            pack,
            words,
            slopes,
            depths,
            has_varyings: false,
            even_lights: float(s, 0.0),
            lanes,
            bounds,
            triangles,
            gradients,
        }
    }

    /// The depth of each one's farthest corner, and of its nearest.
    #[inline(always)]
    pub fn depth_ranges(&self) -> [Floats<S>; 2] {
        let [a, b, c] = self.depths;
        [a.min(b).min(c), a.max(b).max(c)]
    }

    /// The light on a polygon whose only tint that is, if it is the same all over, as on any flat face.
    #[inline(always)]
    pub fn even_light(&self, lane: usize) -> Option<f32> {
        Some(self.even_lights[lane % strip_lanes::<S>()]).filter(|&light| light > 0.0)
    }

    /// Sets up the rest, which hidden polygons never need.
    #[inline(always)]
    pub fn set_up_varyings(&mut self) {
        if std::mem::replace(&mut self.has_varyings, true) {
            return;
        }
        let (pack, varyings) = (self.pack, self.pack.header.varyings);
        let over_w = if pack.perspective { self.depths } else { [float(self.s, 1.0); 3] };
        self.gradients.set(gradients::OVER_W, self.slopes.gradient(over_w));
        if varyings.uvs > 0 {
            for (axis, uv) in
                pack.at_corners(self.s, [VARYINGS, VARYINGS + 1], self.words).into_iter().enumerate()
            {
                self.gradients.set(
                    gradients::UV + axis,
                    self.slopes.gradient(each!(3, |i| as_floats(uv)[i] * over_w[i])),
                );
            }
        }
        let backs = (load_strip(self.s, self.words) & BACK).simd_ne(0);
        for channel in 0..(varyings.tints + varyings.normals) as usize {
            let mut tint = as_floats(pack.at_corners(self.s, [varyings.tint(0) + channel], self.words)[0]);
            if varyings.sides == 2 && strip_bits(backs) != 0 {
                let back = as_floats(pack.at_corners(self.s, [varyings.tint(1) + channel], self.words)[0]);
                tint = each!(3, |i| backs.select(back[i], tint[i]));
            }
            if varyings.tints == 1 && channel == 0 {
                let even = tint[0].simd_eq(tint[1]) & tint[0].simd_eq(tint[2]);
                self.even_lights = even.select(tint[0], self.even_lights);
            }
            let which = channel
                .checked_sub(varyings.tints.into())
                .map_or(gradients::TINT + channel, |axis| gradients::NORMAL + axis);
            self.gradients.set(which, self.slopes.gradient(each!(3, |i| tint[i] * over_w[i])));
        }
    }
}
