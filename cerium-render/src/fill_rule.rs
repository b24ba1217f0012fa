//! Which pixels a triangle covers. Every path decides it here, in integers, so there are no cracks.
//!
//! Corners are snapped to 1/256 of a pixel, in coordinates that put pixel centres on multiples of 256.
//! A centre exactly on an edge belongs to the triangle to its right or, if the edge is level, below it.

use crate::lanes::*;

const SUBPIXEL_BITS: u32 = 8;
pub const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;
/// How far from the picture's centre a corner may lie, in subpixels. It keeps an edge's run under 2²², so
/// that its function changes by less than 2³⁰ across a region.
pub const GUARD_BAND: f32 = (8000 * SUBPIXELS) as f32;
/// A triangle is *small* if its bounds are no more pixels across and down than this.
pub const SMALL: usize = 32;
const TWO_TO_30: f32 = (1 << 30) as f32;

/// Sixteen triangles on the screen.
#[derive(Clone, Copy)]
pub struct Triangles<S: Simd> {
    pub x: [Ints<S>; 3],
    pub y: [Ints<S>; 3],
}

/// Pixel `(x, y)` is inside if `at + dx * x + dy * y >= 0`.
#[derive(Clone, Copy)]
pub struct Edge<S: Simd> {
    pub at: Ints<S>,
    pub dx: Ints<S>,
    pub dy: Ints<S>,
}

impl<S: Simd> Edge<S> {
    /// Where a rectangle, given by its first and last column and row, lies wholly outside one of three edges.
    #[inline(always)]
    pub fn exclude(edges: &[Self; 3], [columns, rows]: [[Ints<S>; 2]; 2]) -> Mask<S> {
        let [a, b, c] = each!(3, |i| {
            let Self { at, dx, dy } = edges[i];
            at + dx * dx.simd_lt(0).select(columns[0], columns[1])
                + dy * dy.simd_lt(0).select(rows[0], rows[1])
        });
        (a | b | c).simd_lt(0)
    }

    /// The edges of one of a strip of triangles, in every lane.
    #[inline(always)]
    pub fn splat(edges: &[Self; 3], triangle: usize) -> [Self; 3] {
        let lane = int(edges[0].at.simd, triangle as i32);
        each!(3, |i| {
            let [at, dx, dy] =
                each!(3, |part| pick_in_strip([edges[i].at, edges[i].dx, edges[i].dy][part], lane));
            Self { at, dx, dy }
        })
    }
}

/// The first and last pixel centres that lie between two coordinates.
#[inline(always)]
pub fn pixels_between<S: Simd>(low: Ints<S>, high: Ints<S>) -> [Ints<S>; 2] {
    [(low + (SUBPIXELS - 1)) >> SUBPIXEL_BITS, (high - 1) >> SUBPIXEL_BITS]
}

impl<S: Simd> Triangles<S> {
    /// Twice the area in square subpixels, positive if the corners run clockwise. The sign is exact.
    #[inline(always)]
    pub fn area(&self) -> Floats<S> {
        let (x, y) = (self.x, self.y);
        let (exact, estimate) = dot([x[1] - x[0], x[2] - x[0]], [y[2] - y[0], y[0] - y[1]]);
        estimate.abs().simd_lt(TWO_TO_30).select(exact.to_float(), estimate)
    }

    /// The first and last column, then the first and last row, that may hold a pixel.
    #[inline(always)]
    pub fn pixel_bounds(&self) -> [[Ints<S>; 2]; 2] {
        each!(2, |axis| {
            let [a, b, c] = [self.x, self.y][axis];
            pixels_between(a.min(b).min(c), a.max(b).max(c))
        })
    }

    /// Which of some clockwise triangles surely miss every pixel. It can tell if `bounds` hold up to four.
    #[inline(always)]
    pub fn slip_through(&self, bounds: [[Ints<S>; 2]; 2]) -> Mask<S> {
        // This near the first pixel, floats are exact.
        let [x, y] = each!(2, |axis| each!(3, |i| {
            ([self.x, self.y][axis][i] - (bounds[axis][0] << SUBPIXEL_BITS)).to_float::<Floats<S>>()
        }));
        let edges = each!(3, |from| {
            let (to, step) = ((from + 1) % 3, SUBPIXELS as f32);
            let (at, dx, dy) =
                (x[from] * y[to] - y[from] * x[to] + 0.5, (y[from] - y[to]) * step, (x[to] - x[from]) * step);
            each!(4, |pixel| [at, at + dx, at + dy, at + dx + dy][pixel].bitcast::<Ints<S>>())
        });
        let outside = each!(4, |pixel| edges[0][pixel] | edges[1][pixel] | edges[2][pixel]);
        let tiny = (bounds[0][1] - bounds[0][0]).max(bounds[1][1] - bounds[1][0]) - 2;
        (outside[0] & outside[1] & outside[2] & outside[3] & tiny).simd_lt(0)
    }

