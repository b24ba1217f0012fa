//! A troop: the actors of one kind.
//!
//! It keeps *pages* of the graph's slots to itself, and a row of data for each slot. So a task stages the nodes and
//! their data as two plain ranges, and no actor ever moves. A new actor takes the first vacant row.

use std::any::{Any, TypeId};
use std::ops::Range;

use cerium_core::{Buffer, TaskManager};
use glam::Vec3;

use super::facts::Facts;
use super::neighbours::{Grid, Grids};
use super::task::{self, Job, Row};
use super::{Data, Kind, Neighbour, name_of, packed};
use crate::Result;
use crate::graph::{Graph, Link};

/// Rows in a page.
pub const PAGE: usize = u64::BITS as usize;

/// A troop grows by a quarter, so that a large one lies in long runs of slots, but by no more pages than this.
const MOST_GROWTH: usize = 64;

pub struct Page {
    first_slot: usize,
    /// A bit for each row that has an actor.
    taken: u64,
    /// Whether the coming phase has work here.
    pub is_due: bool,
}

pub struct Troop {
    pub data_type: TypeId,
    pub name: &'static str,
    /// Its [`Kind`].
    pub kind: Box<dyn Any + Send + Sync>,
    /// Packed [`Row`]s, of `stride` bytes each.
    pub rows: Buffer<u8>,
    pub stride: usize,
    pub pages: Vec<Page>,
    pub count: usize,
    /// The pages before this one are full.
    roomy: usize,
    /// What needs the data's type.
    pub submit: fn(&mut TaskManager, Job),
    pub add_grid: fn(&Troop, &mut TaskManager, &Graph, &mut Grids, &mut Facts) -> Result<()>,
    /// Whether the actor in a row has a collision behaviour.
    pub feels: fn(&[u8]) -> bool,
    pub velocity: fn(&mut [u8]) -> Option<&mut Vec3>,
}

impl Troop {
    pub fn new<T: Data>(tasks: &mut TaskManager, kind: Kind<T>) -> Self {
        Self {
            data_type: TypeId::of::<T>(),
            name: name_of::<T>(),
            kind: Box::new(kind),
            rows: tasks.buffer(0),
            stride: packed::size::<Row<T>>(),
            pages: Vec::new(),
            count: 0,
            roomy: 0,
            submit: task::submit::<T>,
            add_grid: add_grid::<T>,
            feels: |row| packed::unpack::<Row<T>>(row).is_some_and(|row| row.on_touch.is_some()),
            velocity: |row| packed::lend::<Row<T>>(row).map(|row| &mut row.velocity),
        }
    }

    pub fn disband(&mut self, tasks: &mut TaskManager) -> Result<()> {
        (self.pages, self.count, self.roomy) = Default::default();
        Ok(tasks.resize(self.rows, 0)?)
    }

    /// Where a row lies in [`rows`](Self::rows).
    #[inline]
    pub fn bytes(&self, row: usize) -> Range<usize> {
        row * self.stride..(row + 1) * self.stride
    }

    /// Each actor's row and slot.
    #[inline]
    pub fn actors(&self) -> impl Iterator<Item = (usize, usize)> {
        self.pages.iter().enumerate().flat_map(|(number, page)| {
            let taken = (0..PAGE).filter(|row| page.taken >> row & 1 == 1);
            taken.map(move |row| (number * PAGE + row, page.first_slot + row))
        })
    }

    /// A copy of each actor, from the graph's links and its own rows.
    pub fn snapshot<T: Data>(&self, links: &[Link], rows: &[u8]) -> impl Iterator<Item = Neighbour<T>> {
        self.actors().filter_map(|(row, slot)| {
            let Row { node, velocity, data, .. } = packed::unpack::<Row<T>>(&rows[self.bytes(row)])?;
            Some(Neighbour { node, position: links[slot].transform.position, velocity, data })
        })
    }

    /// How many slots it needs before it can take another actor.
    pub fn wants(&self) -> usize {
        let pages = self.pages.len();
        if self.count < pages * PAGE { 0 } else { (pages / 4).clamp(1, MOST_GROWTH) * PAGE }
    }

    pub fn grow(&mut self, tasks: &mut TaskManager, slots: Range<usize>) -> Result<()> {
        tasks.resize(self.rows, (self.pages.len() * PAGE + slots.len()) * self.stride)?;
        self.pages.extend(slots.step_by(PAGE).map(|first_slot| Page { first_slot, taken: 0, is_due: false }));
        Ok(())
    }

    /// The first vacant row and its slot, which there must be.
    pub fn take(&mut self) -> (usize, usize) {
        while self.pages[self.roomy].taken == u64::MAX {
            self.roomy += 1;
        }
        let page = &mut self.pages[self.roomy];
        let row = page.taken.trailing_ones() as usize;
        page.taken |= 1 << row;
        self.count += 1;
        (self.roomy * PAGE + row, page.first_slot + row)
    }

    pub fn vacate(&mut self, tasks: &mut TaskManager, row: usize) -> Result<()> {
        packed::erase(&mut tasks.write(self.rows)?[self.bytes(row)]);
        self.pages[row / PAGE].taken &= !(1 << (row % PAGE));
        self.count -= 1;
        self.roomy = self.roomy.min(row / PAGE);
        Ok(())
    }

    /// Makes the pages due that have an actor, or else none.
    pub fn call_up(&mut self, everyone: bool) {
        self.pages.iter_mut().for_each(|page| page.is_due = everyone && page.taken != 0);
    }

    /// The first row and the slots of each run of pages that are due and lie side by side.
    pub fn due(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let joins =
            |one: &Page, next: &Page| one.is_due == next.is_due && one.first_slot + PAGE == next.first_slot;
        let mut rows = 0;
        self.pages.chunk_by(joins).filter_map(move |run| {
            let (first, len) = (run[0].first_slot, run.len() * PAGE);
            rows += len;
            run[0].is_due.then_some((rows - len, first..first + len))
        })
    }
}

/// Makes the troop's grid, if it is seen.
fn add_grid<T: Data>(
    troop: &Troop,
    tasks: &mut TaskManager,
    graph: &Graph,
    grids: &mut Grids,
    facts: &mut Facts,
) -> Result<()> {
    match troop.kind.downcast_ref::<Kind<T>>().and_then(|kind| kind.sight) {
        Some(sight) => grids.add::<T>(tasks, graph, troop, sight).and_then(|grid| facts.set(tasks, grid)),
        None => facts.remove::<Grid<T>>(tasks),
    }
}
