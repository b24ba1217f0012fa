//! Triangles to collide with.

use std::sync::Arc;

use bytemuck::Zeroable;
use cerium_render::{Bounds, Mesh};
use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use super::tree::{self, Extent, LANES, Pack, Probe};
use super::{Collider, Piece};
use crate::{Error, Model, Result, limits};

/// Triangles that one thread sorts into leaves.
const TRIANGLES_A_JOB: usize = 1 << 14;

/// A level, or anything else that is too irregular for a [`Collider`]. Both sides of its triangles are solid, and
/// it is hollow. Clones share the triangles, so many nodes can carry it.
#[derive(Clone)]
pub struct MeshCollider {
    triangles: Arc<Triangles>,
    /// The box around them, and their layers.
    pub(super) outline: Collider,
}

struct Triangles {
    corners: Vec<[Vec3; 3]>,
    packs: Vec<Pack>,
}

impl MeshCollider {
    /// The triangles of a mesh.
    pub fn new(mesh: &Mesh) -> Result<Self> {
        mesh.check()?;
        Ok(Self::of(placed(mesh, Affine3A::IDENTITY).collect()))
    }

    /// All the triangles that a model shows, as it stands at rest. Give it to the model's root.
    pub fn from_model(model: &Model) -> Result<Self> {
        model.check()?;
        model.primitives.iter().try_for_each(|primitive| primitive.mesh.check())?;
        if model.triangles() > limits::COLLIDER_TRIANGLES {
            let (has, limit) = (model.triangles(), limits::COLLIDER_TRIANGLES);
            return Err(Error::Invalid(format!(
                "the model shows {has} triangles, and a collider holds {limit}"
            )));
        }
        let (mut places, mut corners) = (Vec::<Affine3A>::new(), Vec::new());
        for node in &model.nodes {
            places.push(
                node.parent.map_or(Affine3A::IDENTITY, |parent| places[parent]) * node.transform.matrix(),
            );
        }
        for ((node, &place), _) in
            model.nodes.iter().zip(&places).zip(model.shown()).filter(|(_, shown)| *shown)
        {
            for mesh in model.primitives[node.primitives.clone()].iter().map(|primitive| &primitive.mesh) {
                let Some(skin) = node.skin.filter(|_| !mesh.influences.is_empty()) else {
                    corners.extend(placed(mesh, place));
                    continue;
                };
                let joints = &model.skins[skin].joints;
                let carried = |vertex: u32| {
                    let pulled = mesh.pulls(vertex as usize).map(|pull| {
                        let joint = joints[pull.joint as usize];
                        (places[joint.node] * joint.inverse_bind)
                            .transform_point3(mesh.positions[vertex as usize])
                            * pull.weight
                    });
                    pulled.sum::<Vec3>()
                };
                corners.extend(mesh.triangles.iter().map(|triangle| triangle.map(carried)));
            }
        }
        Ok(Self::of(corners))
    }

    /// The same on these layers, as for a [`Collider`].
    #[must_use]
    pub fn on(self, layers: u32) -> Self {
        Self { outline: self.outline.on(layers), ..self }
    }

    /// The same, hearing only of these layers.
    #[must_use]
    pub fn hitting(self, layers: u32) -> Self {
        Self { outline: self.outline.hitting(layers), ..self }
    }

    fn of(mut corners: Vec<[Vec3; 3]>) -> Self {
        corners.retain(|corners| corners.iter().all(|corner| corner.is_finite()));
        let extent = |index: usize| Extent::new(Bounds::around(corners[index]), Collider::ALL, 0);
        let mut spots = Vec::from_iter((0..corners.len()).map(|index| extent(index).spot(index)));
        let mut packs = vec![Pack::zeroed(); Pack::count(corners.len())];
        tree::split(&mut spots, TRIANGLES_A_JOB);
        let jobs = spots.par_chunks_mut(TRIANGLES_A_JOB).zip(packs.par_chunks_mut(TRIANGLES_A_JOB / LANES));
        jobs.for_each(|(spots, leaves)| {
            tree::split(spots, LANES);
            for (spots, leaf) in spots.chunks(LANES).zip(leaves) {
                leaf.fill(spots.iter().map(|spot| (spot.item, extent(spot.item as usize))));
            }
        });
        tree::grow(&mut packs, corners.len());
        let bounds = Bounds::around(corners.as_flattened().iter().copied());
        let outline = match bounds.is_empty() {
            true => Collider::cube(0.0),
            false => Collider::cuboid(2.0 * bounds.reach()).at(bounds.centre()),
        };
        Self { triangles: Arc::new(Triangles { corners, packs }), outline: outline.around_a_mesh() }
    }

    /// Shows `visit` the triangles near a probe, with their numbers, as they stand when the mesh is at `world`.
    pub(super) fn search(
        &self,
        world: &Affine3A,
        probe: &mut Probe,
        visit: &mut dyn FnMut(usize, &Piece, &mut f32),
    ) {
        let Triangles { corners, packs } = &*self.triangles;
        let mut own = probe.transformed(&world.inverse());
        tree::search(packs, corners.len(), &mut own, &mut |index, own| {
            visit(
                index,
                &Piece::Triangle(corners[index].map(|corner| world.transform_point3(corner))),
                &mut own.limit,
            );
        });
        probe.limit = own.limit;
    }
}

impl std::fmt::Debug for MeshCollider {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "MeshCollider({} triangles)", self.triangles.corners.len())
    }
}

fn placed(mesh: &Mesh, place: Affine3A) -> impl Iterator<Item = [Vec3; 3]> {
    let corner = move |vertex: u32| place.transform_point3(mesh.positions[vertex as usize]);
    mesh.triangles.iter().map(move |triangle| triangle.map(corner))
}