    /// The edges of clockwise triangles, right for the pixels of a region at the origin.
    #[inline(always)]
    pub fn edges(&self) -> [Edge<S>; 3] {
        each!(3, |from| {
            let (x, y, [dx, dy]) = (self.x[from], self.y[from], self.gradient(from));
            // Whole pixels and their fractions are multiplied apart, or the products would overflow.
            let fractions = dx * (x & (SUBPIXELS - 1)) + dy * (y & (SUBPIXELS - 1));
            let fractions = break_ties(-fractions, dx, dy);
            let (exact, estimate) = dot([dx, dy], [x >> SUBPIXEL_BITS, y >> SUBPIXEL_BITS]);
            let far_off = bound(estimate, -TWO_TO_30, TWO_TO_30).to_int();
            Edge { at: fractions - estimate.abs().simd_lt(TWO_TO_30).select(exact, far_off), dx, dy }
        })
    }

    /// The same edges in a quicker form, for small triangles that touch the region.
    #[inline(always)]
    pub fn sides(&self) -> Sides<S> {
        let lines = each!(3, |from| {
            let [dx, dy] = self.gradient(from);
            let at = break_ties(-(dx * self.x[from] + dy * self.y[from]), dx, dy);
            // The half keeps each crossing at least 1 / (2 dx) from a pixel's centre, and with numbers
            // under 2²¹, floats err by less. A level edge is never used: the bounds stand in for it.
            let per_step = -1.0 / dx.to_float::<Floats<S>>();
            (dx, [(at.to_float::<Floats<S>>() + 0.5) * per_step, dy.to_float::<Floats<S>>() * per_step])
        });
        // Each side has one edge or two, so the first and the last of them are all.
        Sides(each!(2, |side| {
            let on_side = each!(3, |i| if side == 0 { lines[i].0.simd_gt(0) } else { lines[i].0.simd_lt(0) });
            each!(2, |end| each!(2, |part| {
                let [first, last] = [2 * end, 2 - 2 * end];
                on_side[first]
                    .select(lines[first].1[part], on_side[1].select(lines[1].1[part], lines[last].1[part]))
            }))
        }))
    }

    /// How the function of the edge that leaves a corner grows with x and y.
    #[inline(always)]
    fn gradient(&self, from: usize) -> [Ints<S>; 2] {
        let to = (from + 1) % 3;
        [self.y[from] - self.y[to], self.x[to] - self.x[from]]
    }
}

/// Takes an edge function from subpixel steps to whole ones, so that zero is inside only on a top or left edge.
#[inline(always)]
fn break_ties<S: Simd>(at: Ints<S>, dx: Ints<S>, dy: Ints<S>) -> Ints<S> {
    let owns_its_line = dx.simd_gt(0) | (dx.simd_eq(0) & dy.simd_gt(0));
    owns_its_line.select(at, at - 1) >> SUBPIXEL_BITS
}

/// Two left edges, then two right ones. Each is the x at which it crosses row 0, and how that moves with y.
#[derive(Clone, Copy)]
pub struct Sides<S: Simd>([[[Floats<S>; 2]; 2]; 2]);

impl<S: Simd> Sides<S> {
    /// For each lane, the sides of the triangle that it names.
    #[inline(always)]
    pub fn pick(&self, triangles: Ints<S>) -> Self {
        Self(each!(2, |side| each!(2, |edge| each!(2, |part| pick_in_strip(
            self.0[side][edge][part],
            triangles
        )))))
    }

    /// The first and last pixel inside, on a row within the triangle's bounds.
    #[inline(always)]
    pub fn inside(&self, y: Floats<S>) -> [Ints<S>; 2] {
        let [left, right] =
            each!(2, |side| each!(2, |edge| self.0[side][edge][0] + self.0[side][edge][1] * y));
        [nearest(left[0].max(left[1]) + 0.5), nearest(right[0].min(right[1]) - 0.5)]
    }
}

/// Narrows each lane's run of pixels on row `y`, from `first` to `last`, to those inside three edges.
#[inline(always)]
pub fn inside<S: Simd>(
    edges: &[Edge<S>; 3],
    y: Ints<S>,
    [mut first, mut last]: [Ints<S>; 2],
) -> [Ints<S>; 2] {
    for edge in edges {
        let (at, step) = (edge.at + edge.dy * y, edge.dx.abs());
        // Floats guess how many steps fit before the edge, and integers settle it.
        let guess = at.to_float::<Floats<S>>() * (1.0 / step.to_float::<Floats<S>>().max(1.0 / 128.0));
        let guess = nearest(guess.max(-100.0).min(100.0));
        let steps = (guess * step).simd_gt(at).select(guess - 1, guess);
        let is_right = edge.dx.simd_lt(0);
        first = is_right.select(first, first.max(-steps));
        last = is_right.select(last.min(steps), last);
    }
    [first, last]
}

/// A dot product twice: exact unless it overflows, and an estimate that tells whether it did.
#[inline(always)]
fn dot<S: Simd>(a: [Ints<S>; 2], b: [Ints<S>; 2]) -> (Ints<S>, Floats<S>) {
    let terms = each!(2, |i| a[i].to_float::<Floats<S>>() * b[i].to_float::<Floats<S>>());
    (a[0] * b[0] + a[1] * b[1], terms[0] + terms[1])
}
