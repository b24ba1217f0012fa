//! Actors, as the game's rules see them on the PPE, and their two phases of a step.

use glam::Vec3;

use super::nodes::{Home, Record};
use super::{ModelId, Node, Scene};
use crate::behaviour::troop::{PAGE, Troop};
use crate::behaviour::{Behaviours, Job, Phase, Row, commands, name_of, packed};
use crate::{
    Collider, Contact, Data, Error, Kind, Neighbour, NodeId, OnMove, OnTouch, Random, Result, Spawn, Touch,
};

/// Kinds and actors. An *actor* is a node with a velocity, behaviours, and data of a game's own type.
impl Scene {
    /// Says how the actors whose data is a `T` start life. Defining a kind again changes only later ones, and how
    /// far all are seen.
    pub fn define<T: Data>(&mut self, kind: Kind<T>) -> Result<()> {
        packed::check::<T>();
        if let Some(sight) = kind.sight.filter(|sight| !(sight.is_normal() && *sight > 0.0)) {
            return Err(Error::Invalid(format!("a `{}` cannot be seen within {sight}", name_of::<T>())));
        }
        self.targets(kind.shape)?;
        kind.collider.iter().try_for_each(Collider::check)?;
        match self.behaviours.troop_of::<T>() {
            Some(troop) => self.behaviours.troops[troop].kind = Box::new(kind),
            None => self.behaviours.troops.push(Troop::new(&mut self.tasks, kind)),
        }
        Ok(())
    }

    /// Adds an actor of a kind that was [defined](Self::define).
    pub fn spawn_actor<T: Data>(&mut self, data: T, position: Vec3, velocity: Vec3) -> Result<NodeId> {
        self.spawn_with(Spawn::new(data).at(position).moving(velocity))
    }

    /// The same, with more to say about it.
    pub fn spawn_with<T: Data>(&mut self, spawn: Spawn<T>) -> Result<NodeId> {
        let kind =
            |troop: usize| Some((troop, *self.behaviours.troops[troop].kind.downcast_ref::<Kind<T>>()?));
        let Some((troop, kind)) = self.behaviours.troop_of::<T>().and_then(kind) else {
            return Err(Error::NoSuchKind(name_of::<T>()));
        };
        let Spawn { data, transform, velocity, parent, shape, on_move } = spawn;
        let node = Node {
            parent,
            transform,
            shape: shape.or(kind.shape),
            collider: kind.collider,
            ..Node::default()
        };
        let node = self.enlist(troop, &node, kind.model)?;
        let on_move = on_move.unwrap_or(kind.on_move);
        packed::pack(
            Row { data, node, velocity, age: 0.0, on_move, on_touch: kind.on_touch },
            self.row(node)?.1,
        );
        Ok(node)
    }

    /// Adds an actor's node.
    fn enlist(&mut self, troop: usize, node: &Node, model: Option<ModelId>) -> Result<NodeId> {
        self.check_node(node)?;
        model.map_or(Ok(()), |model| self.check_copy(model, node.parent))?;
        if let more @ 1.. = self.behaviours.troops[troop].wants() {
            let slots = self.reserve(more)?;
            self.behaviours.troops[troop].grow(&mut self.tasks, slots)?;
        }
        let (row, slot) = self.behaviours.troops[troop].take();
        let home = Home::Troop { troop: troop as u32, row: row as u32 };
        let node = self.settle(slot, node, Record { home, ..Record::default() })?;
        model.map_or(Ok(()), |model| self.copy_under(node, model)).map(|()| node)
    }

    /// How many actors of this kind there are.
    pub fn count<T: Data>(&self) -> usize {
        self.behaviours.troop_of::<T>().map_or(0, |troop| self.behaviours.troops[troop].count)
    }

    /// The actors of this kind, in the order in which their commands are obeyed.
    pub fn actors<T: Data>(&self) -> impl Iterator<Item = NodeId> {
        let troop = self.behaviours.troop_of::<T>().map(|troop| &self.behaviours.troops[troop]);
        troop.into_iter().flat_map(Troop::actors).map(|(_, slot)| self.graph.id(slot))
    }

