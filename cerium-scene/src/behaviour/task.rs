//! The behaviour task: some pages of nodes and rows in, the same out, and commands for the PPE.
//! While it has the nodes, it places those that have no parent.

use std::cell::RefCell;
use std::fmt::Display;
use std::marker::PhantomData;
use std::ops::Range;
use std::slice::from_mut;

use bytemuck::{Pod, Zeroable};
use cerium_core::{Reach, Spe, TaskManager};
use glam::{Quat, Vec3};

use super::commands::Outbox;
use super::neighbours::{self, HELPING};
use super::post::{Letter, Round};
use super::troop::{PAGE, Troop};
use super::{Actor, Behaviours, Data, OnMove, OnTouch, Touch, packed};
use crate::graph::{Graph, Link};
use crate::{NodeId, Random, Result, Scene, place};

/// The rows of a task in a long run, whose copies then still fit a core's first cache. A short run has a task a page.
const LONG: usize = 2 * PAGE;
/// How many such tasks make a run long.
const ENOUGH_TASKS: usize = 32;

/// Actors that move together, if their data has at most [`SMALL`] bytes. They lie on the stack meanwhile.
const GROUP: usize = 8;
const SMALL: usize = 128;

/// Which of its two behaviours each actor runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Move,
    Touch,
}

/// What an actor keeps from step to step, besides its node.
#[derive(Clone, Copy)]
pub struct Row<T> {
    pub data: T,
    pub node: NodeId,
    pub velocity: Vec3,
    pub age: f64,
    pub on_move: OnMove<T>,
    pub on_touch: Option<OnTouch<T>>,
}

/// One run of a troop's pages, in one phase.
pub struct Job<'a> {
    pub behaviours: &'a Behaviours,
    pub troop: &'a Troop,
    pub first_row: usize,
    pub graph: &'a Graph,
    pub slots: Range<usize>,
    pub phase: Phase,
    pub dt: f32,
    pub seed: u64,
}

pub fn submit<T: Data>(tasks: &mut TaskManager, job: Job) {
    let Job { behaviours: all, troop, first_row, graph, slots, phase, dt, seed } = job;
    let is_long = slots.len() >= ENOUGH_TASKS * LONG;
    let (first, each) = (slots.start, if is_long { LONG } else { PAGE });
    let rows = first_row * troop.stride..(first_row + slots.len()) * troop.stride;
    let (name, post) = match phase {
        Phase::Move => ("move", &all.mail),
        Phase::Touch => ("touch", &all.touches),
    };
    let access = (
        graph.links.update(slots.clone()).chunks(each),
        graph.draws.update(slots.clone()).chunks(each),
        troop.rows.update(rows).chunks(each * troop.stride),
        all.facts.buffer.read(..),
        (post.letters.reach(..), post.text.reach(..)),
        (all.grids.starts.reach(..), all.grids.positions.reach(..), all.grids.actors.reach(..)),
        all.commands.pages.append(),
    );
    tasks.array(
        name,
        slots.len().div_ceil(each),
        access,
        move |spe, (links, draws, rows, facts, post, grids, pages)| {
            let append = |page: &[u8]| spe.append(&pages, 0, page).map(drop);
            let (scratch, outbox) =
                (RefCell::new(spe.alloc_one_stale()?), RefCell::new(Outbox::new(spe, &append)?));
            let stage = Stage { spe, facts, grids, scratch, post, outbox };
            let first = first + spe.index() * each;
            let cast = Cast::<T> { stage: &stage, first, links, rows, dt, seed, kind: PhantomData };
            match phase {
                Phase::Move if size_of::<T>() <= SMALL => cast.move_all::<GROUP>()?,
                Phase::Move => cast.move_all::<1>()?,
                Phase::Touch => cast.touch_all()?,
            }
            place::roots(links, draws);
            stage.outbox.borrow_mut().flush()
        },
    );
}

/// A task's nodes and rows.
struct Cast<'a, 'b, T> {
    stage: &'a Stage<'a>,
    first: usize,
    links: &'b mut [Link],
    rows: &'b mut [u8],
    dt: f32,
    seed: u64,
    kind: PhantomData<T>,
}

