//! Set-up: the numbers at a polygon's corners in, *gradients* out, which give those numbers at any pixel.
//!
//! Only a number divided by w is linear across the screen. So a pixel divides each gradient by that of 1 / w.

use crate::fill_rule::{SUBPIXELS, Triangles};
use crate::lanes::*;
use bytemuck::{Pod, Zeroable};

pub const DEPTH: usize = 0;
pub const OVER_W: usize = 1;
pub const UV: usize = 2;
pub const TINT: usize = 4;
pub const NORMAL: usize = TINT + 4;
pub const GRADIENTS: usize = NORMAL + 3;

/// A number that is `at + dy * y + dx * x` at pixel `(x, y)` of the region.
#[derive(Clone, Copy)]
pub struct Gradient<S: Simd> {
    pub at: Floats<S>,
    pub dx: Floats<S>,
    pub dy: Floats<S>,
}

impl<S: Simd> Gradient<S> {
    #[inline(always)]
    pub fn on_row(&self, y: Floats<S>) -> Floats<S> {
        self.at + self.dy * y
    }

    #[inline(always)]
    pub fn value(&self, [x, y]: [Floats<S>; 2]) -> Floats<S> {
        self.on_row(y) + self.dx * x
    }
}

/// The gradients of up to sixteen polygons.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Gradients([[Line; 3]; GRADIENTS]);

impl Gradients {
    /// Sets one gradient of a strip of polygons.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, which: usize, gradient: Gradient<S>) {
        each!(3, |i| store_strip::<S>(&mut self.0[which][i], [gradient.at, gradient.dx, gradient.dy][i]));
    }

    /// For each lane, a gradient of the polygon that it names in the first strip.
    #[inline(always)]
    pub fn pick<S: Simd>(&self, which: usize, polygons: Ints<S>) -> Gradient<S> {
        let [at, dx, dy] =
            each!(3, |i| pick(load_strip(polygons.simd, &self.0[which][i]), polygons).bitcast());
        Gradient { at, dx, dy }
    }

    /// One polygon's gradient in every lane.
    #[inline(always)]
    pub fn splat<S: Simd>(&self, s: S, which: usize, polygon: usize) -> Gradient<S> {
        let [at, dx, dy] = each!(3, |i| int(s, self.0[which][i][polygon % LANES]).bitcast());
        Gradient { at, dx, dy }
    }

    /// Copies the first `count` gradients of one polygon.
    #[inline(always)]
    pub fn copy_polygon(&mut self, to: usize, other: &Self, from: usize, count: usize) {
        for (mine, theirs) in self.0[..count].as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            mine[to % LANES] = theirs[from % LANES];
        }
    }
}

/// The part of set-up that all of a triangle's gradients share.
#[derive(Clone, Copy)]
pub struct Slopes<S: Simd> {
    /// The first corner, in pixels.
    origin: [Floats<S>; 2],
    /// Along each axis, how fast the shares of the second and third corners grow.
    shares: [[Floats<S>; 2]; 2],
}

impl<S: Simd> Slopes<S> {
    #[inline(always)]
    pub fn new(triangles: &Triangles<S>) -> Self {
        let (x, y, per_area) = (triangles.x, triangles.y, SUBPIXELS as f32 / triangles.area());
        let runs = [[y[2] - y[0], y[0] - y[1]], [x[0] - x[2], x[1] - x[0]]];
        Self {
            origin: each!(2, |axis| [x[0], y[0]][axis].to_float::<Floats<S>>() * (1.0 / SUBPIXELS as f32)),
            shares: each!(2, |axis| each!(2, |i| runs[axis][i].to_float::<Floats<S>>() * per_area)),
        }
    }

    /// The gradient through a number at each corner.
    #[inline(always)]
    pub fn gradient(&self, [a, b, c]: [Floats<S>; 3]) -> Gradient<S> {
        let [dx, dy] = each!(2, |axis| (b - a) * self.shares[axis][0] + (c - a) * self.shares[axis][1]);
        Gradient { at: a - dx * self.origin[0] - dy * self.origin[1], dx, dy }
    }
}
