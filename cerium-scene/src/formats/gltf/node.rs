//! A glTF node's transform and camera.

use std::f32::consts::PI;

use cerium_render::Lens;
use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::camera::Type;
use gltf::json::{Camera, Node};

use super::document::known;
use crate::Transform;
use crate::error::{Fault, refuse};

pub fn transform(node: &Node) -> Result<Transform, Fault> {
    let transform = match node.matrix {
        Some(matrix) => Transform::from_matrix(Affine3A::from_mat4(Mat4::from_cols_array(&matrix))),
        None => {
            // Files written by hand round their quaternions, and other viewers take those as they stand.
            let rotation = Quat::from_array(node.rotation.unwrap_or_default().0);
            if !(0.9..=1.1).contains(&rotation.length()) {
                refuse!("{rotation} is not a rotation: a quaternion's length must be one");
            }
            Transform {
                position: node.translation.map_or(Vec3::ZERO, Vec3::from),
                rotation,
                scale: node.scale.map_or(Vec3::ONE, Vec3::from),
                shear: Vec3::ZERO,
            }
        }
    };
    if !transform.matrix().is_finite() {
        refuse!("its transform is not finite");
    }
    Ok(transform)
}

/// The picture decides the aspect, so `aspectRatio` and `xmag` go unread.
pub fn lens(camera: &Camera) -> Result<Lens, Fault> {
    match (known(camera.type_, "type")?, &camera.perspective, &camera.orthographic) {
        (Type::Perspective, Some(lens), _) => {
            let (fov_y, near, far) = (lens.yfov, lens.znear, lens.zfar.unwrap_or(f32::INFINITY));
            if !(0.0 < fov_y && fov_y < PI && 0.0 < near && near < far) {
                refuse!("it needs 0 < yfov < pi and 0 < znear < zfar, but has {fov_y}, {near} and {far}");
            }
            Ok(Lens::Perspective { fov_y, near, far })
        }
        (Type::Orthographic, _, Some(lens)) => {
            let (half_height, near, far) = (lens.ymag.abs(), lens.znear, lens.zfar);
            if !(half_height.is_normal() && near < far && (far - near).is_finite()) {
                refuse!(
                    "it needs a ymag other than 0 and znear < zfar, but has {half_height}, {near} and {far}"
                );
            }
            Ok(Lens::Orthographic { half_height, near, far })
        }
        _ => refuse!("it lacks the settings for its type"),
    }
}
