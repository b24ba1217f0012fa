//! A node's life: it is spawned, changes its parent and what it shows, and is removed.

use std::ops::Range;

use cerium_render::{Camera, Draw, Lens, Light};
use glam::{Quat, Vec3};

use super::{Scene, Shape};
use crate::{Collider, Error, NodeId, Result, Transform};

/// A node to [`spawn`](Scene::spawn).
#[derive(Clone, Copy, Debug, Default)]
pub struct Node<'a> {
    /// What [`Scene::find`] knows it by. May be empty.
    pub name: &'a str,
    /// The node that carries it.
    pub parent: Option<NodeId>,
    /// Where it stands in its parent, or else in the world.
    pub transform: Transform,
    /// What it shows.
    pub shape: Option<Shape>,
    /// Makes it a camera.
    pub lens: Option<Lens>,
    /// Makes it a light. While a scene has any, the default light is out.
    pub light: Option<Light>,
    /// What it collides as.
    pub collider: Option<Collider>,
}

impl Node<'_> {
    /// A node at the origin that shows `shape`.
    pub fn showing(shape: Shape) -> Self {
        Self { shape: Some(shape), ..Self::default() }
    }

    /// A node at the origin that gives light.
    pub fn shining(light: Light) -> Self {
        Self { light: Some(light), ..Self::default() }
    }

    /// The same node, upright, and turned so that its -Z points at `target`. Lights and cameras look that way.
    pub fn looking_at(self, target: Vec3) -> Self {
        let place = Camera::upright(self.transform.position, target);
        Self { transform: self.transform.rotated(Quat::from_mat3a(&place.matrix3)), ..self }
    }

    /// The same node, carried by `parent`.
    pub fn under(self, parent: NodeId) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// The same node, with a collider.
    pub fn colliding(self, collider: Collider) -> Self {
        Self { collider: Some(collider), ..self }
    }

    /// The same node at `position`.
    pub fn at(self, position: Vec3) -> Self {
        Self { transform: Transform { position, ..self.transform }, ..self }
    }
}

/// What the PPE knows of the node in one slot.
#[derive(Clone, Default)]
pub(super) struct Record {
    pub home: Home,
    /// The copy of a model whose root it is.
    pub root_of: Option<u32>,
    /// One of the scene's shapes.
    pub shape: Option<u32>,
    /// Which of the renderer's joints and weights shape its mesh.
    pub first_joint: Option<u32>,
    pub weights: Range<u32>,
    /// If not, its weights are its copy's.
    pub owns_weights: bool,
    /// Part of a copy's skeleton, or skinned by it. It cannot leave the copy.
    pub is_rigged: bool,
    pub is_camera: bool,
    pub is_light: bool,
    pub is_hidden: bool,
    /// It or an ancestor is hidden.
    pub is_unseen: bool,
}

impl Record {
    pub fn weights(&self) -> Range<usize> {
        self.weights.start as usize..self.weights.end as usize
    }

    pub fn set_weights(&mut self, weights: Range<usize>) {
        self.weights = weights.start as u32..weights.end as u32;
    }
}

/// Who gets a node's slot back.
#[derive(Clone, Copy, Default)]
pub(super) enum Home {
    #[default]
    Graph,
    Copy(u32),
    Troop {
        troop: u32,
        row: u32,
    },
}

/// Spawning and removing.
impl Scene {
    /// Adds a node.
    pub fn spawn(&mut self, node: Node) -> Result<NodeId> {
        self.check_node(&node)?;
        let slot = self.reserve(1)?.start;
        self.settle(slot, &node, Record::default())
    }

    /// Fails unless the node can be spawned.
    pub(super) fn check_node(&mut self, node: &Node) -> Result<()> {
        self.graph.check_parent(node.parent, 0)?;
        node.collider.iter().try_for_each(Collider::check)?;
        self.followers.check_room(node.light.iter().len())?;
        self.weights.check(self.targets(node.shape)?)
    }

    pub(super) fn reserve(&mut self, len: usize) -> Result<Range<usize>> {
        let slots = self.graph.reserve(&mut self.tasks, len)?;
        self.records.resize(self.graph.len(), Record::default());
        Ok(slots)
    }

