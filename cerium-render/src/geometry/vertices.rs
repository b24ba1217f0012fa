//! A meshlet's vertices on their way to the screen.

use crate::fill_rule::{GUARD_BAND, SUBPIXELS};
use crate::lanes::*;
use crate::meshlet::{MAX_VERTICES, Meshlet, POSITION};
use crate::polygon_pack::{DEPTH, MAX_PLANES, Square, X, Y};
use crate::view::View;
use bytemuck::{Pod, Zeroable};

/// One number of every vertex.
pub type Plane = [Line; MAX_VERTICES / LANES];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertices {
    pub clip: [Plane; 3],
    /// As in a polygon pack.
    pub planes: [Plane; MAX_PLANES],
    /// What a pack holds in place of the plane of y: see [`Square`].
    pub shared: Plane,
}

/// Sixteen vertices' values of the attribute whose three planes start at `first`.
#[inline(always)]
pub fn attribute<S: Simd>(
    s: S,
    lines: &[Line],
    meshlet: Meshlet,
    first: usize,
    line: usize,
) -> [Floats<S>; 3] {
    each!(3, |axis| load_floats(s, &lines[meshlet.plane(first + axis) + line]))
}

#[inline(always)]
pub fn set_attribute<S: Simd>(
    lines: &mut [Line],
    meshlet: Meshlet,
    first: usize,
    line: usize,
    vectors: Vectors<S>,
) {
    each!(3, |axis| store::<S>(&mut lines[meshlet.plane(first + axis) + line], vectors[axis]));
}

impl Vertices {
    /// Moves a meshlet into clip space. Returns whether all of it can be projected without clipping.
    #[inline(always)]
    pub fn transform<S: Simd>(
        &mut self,
        s: S,
        view: &View,
        to_clip: &Transforms<S>,
        meshlet: Meshlet,
        lines: &[Line],
    ) -> bool {
        let mut safe = Mask::splat(s, true);
        for line in 0..meshlet.plane_lines as usize {
            let [x, y, distance] = to_clip.point(attribute(s, lines, meshlet, POSITION, line));
            let guard = view.w(distance) * GUARD_BAND;
            safe &= distance.simd_ge(view.near) & distance.simd_lt(f32::MAX);
            safe &= x.abs().simd_lt(guard) & y.abs().simd_lt(guard);
            each!(3, |axis| store::<S>(&mut self.clip[axis][line], [x, y, distance][axis]));
        }
        safe.all_true()
    }

    /// Whether all of the first `lines` lie behind the near plane.
    #[inline(always)]
    pub fn are_behind<S: Simd>(&self, s: S, view: &View, lines: usize) -> bool {
        let mut behind = Mask::splat(s, true);
        for line in &self.clip[2][..lines] {
            behind &= load_floats(s, line).simd_lt(view.near);
        }
        behind.all_true()
    }

    /// Divides by w, and snaps to subpixels.
    #[inline(always)]
    pub fn project<S: Simd>(&mut self, s: S, view: &View, lines: usize) -> Square {
        for line in 0..lines {
            let clip = each!(3, |axis| load_floats(s, &self.clip[axis][line]));
            let depth = view.depth(clip[2]);
            store::<S>(&mut self.planes[DEPTH][line], depth);
            for axis in [X, Y] {
                let from_centre = nearest(if view.perspective { clip[axis] * depth } else { clip[axis] });
                store::<S>(&mut self.planes[axis][line], from_centre + (view.half(axis) - SUBPIXELS / 2));
            }
        }
        Square::around(s, [X, Y].map(|axis| &self.planes[axis][..lines]), &mut self.shared)
    }
}
