//! What a game says about a type of actor, and about one to spawn.

use glam::{Quat, Vec3};

use super::{Actor, Data, OnMove, OnTouch};
use crate::{Collider, ModelId, NodeId, Shape, Transform};

/// How the actors whose data is a `T` start life. Give it to [`Scene::define`](crate::Scene::define).
#[derive(Clone, Copy)]
#[must_use]
pub struct Kind<T> {
    pub(crate) shape: Option<Shape>,
    pub(crate) model: Option<ModelId>,
    pub(crate) collider: Option<Collider>,
    pub(crate) on_move: OnMove<T>,
    pub(crate) on_touch: Option<OnTouch<T>>,
    pub(crate) sight: Option<f32>,
}

impl<T: Data> Default for Kind<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Data> Kind<T> {
    /// Actors that show nothing, touch nothing, and [coast](Actor::coast).
    pub fn new() -> Self {
        Self { shape: None, model: None, collider: None, on_move: coast, on_touch: None, sight: None }
    }

    /// Each shows this shape.
    pub fn showing(self, shape: Shape) -> Self {
        Self { shape: Some(shape), ..self }
    }

    /// Each is the root of a copy of this model, so clips [play](crate::Scene::play) on it.
    pub fn copying(self, model: ModelId) -> Self {
        Self { model: Some(model), ..self }
    }

    /// Each has this collider.
    pub fn colliding(self, collider: Collider) -> Self {
        Self { collider: Some(collider), ..self }
    }

    /// Each starts with this move behaviour, which runs once a step.
    pub fn on_move(self, behaviour: OnMove<T>) -> Self {
        Self { on_move: behaviour, ..self }
    }

    /// Each starts with this collision behaviour, which runs once a step for each node that its collider hits.
    pub fn on_touch(self, behaviour: OnTouch<T>) -> Self {
        Self { on_touch: Some(behaviour), ..self }
    }

    /// Each is among the [`neighbours`](Actor::neighbours) of any actor that is at most this far from it.
    pub fn seen_within(self, distance: f32) -> Self {
        Self { sight: Some(distance), ..self }
    }
}

/// The move behaviour of a kind that names none: straight on.
pub fn coast<T: Data>(me: &mut Actor<T>) {
    me.coast();
}

/// An actor to spawn, and how it differs from its [`Kind`].
#[derive(Clone, Copy)]
#[must_use]
pub struct Spawn<T> {
    pub(crate) data: T,
    pub(crate) transform: Transform,
    pub(crate) velocity: Vec3,
    pub(crate) parent: Option<NodeId>,
    pub(crate) shape: Option<Shape>,
    pub(crate) on_move: Option<OnMove<T>>,
}

impl<T: Data> Spawn<T> {
    /// At rest at the origin.
    pub fn new(data: T) -> Self {
        let transform = Transform::IDENTITY;
        Self { data, transform, velocity: Vec3::ZERO, parent: None, shape: None, on_move: None }
    }

    /// At this position.
    pub fn at(self, position: Vec3) -> Self {
        Self { transform: Transform { position, ..self.transform }, ..self }
    }

    /// With this velocity.
    pub fn moving(self, velocity: Vec3) -> Self {
        Self { velocity, ..self }
    }

    /// With this rotation.
    pub fn rotated(self, rotation: Quat) -> Self {
        Self { transform: self.transform.rotated(rotation), ..self }
    }

    /// With this scale on every axis.
    pub fn scaled(self, scale: f32) -> Self {
        Self { transform: self.transform.scaled(scale), ..self }
    }

    /// Carried by `parent`. Its position and velocity then count from there.
    pub fn under(self, parent: NodeId) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// Showing this shape in place of its kind's.
    pub fn showing(self, shape: Shape) -> Self {
        Self { shape: Some(shape), ..self }
    }

    /// Starting with this move behaviour in place of its kind's.
    pub fn on_move(self, behaviour: OnMove<T>) -> Self {
        Self { on_move: Some(behaviour), ..self }
    }
}