    /// Puts a node that has been checked into a reserved slot.
    pub(super) fn settle(&mut self, slot: usize, node: &Node, record: Record) -> Result<NodeId> {
        let parent = node.parent.map(NodeId::index);
        let id = self.graph.fill(&mut self.tasks, slot, parent, node.transform)?;
        let is_unseen = parent.is_some_and(|parent| self.records[parent].is_unseen);
        self.records[slot] = Record { is_unseen, is_camera: node.lens.is_some(), ..record };
        if let Some(name) = self.names.share(node.name) {
            self.names.add(slot, name);
        }
        self.cameras.extend(node.lens.map(|lens| (id, lens)));
        self.dress(slot, node.shape)?;
        self.set_light(id, node.light)?;
        node.collider.map_or(Ok(()), |collider| self.set_collider(id, collider))?;
        self.smoother.jumped(&mut self.tasks, slot)?;
        Ok(id)
    }

    /// Whether the node is still there.
    #[inline]
    pub fn contains(&self, node: NodeId) -> bool {
        self.graph.contains(node)
    }

    /// How many nodes there are, hidden ones included.
    pub fn node_count(&self) -> usize {
        self.graph.count()
    }

    /// Removes a node and its descendants. Later nodes use their memory.
    pub fn remove(&mut self, node: NodeId) -> Result<()> {
        let top = self.check_loose(node)?;
        let mut slot = top;
        loop {
            while let Some(child) = self.graph.family.first_child(slot) {
                slot = child;
            }
            let parent = self.graph.family.parent(slot);
            self.forget(self.graph.id(slot))?;
            match parent {
                Some(parent) if slot != top => slot = parent,
                _ => return Ok(()),
            }
        }
    }

    /// Removes a node that has no children, with all that it held.
    fn forget(&mut self, node: NodeId) -> Result<()> {
        let slot = node.index();
        self.set_light(node, None)?;
        self.names.remove(slot);
        self.colliders.remove(&mut self.tasks, node)?;
        self.graph.vacate(&mut self.tasks, slot)?;
        let record = std::mem::take(&mut self.records[slot]);
        if record.is_camera {
            self.cameras.retain(|&(camera, _)| camera != node);
        }
        if record.owns_weights {
            self.weights.give(record.weights());
        }
        if let Some(copy) = record.root_of {
            self.behead_copy(copy as usize);
        }
        match record.home {
            Home::Graph => self.graph.release(slot..slot + 1),
            Home::Copy(copy) => self.leave_copy(copy as usize),
            Home::Troop { troop, row } => {
                self.behaviours.troops[troop as usize].vacate(&mut self.tasks, row as usize)?
            }
        }
        Ok(())
    }

    /// The slot of a node that may be taken from its parent.
    fn check_loose(&self, node: NodeId) -> Result<usize> {
        let slot = self.graph.check(node)?;
        if self.records[slot].is_rigged {
            return Err(Error::Invalid(format!(
                "{node:?} belongs to a model's skeleton, and cannot be taken from it: hide it, or use the model's root"
            )));
        }
        Ok(slot)
    }
}

/// Changing a node.
impl Scene {
    /// Lets another node carry this one, or none. It keeps its transform, which now counts from there.
    pub fn set_parent(&mut self, node: NodeId, parent: Option<NodeId>) -> Result<()> {
        let slot = self.check_loose(node)?;
        let parent = self.graph.check_parent(parent, self.graph.family.height(slot))?;
        if parent
            .is_some_and(|parent| parent == slot || self.graph.family.ancestors(parent).any(|it| it == slot))
        {
            return Err(Error::Invalid(format!("{node:?} cannot be carried by itself or by a descendant")));
        }
        self.graph.hang(&mut self.tasks, slot, parent)?;
        self.colliders.note_move(node);
        self.for_tree(slot, Self::inherit_hiding)?;
        self.for_tree(slot, Self::jumped)
    }

    /// Puts a node at `position` in its parent, without its passing the places between.
    pub fn teleport(&mut self, node: NodeId, position: Vec3) -> Result<()> {
        self.transform_mut(node)?.position = position;
        self.for_tree(node.index(), Self::jumped)
    }

    fn jumped(&mut self, slot: usize) -> Result<()> {
        self.colliders.settle(&mut self.tasks, self.graph.id(slot), None)?;
        self.smoother.jumped(&mut self.tasks, slot)
    }

    /// Stops drawing a node and its descendants, and puts their lights out. They still move and collide.
    pub fn hide(&mut self, node: NodeId) -> Result<()> {
        self.set_hidden(node, true)
    }

