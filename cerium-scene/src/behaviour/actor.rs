//! What a behaviour sees: its own actor, and a way to the rest of the world.

use std::ops::Range;
use std::panic::Location;

use glam::{Quat, Vec3};

use super::neighbours::{Grid, Search};
use super::task::{Row, Stage, fail};
use super::{Data, Neighbour, Spawn, facts, name_of, packed};
use crate::transform::facing;
use crate::{NodeId, Random, Result, Scene, Shape};

/// A move behaviour: `fn fly(me: &mut Actor<Bullet>)`.
pub type OnMove<T> = fn(&mut Actor<T>);

/// A collision behaviour: `fn hurt(me: &mut Actor<Enemy>, other: Touch)`.
pub type OnTouch<T> = fn(&mut Actor<T>, Touch);

/// A node with a game's own data, as its behaviours see it on an SPE.
///
/// Changes to its fields count at once. Whatever reaches beyond it, such as a spawn or a message, takes effect
/// once all the actors have had their turn.
pub struct Actor<'a, T> {
    /// The game's own.
    pub data: T,
    /// Where it is, in its parent or else in the world.
    pub position: Vec3,
    /// Which way it faces.
    pub rotation: Quat,
    /// Its size along its own axes.
    pub scale: Vec3,
    /// In units a second. It moves the actor only when the behaviour [coasts](Self::coast).
    pub velocity: Vec3,
    /// The seconds that this step lasts.
    pub dt: f32,
    /// The seconds since it got its move behaviour. That sees zero on its first call.
    pub age: f32,
    /// Numbers for this actor in this step, which follow from the [scene's seed](Scene::set_seed).
    pub random: Random,
    pub(super) node: NodeId,
    pub(super) on_move: OnMove<T>,
    pub(super) on_touch: Option<OnTouch<T>>,
    /// Its age before and after this step, without rounding.
    pub(super) ages: [f64; 2],
    pub(super) is_leaving: bool,
    /// Which of the step's messages are its own.
    pub(super) letters: Range<usize>,
    pub(super) stage: &'a Stage<'a>,
}

/// Itself.
impl<T: Data> Actor<'_, T> {
    /// Its handle.
    pub fn node(&self) -> NodeId {
        self.node
    }

    /// Moves it by its velocity, for one step.
    #[inline]
    pub fn coast(&mut self) {
        self.position += self.velocity * self.dt;
    }

    /// Turns its front, which is -Z, along `direction`, and keeps it upright. Zero leaves it as it is.
    #[inline]
    pub fn face(&mut self, direction: Vec3) {
        self.rotation = facing(direction).unwrap_or(self.rotation);
    }

    /// True in the first step of a move behaviour, and then once every `seconds`, but at most once a step.
    #[inline]
    pub fn every(&self, seconds: f32) -> bool {
        // The slack keeps a period of whole steps from coming one early, when the step was rounded up.
        let [before, after] = self.ages.map(|age| libm::ceil((age - 1e-4) / f64::from(seconds)));
        before != after || seconds <= self.dt
    }

    /// Changes its state: from the next step on this is its move behaviour, and its [`age`](Self::age) starts again.
    pub fn set_move(&mut self, behaviour: OnMove<T>) {
        self.on_move = behaviour;
        self.ages[1] = 0.0;
    }

    /// From the next touch on, this is its collision behaviour.
    pub fn set_touch(&mut self, behaviour: Option<OnTouch<T>>) {
        self.on_touch = behaviour;
    }

    /// Removes it and its descendants. No behaviour of its own is called again, not even for another touch in this step.
    pub fn remove(&mut self) {
        if !std::mem::replace(&mut self.is_leaving, true) {
            self.later_on_me(Scene::leave);
        }
    }

    /// Puts it at `position` without its passing the places between, as at the edge of a world that wraps round.
    pub fn teleport(&mut self, position: Vec3) {
        self.position = position;
        self.later_on_me(|scene, node| {
            let position = scene.transform(node)?.position;
            scene.teleport(node, position)
        });
    }

    /// Makes it show another shape.
    pub fn set_shape(&self, shape: Shape) {
        self.later_on_me(move |scene, node| scene.set_shape(node, Some(shape)));
    }

    /// As [`Scene::hide`].
    pub fn hide(&self) {
        self.later_on_me(Scene::hide);
    }

    /// As [`Scene::show`].
    pub fn show(&self) {
        self.later_on_me(Scene::show);
    }

    /// An earlier command may have removed it.
    fn later_on_me(&self, command: impl FnOnce(&mut Scene, NodeId) -> Result<()> + Data) {
        let node = self.node;
        self.later(move |scene| if scene.contains(node) { command(scene, node) } else { Ok(()) });
    }
}

