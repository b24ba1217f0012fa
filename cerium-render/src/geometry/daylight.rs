//! The light at each vertex, in a scene that has no lights of its own.

use super::varyings::fill_varyings;
use super::vertices::{Vertices, attribute};
use crate::lanes::*;
use crate::meshlet::{Meshlet, NORMAL};
use crate::paint::Paint;
use crate::polygon_pack::Varyings;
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
        let [x, y, z] = Transforms::splat(s, &self.normals).vector(normal);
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
