//! The cases whose tasks are one multiplication each, so that all the time is the scheduler's.

use std::ffi::CStr;
use std::sync::atomic::{AtomicU32, Ordering};

use cerium_core::{Buffer, Result, TaskManager};
use rayon::prelude::*;

use crate::peers::{Job, Peer, Shared};
use crate::{Entry, Role, digest, timed};

const TASKS: usize = 100_000;
const SIDE: usize = 256;
/// The grid has a border above and to the left.
const PITCH: usize = SIDE + 1;
/// The side of a hand-made batch of cells.
const TILE: usize = 32;

fn step(x: u64) -> u64 {
    x.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1)
}

fn blend(left: u64, up: u64) -> u64 {
    step(left.wrapping_add(up.wrapping_mul(3)))
}

fn seeds(len: usize) -> Vec<u64> {
    (0..len as u64).collect()
}

/// `prepare` is not timed. It returns the work that is.
fn ours<W: FnMut(&mut TaskManager) -> Result + 'static>(
    manager: &mut TaskManager,
    len: usize,
    prepare: impl FnOnce(&mut TaskManager, Buffer<u64>) -> W,
) -> Entry {
    let (seeds, data) = (seeds(len), manager.buffer(len));
    let mut work = prepare(manager, data);
    Entry::new("Cerium", Role::Ours, move |manager| {
        manager.write(data).unwrap().copy_from_slice(&seeds);
        (timed(|| work(manager).unwrap()), digest(manager.read(data).unwrap()))
    })
}

fn theirs<W: FnMut(&Shared<u64>) + 'static>(
    name: &'static str,
    role: Role,
    len: usize,
    prepare: impl FnOnce(&Shared<u64>) -> W,
) -> Entry {
    let seeds = seeds(len);
    let data = Shared::new(&seeds);
    let mut work = prepare(&data);
    Entry::new(name, role, move |_| {
        // SAFETY: no task runs before or after `work`.
        unsafe { data.part(0..len) }.copy_from_slice(&seeds);
        // SAFETY: as above.
        (timed(|| work(&data)), digest(unsafe { data.all() }))
    })
}

fn cpp(name: &'static str, peer: Peer, job: &CStr, len: usize, n: usize) -> Entry {
    theirs(name, Role::Peer, len, |data| {
        // SAFETY: each caller gives the `len` that its job needs, and the entry keeps the data.
        let mut job = unsafe { Job::new(peer, job, data, n) };
        move |_: &Shared<u64>| job.run()
    })
}

fn ours_recorded(manager: &mut TaskManager, len: usize, submit: fn(&mut TaskManager, Buffer<u64>)) -> Entry {
    ours(manager, len, |manager, data| {
        let record = |manager: &mut TaskManager| {
            submit(manager, data);
            Ok(())
        };
        let mut graph = manager.record(record).unwrap();
        move |manager: &mut TaskManager| manager.run(&mut graph)
    })
}

fn submit_step(manager: &mut TaskManager, data: Buffer<u64>, index: usize) {
    manager.task("step", data.update(index), |_, x| {
        *x = step(*x);
        Ok(())
    });
}

pub fn independent(manager: &mut TaskManager) -> Vec<Entry> {
    // SAFETY: rayon's borrows keep the tasks apart from here on.
    let whole = |data: &Shared<u64>, work: fn(&mut [u64])| work(unsafe { data.part(0..TASKS) });
    let spawned: fn(&mut [u64]) =
        |data| rayon::scope(|scope| data.iter_mut().for_each(|x| scope.spawn(|_| *x = step(*x))));
    let batched: fn(&mut [u64]) = |data| data.par_iter_mut().with_min_len(1024).for_each(|x| *x = step(*x));
    vec![
        ours(manager, TASKS, |_, data| {
            move |manager: &mut TaskManager| {
                (0..TASKS).for_each(|index| submit_step(manager, data, index));
                manager.wait()
            }
        }),
        theirs("rayon", Role::Peer, TASKS, |_| move |data: &Shared<u64>| whole(data, spawned)),
        cpp("oneTBB", Peer::Tbb, c"independent", TASKS, TASKS),
        cpp("Taskflow, graph", Peer::Taskflow, c"independent", TASKS, TASKS),
        cpp("Taskflow, async", Peer::Taskflow, c"independent-async", TASKS, TASKS),
        theirs("rayon, batched by hand", Role::Aside, TASKS, |_| {
            move |data: &Shared<u64>| whole(data, batched)
        }),
    ]
}

