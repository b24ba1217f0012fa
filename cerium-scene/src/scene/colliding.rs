//! Colliders on nodes, the contacts of a step, and questions about what is where.

use std::cell::Cell;

use cerium_render::Camera;
use glam::{Affine3A, Vec2, Vec3};

use super::Scene;
use crate::collision::{Piece, Probe, Solid, sweep, touch};
use crate::{Collider, Contact, Hit, MeshCollider, NodeId, Ray, Result};

/// Colliders and contacts.
impl Scene {
    /// Gives a node a collider, in place of any that it had. A hidden node collides too.
    pub fn set_collider(&mut self, node: NodeId, collider: Collider) -> Result<()> {
        self.graph.check(node)?;
        collider.check()?;
        self.colliders.set(&mut self.tasks, node, collider)
    }

    /// Gives a node triangles to collide as, in place of any collider that it had.
    pub fn set_mesh_collider(&mut self, node: NodeId, mesh: &MeshCollider) -> Result<()> {
        self.graph.check(node)?;
        self.colliders.set_mesh(&mut self.tasks, node, mesh)
    }

    /// Takes away the node's collider, if it has one.
    pub fn remove_collider(&mut self, node: NodeId) -> Result<()> {
        self.graph.check(node)?;
        self.colliders.remove(&mut self.tasks, node)
    }

    /// What touched what in the last step, sorted by node, then time, then the other node.
    /// Either may have been removed since.
    pub fn contacts(&self) -> &[Contact] {
        &self.colliders.contacts
    }

    /// Those of the [`contacts`](Self::contacts) that one node heard of.
    pub fn contacts_of(&self, node: NodeId) -> &[Contact] {
        let from = &self.contacts()[self.contacts().partition_point(|contact| contact.node < node)..];
        &from[..from.partition_point(|contact| contact.node == node)]
    }

    /// Finds the contacts of a step whose moves are made.
    pub(super) fn collide(&mut self) -> Result<()> {
        if self.colliders.is_empty() {
            self.colliders.contacts.clear();
            return Ok(());
        }
        self.place();
        self.colliders.collide(&mut self.tasks, self.graph.draws)
    }

    /// Lets the sweeps of fast nodes that are new or have jumped start from where they are.
    pub(super) fn settle_sweeps(&mut self) -> Result<()> {
        while let Some(node) = self.colliders.unsettled.pop() {
            if self.contains(node) {
                let world = self.world(node)?;
                self.colliders.settle(&mut self.tasks, node, Some(world))?;
            }
        }
        Ok(())
    }

    /// Lets queries find the collider of the node in a slot, which has moved.
    fn catch_up(&mut self, slot: usize) -> Result<()> {
        let node = self.graph.id(slot);
        if !self.colliders.has(node) {
            return Ok(());
        }
        let world = self.world(node)?;
        self.colliders.catch_up(&mut self.tasks, node, world)
    }
}

/// Queries. They see every collider where it is now, and run on the PPE.
impl Scene {
    /// The first collider on one of `layers` that a ray strikes. It passes out of any that it starts in.
    pub fn cast(&mut self, ray: Ray, layers: u32) -> Result<Option<Hit>> {
        self.nearest(ray.probe(layers), |node, piece, limit| ray.strike(node, piece, limit))
    }

    /// The same for a collider that moves along the ray, among the layers that it hits. The distance is how far
    /// it gets. What it touches from the start stops it only if it moves further in.
    pub fn cast_collider(&mut self, ray: Ray, collider: Collider) -> Result<Option<Hit>> {
        collider.check()?;
        let solid = Solid::new(&collider, &Affine3A::from_translation(ray.origin));
        let probe =
            Probe::new(solid.centre, solid.reach(), ray.direction, ray.length.min(f32::MAX), collider.hits);
        self.nearest(probe, |node, piece, limit| {
            let (distance, gap) = sweep(&solid, ray.direction, limit, piece)?;
            (ray.direction.dot(gap.normal) < 0.0).then_some(Hit {
                node,
                distance,
                point: gap.point,
                normal: gap.normal,
            })
        })
    }

    /// The nodes that a collider would hit if it stood at `place`, which is a [`Transform`](crate::Transform) or
    /// a matrix. They are sorted.
    pub fn overlapping(&mut self, collider: Collider, place: impl Into<Affine3A>) -> Result<&[NodeId]> {
        collider.check()?;
        let solid = Solid::new(&collider, &place.into());
        let mut nodes = std::mem::take(&mut self.colliders.overlaps);
        nodes.clear();
        let probe = Probe::new(solid.centre, solid.reach(), Vec3::ZERO, 0.0, collider.hits);
        self.search(probe, &mut |node, _, piece, _| {
            if nodes.last() != Some(&node) && touch(&solid, Vec3::ZERO, piece).is_some() {
                nodes.push(node);
            }
        })?;
        nodes.sort_unstable();
        self.colliders.overlaps = nodes;
        Ok(&self.colliders.overlaps)
    }

    /// What a camera shows at a point of a picture of this size, whether or not it has a collider.
    /// (0, 0) is the picture's top left corner.
    pub fn pick(&mut self, camera: &Camera, pixel: Vec2, size: [u32; 2]) -> Result<Option<Hit>> {
        let (ray, mut nearest) = (Ray::through(camera, pixel, size), None);
        let probe = Cell::new(ray.probe(Collider::ALL));
        self.follow();
        let wanted = |bounds| probe.get().enters(bounds);
        self.renderer.visit_faces(&mut self.tasks, (self.graph.draws, camera), wanted, |face| {
            let struck = ray.strike_triangle(self.graph.id(face.draw), &face.corners, probe.get().limit);
            if let Some((hit, _)) = struck.filter(|&(_, shares)| face.shows(ray.direction, shares)) {
                hit.keep_nearer(&mut nearest);
                probe.set(Ray { length: hit.distance, ..ray }.probe(Collider::ALL));
            }
        })?;
        Ok(nearest)
    }

    fn nearest(
        &mut self,
        probe: Probe,
        strike: impl Fn(NodeId, &Piece, f32) -> Option<Hit>,
    ) -> Result<Option<Hit>> {
        let mut nearest = None;
        self.search(probe, &mut |node, _, piece, limit| {
            if let Some(hit) = strike(node, piece, *limit) {
                hit.keep_nearer(&mut nearest);
                *limit = hit.distance;
            }
        })?;
        Ok(nearest)
    }

    pub(crate) fn search(
        &mut self,
        probe: Probe,
        visit: &mut dyn FnMut(NodeId, usize, &Piece, &mut f32),
    ) -> Result<()> {
        while self.colliders.is_current()
            && let Some(node) = self.colliders.moved.pop()
        {
            if self.contains(node) {
                self.for_tree(node.index(), Self::catch_up)?;
            }
        }
        if !self.colliders.is_current() {
            self.place();
            self.colliders.survey(&mut self.tasks, self.graph.draws, false)?;
        }
        self.colliders.search(&self.tasks, probe, visit)
    }
}
