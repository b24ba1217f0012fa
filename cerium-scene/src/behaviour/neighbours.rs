//! Neighbours: a snapshot of a kind's actors, sorted into a grid, and a behaviour's search through it.
//!
//! A cell is as wide as the kind is seen, so a search looks at 27. Cells are hashed into buckets, so the world
//! has no edge, but those along X stay side by side: the 27 are nine runs, each fetched whole.

use std::marker::PhantomData;

use cerium_core::{Buffer, Reach, Rows, TaskManager};
use glam::Vec3;

use super::task::{Row, Stage, must};
use super::troop::Troop;
use super::{Data, packed};
use crate::graph::Graph;
use crate::{NodeId, Result};

/// Positions that a search fetches and tests at once.
pub const HELPING: usize = 16;

/// A search's runs, as steps along Y and Z. The nearest come first.
const RUNS: [[i32; 2]; 9] = [[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]];

/// Another actor, as it was when the step began.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour<T> {
    /// Its handle.
    pub node: NodeId,
    /// Where it was, in its parent or else in the world.
    pub position: Vec3,
    /// In units a second.
    pub velocity: Vec3,
    /// The game's own.
    pub data: T,
}

/// Where the grid of the kind `T` lies in the [`Grids`]. Tasks get it as a fact.
#[derive(Clone, Copy)]
pub struct Grid<T> {
    sight: f32,
    /// A power of two.
    buckets: u32,
    first_start: usize,
    first_position: usize,
    /// From an actor's x to its y, and on to its z.
    plane: usize,
    first_byte: usize,
    kind: PhantomData<T>,
}

impl<T> Grid<T> {
    /// The bucket of a point's cell, before it wraps round.
    #[inline]
    fn hash(&self, point: Vec3) -> u32 {
        // A little wider than the sight, so that rounding cannot put a neighbour two cells away.
        let [x, y, z] =
            (point * (0.99 / self.sight)).to_array().map(|at| (at as i32).wrapping_sub(i32::from(at < 0.0)));
        (x as u32).wrapping_add(self.step([y, z]))
    }

    /// These shares of the table keep any two of a search's runs far apart, so it meets nobody twice.
    #[inline]
    fn step(&self, [y, z]: [i32; 2]) -> u32 {
        let [per_y, per_z] = [0.754_877_7, 0.569_840_3].map(|share| (self.buckets as f32 * share) as u32 | 1);
        (y as u32).wrapping_mul(per_y).wrapping_add((z as u32).wrapping_mul(per_z))
    }

    /// The buckets that an actor is listed in. The first two are repeated after the last, so that no run wraps.
    fn listings(&self, hash: u32) -> impl Iterator<Item = usize> {
        let bucket = (hash & (self.buckets - 1)) as usize;
        [bucket].into_iter().chain((bucket < 2).then_some(bucket + self.buckets as usize))
    }
}

/// The grids of all kinds, one after another.
pub struct Grids {
    /// Where each bucket's actors start.
    pub starts: Buffer<u32>,
    pub positions: Buffer<f32>,
    /// Packed [`Neighbour`]s.
    pub actors: Buffer<u8>,
    /// Scratch for one grid.
    hashes: Vec<u32>,
    counts: Vec<u32>,
    sorted: (Vec<f32>, Vec<u8>),
}

/// The same, as a task reaches them.
pub type Reaches<'a> = (Reach<'a, u32>, Reach<'a, f32>, Reach<'a, u8>);

