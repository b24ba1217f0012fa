//! The entries of a draw list. A scene writes them, and `renderer` draws them.

use crate::meshlet::Meshlet;
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3A, Vec3};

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
    /// Each is one more than an index, or zero for none.
    first_joint: u32,
    first_weight: u32,
}

impl Draw {
    /// Draws nothing.
    pub const HIDDEN: Self = Self {
        world: [[0.0; 3]; 4],
        mesh: MeshId(0),
        material: MaterialId(0),
        first_joint: 0,
        first_weight: 0,
    };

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

    /// The same draw, carried by the [`joints`](crate::Renderer::joints) from `first` on, if its mesh has
    /// influences. Its own place then only says whether it is mirrored.
    #[must_use]
    pub fn skinned(self, first: usize) -> Self {
        Self { first_joint: first as u32 + 1, ..self }
    }

    /// The same draw, with its morph targets mixed by the [`weights`](crate::Renderer::weights) from `first` on.
    #[must_use]
    pub fn morphed(self, first: usize) -> Self {
        Self { first_weight: first as u32 + 1, ..self }
    }

    /// As large as it was, but along these axes.
    pub(crate) fn turned(self, axes: Mat3A) -> Self {
        let world @ Affine3A { matrix3: Mat3A { x_axis, y_axis, z_axis }, .. } = self.world();
        let sizes = Mat3A::from_diagonal(Vec3::new(x_axis.length(), y_axis.length(), z_axis.length()));
        self.placed(Affine3A { matrix3: axes * sizes, ..world })
    }

    /// Whether it is skinned or morphed.
    #[inline(always)]
    pub fn is_posed(&self) -> bool {
        self.first_joint | self.first_weight != 0
    }

    #[inline(always)]
    pub(crate) fn first_joint(&self) -> Option<usize> {
        (self.first_joint as usize).checked_sub(1)
    }

    #[inline(always)]
    pub(crate) fn first_weight(&self) -> Option<usize> {
        (self.first_weight as usize).checked_sub(1)
    }

    pub(crate) fn is_mirrored(&self) -> bool {
        self.world().matrix3.determinant() < 0.0
    }

    /// Whether joints take this meshlet to the world, in place of the draw's own transform.
    #[inline(always)]
    pub(crate) fn skins(&self, meshlet: Meshlet) -> bool {
        self.first_joint != 0 && meshlet.is_skinned()
    }

    /// From the mesh's space to the world's.
    #[inline]
    pub fn world(&self) -> Affine3A {
        Affine3A::from_cols_array_2d(&self.world)
    }
}

/// Where one joint takes a mesh: from the mesh's space to the world's.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct JointMatrix(pub(crate) [[f32; 3]; 4]);

impl From<Affine3A> for JointMatrix {
    #[inline]
    fn from(matrix: Affine3A) -> Self {
        Self(matrix.to_cols_array_2d())
    }
}

impl From<JointMatrix> for Affine3A {
    #[inline]
    fn from(joint: JointMatrix) -> Self {
        Self::from_cols_array_2d(&joint.0)
    }
}
