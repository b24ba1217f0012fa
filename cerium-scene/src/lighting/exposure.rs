//! A light meter: how much light shows as white in a model.
//!
//! Files disagree by a factor of thousands. Blender writes its default lamp as 54,351 candela, and a file made
//! by hand has lamps of 1. So we take Blender's exposure where that suits the model, and the nearest that does
//! where not.

use std::f32::consts::PI;

use cerium_render::LightKind;
use glam::Vec3;

use super::{Finer, Lamp, Stage};

/// The lux at which Blender shows a white surface as white: π watts a square metre, at 683 lumens a watt.
const BLENDER_WHITE: f32 = 683.0 * PI;
/// The *key* is the light that this share of the lit vertices stay under. The rest may burn out, as by a lamp.
const KEY_SHARE: f32 = 0.95;
/// The key shows as no less than this much of white, and no more than all of it.
const DIMMEST_KEY: f32 = 0.5;
/// The meter reads up to this many primitives, and as many vertices of each.
const READINGS: usize = 64;

/// The lux that the model shows as white.
pub(super) fn white(Stage { model, worlds, shown, lamps }: &Stage, finer: &[Finer]) -> f32 {
    let parts =
        shown.iter().flat_map(|&node| model.nodes[node].primitives.clone().map(move |part| (node, part)));
    let (parts, mut readings) = (Vec::from_iter(parts), Vec::new());
    for part @ (node, primitive) in spread(parts.len()).map(|index| parts[index]) {
        let found = finer.binary_search_by_key(&part, |finer| (finer.node, finer.primitive));
        let mesh = found.map_or(&model.primitives[primitive].mesh, |at| &finer[at].mesh);
        let (node, world) = (&model.nodes[node], &worlds[node]);
        for vertex in spread(mesh.positions.len()) {
            let joint = node
                .skin
                .and_then(|skin| model.skins[skin].joints.get(mesh.pulls(vertex).next()?.joint as usize));
            let world = joint.map_or(*world, |joint| worlds[joint.node] * joint.inverse_bind);
            let point = world.transform_point3(mesh.positions[vertex]);
            readings.push(lamps.iter().map(|lamp| lamp.lux(point)).sum::<f32>());
        }
    }
    readings.retain(|lux| lux.is_normal() && *lux > 0.0);
    readings.sort_by(f32::total_cmp);
    // Where nothing is lit yet, the meter stands one unit from the brightest light.
    let brightest = lamps.iter().map(Lamp::strength).fold(f32::MIN_POSITIVE, f32::max);
    let key = readings.get((readings.len() as f32 * KEY_SHARE) as usize).copied().unwrap_or(brightest);
    BLENDER_WHITE.min(key / DIMMEST_KEY).max(key)
}

/// At most [`READINGS`] places in a list, from all along it.
fn spread(len: usize) -> impl Iterator<Item = usize> {
    (0..len).step_by(len.div_ceil(READINGS).max(1))
}

impl Lamp {
    fn strength(&self) -> f32 {
        self.light.colour.max_element() * self.light.intensity
    }

    /// The light at a point, for a meter that faces the lamp. It knows the edges of a range or a cone, but
    /// not the fading before them.
    fn lux(&self, point: Vec3) -> f32 {
        let (direction, distance) = (point - self.position).normalize_and_length();
        match self.light.kind {
            LightKind::Directional => self.strength(),
            LightKind::Spot { .. } if direction.dot(self.axis) < self.rim.1 => 0.0,
            _ if distance > self.light.range => 0.0,
            _ => self.strength() / (distance * distance),
        }
    }
}
