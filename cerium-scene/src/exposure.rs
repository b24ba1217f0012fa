//! A light meter: how much light shows as white in a model.
//!
//! Files disagree by a factor of thousands. Blender writes its default lamp as 54,351 candela, and a file made
//! by hand has lamps of 1. So we take Blender's exposure where that suits the model, and the nearest that does
//! where not.

use std::f32::consts::PI;

use cerium_render::{Light, LightKind};
use glam::{Affine3A, Vec3};

use crate::Model;

/// The lux at which Blender shows a white surface as white: π watts a square metre, at 683 lumens a watt.
const BLENDER_WHITE: f32 = 683.0 * PI;
/// The *key* is the light that this share of the lit vertices stay under. The rest may burn out, as by a lamp.
const KEY_SHARE: f32 = 0.9;
/// The key shows as no less than this much of white, and no more than all of it.
const DIMMEST_KEY: f32 = 0.5;
/// The meter reads up to this many primitives, and as many vertices of each.
const READINGS: usize = 64;

/// The lux that the model shows as white, metered at rest.
pub fn white(model: &Model, shown: &[bool]) -> f32 {
    if model.nodes.iter().all(|node| node.light.is_none()) {
        return BLENDER_WHITE;
    }
    let mut worlds: Vec<Affine3A> = Vec::with_capacity(model.nodes.len());
    for node in &model.nodes {
        let own = node.transform.matrix();
        worlds.push(node.parent.map_or(own, |parent| worlds[parent] * own));
    }
    let nodes =
        || model.nodes.iter().zip(&worlds).zip(shown).filter_map(|(node, shown)| shown.then_some(node));
    let lights: Vec<_> = nodes().filter_map(|(node, world)| Some((node.light?, world))).collect();
    let primitives = nodes().flat_map(|(node, world)| {
        model.primitives[node.primitives.clone()].iter().map(move |primitive| (node, world, &primitive.mesh))
    });

    let (primitives, mut readings) = (Vec::from_iter(primitives), Vec::new());
    for (node, world, mesh) in spread(primitives.len()).map(|index| primitives[index]) {
        for vertex in spread(mesh.positions.len()) {
            let joint = node
                .skin
                .and_then(|skin| model.skins[skin].joints.get(mesh.pulls(vertex).next()?.joint as usize));
            let world = joint.map_or(*world, |joint| worlds[joint.node] * joint.inverse_bind);
            let point = world.transform_point3(mesh.positions[vertex]);
            readings.push(lights.iter().map(|(light, world)| lux(light, world, point)).sum::<f32>());
        }
    }
    readings.retain(|lux| lux.is_normal() && *lux > 0.0);
    readings.sort_by(f32::total_cmp);
    // Where nothing is lit yet, the meter stands one unit from the brightest light.
    let brightest = lights.iter().map(|(light, _)| strength(light)).fold(f32::MIN_POSITIVE, f32::max);
    let key = readings.get((readings.len() as f32 * KEY_SHARE) as usize).copied().unwrap_or(brightest);
    BLENDER_WHITE.min(key / DIMMEST_KEY).max(key)
}

/// At most [`READINGS`] places in a list, from all along it.
fn spread(len: usize) -> impl Iterator<Item = usize> {
    (0..len).step_by(len.div_ceil(READINGS).max(1))
}

fn strength(light: &Light) -> f32 {
    light.colour.max_element() * light.intensity
}

/// The light at a point, for a meter that faces the lamp. It knows the edges of a range or a cone, but not
/// the fading before them.
fn lux(light: &Light, world: &Affine3A, point: Vec3) -> f32 {
    let (direction, distance) = (point - Vec3::from(world.translation)).normalize_and_length();
    let axis = world.transform_vector3(Vec3::NEG_Z).normalize_or_zero();
    match light.kind {
        LightKind::Directional => strength(light),
        LightKind::Spot { outer, .. } if direction.dot(axis) < libm::cosf(outer) => 0.0,
        _ if distance > light.range => 0.0,
        _ => strength(light) / (distance * distance),
    }
}
