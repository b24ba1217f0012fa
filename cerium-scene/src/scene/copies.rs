//! Copies of the `models` that a scene holds. Each adds only nodes, whose entries of the draw list `place` keeps up.

use std::ops::Range;

use super::models::{Held, ModelId};
use super::nodes::{Home, Record};
use super::{Node, Scene};
use crate::player::{Layer, Player};
use crate::{Error, Model, NodeId, Play, Result};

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

/// Copies of models.
impl Scene {
    /// Adds a whole model, and plays its first clip. Returns a new node that carries all of it: its *root*.
    pub fn add(&mut self, model: &Model) -> Result<NodeId> {
        let model = self.hold(model)?;
        self.add_copy(model)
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

    pub(super) fn copy_at(&self, root: NodeId) -> Result<usize> {
        let copy = self.records[self.graph.check(root)?].root_of;
        copy.map(|copy| copy as usize).ok_or(Error::NotARoot(root))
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