    /// The same, each with its position, velocity and data.
    pub fn survey<T: Data>(&mut self) -> Result<impl Iterator<Item = Neighbour<T>>> {
        self.tasks.read(self.graph.links)?;
        let troop = self.behaviours.troop_of::<T>().map(|troop| &self.behaviours.troops[troop]);
        let rows = troop.map_or(Ok(&[][..]), |troop| self.tasks.peek(troop.rows))?;
        let links = self.tasks.peek(self.graph.links)?;
        Ok(troop.into_iter().flat_map(move |troop| troop.snapshot(links, rows)))
    }

    /// Removes them all, with their descendants.
    pub fn remove_every<T: Data>(&mut self) -> Result<()> {
        self.remove_listed(|scene, list| list.extend(scene.actors::<T>()))
    }

    /// Whether the node is still there, and an actor of this kind.
    pub fn is<T: Data>(&self, node: NodeId) -> bool {
        self.seat(node).is_ok_and(|(troop, _)| Some(troop) == self.behaviours.troop_of::<T>())
    }

    /// An actor's data.
    pub fn data<T: Data>(&mut self, node: NodeId) -> Result<T> {
        self.data_mut(node).copied()
    }

    /// The same, to change.
    pub fn data_mut<T: Data>(&mut self, node: NodeId) -> Result<&mut T> {
        Ok(&mut self.row_of::<T>(node)?.data)
    }

    /// An actor's velocity.
    pub fn velocity(&mut self, node: NodeId) -> Result<Vec3> {
        self.velocity_mut(node).copied()
    }

    /// Changes it.
    pub fn set_velocity(&mut self, node: NodeId, velocity: Vec3) -> Result<()> {
        self.velocity_mut(node).map(|own| *own = velocity)
    }

    /// Changes an actor's state, as [`Actor::set_move`](crate::Actor::set_move) does.
    pub fn set_move<T: Data>(&mut self, node: NodeId, behaviour: OnMove<T>) -> Result<()> {
        self.row_of(node).map(|row| (row.on_move, row.age) = (behaviour, 0.0))
    }

    /// Changes an actor's collision behaviour.
    pub fn set_touch<T: Data>(&mut self, node: NodeId, behaviour: Option<OnTouch<T>>) -> Result<()> {
        self.row_of(node).map(|row| row.on_touch = behaviour)
    }

    fn velocity_mut(&mut self, node: NodeId) -> Result<&mut Vec3> {
        let (troop, row) = self.row(node)?;
        (troop.velocity)(row).ok_or(Error::NotAnActor(node))
    }

    fn row_of<T: Data>(&mut self, node: NodeId) -> Result<&mut Row<T>> {
        let (troop, row) = self.row(node)?;
        packed::lend(row).ok_or_else(|| Error::WrongKind { node, kind: troop.name, asked: name_of::<T>() })
    }

    fn row(&mut self, node: NodeId) -> Result<(&Troop, &mut [u8])> {
        let (troop, row) = self.seat(node)?;
        let troop = &self.behaviours.troops[troop];
        Ok((troop, &mut self.tasks.write(troop.rows)?[troop.bytes(row)]))
    }

    /// An actor's troop and row.
    fn seat(&self, node: NodeId) -> Result<(usize, usize)> {
        match self.records[self.graph.check(node)?].home {
            Home::Troop { troop, row } => Ok((troop as usize, row as usize)),
            _ => Err(Error::NotAnActor(node)),
        }
    }

    pub(crate) fn is_actor(&self, node: NodeId) -> bool {
        self.seat(node).is_ok()
    }
}

/// Talking to actors.
impl Scene {
    /// Sets what [`Actor::fact`](crate::Actor::fact) gives for this type, until it is set again.
    pub fn set_fact<F: Data>(&mut self, fact: F) -> Result<()> {
        packed::check::<F>();
        self.behaviours.facts.set(&mut self.tasks, fact)
    }

    /// Sends an actor a message, which is among its [`messages`](crate::Actor::messages) in the next step.
    pub fn send<M: Data>(&mut self, to: NodeId, message: M) -> Result<()> {
        packed::check::<M>();
        self.seat(to)?;
        self.behaviours.mail.write(to, message, &[])
    }

    /// The next message of this type that actors [told](crate::Actor::tell) the game in the last step. The next step
    /// drops those that were not received.
    pub fn receive<M: Data>(&mut self) -> Option<M> {
        self.behaviours.inbox.pop()
    }

