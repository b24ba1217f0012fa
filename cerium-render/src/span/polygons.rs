//! Sixteen polygons out of a pack, made ready for one region.

use super::planes::{self, Planes, Slopes};
use super::region::REGION;
use crate::fill_rule::{Edge, SMALL, SUBPIXELS, Triangles};
use crate::geometry::corners;
use crate::lanes::*;
use crate::polygon_pack::{self, BACK, Header, VARYINGS, X, Y};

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
    #[inline(always)]
    fn at_corners<S: Simd>(&self, plane: usize, triangles: Ints<S>) -> [Ints<S>; 3] {
        let (plane, corners) = (&self.words[self.header.plane(plane)..], corners(triangles));
        each!(3, |i| look_up(plane, corners[i]))
    }

    #[inline(always)]
    fn floats_at_corners<S: Simd>(&self, plane: usize, triangles: Ints<S>) -> [Floats<S>; 3] {
        let words = self.at_corners(plane, triangles);
        each!(3, |i| words[i].bitcast())
    }

    #[inline(always)]
    fn triangles<S: Simd>(&self, words: Ints<S>) -> Triangles<S> {
        let [x, y] = each!(2, |axis| {
            let on_picture = self.at_corners([X, Y][axis], words);
            each!(3, |i| on_picture[i] - self.origin[axis] * SUBPIXELS)
        });
        Triangles { x, y }
    }

    /// Which of sixteen triangles have bounds that touch the region.
    #[inline(always)]
    pub fn touches<S: Simd>(&self, triangles: Ints<S>) -> Mask<S> {
        within_region(self.triangles(triangles).pixel_bounds()).1
    }
}

/// Cuts bounds to the region, and tells where anything is left.
#[inline(always)]
fn within_region<S: Simd>(bounds: [[Ints<S>; 2]; 2]) -> ([[Ints<S>; 2]; 2], Mask<S>) {
    let [columns, rows] = each!(2, |axis| [bounds[axis][0].max(0), bounds[axis][1].min(REGION as i32 - 1)]);
    ([columns, rows], columns[0].simd_le(columns[1]) & rows[0].simd_le(rows[1]))
}

pub struct Polygons<'a, S: Simd> {
    pack: &'a Pack<'a>,
    words: Ints<S>,
    slopes: Slopes<S>,
    depths: [Floats<S>; 3],
    has_varyings: bool,
    /// Zero where the light varies.
    even_lights: Floats<S>,
    /// The lanes of each kind that touch the region.
    pub small: u32,
    pub large: u32,
    /// The first and last column, then row, inside the region.
    pub bounds: [[Ints<S>; 2]; 2],
    pub triangles: Triangles<S>,
    edges: Option<[Edge<S>; 3]>,
    /// Only the depth plane is there until [`Self::set_up_varyings`].
    pub planes: &'a mut Planes,
}

impl<'a, S: Simd> Polygons<'a, S> {
    /// Sets up `lanes` of the triangle `words` as far as visibility needs.
    #[inline(always)]
    pub fn new(pack: &'a Pack, words: Ints<S>, lanes: u32, planes: &'a mut Planes) -> Self {
        // Idle lanes would read stray integers as floats, and arithmetic on those tiny numbers is very slow.
        let words = mask(words.simd, lanes).select(words, pick(words, int(words.simd, 0)));
        let triangles = pack.triangles(words);
        let whole @ [[left, right], [top, bottom]] = triangles.pixel_bounds();
        let small = bits((right - left).max(bottom - top).simd_lt(SMALL as i32));
        let (bounds, touches) = within_region(whole);
        let lanes = lanes & bits(touches);

        let (slopes, depths) = (Slopes::new(&triangles), pack.floats_at_corners(polygon_pack::DEPTH, words));
        planes.set(planes::DEPTH, slopes.plane(depths));
        let (small, large) = (lanes & small, lanes & !small);
        Self {
            pack,
            words,
            slopes,
            depths,
            has_varyings: false,
            even_lights: float(words.simd, 0.0),
            small,
            large,
            bounds,
            triangles,
            edges: None,
            planes,
        }
    }

    /// The depth of one polygon's farthest corner, and of its nearest.
    #[inline(always)]
    pub fn depth_range(&self, lane: usize) -> [Floats<S>; 2] {
        let ([a, b, c], lane) = (self.depths, int(self.words.simd, lane as i32));
        [pick(a.min(b).min(c), lane), pick(a.max(b).max(c), lane)]
    }

    /// One large polygon's edges, in every lane.
    #[inline(always)]
    pub fn edges_of(&mut self, lane: usize) -> [Edge<S>; 3] {
        let edges = match &self.edges {
            Some(edges) => edges,
            None => self.edges.insert(self.triangles.edges()),
        };
        let lane = int(self.words.simd, lane as i32);
        each!(3, |i| Edge {
            at: pick(edges[i].at, lane),
            dx: pick(edges[i].dx, lane),
            dy: pick(edges[i].dy, lane)
        })
    }

    /// The light on a polygon whose only tint that is, if it is the same all over, as on any flat face.
    #[inline(always)]
    pub fn even_light(&self, lane: usize) -> Option<f32> {
        Some(self.even_lights[lane]).filter(|&light| light > 0.0)
    }

    /// Sets up the rest, which hidden polygons never need.
    #[inline(always)]
    pub fn set_up_varyings(&mut self) {
        if std::mem::replace(&mut self.has_varyings, true) {
            return;
        }
        let (pack, varyings) = (self.pack, self.pack.header.varyings);
        let over_w = if pack.perspective { self.depths } else { [float(self.words.simd, 1.0); 3] };
        self.planes.set(planes::OVER_W, self.slopes.plane(over_w));
        for axis in 0..varyings.uvs as usize {
            let uv = pack.floats_at_corners(VARYINGS + axis, self.words);
            self.planes.set(planes::UV + axis, self.slopes.plane(each!(3, |i| uv[i] * over_w[i])));
        }
        for channel in 0..varyings.tints as usize {
            let mut tint = pack.floats_at_corners(varyings.tint(0) + channel, self.words);
            if varyings.sides == 2 {
                let back = pack.floats_at_corners(varyings.tint(1) + channel, self.words);
                tint = each!(3, |i| self.words.simd_ge(BACK).select(back[i], tint[i]));
            }
            if varyings.tints == 1 {
                let even = tint[0].simd_eq(tint[1]) & tint[0].simd_eq(tint[2]);
                self.even_lights = even.select(tint[0], self.even_lights);
            }
            self.planes.set(planes::TINT + channel, self.slopes.plane(each!(3, |i| tint[i] * over_w[i])));
        }
    }
}
