//! The light at each vertex, in a scene that has lights of its own.

use super::daylight::Daylight;
use super::varyings::{encode, fill_varyings};
use super::vertices::{Vertices, attribute};
use crate::Lamp;
use crate::lanes::*;
use crate::meshlet::{Meshlet, NORMAL, POSITION};
use crate::paint::Paint;
use crate::polygon_pack::Varyings;
use crate::shadow::Shadow;
use cerium_core::{Reach, Result, Spe};
use glam::{Affine3A, Vec3};
use std::slice::from_mut;

/// Keeps a vertex that touches a lamp from dividing by zero.
const LEAST_SQUARE: f32 = 1e-20;

/// The lamps, as one draw meets them.
pub struct Lighting<'a> {
    pub lamps: Reach<'a, Lamp>,
    /// Where each lands in the store.
    pub lamp: &'a mut Lamp,
    pub world: &'a Affine3A,
    pub daylight: &'a Daylight,
    pub ambient: Vec3,
    /// The one that may fall on it.
    pub shadow: Option<&'a Shadow>,
}

/// Fills the planes that `varyings` names.
#[simd]
#[inline(never)]
pub fn shade<S: Simd>(
    s: S,
    spe: &Spe,
    Lighting { lamps, lamp, world, daylight, ambient, shadow }: Lighting,
    vertices: &mut Vertices,
    (varyings, paint): (Varyings, &Paint),
    (meshlet, lines): (Meshlet, &[Line]),
) -> Result {
    let (world, normals) = (Transforms::splat(s, world), Transforms::splat(s, &daylight.normals));
    let (sides, channels) = (varyings.sides as usize, (varyings.tints as usize).min(3));
    for line in 0..meshlet.plane_lines as usize {
        let position = world.point(attribute(s, lines, meshlet, POSITION, line));
        let normal = unit(normals.vector(attribute(s, lines, meshlet, NORMAL, line)));
        let (mut sums, mut blockable) =
            ([each!(3, |channel| float(s, ambient[channel])); 2], [float(s, 0.0); 2]);
        for index in 0..lamps.len() {
            spe.get(lamps, index, from_mut(lamp))?;
            let arriving = arriving(s, lamp, position, normal);
            let arriving = each!(2, |side| bound([arriving, -arriving][side], 0.0, f32::MAX));
            sums = each!(2, |side| each!(3, |channel| sums[side][channel]
                + arriving[side] * lamp.colour[channel]));
            if let Some(shadow) = shadow.filter(|shadow| shadow.lamp == index) {
                blockable = each!(2, |side| arriving[side] * lamp.colour[shadow.channel]);
            }
        }
        let whole = sums;
        for light in sums[..sides].iter_mut().flat_map(|side| &mut side[..channels]) {
            *light = encode(bound(*light, 0.0, 1.0));
        }
        fill_varyings(s, vertices, (varyings, paint), (meshlet, lines), line, sums);
        if let Some(&Shadow { channel, deepest, .. }) = shadow {
            for side in 0..sides {
                let left =
                    encode(bound(whole[side][channel] - blockable[side], 0.0, 1.0)) / sums[side][channel];
                let share = bound((1.0 - left) * (1.0 / (1.0 - deepest[channel])), 0.0, 1.0);
                store::<S>(&mut vertices.planes[varyings.tint(side) + 3][line], share);
            }
        }
    }
    Ok(())
}

/// How much of a lamp's light reaches the front of each vertex or, if negative, the back.
/// The fading by range and by cone is what `KHR_lights_punctual` recommends.
#[inline(always)]
fn arriving<S: Simd>(s: S, lamp: &Lamp, position: [Floats<S>; 3], normal: [Floats<S>; 3]) -> Floats<S> {
    let back = each!(3, |axis| float(s, lamp.back[axis]));
    if lamp.is_sun() {
        return dot(normal, back);
    }
    let towards = each!(3, |axis| lamp.position[axis] - position[axis]);
    let square = bound(dot(towards, towards), LEAST_SQUARE, f32::MAX);
    let per_distance = 1.0 / square.sqrt();
    let out = square * lamp.per_square_range;
    let in_range = bound(1.0 - out * out, 0.0, 1.0);
    let in_cone = bound(dot(towards, back) * per_distance * lamp.cone[0] + lamp.cone[1], 0.0, 1.0);
    dot(normal, towards) * per_distance * (per_distance * per_distance) * in_range * (in_cone * in_cone)
}
