//! A `<surface>` as a node: its transform, camera and light.

use std::f32::consts::PI;

use cerium_render::{Lens, Light, LightKind};
use glam::{Quat, Vec3};

use super::element::Element;
use super::numbers::{self, float, required, vector};
use super::tag::Tag;
use super::vocabulary::{Version, meaning};
use crate::error::{Fault, refuse};
use crate::{ModelNode, Transform, limits};

/// Fills in all of a node that refers to no other element.
pub fn read(surface: Element, version: Version, node: &mut ModelNode) -> Result<(), Fault> {
    let [origin] = surface.single([Tag::Model])?;
    node.transform = Transform::at(vector(origin)?.unwrap_or_default());
    if version == Version::One {
        return Ok(());
    }
    let [turn, scale, shear, weights, camera, lamp] =
        surface.single([Tag::Rotation, Tag::Scale, Tag::Shear, Tag::MorphWeight, Tag::Camera, Tag::Light])?;
    node.transform.rotation = rotation(turn)?;
    node.transform.scale = vector(scale)?.unwrap_or(Vec3::ONE);
    node.transform.shear = vector(shear)?.unwrap_or_default();
    if !node.transform.matrix().is_finite() {
        refuse!("its transform is not finite");
    }
    node.weights = numbers::read::<f32, f32>(weights, |found| {
        limits::check(found as u64, limits::MORPH_TARGETS as u64, "morph targets")
    })?;
    node.lens = camera.map(|camera| camera.read(lens)).transpose()?;
    node.light = lamp.map(|lamp| lamp.read(light)).transpose()?;
    Ok(())
}

fn rotation(list: Option<Element>) -> Result<Quat, Fault> {
    match (list, vector::<Quat>(list)?) {
        // Files written by hand round their quaternions.
        (Some(list), Some(turn)) if !(0.9..=1.1).contains(&turn.length()) => {
            Err(list.fault(format_args!("{turn} is not a rotation: a quaternion's length must be one")))
        }
        (_, turn) => Ok(turn.unwrap_or_default()),
    }
}

fn lens(camera: Element) -> Result<Lens, Fault> {
    let near = required(camera, "near")?;
    if meaning(camera, "type", &[("perspective", true), ("orthographic", false)])? {
        let (fov_y, far) = (required(camera, "fov")?, float(camera, "far")?.unwrap_or(f32::INFINITY));
        if !(0.0 < fov_y && fov_y < PI && 0.0 < near && near < far) {
            refuse!(
                "it needs 0 < fov < pi, in radians, and 0 < near < far, but has {fov_y}, {near} and {far}"
            );
        }
        return Ok(Lens::Perspective { fov_y, near, far });
    }
    let (half_height, far): (f32, f32) = (required(camera, "half-height")?, required(camera, "far")?);
    if !(half_height >= f32::MIN_POSITIVE && near < far && (far - near).is_finite()) {
        refuse!("it needs 0 < half-height and near < far, but has {half_height}, {near} and {far}");
    }
    Ok(Lens::Orthographic { half_height, near, far })
}

fn light(light: Element) -> Result<Light, Fault> {
    const SPOT: LightKind = LightKind::Spot { inner: 0.0, outer: 0.0 };
    let kinds = &[("point", LightKind::Point), ("directional", LightKind::Directional), ("spot", SPOT)];
    let mut kind = meaning(light, "type", kinds)?;
    if let LightKind::Spot { inner, outer } = &mut kind {
        (*inner, *outer) = (float(light, "inner")?.unwrap_or(0.0), required(light, "outer")?);
        if !(0.0 <= *inner && inner <= outer && *outer <= PI) {
            refuse!("it needs 0 <= inner <= outer <= pi, in radians, but has {inner} and {outer}");
        }
    }
    let colour = numbers::attribute::<f32, Vec3>(light, "colour")?.unwrap_or(Vec3::ONE);
    let intensity = float(light, "intensity")?.unwrap_or(1.0);
    let range = float(light, "range")?.unwrap_or(f32::INFINITY);
    if !(colour * intensity).is_finite() || colour.min_element().min(intensity) < 0.0 || range <= 0.0 {
        refuse!("its colour and intensity must be finite and not negative, and its range above 0");
    }
    Ok(Light { kind, colour, intensity, range })
}
