//! Order from declared reads and writes.
//!
//! Each contested buffer is cut into *cells*, so that every claim covers whole cells. Walking the tasks in
//! order, a cell remembers the latest group of tasks that used it together, and what that group waited for.

use std::ops::Range;

use super::edges::Edges;
use super::footprint::{Footprint, Footprints};
use super::record::Records;
use crate::access::{Claim, Mode};

const NONE: u32 = u32::MAX;

/// A read of more cells than this goes through joins, which the same read by later tasks can share.
const WIDE: usize = 8;

#[derive(Clone, Copy)]
struct Cell {
    mode: Mode,
    /// The group's latest member, and the list in `links` of its others.
    latest: u32,
    others: u32,
    /// The node that the group waits for.
    before: u32,
}

/// How one buffer's addresses map to cells.
#[derive(Clone, Default)]
struct Cutting {
    contested: bool,
    first_cell: usize,
    /// Cells of `1 << shift` bytes from `origin`, unless that would make too many.
    origin: usize,
    shift: Option<u32>,
    /// Otherwise, the cells lie between these of the sorted `cuts`.
    cuts: Range<usize>,
    /// The last wide read, if nothing has written the buffer since: its cells, and the joins around it.
    wide: Option<(Range<usize>, u32, u32)>,
}

/// Scratch memory, kept from batch to batch.
#[derive(Default)]
pub(crate) struct Inference {
    cuttings: Vec<Cutting>,
    cuts: Vec<(u32, usize)>,
    cells: Vec<Cell>,
    /// Lists of tasks: a task, and the rest of its list.
    links: Vec<(u32, u32)>,
    claims: Vec<Claim>,
}

impl Inference {
    /// Adds edges so that tasks which conflict run as they come in `order`.
    pub fn run(
        &mut self,
        records: &Records,
        footprints: &Footprints,
        order: impl Iterator<Item = u32> + Clone,
        edges: &mut Edges,
    ) {
        if !footprints.are_contested() {
            return;
        }
        let mut claims = std::mem::take(&mut self.claims);
        self.cut(records, footprints, order.clone(), &mut claims);
        for task in order {
            records.get(task).claims(&mut claims);
            for claim in &claims {
                let cutting = &mut self.cuttings[claim.slot as usize];
                if !cutting.contested {
                    continue;
                }
                let cells = cutting.cell(claim.start, &self.cuts)..cutting.cell(claim.end, &self.cuts);
                if claim.mode != Mode::Read {
                    cutting.wide = None;
                }
                let only_reads =
                    || claims.iter().all(|other| other.slot != claim.slot || other.mode == Mode::Read);
                if cells.len() > WIDE && only_reads() {
                    self.read_wide(claim.slot, cells, task, edges);
                } else {
                    cells.for_each(|cell| self.visit(cell, claim.mode, task, task, edges));
                }
            }
        }
        self.claims = claims;
    }

    fn cut(
        &mut self,
        records: &Records,
        footprints: &Footprints,
        tasks: impl Iterator<Item = u32>,
        claims: &mut Vec<Claim>,
    ) {
        self.cuttings.resize(self.cuttings.len().max(footprints.slots()), Cutting::default());
        let mut uneven = false;
        for (slot, footprint) in footprints.iter() {
            let cutting = Cutting::new(footprint);
            uneven |= cutting.is_uneven();
            self.cuttings[slot as usize] = cutting;
        }
        self.cuts.clear();
        if uneven {
            for task in tasks {
                records.get(task).claims(claims);
                for claim in claims.iter().filter(|claim| self.cuttings[claim.slot as usize].is_uneven()) {
                    self.cuts.extend([(claim.slot, claim.start), (claim.slot, claim.end)]);
                }
            }
            self.cuts.sort_unstable();
            self.cuts.dedup();
        }
        let mut cells = 0;
        for (slot, footprint) in footprints.iter().filter(|(_, footprint)| footprint.is_contested()) {
            let cutting = &mut self.cuttings[slot as usize];
            cutting.first_cell = cells;
            cutting.cuts =
                self.cuts.partition_point(|cut| cut.0 < slot)..self.cuts.partition_point(|cut| cut.0 <= slot);
            cells = cutting.cell(footprint.end, &self.cuts);
        }
        self.links.clear();
        self.cells.clear();
        self.cells.resize(cells, Cell { mode: Mode::Write, latest: NONE, others: NONE, before: NONE });
    }

    fn read_wide(&mut self, slot: u32, cells: Range<usize>, task: u32, edges: &mut Edges) {
        let (entry, exit) = match &self.cuttings[slot as usize].wide {
            Some((same, entry, exit)) if *same == cells => (*entry, *exit),
            _ => {
                let (entry, exit) = (edges.add_join(), edges.add_join());
                cells.clone().for_each(|cell| self.visit(cell, Mode::Read, entry, exit, edges));
                self.cuttings[slot as usize].wide = Some((cells, entry, exit));
                (entry, exit)
            }
        };
        edges.add(entry, task);
        edges.add(task, exit);
    }

    /// Makes `entry` wait for the cell's conflicting users, and later ones wait for `exit`.
    #[inline(always)]
    fn visit(&mut self, cell: usize, mode: Mode, entry: u32, exit: u32, edges: &mut Edges) {
        let cell = &mut self.cells[cell];
        let wait = |edges: &mut Edges, before: u32, after: u32| {
            if before != NONE && before != after {
                edges.add(before, after);
            }
        };
        if mode == cell.mode && mode != Mode::Write {
            wait(edges, cell.before, entry);
            self.links.push((cell.latest, cell.others));
            (cell.latest, cell.others) = (exit, self.links.len() as u32 - 1);
            return;
        }
        // A task that reads a cell after claiming to write it is still the cell's writer.
        if cell.latest == entry && cell.mode == Mode::Write {
            return;
        }
        let mut before = cell.latest;
        if cell.others != NONE {
            // More tasks may join a new group of readers or appenders, so they get one node to wait for.
            let gather = if mode == Mode::Write { entry } else { edges.add_join() };
            wait(edges, cell.latest, gather);
            let mut link = cell.others;
            while let Some(&(member, rest)) = self.links.get(link as usize) {
                wait(edges, member, gather);
                link = rest;
            }
            before = gather;
        }
        wait(edges, before, entry);
        *cell = Cell { mode, latest: exit, others: NONE, before };
    }
}

impl Cutting {
    fn new(footprint: &Footprint) -> Self {
        let origin = footprint.revisited.map_or(footprint.first, |low| low.min(footprint.first));
        let shift = footprint.cuts.trailing_zeros().min(usize::BITS - 1);
        let few = (footprint.end - origin) >> shift <= 2 * footprint.claims;
        Self { contested: footprint.is_contested(), origin, shift: few.then_some(shift), ..Self::default() }
    }

    fn is_uneven(&self) -> bool {
        self.contested && self.shift.is_none()
    }

    /// The cell that starts at `address`.
    #[inline(always)]
    fn cell(&self, address: usize, cuts: &[(u32, usize)]) -> usize {
        self.first_cell
            + match self.shift {
                Some(shift) => (address - self.origin) >> shift,
                None => cuts[self.cuts.clone()].partition_point(|cut| cut.1 < address),
            }
    }
}
