//! Neighbours: a snapshot of a kind's actors, sorted into a grid, and a behaviour's search through it.
//!
//! A cell is as wide as the kind is seen, so a search looks at 27. Cells are hashed into buckets, so the world
//! has no edge, but those along X stay side by side: the 27 are nine runs, each fetched whole.

use std::marker::PhantomData;

use cerium_core::{Buffer, Reach, Rows, TaskManager};
use glam::Vec3;

use super::task::{Stage, must};
use super::troop::Troop;
use super::{Data, packed};
use crate::graph::Graph;
use crate::{NodeId, Result};

/// Positions that a search fetches and tests at once.
pub const HELPING: usize = 16;

/// A search's runs, as steps along Y and Z. The nearest come first.
const RUNS: [[i32; 2]; 9] = [[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]];

/// A copy of what is known of an actor. A behaviour's neighbours are as they were when the step began.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour<T> {
    /// Its handle.
    pub node: NodeId,
    /// Where it is, in its parent or else in the world.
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
    /// The buckets from a cell to the next along Y, and along Z.
    strides: [u32; 2],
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

    #[inline(always)]
    fn step(&self, [y, z]: [i32; 2]) -> u32 {
        (y as u32).wrapping_mul(self.strides[0]).wrapping_add((z as u32).wrapping_mul(self.strides[1]))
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
            // These shares of the table keep a search's runs far apart, so it meets nobody twice.
            strides: [0.754_877_7, 0.569_840_3].map(|share| (buckets as f32 * share) as u32 | 1),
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
        for (actor, &hash) in troop.snapshot::<T>(links, rows).zip(&*hashes) {
            for bucket in grid.listings(hash) {
                let at = counts[bucket + 1] as usize;
                counts[bucket + 1] += 1;
                (0..3).for_each(|axis| positions[axis * plane + at] = actor.position[axis]);
                packed::pack(actor, &mut actors[at * size..]);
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
    runs: [Run; RUNS.len()],
    /// The first of them that may have anybody left.
    run: usize,
}

/// Some actors of a grid that are yet to be given.
#[derive(Clone, Copy, Default)]
struct Run {
    first: u32,
    end: u32,
    /// A bit for each of the helping from `first` on that is near.
    near: u32,
}

impl<'a, T: Data> Search<'a, T> {
    /// The runs lie far apart in main memory. So each loop here asks for what the next will need from all of them.
    pub fn new(stage: &'a Stage<'a>, grid: Grid<T>, seeker: NodeId, centre: Vec3) -> Self {
        let mut search = Self { stage, grid, seeker, centre, runs: Default::default(), run: 0 };
        let hash = grid.hash(centre).wrapping_sub(1);
        for (run, steps) in search.runs.iter_mut().zip(RUNS) {
            let starts = &mut stage.scratch.borrow_mut().starts;
            let bucket = hash.wrapping_add(grid.step(steps)) & (grid.buckets - 1);
            must(stage.spe.get(stage.grids.0, grid.first_start + bucket as usize, starts));
            (run.first, run.end) = (starts[0], starts[3]);
            for axis in 0..3 {
                let first = grid.first_position + axis * grid.plane + run.first as usize;
                stage.spe.prefetch(stage.grids.1, first..first + HELPING + 1);
            }
        }
        (0..RUNS.len()).for_each(|run| search.test(run));
        search
    }

    /// Finds who is near in the first helping of a run.
    #[inline(always)]
    fn test(&mut self, run: usize) {
        let Self { stage, grid, centre, runs, .. } = self;
        let (run, planes) = (&mut runs[run], &mut stage.scratch.borrow_mut().positions);
        let rows = Rows { width: HELPING, height: 3, main_stride: grid.plane, local_stride: HELPING };
        let first = grid.first_position + run.first as usize;
        must(stage.spe.get_2d(stage.grids.1, first, planes.as_flattened_mut(), rows));
        run.near =
            within(planes, *centre, grid.sight) & !(u32::MAX << (run.end - run.first).min(HELPING as u32));
        let nearest = grid.first_byte
            + (run.first + run.near.trailing_zeros()) as usize * packed::size::<Neighbour<T>>();
        stage.spe.prefetch(stage.grids.2, nearest..nearest + 128);
    }
}

/// A bit for each of a helping's positions that is in sight. It is written so that it compiles to vectors.
#[inline(always)]
fn within([x, y, z]: &[[f32; HELPING]; 3], centre: Vec3, sight: f32) -> u32 {
    let mut flags = [0; HELPING];
    for (lane, flag) in flags.iter_mut().enumerate() {
        *flag = u8::from(Vec3::new(x[lane], y[lane], z[lane]).distance_squared(centre) <= sight * sight);
    }
    // The product gathers the low bit of each byte into the top byte.
    let gather =
        |flags: [u8; 8]| (u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32;
    let [low, high] = bytemuck::cast(flags);
    gather(low) | gather(high) << 8
}

impl<T: Data> Iterator for Search<'_, T> {
    type Item = Neighbour<T>;

    #[inline]
    fn next(&mut self) -> Option<Neighbour<T>> {
        loop {
            let run = self.runs.get_mut(self.run)?;
            if run.near == 0 {
                run.first += HELPING as u32;
                if run.first < run.end {
                    self.test(self.run)
                } else {
                    self.run += 1
                }
                continue;
            }
            let (index, size) =
                ((run.first + run.near.trailing_zeros()) as usize, packed::size::<Neighbour<T>>());
            run.near &= run.near - 1;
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
