//! Lines and points. Each becomes a quad that is one pixel wide on the screen, and goes on as two triangles.
//!
//! A *hairline* is a line, or a point taken as a line from a vertex to itself.

use super::vertices::Vertices;
use crate::fill_rule::SUBPIXELS;
use crate::lanes::*;
use crate::polygon_pack::{VARYINGS, Varyings};
use crate::view::View;

const HALF_PIXEL: f32 = (SUBPIXELS / 2) as f32;
/// How far past the picture's border a line is cut, in subpixels. Its end must not show.
const MARGIN: i32 = 2 * SUBPIXELS;

/// Turns sixteen hairlines into a meshlet, with a line of vertices for each corner of the quads.
/// Returns its triangles.
#[inline(always)]
pub fn widen<S: Simd>(
    s: S,
    view: &View,
    varyings: Varyings,
    from: &Vertices,
    hairlines: &Line,
    to: &mut Vertices,
) -> [Line; 2] {
    let (zero, clip) =
        (float(s, 0.0), look_up(s, each!(3, |axis| from.clip[axis].as_flattened()), hairlines));
    let clip = each!(2, |end| each!(3, |axis| clip[axis][end].bitcast::<Floats<S>>()));
    let limits = each!(2, |axis| (view.half(axis) + MARGIN) as f32);

    // The share of its length that each end must give up, to lie before the near plane and near the picture.
    let (mut cuts, mut shows) = ([zero; 2], !load(s, hairlines).simd_eq(0));
    for plane in 0..5 {
        let clearances = each!(2, |end| match plane {
            0 => clip[end][2] - view.near,
            1 | 2 => view.w(clip[end][2]) * limits[plane - 1] - clip[end][plane - 1],
            _ => view.w(clip[end][2]) * limits[plane - 3] + clip[end][plane - 3],
        });
        let gap = (clearances[0] - clearances[1]).abs();
        shows &= gap.simd_lt(f32::MAX) & (clearances[0].simd_ge(0.0) | clearances[1].simd_ge(0.0));
        cuts = each!(2, |end| cuts[end].max(bound(-clearances[end] / gap, 0.0, 1.0)));
    }
    shows &= (cuts[0] + cuts[1]).simd_le(1.0);

    let clip = each!(3, |axis| shortened([clip[0][axis], clip[1][axis]], cuts));
    let distances = each!(2, |end| bound(clip[2][end], view.near, f32::MAX));
    // Whole subpixels, so that rounding leaves a quad exactly one pixel wide.
    let places = each!(2, |end| each!(2, |axis| {
        whole(bound(clip[axis][end] / view.w(distances[end]), -limits[axis], limits[axis]))
    }));
    let run = each!(2, |axis| places[1][axis] - places[0][axis]);
    let (level, length) = (run[0].abs().simd_ge(run[1].abs()), run[0].abs().max(run[1].abs()));
    let (is_point, half) = (length.simd_eq(0.0), float(s, HALF_PIXEL));
    let along = each!(2, |axis| is_point.select([half, zero][axis], whole(run[axis] * HALF_PIXEL / length)));
    let across = [level.select(zero, half), level.select(half, zero)];

    for corner in 0..4 {
        let (end, outwards, sideways) = (corner / 2, [-1.0, 1.0][corner / 2], [-1.0, 1.0][corner % 2]);
        for axis in 0..2 {
            let place = places[end][axis] + along[axis] * outwards + across[axis] * sideways;
            store::<S>(&mut to.clip[axis][corner], place * view.w(distances[end]));
        }
        store::<S>(&mut to.clip[2][corner], distances[end]);
    }
    for plane in VARYINGS..varyings.end() {
        let [values] = look_up(s, [from.planes[plane].as_flattened()], hairlines);
        let values = shortened(each!(2, |end| values[end].bitcast()), cuts);
        each!(4, |corner| store::<S>(&mut to.planes[plane][corner], values[corner / 2]));
    }

    quads(s, shows)
}

/// The triangles of those of sixteen quads that show, given a line of vertices for each corner.
/// They keep their order, for blending: each line of triangles holds eight quads.
#[inline(always)]
pub fn quads<S: Simd>(s: S, shows: Mask<S>) -> [Line; 2] {
    each!(2, |half| {
        let (hairline, second) = ((lane_numbers(s) >> 1) + 8 * half as i32, (lane_numbers(s) & 1).simd_eq(1));
        let quad = second.select(int(s, 48 | 32 << 8 | 16 << 16), int(s, 16 << 8 | 32 << 16));
        *((quad + hairline * 0x01_0101) & pick(shows.select(int(s, -1), int(s, 0)), hairline))
    })
}

#[inline(always)]
fn shortened<S: Simd>(values: [Floats<S>; 2], cuts: [Floats<S>; 2]) -> [Floats<S>; 2] {
    each!(2, |end| values[end] + (values[1 - end] - values[end]) * cuts[end])
}

#[inline(always)]
fn whole<S: Simd>(value: Floats<S>) -> Floats<S> {
    (value + WHOLE) - WHOLE
}
