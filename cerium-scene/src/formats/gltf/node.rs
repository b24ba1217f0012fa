//! A glTF node's transform, camera, light and morph weights.

use std::f32::consts::PI;

use cerium_render::{Lens, Light, LightKind};
use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json::camera::Type;
use gltf::json::extensions::scene::khr_lights_punctual as punctual;
use gltf::json::{Camera, Index, Node};

use super::document::{Document, known, place};
use super::mesh;
use crate::error::{At, Fault, refuse};
use crate::{Transform, limits};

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

pub fn light(document: &Document, index: Index<punctual::Light>) -> Result<Light, Fault> {
    let list = document.root.extensions.as_ref().and_then(|all| all.khr_lights_punctual.as_ref());
    let Some(entry) = list.and_then(|list| list.lights.get(index.value())) else {
        refuse!("lights[{index}] does not exist")
    };
    read_light(entry).at(|| place("lights", index.value(), &entry.name))
}

fn read_light(entry: &punctual::Light) -> Result<Light, Fault> {
    let kind = match (known(entry.type_, "type")?, &entry.spot) {
        (punctual::Type::Directional, _) => LightKind::Directional,
        (punctual::Type::Point, _) => LightKind::Point,
        (punctual::Type::Spot, None) => LightKind::Spot { inner: 0.0, outer: PI / 4.0 },
        (punctual::Type::Spot, Some(spot)) => {
            let (inner, outer) = (spot.inner_cone_angle, spot.outer_cone_angle);
            if ![0.0, inner, outer, PI].is_sorted() {
                refuse!("it needs 0 <= innerConeAngle <= outerConeAngle <= pi, but has {inner} and {outer}");
            }
            LightKind::Spot { inner, outer }
        }
    };
    let (colour, intensity) = (Vec3::from(entry.color), entry.intensity);
    // Some exporters write a range of zero for "none".
    let range = entry.range.filter(|&range| range != 0.0).unwrap_or(f32::INFINITY);
    if !(colour * intensity).is_finite() || colour.min_element().min(intensity).min(range) < 0.0 {
        refuse!("its color, intensity and range must be finite, and not negative");
    }
    Ok(Light { kind, colour, intensity, range })
}

/// How many morph targets the node's mesh has.
pub fn morph_targets(document: &Document, node: &Node) -> Result<usize, Fault> {
    let Some(index) = node.mesh else { return Ok(0) };
    let primitives = &document.get("meshes", index)?.primitives;
    let count = primitives.iter().map(|primitive| mesh::targets(primitive).len()).max().unwrap_or(0);
    limits::check(count as u64, limits::MORPH_TARGETS as u64, "morph targets")?;
    Ok(count)
}

/// The node's own morph weights, else its mesh's.
pub fn weights<'a>(document: &'a Document, node: &'a Node) -> Result<&'a [f32], Fault> {
    let Some(index) = node.mesh else { return Ok(&[]) };
    let weights = node.weights.as_ref().or(document.get("meshes", index)?.weights.as_ref());
    let weights = weights.map_or(&[][..], Vec::as_slice);
    if !weights.iter().all(|weight| weight.is_finite()) {
        refuse!("its morph weights are not finite");
    }
    Ok(weights)
}
