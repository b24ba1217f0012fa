//! Makes a model's own lights look right: `refine` gives them vertices to fall on, and `exposure` meters them.
//! Both look at the model at rest, once, when a scene takes it in.

mod exposure;
mod refine;

use cerium_render::{Light, LightKind, Mesh};
use glam::{Affine3A, Vec3};

use crate::Model;

/// A model with lights, at rest.
struct Stage<'a> {
    model: &'a Model,
    /// For each node.
    worlds: Vec<Affine3A>,
    /// The nodes that show.
    shown: Vec<usize>,
    lamps: Vec<Lamp>,
}

/// A light in the world.
struct Lamp {
    light: Light,
    position: Vec3,
    /// The way that it shines.
    axis: Vec3,
    /// The sine and cosine of a spot's outer angle.
    rim: (f32, f32),
}

/// A mesh that one node shows in place of one of its primitives.
pub struct Finer {
    pub node: usize,
    pub primitive: usize,
    pub mesh: Mesh,
}

/// What a model needs for its lights.
pub struct Lighting {
    /// In the order of their nodes, and then of their primitives.
    pub finer: Vec<Finer>,
    /// The lux that show as white.
    pub white: f32,
}

/// Works it out, if the model shows any light.
pub fn prepare(model: &Model, shown: &[bool]) -> Option<Lighting> {
    model.nodes.iter().zip(shown).find(|(node, shown)| **shown && node.light.is_some())?;
    let mut worlds: Vec<Affine3A> = Vec::with_capacity(model.nodes.len());
    for node in &model.nodes {
        let own = node.transform.matrix();
        worlds.push(node.parent.map_or(own, |parent| worlds[parent] * own));
    }
    let shown = Vec::from_iter((0..shown.len()).filter(|&node| shown[node]));
    let lamps = Vec::from_iter(shown.iter().filter_map(|&node| {
        let (light, world) = (model.nodes[node].light?, worlds[node]);
        let axis = world.transform_vector3(Vec3::NEG_Z).normalize_or_zero();
        let outer = if let LightKind::Spot { outer, .. } = light.kind { outer } else { std::f32::consts::PI };
        Some(Lamp { light, position: world.translation.into(), axis, rim: libm::sincosf(outer) })
    }));
    let stage = Stage { model, worlds, shown, lamps };
    let finer = refine::finer_meshes(&stage);
    Some(Lighting { white: exposure::white(&stage, &finer), finer })
}
