//! The shape that a node collides as.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::{Error, Result};

/// A sphere, a box or a capsule for a node to carry. It moves, turns and scales with the node.
///
/// Layers are the bits of a `u32`. A node hears of another when it is [`hitting`](Self::hitting) a layer that
/// the other is [`on`](Self::on).
///
/// ```
/// # use cerium_scene::Collider;
/// const SHOTS: u32 = 1 << 1;
/// const ENEMIES: u32 = 1 << 2;
/// let shot = Collider::sphere(0.1).on(SHOTS).hitting(ENEMIES).fast();
/// let enemy = Collider::capsule(0.5, 2.0).on(ENEMIES).hitting(SHOTS);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Collider {
    /// Every shape is a box, the core, with a skin of `radius` around it. This is half the core's size.
    pub(super) half: Vec3,
    pub(super) radius: f32,
    pub(super) offset: Vec3,
    pub(crate) layers: u32,
    pub(crate) hits: u32,
    traits: u32,
}

const FAST: u32 = 1;
/// It is only the box around a [`MeshCollider`](super::MeshCollider).
const MESH: u32 = 2;

impl Collider {
    /// The layer that a collider is on unless it says otherwise, and that stops a [`Character`](super::Character).
    pub const SOLID: u32 = 1;

    /// Every layer.
    pub const ALL: u32 = u32::MAX;

    const POINT: Self = Self {
        half: Vec3::ZERO,
        radius: 0.0,
        offset: Vec3::ZERO,
        layers: Self::SOLID,
        hits: Self::ALL,
        traits: 0,
    };

    /// A ball, as [`Mesh::sphere`](cerium_render::Mesh::sphere) shows.
    pub const fn sphere(radius: f32) -> Self {
        Self { radius, ..Self::POINT }
    }

    /// A box with equal sides.
    pub const fn cube(side: f32) -> Self {
        Self::cuboid(Vec3::splat(side))
    }

    /// A box of this whole size.
    pub const fn cuboid(size: Vec3) -> Self {
        Self { half: Vec3::new(size.x / 2.0, size.y / 2.0, size.z / 2.0), ..Self::POINT }
    }

    /// A capsule along Y. `height` is from tip to tip, and at least the diameter.
    pub const fn capsule(radius: f32, height: f32) -> Self {
        Self { half: Vec3::new(0.0, (height / 2.0 - radius).max(0.0), 0.0), radius, ..Self::POINT }
    }

    /// The same, centred here in its node's space.
    #[must_use]
    pub const fn at(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    /// The same on these layers, in place of [`SOLID`](Self::SOLID).
    #[must_use]
    pub const fn on(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// The same, hearing only of these layers, in place of [`ALL`](Self::ALL).
    #[must_use]
    pub const fn hitting(self, layers: u32) -> Self {
        Self { hits: layers, ..self }
    }

    /// The same, tested along the whole line from where it was a step ago, so that it cannot jump over anything.
    #[must_use]
    pub const fn fast(self) -> Self {
        Self { traits: self.traits | FAST, ..self }
    }

    pub(super) fn around_a_mesh(self) -> Self {
        Self { traits: MESH, ..self }
    }

    pub(super) fn is_fast(&self) -> bool {
        self.traits & FAST != 0
    }

    pub(super) fn is_mesh(&self) -> bool {
        self.traits & MESH != 0
    }

    pub(crate) fn check(&self) -> Result<()> {
        let sizes = self.half.extend(self.radius);
        if sizes.is_finite() && sizes.min_element() >= 0.0 && self.offset.is_finite() {
            return Ok(());
        }
        Err(Error::Invalid("a collider's size and offset must be finite, and its size not negative".into()))
    }
}
