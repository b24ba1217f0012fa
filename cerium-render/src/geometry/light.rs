//! The varyings of each vertex: its texture coordinates, and its colour under the default light.

use super::vertices::{Vertices, attribute};
use crate::lanes::*;
use crate::material::Paint;
use crate::meshlet::{COLOUR, Meshlet, NORMAL, UV};
use crate::polygon_pack::{VARYINGS, Varyings};
use crate::view::Transform;
use glam::{Affine3A, Mat3A, Vec3};

pub const DAYLIGHT_AMBIENT: f32 = 0.35;
/// (1, 2, 1), at unit length.
pub const TOWARDS_LIGHT: Vec3 = Vec3::new(0.408_248_3, 0.816_496_6, 0.408_248_3);

/// The default light, as one draw's normals meet it.
pub struct Daylight {
    /// In the mesh's own space.
    towards: Vec3,
    /// Takes normals to the world.
    pub normals: Affine3A,
    /// Whether that keeps their lengths.
    is_even: bool,
    pub mirrored: bool,
}

impl Daylight {
    #[inline(always)]
    pub fn new(world: &Affine3A) -> Self {
        // Cofactors serve even for a flattened mesh, which has no inverse. Sizing the axes keeps their squares finite.
        let size = world.matrix3.abs();
        let axes = world.matrix3 * (1.0 / size.x_axis.max(size.y_axis).max(size.z_axis).max_element());
        let (x, y, z) = (axes.x_axis, axes.y_axis, axes.z_axis);
        let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let (volume, length) = (cofactors.x_axis.dot(x), cofactors.x_axis.length());
        let is_even = length > 0.0 && cofactors.abs_diff_eq(axes * (volume / x.length_squared()), 1e-4);
        let matrix3 =
            cofactors * ((if volume < 0.0 { -1.0 } else { 1.0 }) / if is_even { length } else { 1.0 });
        let normals = Affine3A { matrix3, ..Affine3A::IDENTITY };
        Self { towards: matrix3.transpose() * TOWARDS_LIGHT, normals, is_even, mirrored: volume < 0.0 }
    }

    /// The cosine between the light and each normal.
    #[inline(always)]
    fn facing<S: Simd>(&self, s: S, normal @ [x, y, z]: [Floats<S>; 3]) -> Floats<S> {
        let along = x * self.towards.x + y * self.towards.y + z * self.towards.z;
        if self.is_even {
            return along;
        }
        let [x, y, z] = Transform::splat(s, &self.normals).vector(normal);
        along / (x * x + y * y + z * z).sqrt()
    }
}

/// Fills the planes that `varyings` names. Without `light`, the meshlet is unlit.
#[inline(always)]
pub fn shade<S: Simd>(
    s: S,
    light: Option<&Daylight>,
    vertices: &mut Vertices,
    (varyings, paint): (Varyings, &Paint),
    (meshlet, lines): (Meshlet, &[Line]),
) {
    for line in 0..meshlet.plane_lines as usize {
        let mut lights = [float(s, 1.0); 2];
        if let Some(light) = light {
            let facing = light.facing(s, attribute(s, lines, meshlet, NORMAL, line));
            lights = each!(2, |side| bound([facing, -facing][side], 0.0, 1.0) * (1.0 - DAYLIGHT_AMBIENT)
                + DAYLIGHT_AMBIENT);
        }
        fill_varyings(
            s,
            vertices,
            (varyings, paint),
            (meshlet, lines),
            line,
            each!(2, |side| [lights[side]; 3]),
        );
    }
}

/// Fills one line of them, given the red, green and blue light on its front and its back.
#[inline(always)]
pub fn fill_varyings<S: Simd>(
    s: S,
    vertices: &mut Vertices,
    (varyings, paint): (Varyings, &Paint),
    (meshlet, lines): (Meshlet, &[Line]),
    line: usize,
    lights: [[Floats<S>; 3]; 2],
) {
    if varyings.uvs > 0 {
        each!(2, |axis| vertices.planes[VARYINGS + axis][line] = lines[meshlet.plane(UV + axis) + line]);
    }
    if varyings.tints < 4 {
        // A plane too many does no harm.
        each!(2, |side| store::<S>(&mut vertices.planes[varyings.tint(side)][line], lights[side][0]));
        return;
    }
    each!(4, |channel| {
        let colour = if meshlet.is_coloured() {
            let linear =
                load_floats(s, &lines[meshlet.plane(COLOUR + channel) + line]) * paint.colour[channel];
            if channel < 3 { encode(linear) } else { linear }
        } else {
            float(s, f32::from(paint.tint[channel]) / f32::from(i16::MAX))
        };
        each!(2, |side| if side < varyings.sides as usize {
            let tint = if channel < 3 { colour * lights[side][channel % 3] } else { colour };
            store::<S>(&mut vertices.planes[varyings.tint(side) + channel][line], tint);
        })
    });
}

/// From linear light to sRGB, within a thirtieth of a step.
#[inline(always)]
pub fn encode<S: Simd>(linear: Floats<S>) -> Floats<S> {
    // A least-squares fit to the power law in terms of roots, which unlike `powf` are exact everywhere.
    let (square_root, fourth_root) = (linear.sqrt(), linear.sqrt().sqrt());
    let curve =
        linear * FIT[0] + square_root * FIT[1] + fourth_root * FIT[2] + fourth_root.sqrt() * FIT[3] + FIT[4];
    linear.simd_le(0.003_130_8).select(linear * 12.92, curve)
}

const FIT: [f32; 5] = [-0.018_452, 0.643_550, 0.713_636, -0.339_864, 0.001_094];
