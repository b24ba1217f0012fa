//! Where a node stands in its parent.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3, Quat, Vec3};

/// Where a node stands in its parent: scaled and sheared first, then rotated, then moved.
///
/// ```
/// # use cerium_scene::{Transform, glam::*};
/// let twice_as_big = Transform::at(vec3(0.0, 0.0, -5.0)).scaled(2.0);
/// assert_eq!(twice_as_big.matrix().transform_point3(Vec3::X), vec3(2.0, 0.0, -5.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    /// The node's origin.
    pub position: Vec3,
    /// A quaternion of length one.
    pub rotation: Quat,
    /// The size along each of the node's own axes. A negative size mirrors.
    pub scale: Vec3,
    /// How far Y leans towards X, Z towards X, and Z towards Y. Nearly always zero; with it,
    /// every matrix that a file can hold is a transform.
    pub shear: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    /// Leaves everything where it is.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// Moves to `position`, and does nothing else.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, scale: Vec3::ONE, shear: Vec3::ZERO }
    }

    /// The same transform with this rotation.
    pub const fn rotated(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// The same transform with this scale on every axis.
    pub const fn scaled(self, scale: f32) -> Self {
        Self { scale: Vec3::splat(scale), ..self }
    }

    /// Turns its front, which is -Z, along `direction`, and keeps it upright. Zero leaves it as it is.
    pub fn face(&mut self, direction: Vec3) {
        self.rotation = facing(direction).unwrap_or(self.rotation);
    }

    /// Takes any matrix apart, a flat or mirrored one too.
    pub fn from_matrix(matrix: Affine3A) -> Self {
        let [x, y, z] = matrix.matrix3.to_cols_array_2d().map(Vec3::from);
        // Gram-Schmidt. Where the matrix flattens an axis, any direction square to the others serves.
        let right = direction(x, Vec3::X);
        let any = right.any_orthonormal_vector();
        let other = right.cross(any);
        let up = direction(any * y.dot(any) + other * y.dot(other), any);
        let back = right.cross(up);
        Self {
            position: matrix.translation.into(),
            rotation: Quat::from_mat3(&Mat3::from_cols(right, up, back)).normalize(),
            scale: Vec3::new(x.dot(right), y.dot(up), z.dot(back)),
            shear: Vec3::new(y.dot(right), z.dot(right), z.dot(up)),
        }
    }

    /// `share` of the way to `other`, from 0 to 1. The rotation goes the short way round.
    #[must_use]
    pub fn towards(self, other: Self, share: f32) -> Self {
        let part = |from: Vec3, to: Vec3| from + (to - from) * share;
        let turns = self.rotation != other.rotation;
        Self {
            position: part(self.position, other.position),
            rotation: if turns { self.rotation.slerp(other.rotation, share) } else { self.rotation },
            scale: part(self.scale, other.scale),
            shear: part(self.shear, other.shear),
        }
    }

    /// The matrix that takes the node's own points to its parent's.
    #[inline(always)]
    pub fn matrix(&self) -> Affine3A {
        let Mat3 { x_axis: right, y_axis: up, z_axis: back } = Mat3::from_quat(self.rotation);
        let (x, mut y, mut z) = (right * self.scale.x, up * self.scale.y, back * self.scale.z);
        if self.shear != Vec3::ZERO {
            (y, z) = (y + right * self.shear.x, z + right * self.shear.y + up * self.shear.z);
        }
        Affine3A::from_cols(x.into(), y.into(), z.into(), self.position.into())
    }
}

impl From<Transform> for Affine3A {
    fn from(transform: Transform) -> Self {
        transform.matrix()
    }
}

/// The upright rotation that takes -Z along `direction`, unless that is zero.
#[inline]
pub(crate) fn facing(direction: Vec3) -> Option<Quat> {
    let back = (-direction).try_normalize()?;
    let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
    Some(Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)))
}

/// Divides by the longest side first, so that the square of a tiny or huge axis stays in range.
fn direction(axis: Vec3, otherwise: Vec3) -> Vec3 {
    (axis / axis.abs().max_element()).normalize_or(otherwise)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_matrix_survives_being_taken_apart() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..4000 {
            // Small whole numbers often give flat matrices and equal columns.
            let mut entry =
                || if round % 2 == 0 { random.i8(-1..=1).into() } else { random.f32() * 4.0 - 2.0 };
            let matrix = Affine3A::from_cols_array(&std::array::from_fn(|_| entry()));
            let again = Transform::from_matrix(matrix).matrix();
            assert!(again.abs_diff_eq(matrix, 4e-6), "{matrix} came back as {again}");
        }
    }

    #[test]
    fn it_faces_any_direction_upright_and_ignores_none() {
        for direction in [Vec3::X, Vec3::Z, Vec3::Y, Vec3::new(-3.0, 1.0, 2.0)] {
            let mut transform = Transform::IDENTITY;
            transform.face(direction);
            transform.face(Vec3::ZERO);
            let [right, up, front] = [Vec3::X, Vec3::Y, -Vec3::Z].map(|axis| transform.rotation * axis);
            assert!(front.abs_diff_eq(direction.normalize(), 1e-6), "{direction}");
            assert!(right.y.abs() < 1e-6 && up.y > -1e-6, "{direction}");
        }
    }

    #[test]
    fn a_matrix_that_only_moves_and_scales_is_kept_exactly() {
        let transform = Transform { scale: Vec3::new(8.0, 0.3, 1.0), ..Transform::at(Vec3::splat(0.1)) };
        assert_eq!(Transform::from_matrix(transform.matrix()), transform);
    }
}
