//! A model in; its meshlets, tapestries and materials out to the renderer, once for all its copies.
//!
//! `copies` then adds its nodes.

use std::ops::Range;
use std::sync::Arc;

use cerium_render::{Light, Material, Meshlets};
use glam::Vec4;

use super::{Scene, Shape};
use crate::animate::Binding;
use crate::formats::in_parallel;
use crate::lighting::Finer;
use crate::player::ClipInfo;
use crate::{Channel, Clip, Joint, Model, ModelNode, Property, Result, lighting};

/// A model that a [`Scene`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModelId {
    pub(super) index: usize,
    pub(super) era: u32,
}

/// All that a scene needs to make a copy of a model.
pub(super) struct Held {
    /// The model's nodes, with its exposure in their lights. Those that do not show hold nothing.
    pub nodes: Vec<ModelNode>,
    /// Where each lies in a copy.
    pub slots: Vec<Slots>,
    /// How many nodes a copy has below its root, and how many weights.
    pub size: [usize; 2],
    /// The levels of nodes below a copy's root.
    pub height: usize,
    pub lights: usize,
    pub shapes: Vec<Shape>,
    /// Those of the skins that a node uses, one skin after another.
    pub joints: Vec<Joint>,
    pub clips: Vec<ClipInfo>,
}

/// A model's node, counted from a copy's first node, its first weight and its first joint.
pub(super) struct Slots {
    pub node: usize,
    pub weights: Range<usize>,
    pub first_joint: Option<usize>,
    pub is_rigged: bool,
    pub name: Option<Arc<str>>,
}

/// Taking models in.
impl Scene {
    /// Takes in a model's meshes, textures and clips, and shows nothing until [`add_copy`](Self::add_copy).
    pub fn hold(&mut self, model: &Model) -> Result<ModelId> {
        model.check()?;
        let shown = model.shown();
        let (finer, white) =
            lighting::prepare(model, &shown).map_or((Vec::new(), 1.0), |it| (it.finer, it.white));
        let mut shapes = self.add_primitives(model, &finer)?;
        let exposed = |light: Light| Light { intensity: light.intensity / white, ..light };
        let mut nodes = Vec::from_iter(model.nodes.iter().zip(shown).map(|(node, shown)| match shown {
            true => ModelNode { light: node.light.map(exposed), ..node.clone() },
            false => ModelNode { parent: node.parent, transform: node.transform, ..ModelNode::default() },
        }));
        show_finer(&mut nodes, &mut shapes, &finer);

        let (mut slots, mut size) = (Vec::with_capacity(nodes.len()), [0; 2]);
        let (mut joints, mut first_joints) = (Vec::new(), vec![None; model.skins.len()]);
        for node in &nodes {
            let own = shapes[node.primitives.clone()].iter();
            let targets = own.map(|shape| self.shapes[shape.index].targets).max().unwrap_or(0);
            let first_joint = node.skin.map(|skin| {
                *first_joints[skin].get_or_insert_with(|| {
                    joints.extend(&model.skins[skin].joints);
                    joints.len() - model.skins[skin].joints.len()
                })
            });
            let (weights, name) = (size[1]..size[1] + targets, self.names.share(&node.name));
            slots.push(Slots { node: size[0], weights, first_joint, is_rigged: node.skin.is_some(), name });
            size = [size[0] + node.primitives.len().max(1), size[1] + targets];
        }
        mark_skeletons(&nodes, &joints, &mut slots);
        let (height, lights) = (height(&nodes), nodes.iter().filter(|node| node.light.is_some()).count());
        let mut held = Held { nodes, slots, size, height, lights, shapes, joints, clips: Vec::new() };
        held.clips = model.clips.iter().map(|clip| self.add_clip(&held, clip)).collect::<Result<_>>()?;
        self.models.push(held);
        Ok(ModelId { index: self.models.len() - 1, era: self.era })
    }

    /// Adds a model's primitives but none of its nodes, for a game to place as it likes.
    pub fn add_shapes(&mut self, model: &Model) -> Result<Vec<Shape>> {
        model.check()?;
        self.add_primitives(model, &[])
    }

