//! Models in a scene. A scene holds a model's meshes, textures and keys once, and each copy adds only nodes.

use std::ops::Range;
use std::sync::Arc;

use cerium_render::{Light, Material, Meshlets};
use glam::Vec4;

use super::nodes::{Home, Record};
use super::{Node, Scene, Shape};
use crate::animate::Binding;
use crate::formats::in_parallel;
use crate::lighting::Finer;
use crate::player::{ClipInfo, Layer, Player};
use crate::{Channel, Clip, Error, Joint, Model, ModelNode, NodeId, Play, Property, Result, lighting};

/// A model that a [`Scene`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModelId {
    index: usize,
    era: u32,
}

/// All that a scene needs to make a copy of a model.
pub(super) struct Held {
    /// The model's nodes, with its exposure in their lights. Those that do not show hold nothing.
    nodes: Vec<ModelNode>,
    /// Where each lies in a copy.
    slots: Vec<Slots>,
    /// How many nodes a copy has below its root, and how many weights.
    size: [usize; 2],
    /// The levels of nodes below a copy's root.
    height: usize,
    lights: usize,
    shapes: Vec<Shape>,
    /// Those of the skins that a node uses, one skin after another.
    joints: Vec<Joint>,
    pub clips: Vec<ClipInfo>,
}

/// A model's node, counted from a copy's first node, its first weight and its first joint.
struct Slots {
    node: usize,
    weights: Range<usize>,
    first_joint: Option<usize>,
    is_rigged: bool,
    name: Option<Arc<str>>,
}

/// One copy of a model. Its room is kept until the last of its nodes has gone.
#[derive(Default)]
pub(super) struct ModelCopy {
    pub model: usize,
    /// The slots of all its nodes but the root.
    pub nodes: Range<usize>,
    pub weights: Range<usize>,
    joints: Range<usize>,
    /// How many of its nodes are left, with the root.
    left: usize,
    /// Its place in [`Copies::animated`].
    turn: Option<usize>,
    pub player: Player,
}

#[derive(Default)]
pub(super) struct Copies {
    pub all: Vec<ModelCopy>,
    /// Those of them that have clips and a root.
    pub animated: Vec<usize>,
    vacant: Vec<usize>,
}

/// Models and their copies.
impl Scene {
    /// Adds a whole model, and plays its first clip. Returns a new node that carries all of it: its *root*.
    pub fn add(&mut self, model: &Model) -> Result<NodeId> {
        let model = self.hold(model)?;
        self.add_copy(model)
    }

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

    /// Adds a copy of a model, as [`add`](Self::add) does. Each copy moves and plays clips by itself.
    pub fn add_copy(&mut self, model: ModelId) -> Result<NodeId> {
        self.check_copy(model, None)?;
        let root = self.spawn(Node::default())?;
        self.copy_under(root, model).map(|()| root)
    }

