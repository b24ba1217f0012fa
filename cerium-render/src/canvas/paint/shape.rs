//! Shapes, painted by each pixel's distance from their edge.

use super::*;
use crate::canvas::mark::{Edge, Plate};

/// The side of the squares that are tested as a whole, so that only those on an edge need distances.
const CELL: i32 = 16;

/// A shape's geometry. Distances are positive outside it.
trait Figure {
    /// No more than the distance to the edge, either way.
    fn distance<S: Simd>(&self, x: Floats<S>, y: f32) -> Floats<S>;

    /// How much of each pixel has ink.
    fn cover<S: Simd>(&self, x: Floats<S>, y: f32) -> Floats<S>;

    /// From zero at its top to one at its bottom.
    fn descent<S: Simd>(&self, x: Floats<S>, y: f32) -> Floats<S>;
}

/// How much of a pixel lies inside a straight edge at `distance`.
#[inline(always)]
fn inside<S: Simd>(distance: Floats<S>, edge: &Edge) -> Floats<S> {
    let part = share(distance * (-1.0 / edge.ramp) + 0.5);
    if edge.ramp > 1.0 { part * part * (part * -2.0 + 3.0) } else { part }
}

/// A strip's place along a plate's own axes.
#[inline(always)]
pub fn on_plate<S: Simd>(plate: &Plate, x: Floats<S>, y: f32) -> [Floats<S>; 2] {
    let (x, y, axis) = (x - plate.centre.x, y - plate.centre.y, plate.axis);
    [x * axis.x + y * axis.y, x * -axis.y + y * axis.x]
}

struct RoundPlate(Plate, Edge);

impl Figure for RoundPlate {
    #[inline(always)]
    fn distance<S: Simd>(&self, x: Floats<S>, y: f32) -> Floats<S> {
        let (Self(plate, edge), place) = (self, on_plate(&self.0, x, y));
        let [across, down] = each!(2, |axis| place[axis].abs() - (plate.half[axis] - edge.round));
        let [a, b] = [across.max(0.0), down.max(0.0)];
        (a * a + b * b).sqrt() + across.max(down).min(0.0) - edge.round
    }

    /// Taking away what lies beyond the ink's depth also gives a shape thinner than a pixel its true weight.
    #[inline(always)]
    fn cover<S: Simd>(&self, x: Floats<S>, y: f32) -> Floats<S> {
        let (distance, edge) = (self.distance(x, y), &self.1);
        inside(distance, edge) - inside(distance + edge.depth, edge)
    }

    #[inline(always)]
    fn descent<S: Simd>(&self, x: Floats<S>, y: f32) -> Floats<S> {
        on_plate(&self.0, x, y)[1] * (0.5 / self.0.half.y) + 0.5
    }
}

struct Triangle {
    corners: [Vec2; 3],
    /// Outwards from the side that starts at each corner.
    normals: [Vec2; 3],
    edge: Edge,
}

impl Triangle {
    #[inline(always)]
    fn sides<S: Simd>(&self, x: Floats<S>, y: f32) -> [Floats<S>; 3] {
        let Self { corners, normals, .. } = self;
        each!(3, |i| (x - corners[i].x) * normals[i].x + (y - corners[i].y) * normals[i].y)
    }

    /// How much of each pixel lies at least `depth` inside all three sides.
    #[inline(always)]
    fn within<S: Simd>(&self, sides: [Floats<S>; 3], depth: f32) -> Floats<S> {
        let [a, b, c] = each!(3, |i| inside(sides[i] + depth, &self.edge));
        share(a + b + c - 2.0)
    }
}

impl Figure for Triangle {
    #[inline(always)]
    fn distance<S: Simd>(&self, x: Floats<S>, y: f32) -> Floats<S> {
        let [a, b, c] = self.sides(x, y);
        a.max(b).max(c)
    }

    #[inline(always)]
    fn cover<S: Simd>(&self, x: Floats<S>, y: f32) -> Floats<S> {
        let sides = self.sides(x, y);
        self.within(sides, 0.0) - self.within(sides, self.edge.depth)
    }

    #[inline(always)]
    fn descent<S: Simd>(&self, x: Floats<S>, y: f32) -> Floats<S> {
        let [a, b, c] = self.corners.map(|corner| corner.y);
        let top = a.min(b).min(c);
        float(x.simd, (y - top) / (a.max(b).max(c) - top))
    }
}

