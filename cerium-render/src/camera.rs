//! Where the picture is seen from.

use glam::{Affine3A, Mat3, Mat3A, Vec3};

/// A place and a lens. It looks down its own -Z, with Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// From the camera's space to the world's.
    pub place: Affine3A,
    /// How much it sees. The picture's shape gives the width.
    pub lens: Lens,
}

/// How a camera projects the world between its near and far planes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// Far things look small.
    Perspective {
        /// The vertical angle, in radians.
        fov_y: f32,
        /// The distance to the near plane, above zero.
        near: f32,
        /// The distance to the far plane, which may be infinite.
        far: f32,
    },
    /// Things keep their size.
    Orthographic {
        /// Half the height of what the picture shows.
        half_height: f32,
        /// The distance to the near plane.
        near: f32,
        /// The distance to the far plane.
        far: f32,
    },
}

impl Camera {
    /// An upright camera at `eye`. Looking straight down, it has -Z at the top of the picture.
    pub fn looking(eye: Vec3, target: Vec3, lens: Lens) -> Self {
        Self { place: Self::upright(eye, target), lens }
    }

    /// The place of such a camera.
    pub fn upright(eye: Vec3, target: Vec3) -> Affine3A {
        let back = (eye - target).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        let turn = Mat3::from_cols(right, back.cross(right), back);
        Affine3A::from_mat3_translation(turn, eye)
    }

    /// Its right, up and back, each with a length of one.
    pub(crate) fn axes(&self) -> Mat3A {
        let Mat3A { x_axis, y_axis, z_axis } = self.place.matrix3;
        Mat3A::from_cols(x_axis.normalize(), y_axis.normalize(), z_axis.normalize())
    }
}
