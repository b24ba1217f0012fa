//! Models in a scene. A scene holds a model's meshes, textures and keys once, and each copy adds only nodes.

use std::ops::Range;

use cerium_render::{Light, Material, Meshlets};
use glam::Vec4;

use super::{Node, Pose, Scene, Shape};
use crate::animate::Binding;
use crate::formats::in_parallel;
use crate::lighting::Finer;
use crate::player::{ClipInfo, Layer, Player};
use crate::{Channel, Clip, Error, Model, ModelNode, NodeId, Play, Property, Result, Skin, lighting, limits};

/// A model that a [`Scene`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModelId(usize);

/// All that a scene needs to make a copy of a model.
pub(super) struct Held {
    /// The model's nodes, with its exposure in their lights. Those that do not show hold nothing.
    nodes: Vec<ModelNode>,
    /// Where each lies in a copy.
    slots: Vec<Slots>,
    /// How many nodes a copy has below its root, and how many weights.
    size: [usize; 2],
    shapes: Vec<Shape>,
    /// Those that no node uses are empty.
    skins: Vec<Skin>,
    pub clips: Vec<ClipInfo>,
}

/// A model's node, counted from a copy's first node and its first weight.
struct Slots {
    node: usize,
    weights: Range<usize>,
}

/// One copy of a model.
pub(super) struct ModelCopy {
    /// Its other nodes follow this one.
    pub root: NodeId,
    pub model: usize,
    pub first_weight: usize,
    pub player: Player,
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
        let mut skins = vec![Skin::default(); model.skins.len()];
        for node in &nodes {
            let targets =
                shapes[node.primitives.clone()].iter().map(|shape| shape.targets).max().unwrap_or(0);
            slots.push(Slots { node: size[0], weights: size[1]..size[1] + targets });
            size = [size[0] + node.primitives.len().max(1), size[1] + targets];
            if let Some(skin) = node.skin.filter(|&skin| skins[skin].joints.is_empty()) {
                skins[skin] = model.skins[skin].clone();
            }
        }
        let mut held = Held { nodes, slots, size, shapes, skins, clips: Vec::new() };
        held.clips = model.clips.iter().map(|clip| self.add_clip(&held, clip)).collect::<Result<_>>()?;
        self.models.push(held);
        Ok(ModelId(self.models.len() - 1))
    }

    /// Adds a copy of a model, as [`add`](Self::add) does. Each copy moves and plays clips by itself.
    pub fn add_copy(&mut self, model: ModelId) -> Result<NodeId> {
        let models = std::mem::take(&mut self.models);
        let root = match models.get(model.0) {
            Some(held) => self.spawn_copy(model, held),
            None => Err(Error::Invalid(format!("{model:?} is not in this scene"))),
        };
        self.models = models;
        root
    }

    /// The first node with this name in the copy whose root is `root`.
    pub fn find_in(&self, root: NodeId, name: &str) -> Result<NodeId> {
        let held = &self.models[self.copies[self.copy_at(root)?].model];
        let found = held.nodes.iter().position(|node| !name.is_empty() && node.name == name);
        found.map(|index| held.node(root, index)).ok_or_else(|| Error::NoSuchNode(name.to_owned()))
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
        self.copies.binary_search_by_key(&root, |copy| copy.root).map_err(|_| Error::NotARoot(root))
    }

    fn add_clip(&mut self, held: &Held, clip: &Clip) -> Result<ClipInfo> {
        let bindings = clip.channels.iter().filter_map(|channel| held.bind(channel));
        let (weights, nodes) =
            bindings.partition(|binding| matches!(binding.channel.property, Property::Weight(_)));
        let groups = [self.tracks.add(&mut self.tasks, nodes)?, self.tracks.add(&mut self.tasks, weights)?];
        Ok(ClipInfo { name: clip.name.clone(), duration: clip.duration, groups })
    }

    fn spawn_copy(&mut self, model: ModelId, held: &Held) -> Result<NodeId> {
        let first_weight = self.tasks.len(self.renderer.weights())?;
        self.graph.check_room(1 + held.size[0])?;
        self.followers.check_room(held.nodes.iter().filter(|node| node.light.is_some()).count())?;
        if (first_weight + held.size[1]) as u64 > limits::WEIGHTS {
            return Err(Error::Invalid(format!("a scene holds at most {} morph weights", limits::WEIGHTS)));
        }

        let root = self.spawn(Node::default())?;
        let mut next_joint = self.followers.next_joint();
        let first_joints = Vec::from_iter(held.skins.iter().map(|skin| {
            next_joint += skin.joints.len();
            next_joint - skin.joints.len()
        }));
        for (entry, slots) in held.nodes.iter().zip(&held.slots) {
            let shapes = &held.shapes[entry.primitives.clone()];
            let weights = self.add_weights(&entry.weights, slots.weights.len())?;
            let pose = Pose { first_joint: entry.skin.map(|skin| first_joints[skin]), weights };
            let node = Node {
                name: &entry.name,
                parent: Some(entry.parent.map_or(root, |parent| held.node(root, parent))),
                transform: entry.transform,
                shape: shapes.first().copied(),
                lens: entry.lens,
                light: entry.light,
            };
            let node = self.spawn_posed(node, &pose)?;
            // A node has one entry in the draw list, so further primitives become its children.
            for &shape in shapes.iter().skip(1) {
                self.spawn_posed(Node::showing(shape).under(node), &pose)?;
            }
        }
        for joint in held.skins.iter().flat_map(|skin| &skin.joints) {
            let node = held.node(root, joint.node);
            self.graph.keep_placed(&mut self.tasks, node)?;
            self.followers.add_joint(&mut self.tasks, &self.renderer, node, joint.inverse_bind)?;
        }

        let mut player = Player::default();
        if !held.clips.is_empty() {
            player.push(Layer { clip: Some(0), play: Play::default(), start: 0.0 });
            self.animated.push(self.copies.len());
        }
        self.copies.push(ModelCopy { root, model: model.0, first_weight, player });
        Ok(root)
    }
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
    /// What one of the model's nodes is in the copy under `root`.
    fn node(&self, root: NodeId, index: usize) -> NodeId {
        NodeId(root.0 + 1 + self.slots[index].node as u32)
    }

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