pub fn chain(manager: &mut TaskManager) -> Vec<Entry> {
    /// Rayon has no graphs, so each task spawns the next. It does `batch` steps.
    fn link<'a>(scope: &rayon::Scope<'a>, x: &'a mut u64, left: usize, batch: usize) {
        *x = (0..batch).fold(*x, |x, _| std::hint::black_box(step(x)));
        if left > batch {
            scope.spawn(move |scope| link(scope, x, left - batch, batch));
        }
    }
    let linked = |batch| {
        move |data: &Shared<u64>| {
            // SAFETY: rayon's borrows keep the tasks apart from here on.
            let value = unsafe { &mut data.part(0..1)[0] };
            rayon::scope(|scope| link(scope, value, TASKS, batch));
        }
    };
    vec![
        ours_recorded(manager, 1, |manager, data| (0..TASKS).for_each(|_| submit_step(manager, data, 0))),
        theirs("rayon", Role::Peer, 1, |_| linked(1)),
        cpp("oneTBB", Peer::Tbb, c"chain", 1, TASKS),
        cpp("Taskflow", Peer::Taskflow, c"chain", 1, TASKS),
        theirs("rayon, batched by hand", Role::Aside, 1, |_| linked(1000)),
    ]
}

fn submit_wavefront(manager: &mut TaskManager, grid: Buffer<u64>) {
    for row in 1..=SIDE {
        for at in row * PITCH + 1..(row + 1) * PITCH {
            manager.task(
                "cell",
                (grid.read(at - 1), grid.read(at - PITCH), grid.write(at)),
                |_, (left, up, cell)| {
                    *cell = blend(*left, *up);
                    Ok(())
                },
            );
        }
    }
}

/// Rayon has no graphs, so each tile of `N` by `N` cells counts its unfinished neighbours.
fn spawn_wavefront<const N: usize>(grid: &Shared<u64>) {
    fn visit<'a, const N: usize>(
        scope: &rayon::Scope<'a>,
        grid: &'a Shared<u64>,
        waits: &'a [AtomicU32],
        tile: usize,
    ) {
        let across = SIDE / N;
        let corner = (tile / across * N + 1) * PITCH + tile % across * N + 1;
        for at in (0..N).flat_map(|row| corner + row * PITCH..corner + row * PITCH + N) {
            // SAFETY: the neighbours are finished, and the cell is this tile's. Only it is written.
            unsafe { grid.part(at..at + 1)[0] = blend(grid.get(at - 1), grid.get(at - PITCH)) };
        }
        for (next, exists) in
            [(tile + across, tile + across < waits.len()), (tile + 1, tile % across + 1 < across)]
        {
            if exists && waits[next].fetch_sub(1, Ordering::AcqRel) == 1 {
                scope.spawn(move |scope| visit::<N>(scope, grid, waits, next));
            }
        }
    }
    let across = SIDE / N;
    let neighbours = |tile| AtomicU32::new(u32::from(tile % across > 0) + u32::from(tile >= across));
    let waits = Vec::from_iter((0..across * across).map(neighbours));
    rayon::scope(|scope| visit::<N>(scope, grid, &waits, 0));
}

fn wavefront_peers(job: &CStr) -> [Entry; 4] {
    [
        theirs("rayon", Role::Peer, PITCH * PITCH, |_| spawn_wavefront::<1>),
        cpp("oneTBB, flow graph", Peer::Tbb, job, PITCH * PITCH, SIDE),
        cpp("oneTBB, feeder", Peer::Tbb, c"wavefront-feeder", PITCH * PITCH, SIDE),
        cpp("Taskflow", Peer::Taskflow, job, PITCH * PITCH, SIDE),
    ]
}

pub fn wavefront_rerun(manager: &mut TaskManager) -> Vec<Entry> {
    let ours = ours_recorded(manager, PITCH * PITCH, submit_wavefront);
    let batched = theirs("rayon, batched by hand", Role::Aside, PITCH * PITCH, |_| spawn_wavefront::<TILE>);
    [ours].into_iter().chain(wavefront_peers(c"wavefront")).chain([batched]).collect()
}

pub fn wavefront_build(manager: &mut TaskManager) -> Vec<Entry> {
    let ours = ours(manager, PITCH * PITCH, |_, grid| {
        move |manager: &mut TaskManager| {
            submit_wavefront(manager, grid);
            manager.wait()
        }
    });
    [ours].into_iter().chain(wavefront_peers(c"wavefront-build")).collect()
}