/// What it can know.
impl<'a, T: Data> Actor<'a, T> {
    /// The fact of this type that the game [set](Scene::set_fact) last. If there is none, the step fails.
    #[inline]
    #[track_caller]
    pub fn fact<F: Data>(&self) -> F {
        let asker = Location::caller();
        facts::find(self.stage.facts).unwrap_or_else(|| {
            fail(format_args!(
                "{asker}: there is no fact `{}`: call `set_fact` before the step",
                name_of::<F>()
            ))
        })
    }

    /// The other actors of kind `N` that it can see, as they were when the step began.
    ///
    /// That kind must be [`seen_within`](super::Kind::seen_within) some distance, or the step fails. They are found
    /// as they are asked for, so `.take(20)` bounds the cost of a crowd.
    #[inline]
    #[track_caller]
    pub fn neighbours<N: Data>(&self) -> impl Iterator<Item = Neighbour<N>> + use<'a, T, N> {
        let asker = Location::caller();
        let grid: Grid<N> = facts::find(self.stage.facts).unwrap_or_else(|| {
            fail(format_args!("{asker}: no kind `{}` was defined with `seen_within`", name_of::<N>()))
        });
        Search::new(self.stage, grid, self.node, self.position)
    }

    /// The messages of this type that were sent to it since its last move, oldest first. Only a move behaviour has any.
    #[inline]
    pub fn messages<M: Data>(&self) -> impl Iterator<Item = M> + use<'a, T, M> {
        let stage = self.stage;
        self.letters.clone().filter_map(move |letter| stage.message(letter))
    }
}

/// What it can do to the rest.
impl<T: Data> Actor<'_, T> {
    /// Adds an actor of any kind that the scene has defined.
    pub fn spawn<N: Data>(&self, data: N, position: Vec3, velocity: Vec3) {
        self.later(move |scene| scene.spawn_actor(data, position, velocity));
    }

    /// The same, with more to say about it.
    pub fn spawn_with<N: Data>(&self, spawn: Spawn<N>) {
        self.later(move |scene| scene.spawn_with(spawn));
    }

    /// Sends the game a message, which it can [`receive`](Scene::receive) after this step.
    pub fn tell<M: Data>(&self, message: M) {
        self.later(move |scene| {
            scene.tell(message);
            Ok(())
        });
    }

    /// Sends another actor a message, for its next move. If that actor has gone, so does the message.
    pub fn send<M: Data>(&self, to: NodeId, message: M) {
        self.later(move |scene| if scene.is_actor(to) { scene.send(to, message) } else { Ok(()) });
    }

    /// Has the PPE run `command` once all the actors have had their turn. If it fails, so does the step.
    pub fn later<R>(&self, command: impl FnOnce(&mut Scene) -> Result<R> + Data) {
        self.stage.command(move |scene: &mut Scene| command(scene).map(drop));
    }
}

/// Another node that an actor's collider has hit in this step.
#[derive(Clone, Copy)]
pub struct Touch<'a> {
    /// The other node.
    pub node: NodeId,
    /// The layers that its collider is on.
    pub layers: u32,
    /// Where they meet, in the world.
    pub point: Vec3,
    /// The way that leads the actor out of the other, at length one.
    pub normal: Vec3,
    /// How far they overlap.
    pub depth: f32,
    /// The other's row, if it is an actor.
    pub(crate) row: &'a [u8],
}

impl Touch<'_> {
    /// Whether the other is an actor of this kind.
    pub fn is<T: Data>(&self) -> bool {
        packed::holds::<Row<T>>(self.row)
    }

    /// Its data if so, as its move behaviour left it.
    pub fn data<T: Data>(&self) -> Option<T> {
        packed::unpack::<Row<T>>(self.row).map(|row| row.data)
    }
}