    pub(crate) fn tell<M: Data>(&mut self, message: M) {
        packed::check::<M>();
        self.behaviours.inbox.push(message);
    }

    /// Starts the actors' random numbers afresh. A new scene has the seed 0.
    pub fn set_seed(&mut self, seed: u64) {
        self.behaviours.random = Random::new(seed);
    }
}

/// The phases.
impl Scene {
    /// Runs every actor's move behaviour.
    pub(super) fn move_actors(&mut self, dt: f32) -> Result<()> {
        let Behaviours { troops, grids, facts, mail, inbox, .. } = &mut self.behaviours;
        inbox.clear();
        if troops.is_empty() {
            return Ok(());
        }
        mail.deliver(&mut self.tasks, &self.graph)?;
        grids.clear(&mut self.tasks)?;
        for troop in troops {
            packed::freeze(self.tasks.write(troop.rows)?);
            troop.call_up(true);
            (troop.add_grid)(troop, &mut self.tasks, &self.graph, grids, facts)?;
        }
        self.run_phase(Phase::Move, dt)
    }

    /// Runs the collision behaviour of each node that is an actor, for what it touches.
    pub(super) fn touch_actors(&mut self, dt: f32) -> Result<()> {
        if self.behaviours.troops.is_empty() {
            return Ok(());
        }
        for troop in &mut self.behaviours.troops {
            packed::freeze(self.tasks.write(troop.rows)?);
            troop.call_up(false);
        }
        self.behaviours.touches.clear();
        for contact in &self.colliders.contacts {
            let Ok((troop, row)) = self.seat(contact.node) else { continue };
            let troop = &mut self.behaviours.troops[troop];
            if !(troop.feels)(&self.tasks.peek(troop.rows)?[troop.bytes(row)]) {
                continue;
            }
            troop.pages[row / PAGE].is_due = true;
            let row = match self.seat(contact.other) {
                Ok((troop, row)) => {
                    let troop = &self.behaviours.troops[troop];
                    &self.tasks.peek(troop.rows)?[troop.bytes(row)]
                }
                Err(_) => &[],
            };
            let &Contact { other: node, layers, point, normal, depth, .. } = contact;
            self.behaviours.touches.write(
                contact.node,
                Touch { node, layers, point, normal, depth, row: &[] },
                row,
            )?;
        }
        self.behaviours.touches.deliver(&mut self.tasks, &self.graph)?;
        self.run_phase(Phase::Touch, dt)
    }

    /// Runs the tasks of the pages that are due, and then their commands.
    fn run_phase(&mut self, phase: Phase, dt: f32) -> Result<()> {
        let (seed, behaviours) = (self.behaviours.random.bits(), &self.behaviours);
        if behaviours.troops.iter().all(|troop| troop.due().next().is_none()) {
            return Ok(());
        }
        self.tasks.clear(behaviours.commands.pages, 1)?;
        for troop in &behaviours.troops {
            for (first_row, slots) in troop.due() {
                self.graph.roots_placed(slots.clone());
                let graph = &self.graph;
                (troop.submit)(
                    &mut self.tasks,
                    Job { behaviours, troop, first_row, graph, slots, phase, dt, seed },
                );
            }
        }
        self.colliders.note_all_moves();
        self.followers.are_stale = true;
        self.behaviours.commands.collect(&mut self.tasks)?;

        let list = std::mem::take(&mut self.behaviours.commands.copy);
        let obeyed = commands::obey(self, &list);
        self.behaviours.commands.copy = list;
        // Removing comes last, so that every command finds its own actor.
        obeyed.and(self.remove_listed(|_, _| ()))
    }

    pub(crate) fn leave(&mut self, node: NodeId) -> Result<()> {
        self.behaviours.leaving.push(node);
        Ok(())
    }

    /// Removes the actors that are leaving, and those that `more` lists. One may have gone with another.
    fn remove_listed(&mut self, more: impl FnOnce(&Self, &mut Vec<NodeId>)) -> Result<()> {
        let mut list = std::mem::take(&mut self.behaviours.leaving);
        more(self, &mut list);
        let removed =
            list.drain(..).try_for_each(|node| if self.contains(node) { self.remove(node) } else { Ok(()) });
        self.behaviours.leaving = list;
        removed
    }
}
