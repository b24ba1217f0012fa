//! The entries of a draw list.

use bytemuck::{Pod, Zeroable};
use glam::Affine3A;

/// A mesh that a [`Renderer`](crate::Renderer) holds. All zeros is the empty mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct MeshId(pub(crate) u32);

/// A material that a [`Renderer`](crate::Renderer) holds. All zeros is the default material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct MaterialId(pub(crate) u32);

/// A tapestry that a [`Renderer`](crate::Renderer) holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct TapestryId(pub(crate) u32);

/// One mesh, in one place, with one material. Where two are at equal depth, the earlier in the list wins.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Draw {
    /// Three axes and the origin.
    pub(crate) world: [[f32; 3]; 4],
    pub(crate) mesh: MeshId,
    pub(crate) material: MaterialId,
    padding: [u32; 2],
}

impl Draw {
    /// Draws nothing.
    pub const HIDDEN: Self =
        Self { world: [[0.0; 3]; 4], mesh: MeshId(0), material: MaterialId(0), padding: [0; 2] };

    /// `mesh`, moved into the world by `world`. A mirroring transform keeps its outside out.
    #[inline]
    pub fn new(world: Affine3A, mesh: MeshId, material: MaterialId) -> Self {
        Self { mesh, material, ..Self::HIDDEN }.placed(world)
    }

    /// The same mesh and material somewhere else.
    #[inline]
    #[must_use]
    pub fn placed(self, world: Affine3A) -> Self {
        Self { world: world.to_cols_array_2d(), ..self }
    }

    /// From the mesh's space to the world's.
    #[inline]
    pub fn world(&self) -> Affine3A {
        Affine3A::from_cols_array_2d(&self.world)
    }
}