    /// The shapes of `finer` follow the primitives' own.
    fn add_primitives(&mut self, model: &Model, finer: &[Finer]) -> Result<Vec<Shape>> {
        let finer = finer.iter().map(|finer| (&finer.mesh, model.primitives[finer.primitive].paint));
        let parts = Vec::from_iter(model.primitives.iter().map(|part| (&part.mesh, part.paint)).chain(finer));
        let mut tapestries = Vec::new();
        // Copying the textures is one thread's work, so the others cut the meshes meanwhile.
        let mut meshlets = Ok(Vec::new());
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                meshlets = in_parallel(&parts, |&(mesh, paint)| {
                    Meshlets::for_alpha(mesh, model.paints[paint].material.alpha)
                })
            });
            model
                .textures
                .iter()
                .try_for_each(|texture| self.add_texture(texture).map(|id| tapestries.push(id)))
        })?;
        let mut materials = Vec::new();
        for paint in &model.paints {
            let material =
                Material { tapestry: paint.texture.map(|index| tapestries[index]), ..paint.material };
            materials.push(self.renderer.add_material(&mut self.tasks, &material)?);
        }
        let parts = parts.iter().zip(meshlets?);
        parts.map(|(&(mesh, paint), meshlets)| self.shape(mesh, &meshlets, materials[paint])).collect()
    }

    fn add_clip(&mut self, held: &Held, clip: &Clip) -> Result<ClipInfo> {
        let bindings = clip.channels.iter().filter_map(|channel| held.bind(channel));
        let (weights, nodes) =
            bindings.partition(|binding| matches!(binding.channel.property, Property::Weight(_)));
        let groups = [self.tracks.add(&mut self.tasks, nodes)?, self.tracks.add(&mut self.tasks, weights)?];
        Ok(ClipInfo { name: clip.name.clone(), duration: clip.duration, groups })
    }
}

/// Joints are rigged, and so is whatever carries a rigged node.
fn mark_skeletons(nodes: &[ModelNode], joints: &[Joint], slots: &mut [Slots]) {
    joints.iter().for_each(|joint| slots[joint.node].is_rigged = true);
    for (index, node) in nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            slots[parent].is_rigged |= slots[index].is_rigged;
        }
    }
}

fn height(nodes: &[ModelNode]) -> usize {
    let mut depths = Vec::with_capacity(nodes.len());
    let levels = nodes.iter().map(|node| {
        let depth = 1 + node.parent.map_or(0, |parent| depths[parent]);
        depths.push(depth);
        depth + usize::from(node.primitives.len() > 1)
    });
    levels.max().unwrap_or(0)
}

/// Gives each node that has finer meshes a run of shapes of its own. Those meshes are the last of `shapes`.
fn show_finer(nodes: &mut [ModelNode], shapes: &mut Vec<Shape>, finer: &[Finer]) {
    let mut finer_shapes = shapes.split_off(shapes.len() - finer.len()).into_iter();
    for parts in finer.chunk_by(|one, other| one.node == other.node) {
        let (first, own) = (shapes.len(), &mut nodes[parts[0].node].primitives);
        shapes.extend_from_within(own.clone());
        for (part, shape) in parts.iter().zip(&mut finer_shapes) {
            shapes[first + part.primitive - own.start] = shape;
        }
        *own = first..shapes.len();
    }
}

impl Held {
    /// A weight that none of the node's meshes reads has no binding.
    fn bind<'a>(&self, channel: &'a Channel) -> Option<Binding<'a>> {
        let (node, slots) = (&self.nodes[channel.node], &self.slots[channel.node]);
        let (slot, rest) = match channel.property {
            Property::Position => (slots.node, node.transform.position.extend(0.0)),
            Property::Rotation => (slots.node, node.transform.rotation.into()),
            Property::Scale => (slots.node, node.transform.scale.extend(0.0)),
            Property::Weight(target) => {
                let rest = node.weights.get(usize::from(target)).copied().unwrap_or(0.0);
                (slots.weights.clone().nth(target.into())?, Vec4::X * rest)
            }
        };
        Some(Binding { channel, slot, rest })
    }
}
