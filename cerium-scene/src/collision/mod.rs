//! Collision: what touches what, where rays end, and a character that walks. docs/collision.md is the manual.
//!
//! | file | its job |
//! |---|---|
//! | `collider`, `mesh`, `ray`, `character` | what a game holds |
//! | `walk` | how a character's capsule moves |
//! | `colliders` | a scene's list of them, and the search of it on the PPE |
//! | `survey`, `tree` | the broad phase: tasks place each collider in the world, and build a tree of boxes |
//! | `meet` | tasks find the pairs whose boxes overlap, test them, and list the contacts |
//! | `solid`, `gap`, `sweep` | the narrow phase: the geometry of one pair |

mod character;
mod collider;
mod colliders;
mod gap;
mod meet;
mod mesh;
mod ray;
mod solid;
mod survey;
mod sweep;
mod tree;
mod walk;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

pub use self::character::Character;
pub use self::collider::Collider;
pub(crate) use self::colliders::Colliders;
pub use self::mesh::MeshCollider;
pub use self::ray::{Hit, Ray};
pub(crate) use self::solid::{Piece, Solid};
pub(crate) use self::sweep::{sweep, touch};
pub(crate) use self::tree::Probe;
use crate::NodeId;

/// One node's news of touching another.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Contact {
    /// The node that hears of it.
    pub node: NodeId,
    /// What it touched.
    pub other: NodeId,
    /// The layers that `other` is on.
    pub layers: u32,
    /// Where they touch, in the world.
    pub point: Vec3,
    /// The direction that takes `node` away from `other`.
    pub normal: Vec3,
    /// How far `node` must move along the normal to only just touch.
    pub depth: f32,
    /// When they met, from 0 at the step's start to 1 at its end. It is 1 unless one of them is fast.
    pub time: f32,
}
