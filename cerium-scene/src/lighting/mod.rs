//! Makes a model's own lights look right: `refine` gives them vertices to fall on, and `exposure` meters them.
//! Both look at the model at rest, once, when a scene takes it in.

mod exposure;
mod refine;

use cerium_render::{Light, Mesh};
use glam::{Affine3A, Vec3};

use crate::{Model, ModelNode};

/// A model with lights, at rest.
struct Stage<'a> {
    model: &'a Model,
    /// For each node.
    worlds: Vec<Affine3A>,
    /// The nodes that show, and where.
    shown: Vec<(&'a ModelNode, Affine3A)>,
    lamps: Vec<Lamp>,
}

/// A light in the world.
struct Lamp {
    light: Light,
    position: Vec3,
    /// The way that it shines.
    axis: Vec3,
}

/// What a model needs for its lights.
pub struct Lighting {
    /// For each primitive, the mesh to draw in its place, if any.
    pub finer: Vec<Option<Mesh>>,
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
    let placed = model.nodes.iter().zip(worlds.iter().copied());
    let shown = Vec::from_iter(placed.zip(shown).filter_map(|(node, shown)| shown.then_some(node)));
    let lamps = Vec::from_iter(shown.iter().filter_map(|(node, world)| {
        let axis = world.transform_vector3(Vec3::NEG_Z).normalize_or_zero();
        Some(Lamp { light: node.light?, position: world.translation.into(), axis })
    }));
    let stage = Stage { model, worlds, shown, lamps };
    let finer = refine::finer_meshes(&stage);
    Some(Lighting { white: exposure::white(&stage, &finer), finer })
}