/// glam's takes its root from libm, whose SSE instruction stalls among AVX ones. The bits are the same.
#[inline(always)]
fn length(vector: Vec2) -> f32 {
    vector.length_squared().sqrt()
}

#[derive(Clone, Copy, PartialEq)]
enum Inked {
    Not,
    Partly,
    Wholly,
}

#[inline(always)]
fn inked<S: Simd>(s: S, figure: &impl Figure, edge: &Edge, patch: Patch) -> Inked {
    let (centre, slack) = (patch.centre(), (length(patch.size().as_vec2()) + edge.ramp) / 2.0);
    let distance = figure.distance(float(s, centre.x), centre.y)[0];
    if distance > slack || distance + edge.depth < -slack {
        Inked::Not
    } else if distance < -slack && distance + edge.depth > slack {
        Inked::Wholly
    } else {
        Inked::Partly
    }
}

#[simd]
#[inline(never)]
pub fn paint<S: Simd>(s: S, region: &mut Region, covers: &mut Column, mark: &Mark, patch: Patch) -> Result {
    align_stack();
    if mark.kind == Kind::PLATE {
        return paint_figure(
            s,
            region,
            covers,
            &RoundPlate(bytemuck::must_cast(mark.place), mark.edge),
            mark,
            patch,
        );
    }
    let corners = mark.place;
    let sides = each!(3, |i| corners[i] - corners[(i + 1) % 3]);
    let normals = each!(3, |i| sides[i].perp() / length(sides[i]));
    paint_figure(s, region, covers, &Triangle { corners, normals, edge: mark.edge }, mark, patch)
}

#[inline(always)]
fn paint_figure<S: Simd>(
    s: S,
    region: &mut Region,
    covers: &mut Column,
    figure: &impl Figure,
    mark: &Mark,
    patch: Patch,
) -> Result {
    let whole = inked(s, figure, &mark.edge, patch);
    if whole == Inked::Not {
        return Ok(());
    }
    // What is about to be hidden need not be fetched.
    region.is_open |=
        whole == Inked::Wholly && patch == region.area && mark.ink.is_opaque() && mark.last_ink.is_opaque();
    region.open()?;
    let is_divided = whole == Inked::Partly && patch.size().max_element() > 2 * CELL;
    let side = if is_divided { CELL } else { REGION as i32 };
    for y in (patch.first.y..patch.end.y).step_by(side as usize) {
        for x in (patch.first.x..patch.end.x).step_by(side as usize) {
            let cell = Patch { first: IVec2::new(x, y), end: patch.end.min(IVec2::new(x, y) + side) };
            match if is_divided { inked(s, figure, &mark.edge, cell) } else { whole } {
                Inked::Not => {}
                Inked::Partly => paint_cell(s, region, covers, figure, mark, cell, true),
                Inked::Wholly => paint_cell(s, region, covers, figure, mark, cell, false),
            }
        }
    }
    Ok(())
}

#[inline(always)]
fn paint_cell<S: Simd>(
    s: S,
    region: &mut Region,
    covers: &mut Column,
    figure: &impl Figure,
    mark: &Mark,
    cell: Patch,
    has_edge: bool,
) {
    let fades = mark.ink != mark.last_ink;
    for column in cell.columns::<S>() {
        let ((x, top), (_, bottom)) = (cell.strip(s, column, mark.ink), cell.strip(s, column, mark.last_ink));
        if has_edge {
            for (cover, row) in covers.chunks_exact_mut(strip_lanes::<S>()).zip(cell.first.y..cell.end.y) {
                store_strip::<S>(cover, share(figure.cover(x, row as f32 + 0.5)));
            }
        }
        let covers = covers.chunks_exact(strip_lanes::<S>());
        for ((pixels, cover), row) in region.rows(cell, column).zip(covers).zip(cell.first.y..) {
            let (y, mut tint) = (row as f32 + 0.5, top);
            if fades {
                let descent = fraction(share(figure.descent(x, y)));
                tint = Tint(
                    each!(2, |half| top.0[half] + times_fraction(bottom.0[half] - top.0[half], descent))
                );
            }
            if has_edge {
                tint = thinned(tint, fraction(load_strip(s, cover).bitcast()));
            }
            lay(s, pixels, Colours::white(s).tinted(tint));
        }
    }
}
