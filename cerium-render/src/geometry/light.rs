//! The varyings of each vertex: its texture coordinates, and its colour under the default light.

use super::vertices::{Vertices, attribute};
use crate::lanes::*;
use crate::material::Paint;
use crate::meshlet::{COLOUR, Meshlet, NORMAL, UV};
use crate::polygon_pack::{VARYINGS, Varyings};
use crate::view::Transform;
use glam::{Affine3A, Mat3A};

const AMBIENT: f32 = 0.35;
/// (1, 2, 1), at unit length.
const TOWARDS_LIGHT: [f32; 3] = [0.408_248_3, 0.816_496_6, 0.408_248_3];

/// Turns normals as `world` turns surfaces, though not to unit length. Also tells whether it mirrors.
#[inline(always)]
pub fn normal_transform(world: &Affine3A) -> (Affine3A, bool) {
    // Cofactors serve even for a flattened mesh, which has no inverse. Sizing the axes keeps their squares finite.
    let size = world.matrix3.abs();
    let axes = world.matrix3 * (1.0 / size.x_axis.max(size.y_axis).max(size.z_axis).max_element());
    let (x, y, z) = (axes.x_axis, axes.y_axis, axes.z_axis);
    let matrix3 = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
    let mirrored = matrix3.x_axis.dot(x) < 0.0;
    (Affine3A { matrix3: if mirrored { -matrix3 } else { matrix3 }, ..Affine3A::IDENTITY }, mirrored)
}

/// Fills the planes that `varyings` names.
#[inline(always)]
pub fn shade<S: Simd>(
    s: S,
    vertices: &mut Vertices,
    varyings: Varyings,
    paint: &Paint,
    normals: &Transform<S>,
    meshlet: Meshlet,
    lines: &[Line],
) {
    for line in 0..meshlet.plane_lines as usize {
        for axis in 0..varyings.uvs as usize {
            vertices.planes[VARYINGS + axis][line] = lines[meshlet.plane(UV + axis) + line];
        }
        let mut lights = [float(s, 1.0); 2];
        if paint.is_lit() {
            let [x, y, z] = normals.vector(attribute(s, lines, meshlet, NORMAL, line));
            let along = x * TOWARDS_LIGHT[0] + y * TOWARDS_LIGHT[1] + z * TOWARDS_LIGHT[2];
            let facing = along / (x * x + y * y + z * z).sqrt();
            lights = each!(2, |side| bound([facing, -facing][side], 0.0, 1.0) * (1.0 - AMBIENT) + AMBIENT);
        }
        for channel in 0..varyings.tints as usize {
            let mut colour = float(s, 1.0);
            if meshlet.is_coloured() {
                colour =
                    load_floats(s, &lines[meshlet.plane(COLOUR + channel) + line]) * paint.colour[channel];
                colour = if channel < 3 { encode(colour) } else { colour };
            }
            for (side, &light) in lights.iter().enumerate().take(varyings.sides as usize) {
                let tint = if channel < 3 { colour * light } else { colour };
                store::<S>(&mut vertices.planes[varyings.tint(side) + channel][line], tint);
            }
        }
    }
}

/// From linear light to sRGB, within a thirtieth of a step.
#[inline(always)]
fn encode<S: Simd>(linear: Floats<S>) -> Floats<S> {
    // A least-squares fit to the power law in terms of roots, which unlike `powf` are exact everywhere.
    let (square_root, fourth_root) = (linear.sqrt(), linear.sqrt().sqrt());
    let curve =
        linear * FIT[0] + square_root * FIT[1] + fourth_root * FIT[2] + fourth_root.sqrt() * FIT[3] + FIT[4];
    linear.simd_le(0.003_130_8).select(linear * 12.92, curve)
}

const FIT: [f32; 5] = [-0.018_452, 0.643_550, 0.713_636, -0.339_864, 0.001_094];
