//! Cuts triangles at the near plane and at the guard band. Few need it, so it works on one at a time.
//!
//! Nothing is cut at the picture's border, which spans stop at, or at the far plane, which is a depth.

use super::vertices::Vertices;
use crate::fill_rule::GUARD_BAND;
use crate::lanes::{LANES, Line};
use crate::meshlet::{MAX_TRIANGLES, MAX_VERTICES};
use crate::polygon_pack::{MAX_PLANES, VARYINGS, Varyings};
use crate::view::View;
use bytemuck::{Pod, Zeroable};

/// Clip-space x, y and distance, then the varyings.
type Corner = [f64; MAX_PLANES];
/// The near plane, and each side of the guard band.
const PLANES: usize = 5;
/// Five cuts leave a triangle at most eight corners. Rounding may dent it, and then each cut adds up to half.
const MAX_CORNERS: usize = 20;

/// Collects what is left of triangles as a new meshlet.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Clipper {
    pub vertices: Vertices,
    triangles: [Line; MAX_TRIANGLES / LANES],
    polygons: [[Corner; MAX_CORNERS]; 2],
    vertex_count: usize,
    triangle_count: usize,
}

impl Clipper {
    pub fn clear(&mut self) {
        (self.vertex_count, self.triangle_count) = (0, 0);
        self.triangles.as_flattened_mut().fill(0);
    }

    pub fn is_full(&self) -> bool {
        self.vertex_count + MAX_CORNERS > MAX_VERTICES
    }

    /// The vertices, how many lines they fill, and the triangles.
    pub fn meshlet(&mut self) -> (&mut Vertices, usize, &[Line]) {
        let triangles = &self.triangles[..self.triangle_count.div_ceil(LANES)];
        (&mut self.vertices, self.vertex_count.div_ceil(LANES), triangles)
    }

    /// Adds the part of `triangle` that can be projected, as a fan.
    pub fn add(&mut self, view: &View, from: &Vertices, varyings: Varyings, triangle: i32) {
        let [mut polygon, mut spare] = self.polygons.each_mut();
        for (corner, index) in polygon.iter_mut().zip(&triangle.to_le_bytes()[..3]) {
            for (number, plane) in
                corner.iter_mut().zip(from.clip.iter().chain(&from.planes[VARYINGS..varyings.end()]))
            {
                *number = f32::from_bits(plane.as_flattened()[*index as usize].cast_unsigned()).into();
            }
        }
        if !polygon[..3].iter().all(|corner| corner[..3].iter().all(|number| number.is_finite())) {
            return;
        }
        let mut count = 3;
        for plane in 0..PLANES {
            if polygon[..count].iter().any(|corner| clearance(view, corner, plane) < 0.0) {
                count = cut(view, plane, &polygon[..count], spare);
                std::mem::swap(&mut polygon, &mut spare);
            }
        }

        let first = self.vertex_count;
        for (index, corner) in (first..).zip(&mut polygon[..count]) {
            let guard = guard(view, corner);
            corner[..2].iter_mut().for_each(|number| *number = number.max(-guard).min(guard));
            let Vertices { clip, planes, .. } = &mut self.vertices;
            for (&number, plane) in
                corner.iter().zip(clip.iter_mut().chain(&mut planes[VARYINGS..varyings.end()]))
            {
                plane.as_flattened_mut()[index] = (number as f32).to_bits().cast_signed();
            }
            if index >= first + 2 {
                self.triangles.as_flattened_mut()[self.triangle_count] =
                    (first | (index - 1) << 8 | index << 16) as i32;
                self.triangle_count += 1;
            }
        }
        self.vertex_count += count;
    }
}

fn guard(view: &View, corner: &Corner) -> f64 {
    f64::from(GUARD_BAND) * if view.perspective { corner[2] } else { 1.0 }
}

/// How far inside a plane a corner is.
fn clearance(view: &View, corner: &Corner, plane: usize) -> f64 {
    match plane {
        0 => corner[2] - f64::from(view.near),
        1 | 2 => guard(view, corner) - corner[plane - 1],
        _ => guard(view, corner) + corner[plane - 3],
    }
}

/// Writes the part of `polygon` inside one plane to `kept`, and returns its number of corners.
fn cut(view: &View, plane: usize, polygon: &[Corner], kept: &mut [Corner]) -> usize {
    let mut count = 0;
    for (i, from) in polygon.iter().enumerate() {
        let [from, to] =
            [from, &polygon[(i + 1) % polygon.len()]].map(|end| (end, clearance(view, end, plane)));
        if from.1 >= 0.0 {
            kept[count] = *from.0;
            count += 1;
        }
        if (from.1 >= 0.0) != (to.1 >= 0.0) {
            // Always from the inside out, so that the triangles on both sides of an edge get the same corner.
            let ((inner, inside), (outer, outside)) = if from.1 >= 0.0 { (from, to) } else { (to, from) };
            let along = inside / (inside - outside);
            kept[count] = std::array::from_fn(|i| inner[i] + (outer[i] - inner[i]) * along);
            // Rounding must not leave it off the plane, however far away the ends are.
            let corner = &mut kept[count];
            corner[2] = if plane == 0 { view.near.into() } else { corner[2].max(view.near.into()) };
            if plane > 0 {
                corner[(plane - 1) % 2] = if plane <= 2 { guard(view, corner) } else { -guard(view, corner) };
            }
            count += 1;
        }
    }
    count
}