impl Grids {
    pub fn new(tasks: &mut TaskManager) -> Self {
        let (starts, positions, actors) = (tasks.buffer(0), tasks.buffer(0), tasks.buffer(0));
        Self { starts, positions, actors, hashes: Vec::new(), counts: Vec::new(), sorted: Default::default() }
    }

    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        tasks.free(self.starts)?;
        tasks.free(self.positions)?;
        Ok(tasks.free(self.actors)?)
    }

    pub fn clear(&mut self, tasks: &mut TaskManager) -> Result<()> {
        tasks.resize(self.starts, 0)?;
        tasks.resize(self.positions, 0)?;
        Ok(tasks.resize(self.actors, 0)?)
    }

    /// Adds a troop's grid, by a counting sort.
    pub fn add<T: Data>(
        &mut self,
        tasks: &mut TaskManager,
        graph: &Graph,
        troop: &Troop,
        sight: f32,
    ) -> Result<Grid<T>> {
        let buckets = (2 * troop.count).max(256).next_power_of_two();
        let mut grid = Grid {
            sight,
            buckets: buckets as u32,
            first_start: 0,
            first_position: 0,
            plane: 0,
            first_byte: 0,
            kind: PhantomData,
        };
        tasks.read(graph.links)?;
        let (links, rows) = (tasks.peek(graph.links)?, tasks.peek(troop.rows)?);

        // Counting two places on, and then filling from one place on, leaves each bucket's start in its own.
        let Self { hashes, counts, sorted: (positions, actors), .. } = self;
        hashes.clear();
        hashes.extend(troop.actors().map(|(_, slot)| grid.hash(links[slot].transform.position)));
        counts.clear();
        counts.resize(buckets + 4, 0);
        hashes.iter().flat_map(|&hash| grid.listings(hash)).for_each(|bucket| counts[bucket + 2] += 1);
        let listed = counts.iter_mut().fold(0, |sum, count| {
            *count += sum;
            *count
        }) as usize;

        let (plane, size) = (listed + HELPING, packed::size::<Neighbour<T>>());
        positions.resize(3 * plane, 0.0);
        actors.resize(listed * size, 0);
        for ((row, slot), &hash) in troop.actors().zip(&*hashes) {
            let Some(Row { node, velocity, data, .. }) = packed::unpack::<Row<T>>(&rows[troop.bytes(row)])
            else {
                unreachable!("a troop's rows are of its kind")
            };
            let position = links[slot].transform.position;
            for bucket in grid.listings(hash) {
                let at = counts[bucket + 1] as usize;
                counts[bucket + 1] += 1;
                (0..3).for_each(|axis| positions[axis * plane + at] = position[axis]);
                packed::pack(Neighbour { node, position, velocity, data }, &mut actors[at * size..]);
            }
        }
        grid.plane = plane;
        grid.first_start = tasks.extend(self.starts, counts)?;
        grid.first_position = tasks.extend(self.positions, positions)?;
        grid.first_byte = tasks.extend(self.actors, actors)?;
        Ok(grid)
    }
}

/// One actor's neighbours, found a helping at a time.
pub struct Search<'a, T> {
    stage: &'a Stage<'a>,
    grid: Grid<T>,
    seeker: NodeId,
    centre: Vec3,
    /// The actors of each run that are yet to be tested, and the first run that may have any.
    runs: [[u32; 2]; RUNS.len()],
    run: usize,
    /// The first actor of the last helping, and a bit for each from there that is near and not yet given.
    first: usize,
    near: u32,
}

impl<'a, T: Data> Search<'a, T> {
    #[inline]
    pub fn new(stage: &'a Stage<'a>, grid: Grid<T>, seeker: NodeId, centre: Vec3) -> Self {
        let (hash, starts) = (grid.hash(centre).wrapping_sub(1), &mut stage.scratch.borrow_mut().starts);
        let runs = RUNS.map(|steps| {
            let bucket = hash.wrapping_add(grid.step(steps)) & (grid.buckets - 1);
            must(stage.spe.get(stage.grids.0, grid.first_start + bucket as usize, starts));
            [starts[0], starts[3]]
        });
        Self { stage, grid, seeker, centre, runs, run: 0, first: 0, near: 0 }
    }

    /// Tests the next helping, unless none is left.
    #[inline]
    fn look_further(&mut self) -> Option<()> {
        while self.runs.get(self.run).map(|[next, end]| next >= end)? {
            self.run += 1;
        }
        let ([next, end], Self { stage, grid, centre, .. }) = (self.runs[self.run], &*self);
        let planes = &mut stage.scratch.borrow_mut().positions;
        let rows = Rows { width: HELPING, height: 3, main_stride: grid.plane, local_stride: HELPING };
        must(stage.spe.get_2d(
            stage.grids.1,
            grid.first_position + next as usize,
            planes.as_flattened_mut(),
            rows,
        ));
        let near = (0..HELPING).fold(0, |near, lane| {
            let offset = Vec3::new(planes[0][lane], planes[1][lane], planes[2][lane]) - *centre;
            near | u32::from(offset.length_squared() <= grid.sight * grid.sight) << lane
        });
        (self.first, self.near) = (next as usize, near & !(u32::MAX << (end - next).min(HELPING as u32)));
        self.runs[self.run][0] += HELPING as u32;
        Some(())
    }
}

impl<T: Data> Iterator for Search<'_, T> {
    type Item = Neighbour<T>;

    #[inline]
    fn next(&mut self) -> Option<Neighbour<T>> {
        loop {
            while self.near == 0 {
                self.look_further()?;
            }
            let (index, size) =
                (self.first + self.near.trailing_zeros() as usize, packed::size::<Neighbour<T>>());
            self.near &= self.near - 1;
            let bytes = &mut self.stage.scratch.borrow_mut().value[..size];
            must(self.stage.spe.get(self.stage.grids.2, self.grid.first_byte + index * size, bytes));
            if let Some(other) =
                packed::unpack::<Neighbour<T>>(bytes).filter(|other| other.node != self.seeker)
            {
                return Some(other);
            }
        }
    }
}
