//! How far apart two convex shapes are, or how deep in each other.
//!
//! A round shape is measured from the nearest points of the cores. Boxes, and cores that cross, are measured
//! along the axis that separates them best.

use glam::Vec3;

use super::solid::{Piece, Solid, unit};

/// From a piece to a solid.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// The room between them along the normal. Negative if they overlap.
    pub distance: f32,
    /// Points from the piece to the solid.
    pub normal: Vec3,
    /// On the piece.
    pub point: Vec3,
}

/// A gap that is wider than `enough` may be given as less than it is, and without its point.
#[inline]
pub fn gap(solid: &Solid, piece: &Piece, enough: f32) -> Gap {
    match piece {
        Piece::Solid(other) => match (solid.is_round(), other.is_round()) {
            (true, true) => round_to_round(solid, other),
            (true, false) => round_to_box(solid, other),
            (false, true) => round_to_box(other, solid).reversed(),
            (false, false) => by_axes(solid, other, enough),
        },
        Piece::Triangle(corners) if solid.is_round() => round_to_triangle(solid, corners),
        Piece::Triangle(corners) => by_axes(solid, corners, enough),
    }
}

impl Gap {
    fn reversed(self) -> Self {
        Self { normal: -self.normal, point: self.point + self.normal * self.distance, ..self }
    }
}

#[inline]
fn round_to_round(solid: &Solid, other: &Solid) -> Gap {
    let spheres = solid.half.y == 0.0 && other.half.y == 0.0;
    let [from, to] =
        if spheres { [other.centre, solid.centre] } else { nearest_points(other.segment(), solid.segment()) };
    let length = (to - from).length_squared().sqrt();
    let normal = if length > 1e-6 * (solid.radius + other.radius) {
        (to - from) / length
    } else {
        // The cores meet, so the shortest way out is square to both.
        let along = if other.half.y > 0.0 { other.axes } else { solid.axes };
        unit(solid.axes.y_axis.cross(other.axes.y_axis)).unwrap_or(along.x_axis)
    };
    Gap { distance: length - solid.radius - other.radius, normal, point: from + normal * other.radius }
}

fn round_to_box(solid: &Solid, cuboid: &Solid) -> Gap {
    let [start, end] = solid.segment().map(|end| cuboid.own(end - cuboid.centre));
    let outside = |point: Vec3| point - point.max(-cuboid.half).min(cuboid.half);
    let nearest = if start == end { start } else { nearest_to_box(start, end - start, cuboid.half, outside) };
    let out = outside(nearest);
    let length = out.length_squared().sqrt();
    if length <= 1e-5 * solid.half.y {
        return by_axes(solid, cuboid, f32::INFINITY);
    }
    let point = cuboid.centre + cuboid.axes * (nearest - out);
    Gap { distance: length - solid.radius, normal: cuboid.axes * (out / length), point }
}

/// Along a segment, the slope of the squared distance to a box only rises, and bends only at the planes of the
/// box's faces. So the nearest point lies between the two bends where it changes sign.
fn nearest_to_box(start: Vec3, along: Vec3, half: Vec3, outside: impl Fn(Vec3) -> Vec3) -> Vec3 {
    let sample = |share: f32| (share, outside(start + along * share).dot(along));
    let (mut low, mut high) = (sample(0.0), sample(1.0));
    if low.1 >= 0.0 || high.1 <= 0.0 {
        return if low.1 >= 0.0 { start } else { start + along };
    }
    for bend in [-half, half].into_iter().flat_map(|face| ((face - start) / along).to_array()) {
        if low.0 < bend && bend < high.0 {
            let bend = sample(bend);
            *(if bend.1 < 0.0 { &mut low } else { &mut high }) = bend;
        }
    }
    start + along * (low.0 + (high.0 - low.0) * low.1 / (low.1 - high.1))
}

fn round_to_triangle(solid: &Solid, corners: &[Vec3; 3]) -> Gap {
    let (ends, face) = (solid.segment(), facing(corners));
    let heights = ends.map(|end| (end - corners[0]).dot(face));
    if heights[0] * heights[1] > 0.0 {
        let low = usize::from(heights[1].abs() < heights[0].abs());
        if is_over(ends[low], corners, face) {
            let (normal, point) = (face * heights[low].signum(), ends[low] - face * heights[low]);
            return Gap { distance: heights[low].abs() - solid.radius, normal, point };
        }
    } else {
        let share = if heights[0] == heights[1] { 0.5 } else { heights[0] / (heights[0] - heights[1]) };
        if is_over(ends[0].lerp(ends[1], share), corners, face) {
            return by_axes(solid, corners, f32::INFINITY);
        }
    }
    let [point, to] = nearest_to_edges(corners, ends);
    let length = (to - point).length_squared().sqrt();
    if length <= 1e-5 * (solid.radius + solid.half.y) {
        return by_axes(solid, corners, f32::INFINITY);
    }
    Gap { distance: length - solid.radius, normal: (to - point) / length, point }
}

/// The nearest two points of two segments.
#[inline]
fn nearest_points([a, a_end]: [Vec3; 2], [b, b_end]: [Vec3; 2]) -> [Vec3; 2] {
    let (along_a, along_b) = (a_end - a, b_end - b);
    let share = |part: f32, whole: f32| if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 0.5 };
    let on_a = |to: Vec3| a + along_a * share((to - a).dot(along_a), along_a.length_squared());
    let on_b = |to: Vec3| b + along_b * share((to - b).dot(along_b), along_b.length_squared());
    let across = along_a.cross(along_b);
    let on_the_lines = a + along_a * share((b - a).cross(along_b).dot(across), across.length_squared());
    let nearest = on_a(on_b(on_the_lines));
    [nearest, on_b(nearest)]
}