impl<'a, T: Data> Cast<'a, '_, T> {
    /// It loads `N` actors, then calls them all, then keeps them all. A core stalls on a load that straddles two
    /// stores that are still on their way, and taking one actor at a time would be full of those.
    fn move_all<const N: usize>(mut self) -> cerium_core::Result {
        let mut round = Round::new(self.stage.spe, self.stage.post.0, self.first)?;
        let Some(model) = self.anyone() else { return Ok(()) };
        let mut group: [_; N] = std::array::from_fn(|_| self.understudy(model));
        for first in (0..self.links.len()).step_by(N) {
            let mut present = [false; N];
            for ((index, me), is_present) in (first..).zip(&mut group).zip(&mut present) {
                *is_present = self.load(index, me, self.dt);
                me.letters = round.letters_of(self.first + index)?;
            }
            for member in (0..N).filter(|&member| present[member]) {
                (group[member].on_move)(&mut group[member]);
            }
            for (index, me) in (first..).zip(&group) {
                self.keep(index, me);
            }
        }
        Ok(())
    }

    fn touch_all(mut self) -> cerium_core::Result {
        let stage = self.stage;
        let mut round = Round::new(stage.spe, stage.post.0, self.first)?;
        let local = stage.spe.alloc_stale(packed::size::<Touch>() + packed::MOST_BYTES)?;
        let Some(model) = self.anyone() else { return Ok(()) };
        let me = &mut self.understudy(model);
        for index in 0..self.links.len() {
            let letters = round.letters_of(self.first + index)?;
            if letters.is_empty() || !self.load(index, me, 0.0) {
                continue;
            }
            for letter in letters {
                let Some(behaviour) = me.on_touch.filter(|_| !me.is_leaving) else { break };
                let text = stage.read(letter, &mut stage.scratch.borrow_mut().letter, local);
                if let Some(touch) = packed::unpack::<Touch>(text) {
                    behaviour(me, Touch { row: &text[packed::size::<Touch>()..], ..touch });
                }
            }
            self.keep(index, me);
        }
        Ok(())
    }

    fn anyone(&self) -> Option<Row<T>> {
        self.rows.chunks_exact(packed::size::<Row<T>>()).find_map(packed::unpack)
    }

    /// An actor to [`load`](Self::load) rows into. Filling one in place takes half the copies of making one.
    fn understudy(&self, Row { data, node, velocity, on_move, on_touch, .. }: Row<T>) -> Actor<'a, T> {
        Actor {
            data,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            velocity,
            dt: 0.0,
            age: 0.0,
            random: Random::default(),
            node,
            on_move,
            on_touch,
            ages: [0.0; 2],
            is_leaving: false,
            letters: 0..0,
            stage: self.stage,
        }
    }

    /// Makes `me` the actor of a node and its row, if that has one. It is about to grow `older` by some seconds.
    #[inline(always)]
    fn load(&mut self, index: usize, me: &mut Actor<T>, older: f32) -> bool {
        let Some(row) = packed::lend::<Row<T>>(&mut self.rows[index * packed::size::<Row<T>>()..]) else {
            return false;
        };
        let transform = &self.links[index].transform;
        me.data = row.data;
        me.position = transform.position;
        me.rotation = transform.rotation;
        me.scale = transform.scale;
        me.velocity = row.velocity;
        (me.node, me.on_move, me.on_touch) = (row.node, row.on_move, row.on_touch);
        (me.dt, me.age, me.ages) = (self.dt, row.age as f32, [row.age, row.age + f64::from(older)]);
        (me.random, me.is_leaving) = (Random::new(self.seed ^ (row.node.index() as u64) << 32), false);
        true
    }

    /// Puts what a behaviour has left of an actor back in its node and its row, unless that is vacant.
    #[inline(always)]
    fn keep(&mut self, index: usize, me: &Actor<T>) {
        let bytes = &mut self.rows[index * packed::size::<Row<T>>()..];
        let Some(row) = packed::lend::<Row<T>>(bytes) else { return };
        let transform = &mut self.links[index].transform;
        row.data = me.data;
        transform.position = me.position;
        transform.rotation = me.rotation;
        transform.scale = me.scale;
        row.velocity = me.velocity;
        (row.age, row.on_move, row.on_touch) = (me.ages[1], me.on_move, me.on_touch);
        packed::freeze(bytes);
    }
}

/// What the behaviours of one task share: their way to main memory.
pub struct Stage<'a> {
    pub spe: &'a Spe<'a>,
    pub facts: &'a [u8],
    pub grids: neighbours::Reaches<'a>,
    pub scratch: RefCell<&'a mut Scratch>,
    post: (Reach<'a, Letter>, Reach<'a, u8>),
    outbox: RefCell<Outbox<'a>>,
}

/// Where DMA lands. Nothing stays here while a game's own code runs, so searches may nest.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Scratch {
    pub positions: [[f32; HELPING]; 3],
    pub value: [u8; packed::MOST_BYTES],
    pub starts: [u32; 4],
    letter: Letter,
}

impl Stage<'_> {
    pub fn command(&self, command: impl FnOnce(&mut Scene) -> Result<()> + Data) {
        must(self.outbox.borrow_mut().push(command));
    }

    /// What one of the letters says, if that is an `M`.
    pub fn message<M: Data>(&self, number: usize) -> Option<M> {
        let Scratch { letter, value, .. } = &mut **self.scratch.borrow_mut();
        packed::unpack(self.read(number, letter, value))
    }

    fn read<'b>(&self, number: usize, letter: &mut Letter, local: &'b mut [u8]) -> &'b [u8] {
        must(self.spe.get(self.post.0, number, from_mut(letter)));
        let text = &mut local[..letter.len as usize];
        must(self.spe.get(self.post.1, letter.start as usize, text));
        text
    }
}

/// A behaviour returns no `Result`, so a fault inside one unwinds to its task. The step returns it.
#[cold]
pub fn fail(cause: impl Display) -> ! {
    // Unlike a panic, this prints nothing. Where unwinding ends the program, the panic must speak.
    if cfg!(panic = "unwind") {
        std::panic::resume_unwind(Box::new(cause.to_string()));
    }
    panic!("{cause}")
}

#[inline(always)]
pub fn must(outcome: cerium_core::Result) {
    if let Err(error) = outcome {
        fail(error);
    }
}
