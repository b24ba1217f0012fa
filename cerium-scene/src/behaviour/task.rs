//! The behaviour task: some pages of nodes and rows in, the same out, and commands for the PPE.

use std::cell::RefCell;
use std::fmt::Display;
use std::ops::Range;
use std::slice::from_mut;

use bytemuck::{Pod, Zeroable};
use cerium_core::{Buffer, Reach, Spe, TaskManager};
use glam::Vec3;

use super::commands::Outbox;
use super::neighbours::{self, HELPING};
use super::post::{Letter, Round};
use super::troop::{PAGE, Troop};
use super::{Actor, Behaviours, Data, OnMove, OnTouch, Touch, packed};
use crate::graph::{BATCH, Link};
use crate::{NodeId, Random, Result, Scene};

/// A run of slots is cut into whole batches if that leaves this many tasks, and into pages if not.
const ENOUGH_TASKS: usize = 32;
/// Nor may a batch's rows take more of the store than this.
const MOST_STAGED: usize = 64 * 1024;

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
    pub links: Buffer<Link>,
    pub slots: Range<usize>,
    pub phase: Phase,
    pub dt: f32,
    pub seed: u64,
}

pub fn submit<T: Data>(tasks: &mut TaskManager, job: Job) {
    let Job { behaviours: all, troop, first_row, links, slots, phase, dt, seed } = job;
    let is_long = slots.len() >= ENOUGH_TASKS * BATCH && troop.stride * BATCH <= MOST_STAGED;
    let (first, each) = (slots.start, if is_long { BATCH } else { PAGE });
    let rows = first_row * troop.stride..(first_row + slots.len()) * troop.stride;
    let (name, post) = match phase {
        Phase::Move => ("move", &all.mail),
        Phase::Touch => ("touch", &all.touches),
    };
    let access = (
        links.update(slots.clone()).chunks(each),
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
        move |spe, (links, rows, facts, post, grids, pages)| {
            let append = |page: &[u8]| spe.append(&pages, 0, page).map(drop);
            let (scratch, outbox) =
                (RefCell::new(spe.alloc_one_stale()?), RefCell::new(Outbox::new(spe, &append)?));
            let stage = Stage { spe, facts, grids, scratch, post, outbox };
            let first = first + spe.index() * each;
            match phase {
                Phase::Move => move_all::<T>(&stage, first, links, rows, dt, seed)?,
                Phase::Touch => touch_all::<T>(&stage, first, links, rows, dt, seed)?,
            }
            stage.outbox.borrow_mut().flush()
        },
    );
}

fn move_all<'a, T: Data>(
    stage: &'a Stage<'a>,
    first: usize,
    links: &mut [Link],
    rows: &mut [u8],
    dt: f32,
    seed: u64,
) -> cerium_core::Result {
    let mut round = Round::new(stage.spe, stage.post.0, first)?;
    for ((slot, link), row) in (first..).zip(links).zip(rows.chunks_exact_mut(packed::size::<Row<T>>())) {
        let letters = round.letters_of(slot)?;
        act::<T>(stage, link, row, dt, seed, |me| {
            me.letters = letters;
            me.ages[1] += f64::from(dt);
            (me.on_move)(me);
        });
    }
    Ok(())
}

fn touch_all<'a, T: Data>(
    stage: &'a Stage<'a>,
    first: usize,
    links: &mut [Link],
    rows: &mut [u8],
    dt: f32,
    seed: u64,
) -> cerium_core::Result {
    let mut round = Round::new(stage.spe, stage.post.0, first)?;
    let local = stage.spe.alloc_stale(packed::size::<Touch>() + packed::MOST_BYTES)?;
    for ((slot, link), row) in (first..).zip(links).zip(rows.chunks_exact_mut(packed::size::<Row<T>>())) {
        let letters = round.letters_of(slot)?;
        if letters.is_empty() {
            continue;
        }
        act::<T>(stage, link, row, dt, seed, |me| {
            for letter in letters {
                let Some(behaviour) = me.on_touch.filter(|_| !me.is_leaving) else { return };
                let text = stage.read(letter, &mut stage.scratch.borrow_mut().letter, local);
                if let Some(touch) = packed::unpack::<Touch>(text) {
                    behaviour(me, Touch { row: &text[packed::size::<Touch>()..], ..touch });
                }
            }
        });
    }
    Ok(())
}

/// Makes an [`Actor`] of a node and its row, if that has one, and keeps what `behave` leaves of it.
#[inline(always)]
fn act<'a, T: Data>(
    stage: &'a Stage<'a>,
    link: &mut Link,
    row: &mut [u8],
    dt: f32,
    seed: u64,
    behave: impl FnOnce(&mut Actor<T>),
) {
    let Some(Row { data, node, velocity, age, on_move, on_touch }) = packed::unpack::<Row<T>>(row) else {
        return;
    };
    let transform = &mut link.transform;
    let mut me = Actor {
        data,
        position: transform.position,
        rotation: transform.rotation,
        scale: transform.scale,
        velocity,
        dt,
        age: age as f32,
        random: Random::new(seed ^ (node.index() as u64) << 32),
        node,
        on_move,
        on_touch,
        ages: [age; 2],
        is_leaving: false,
        letters: 0..0,
        stage,
    };
    behave(&mut me);
    (transform.position, transform.rotation, transform.scale) = (me.position, me.rotation, me.scale);
    let Actor { data, velocity, on_move, on_touch, ages: [_, age], .. } = me;
    packed::pack(Row { data, node, velocity, age, on_move, on_touch }, row);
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