    /// Undoes [`hide`](Self::hide). A node stays unseen while an ancestor is hidden.
    pub fn show(&mut self, node: NodeId) -> Result<()> {
        self.set_hidden(node, false)
    }

    /// Whether neither it nor an ancestor is hidden.
    pub fn is_shown(&self, node: NodeId) -> Result<bool> {
        Ok(!self.records[self.graph.check(node)?].is_unseen)
    }

    fn set_hidden(&mut self, node: NodeId, hidden: bool) -> Result<()> {
        let slot = self.graph.check(node)?;
        if std::mem::replace(&mut self.records[slot].is_hidden, hidden) == hidden {
            return Ok(());
        }
        self.for_tree(slot, Self::inherit_hiding)
    }

    fn inherit_hiding(&mut self, slot: usize) -> Result<()> {
        let inherits = self.graph.family.parent(slot).is_some_and(|parent| self.records[parent].is_unseen);
        let record = &mut self.records[slot];
        record.is_unseen = inherits || record.is_hidden;
        if record.is_light {
            self.followers.switch_light(&mut self.tasks, &self.renderer, slot, !record.is_unseen)?;
        }
        self.write_draw(slot)
    }

    /// Makes a node show another shape, or nothing. No skeleton bends the new one.
    pub fn set_shape(&mut self, node: NodeId, shape: Option<Shape>) -> Result<()> {
        let slot = self.graph.check(node)?;
        self.weights.check(self.targets(shape)?)?;
        self.records[slot].first_joint = None;
        self.dress(slot, shape)
    }

    /// Makes a node a light, another light, or none.
    pub fn set_light(&mut self, node: NodeId, light: Option<Light>) -> Result<()> {
        let slot = self.graph.check(node)?;
        let record = &mut self.records[slot];
        match light {
            Some(light) => {
                self.followers.set_light(&mut self.tasks, &self.renderer, slot, light)?;
                self.followers.switch_light(&mut self.tasks, &self.renderer, slot, !record.is_unseen)?;
            }
            None if record.is_light => self.followers.remove_light(&mut self.tasks, &self.renderer, slot)?,
            None => {}
        }
        record.is_light = light.is_some();
        Ok(())
    }

    /// Gives a node a shape, and weights enough for it.
    fn dress(&mut self, slot: usize, shape: Option<Shape>) -> Result<()> {
        let targets = self.targets(shape)?;
        if targets > self.records[slot].weights.len() {
            let (weights, record) = (self.add_weights(targets)?, &mut self.records[slot]);
            if std::mem::replace(&mut record.owns_weights, true) {
                self.weights.give(record.weights());
            }
            record.set_weights(weights);
        }
        self.records[slot].shape = shape.map(|shape| shape.index as u32);
        self.write_draw(slot)
    }

    /// Adds `count` weights of zero.
    pub(super) fn add_weights(&mut self, count: usize) -> Result<Range<usize>> {
        let weights = self.weights.take(count)?;
        self.tasks.resize(self.renderer.weights(), self.weights.end())?;
        self.tasks.write(self.renderer.weights())?[weights.clone()].fill(0.0);
        Ok(weights)
    }

    /// Says in the draw list what the node shows. The next place task says where.
    fn write_draw(&mut self, slot: usize) -> Result<()> {
        let record = &self.records[slot];
        let entry = &mut self.tasks.write(self.graph.draws)?[slot];
        *entry = match record.shape.filter(|_| !record.is_unseen) {
            None => Draw::HIDDEN.placed(entry.world()),
            Some(shape) => {
                let Shape { mesh, material, .. } = self.shapes[shape as usize].handle;
                let draw = Draw::new(entry.world(), mesh, material);
                let draw = record.first_joint.map_or(draw, |first| draw.skinned(first as usize));
                if record.weights.is_empty() { draw } else { draw.morphed(record.weights().start) }
            }
        };
        self.graph.moved(slot);
        Ok(())
    }

    /// Visits `top` and its descendants, parents first.
    pub(super) fn for_tree(&mut self, top: usize, visit: fn(&mut Self, usize) -> Result<()>) -> Result<()> {
        let mut next = Some(top);
        while let Some(slot) = next {
            visit(self, slot)?;
            next = self.graph.family.after(slot, top);
        }
        Ok(())
    }
}