    /// The first node with this name in the copy whose root is `root`.
    pub fn find_in(&self, root: NodeId, name: &str) -> Result<NodeId> {
        let copy = &self.copies.all[self.copy_at(root)?];
        let named = self.models[copy.model].slots.iter().filter(|slots| slots.name.as_deref() == Some(name));
        let mut nodes = named.map(|slots| self.graph.id(copy.nodes.start + slots.node));
        nodes.find(|&node| self.contains(node)).ok_or_else(|| Error::NoSuchNode(name.to_owned()))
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

    pub(super) fn copy_at(&self, root: NodeId) -> Result<usize> {
        let copy = self.records[self.graph.check(root)?].root_of;
        copy.map(|copy| copy as usize).ok_or(Error::NotARoot(root))
    }

    fn add_clip(&mut self, held: &Held, clip: &Clip) -> Result<ClipInfo> {
        let bindings = clip.channels.iter().filter_map(|channel| held.bind(channel));
        let (weights, nodes) =
            bindings.partition(|binding| matches!(binding.channel.property, Property::Weight(_)));
        let groups = [self.tracks.add(&mut self.tasks, nodes)?, self.tracks.add(&mut self.tasks, weights)?];
        Ok(ClipInfo { name: clip.name.clone(), duration: clip.duration, groups })
    }

    /// Fails unless a copy of the model can have its root under `parent`.
    pub(super) fn check_copy(&mut self, model: ModelId, parent: Option<NodeId>) -> Result<()> {
        let Some(held) = self.models.get(model.index).filter(|_| model.era == self.era) else {
            return Err(Error::Invalid("the model is from another scene, or from before `clear`".into()));
        };
        self.graph.check_parent(parent, held.height)?;
        self.followers.check_room(held.lights)?;
        self.weights.check(held.size[1])
    }

    /// Makes a new node the root of a copy that has been checked. If there is no room, it removes that node.
    pub(super) fn copy_under(&mut self, root: NodeId, model: ModelId) -> Result<()> {
        let nodes = match self.reserve(self.models[model.index].size[0]) {
            Ok(nodes) => nodes,
            Err(error) => return self.remove(root).and(Err(error)),
        };
        let models = std::mem::take(&mut self.models);
        let copied = self.fill_copy(root, nodes, model.index, &models[model.index]);
        self.models = models;
        copied
    }

    fn fill_copy(&mut self, root: NodeId, nodes: Range<usize>, model: usize, held: &Held) -> Result<()> {
        let slot_of = |node: usize| nodes.start + held.slots[node].node;
        let weights = self.add_weights(held.size[1])?;
        let joints = held.joints.iter().map(|joint| (slot_of(joint.node), joint.inverse_bind));
        let joints = self.followers.add_joints(&mut self.tasks, &self.renderer, joints)?;
        let number = self.copies.vacant.pop().unwrap_or_else(|| {
            self.copies.all.push(ModelCopy::default());
            self.copies.all.len() - 1
        });

        for (index, (entry, slots)) in held.nodes.iter().zip(&held.slots).enumerate() {
            let (slot, shapes) = (slot_of(index), &held.shapes[entry.primitives.clone()]);
            let mut record = Record {
                home: Home::Copy(number as u32),
                first_joint: slots.first_joint.map(|first| (joints.start + first) as u32),
                is_rigged: slots.is_rigged,
                ..Record::default()
            };
            record.set_weights(weights.start + slots.weights.start..weights.start + slots.weights.end);
            let own = &mut self.tasks.write(self.renderer.weights())?[record.weights()];
            own.iter_mut().zip(&entry.weights).for_each(|(weight, given)| *weight = *given);
            let node = Node {
                parent: Some(entry.parent.map_or(root, |parent| self.graph.id(slot_of(parent)))),
                transform: entry.transform,
                shape: shapes.first().copied(),
                lens: entry.lens,
                light: entry.light,
                collider: None,
                ..Node::default()
            };
            let node = self.settle(slot, &node, record.clone())?;
            if let Some(name) = &slots.name {
                self.names.add(slot, name.clone());
            }
            // A node has one entry in the draw list, so further primitives become its children.
            for (slot, &shape) in (slot..).zip(shapes).skip(1) {
                self.settle(slot, &Node::showing(shape).under(node), record.clone())?;
            }
        }

        self.records[root.index()].root_of = Some(number as u32);
        let Copies { all, animated, .. } = &mut self.copies;
        let (mut player, mut turn) = (std::mem::take(&mut all[number].player), None);
        if !held.clips.is_empty() {
            player.push(Layer { clip: Some(0), play: Play::default(), start: 0.0 });
            turn = Some(animated.len());
            animated.push(number);
        }
        all[number] = ModelCopy { model, left: 1 + nodes.len(), nodes, weights, joints, turn, player };
        Ok(())
    }

    /// A copy's root has gone, so its clips end.
    pub(super) fn behead_copy(&mut self, copy: usize) {
        let Copies { all, animated, .. } = &mut self.copies;
        all[copy].player.clear();
        if let Some(turn) = all[copy].turn.take() {
            animated.swap_remove(turn);
            if let Some(&other) = animated.get(turn) {
                all[other].turn = Some(turn);
            }
        }
        self.leave_copy(copy);
    }

    /// One of a copy's nodes has gone.
    pub(super) fn leave_copy(&mut self, number: usize) {
        let copy = &mut self.copies.all[number];
        copy.left -= 1;
        if copy.left == 0 {
            self.graph.release(copy.nodes.clone());
            self.weights.give(copy.weights.clone());
            self.followers.remove_joints(copy.joints.clone());
            self.copies.vacant.push(number);
        }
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