fn nearest_to_edges(&[a, b, c]: &[Vec3; 3], segment: [Vec3; 2]) -> [Vec3; 2] {
    let square = |[from, to]: [Vec3; 2]| from.distance_squared(to);
    let nearer = |best: [Vec3; 2], next: [Vec3; 2]| if square(next) < square(best) { next } else { best };
    let [first, second, third] = [[a, b], [b, c], [c, a]].map(|edge| nearest_points(edge, segment));
    nearer(nearer(first, second), third)
}

/// Zero for a triangle without area.
pub fn facing(&[a, b, c]: &[Vec3; 3]) -> Vec3 {
    unit((b - a).cross(c - a)).unwrap_or_default()
}

/// Whether a point is straight above or below a triangle.
fn is_over(point: Vec3, &[a, b, c]: &[Vec3; 3], face: Vec3) -> bool {
    let inside = |(from, to): (Vec3, Vec3)| (to - from).cross(point - from).dot(face) >= 0.0;
    face != Vec3::ZERO && [(a, b), (b, c), (c, a)].into_iter().all(inside)
}

/// A shape with flat faces and straight edges.
trait Hull {
    fn faces(&self) -> impl Iterator<Item = Vec3>;
    /// Their directions, of length one.
    fn edges(&self) -> [Vec3; 3];
    /// Where it starts and ends along a direction, counted from `origin`.
    fn span(&self, origin: Vec3, direction: Vec3) -> [f32; 2];
    fn nearest(&self, to: Vec3) -> Vec3;
    /// The middle of the corner, edge or face that goes furthest in a direction.
    fn furthest(&self, direction: Vec3) -> Vec3;
}

impl Hull for Solid {
    fn faces(&self) -> impl Iterator<Item = Vec3> {
        self.edges().into_iter()
    }

    fn edges(&self) -> [Vec3; 3] {
        [self.axes.x_axis, self.axes.y_axis, self.axes.z_axis]
    }

    #[inline]
    fn span(&self, origin: Vec3, direction: Vec3) -> [f32; 2] {
        let (middle, reach) = ((self.centre - origin).dot(direction), self.reach_along(direction));
        [middle - reach, middle + reach]
    }

    fn nearest(&self, to: Vec3) -> Vec3 {
        Solid::nearest(self, to)
    }

    fn furthest(&self, direction: Vec3) -> Vec3 {
        let side = |lean: f32| if lean.abs() < 1e-3 { 0.0 } else { lean.signum() };
        self.centre + self.axes * (self.own(direction).map(side) * self.half)
    }
}

impl Hull for [Vec3; 3] {
    fn faces(&self) -> impl Iterator<Item = Vec3> {
        Some(facing(self)).into_iter().filter(|&face| face != Vec3::ZERO)
    }

    fn edges(&self) -> [Vec3; 3] {
        [0, 1, 2].map(|from| unit(self[(from + 1) % 3] - self[from]).unwrap_or_default())
    }

    #[inline]
    fn span(&self, origin: Vec3, direction: Vec3) -> [f32; 2] {
        let along = Vec3::from(self.map(|corner| (corner - origin).dot(direction)));
        [along.min_element(), along.max_element()]
    }

    fn nearest(&self, to: Vec3) -> Vec3 {
        let face = facing(self);
        if is_over(to, self, face) {
            return to - face * (to - self[0]).dot(face);
        }
        nearest_to_edges(self, [to; 2])[0]
    }

    fn furthest(&self, direction: Vec3) -> Vec3 {
        let end = self.span(self[0], direction)[1] - 1e-3 * self[0].distance(self[1]);
        let corners = self.iter().filter(|&&corner| (corner - self[0]).dot(direction) >= end);
        corners.clone().sum::<Vec3>() / corners.count() as f32
    }
}

/// Where a direction that may separate a solid from a hull comes from.
#[derive(Clone, Copy)]
enum Source {
    HullFace,
    SolidFace,
    /// The directions of the solid's edge and of the hull's.
    Edges(Vec3, Vec3),
}

/// Two hulls that are apart are so along a face's normal, or along a direction square to an edge of each.
fn by_axes(solid: &Solid, hull: &impl Hull, enough: f32) -> Gap {
    let (mut best, mut source) =
        (Gap { distance: f32::NEG_INFINITY, normal: Vec3::Y, point: solid.centre }, Source::HullFace);
    let mut separates = |axis: Vec3, from: Source| {
        let [low, high] = hull.span(solid.centre, axis);
        let distance = low.max(-high) - solid.reach_along(axis) - solid.radius;
        if distance > best.distance {
            (best.distance, best.normal, source) = (distance, if low > -high { -axis } else { axis }, from);
        }
        distance > enough
    };
    if hull.faces().any(|face| separates(face, Source::HullFace))
        || solid.faces().any(|face| separates(face, Source::SolidFace))
    {
        return best;
    }
    for edge in hull.edges() {
        for own in solid.edges() {
            // Edges that are nearly parallel give a direction that is mostly rounding error.
            let (across, square) = (own.cross(edge), own.cross(edge).length_squared());
            if square > 1e-8 && separates(across / square.sqrt(), Source::Edges(own, edge)) {
                return best;
            }
        }
    }
    let (own_tip, tip) = (solid.furthest(-best.normal), hull.furthest(best.normal));
    let deepest = match source {
        Source::HullFace => own_tip,
        Source::SolidFace => tip,
        Source::Edges(own, edge) => {
            let wall = own.cross(best.normal);
            tip + edge * (own_tip - tip).dot(wall) / edge.dot(wall)
        }
    };
    // The middle of a face may overhang the other. Hopping between the two closes in on a point of both.
    Gap { point: (0..2).fold(hull.nearest(deepest), |point, _| hull.nearest(solid.nearest(point))), ..best }
}
