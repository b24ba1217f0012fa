//! Random graphs give the result of running their tasks in submission order.

use std::ops::Range;

use cerium_core::{AppendBuffer, Buffer, Place, Priority, Result, Scheduler, Submitted, TaskId, TaskManager};
use fastrand::Rng;

use crate::{fifo, increment, manager, managers};

const BUFFERS: usize = 3;
const LEN: usize = 96;

/// Each step mixes what it reads into what it writes, so any wrong order shows in the end.
#[derive(Clone, Debug)]
struct Step {
    style: Style,
    salt: u32,
    from: (usize, Range<usize>),
    to: (usize, Range<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    Staged,
    Element,
    /// Reads through the segment cache, and writes with a put.
    Reach,
    Array,
    Append,
    Collect,
}

fn hash<'a>(salt: u32, values: impl IntoIterator<Item = &'a u32>) -> u32 {
    values.into_iter().fold(salt, |hash, value| (hash.rotate_left(7) ^ value).wrapping_mul(0x9e37_79b1))
}

fn mix(key: u32, values: &mut [u32]) {
    values.iter_mut().for_each(|value| *value = hash(key, [&*value]));
}

fn random_step(rng: &mut Rng, grain: usize) -> Step {
    use Style::{Append, Array, Collect, Element, Reach, Staged};
    let style = rng.choice([Staged, Staged, Element, Reach, Reach, Array, Append, Collect]).unwrap();
    let mut range = || match (style, rng.usize(..LEN / grain) * grain) {
        (Element, start) => start..start + 1,
        _ if rng.u8(..4) == 0 => 0..LEN,
        (_, start) => start..LEN.min(start + rng.usize(..5) * grain),
    };
    let (from, to) = (range(), range());
    let source = rng.usize(..BUFFERS);
    // Only a lone task's staged ranges may overlap.
    let shift = rng.usize(usize::from(matches!(style, Reach | Array))..BUFFERS);
    Step { style, salt: rng.u32(..), from: (source, from), to: ((source + shift) % BUFFERS, to) }
}

fn in_submission_order(steps: &[Step]) -> Vec<Vec<u32>> {
    let (mut memory, mut pages) = (vec![vec![1; LEN]; BUFFERS], Vec::new());
    for Step { style, salt, from, to } in steps.iter().cloned() {
        let key = hash(salt, if style == Style::Collect { &pages } else { &memory[from.0][from.1] });
        if style == Style::Append { pages.push(key) } else { mix(key, &mut memory[to.0][to.1]) }
    }
    memory
}

fn submit<'a>(
    manager: &'a mut TaskManager,
    buffers: &[Buffer<u32>],
    pages: AppendBuffer,
    step: &Step,
) -> Submitted<'a> {
    let Step { style, salt, from: (source, from), to: (target, to) } = step.clone();
    let (source, target) = (buffers[source], buffers[target]);
    let staged = move |_: &cerium_core::Spe, (from, to): (&[u32], &mut [u32])| {
        mix(hash(salt, from), to);
        Ok(())
    };
    match style {
        Style::Staged => manager.task("staged", (source.read(from), target.update(to)), staged),
        Style::Array => manager.array(
            "array",
            to.len().div_ceil(5),
            (source.read(from), target.update(to).chunks(5)),
            staged,
        ),
        Style::Element => manager.task(
            "element",
            (target.update(to.start), source.read(from.start)),
            move |_, (to, from)| {
                *to = hash(hash(salt, [from]), [&*to]);
                Ok(())
            },
        ),
        Style::Reach => {
            manager.task("reach", (source.reach(from), target.reach_mut(to)), move |spe, (from, to)| {
                let (local, mut cache) = (spe.alloc(to.len())?, spe.segments(from, LEN, 1)?);
                spe.get(to, 0, local)?;
                mix(if from.is_empty() { salt } else { hash(salt, cache.get(0)?) }, local);
                spe.put(to, 0, local)
            })
        }
        Style::Append => {
            manager.task("append", (source.read(from), pages.append()), move |spe, (from, pages)| {
                let page = spe.alloc(1)?;
                page[0] = hash(salt, from);
                spe.append(&pages, 0, page).map(drop)
            })
        }
        Style::Collect => {
            manager.task("collect", (pages.pages(), target.update(to)), move |spe, (pages, to)| {
                let (page, mut key) = (spe.alloc(1)?, salt);
                for reach in pages.bin(0)? {
                    spe.get(reach, 0, page)?;
                    key = hash(key, &*page);
                }
                mix(key, to);
                Ok(())
            })
        }
    }
}

/// Options that must not change the result.
fn steer(task: Submitted, rng: &mut Rng, workers: usize, earlier: &[TaskId]) -> TaskId {
    match rng.u8(..30) {
        0 => task.on(Place::Ppe),
        1 => task.on(Place::Spe(rng.usize(..workers))).priority(Priority::Low),
        2 => task.priority(Priority::High),
        3 | 4 if !earlier.is_empty() => task.wait_for(earlier[rng.usize(..earlier.len())]),
        _ => task,
    }
    .id()
}

#[test]
fn random_graphs_match_submission_order() -> Result {
    for mut manager in managers() {
        for seed in 0..150 {
            let mut rng = Rng::with_seed(seed);
            let grain = rng.choice([1, 3, 8]).unwrap();
            let steps: Vec<Step> = (0..rng.usize(..120)).map(|_| random_step(&mut rng, grain)).collect();
            let buffers = [(); BUFFERS].map(|()| manager.buffer_from(&[1; LEN]));
            let (pages, workers, recorded) = (manager.append_buffer(1), manager.workers(), rng.bool());
            let mut build = |manager: &mut TaskManager| {
                let mut ids = Vec::new();
                for step in &steps {
                    ids.push(steer(submit(manager, &buffers, pages, step), &mut rng, workers, &ids));
                    if !recorded && rng.u8(..40) == 0 {
                        manager.start()?;
                    }
                }
                Ok(())
            };
            let expected = if recorded {
                let mut graph = manager.record(build)?;
                manager.run(&mut graph)?;
                manager.run(&mut graph)?;
                in_submission_order(&[&steps[..], &steps].concat())
            } else {
                build(&mut manager)?;
                in_submission_order(&steps)
            };
            let config = manager.config();
            for (buffer, expected) in buffers.into_iter().zip(expected) {
                assert_eq!(manager.read(buffer)?, expected, "seed {seed}, {config:?}");
            }
            manager.free_append_buffer(pages)?;
        }
    }
    Ok(())
}

#[test]
fn only_conflicts_order_tasks() -> Result {
    let depth = |submit: fn(&mut TaskManager, Buffer<u32>, usize)| {
        let mut manager = fifo();
        let buffer = manager.buffer(1000);
        manager.start_trace();
        (0..100).for_each(|index| submit(&mut manager, buffer, index));
        manager.wait().map(|()| manager.take_trace().depth())
    };
    assert_eq!(depth(|m, b, i| _ = m.task("apart", b.update(i * 37 % 100), increment))?, 1);
    assert_eq!(depth(|m, b, i| _ = m.task("uneven", b.write(990 - i * 9..999 - i * 9), |_, _| Ok(())))?, 1);
    assert_eq!(depth(|m, b, _| _ = m.task("readers", b.read(..), |_, _| Ok(())))?, 1);
    assert_eq!(depth(|m, b, i| _ = m.task("ten chains", b.update(i % 10), increment))?, 10);
    assert_eq!(depth(|m, b, i| _ = m.task("overlapping", b.write(i..i + 2), |_, _| Ok(())))?, 100);
    Ok(())
}

/// With an edge for each pair, this would take 2.5 billion of them.
#[test]
fn many_readers_of_many_writers_share_their_edges() -> Result {
    let mut manager = TaskManager::default();
    let (data, seen) = (manager.buffer::<u32>(50_000), manager.buffer::<u32>(50_000));
    for index in 0..50_000 {
        manager.task("write", data.update(index), increment);
    }
    for index in 0..50_000 {
        manager.task("read", (data.reach(..), seen.write(index..=index)), move |spe, (data, seen)| {
            spe.get(data, 49_999 - index, seen)
        });
    }
    assert!(manager.read(seen)?.iter().all(|&seen| seen == 1));
    Ok(())
}

#[test]
fn a_seed_repeats_its_order_and_another_changes_it() -> Result {
    let order = |seed| {
        let mut manager = manager(4, Scheduler::Random(seed));
        manager.start_trace();
        manager.array("any", 30, (), crate::nothing);
        manager.wait()?;
        let mut spans = manager.take_trace().spans().to_vec();
        spans.sort_by_key(|span| span.instance);
        Result::<_>::Ok(Vec::from_iter(spans.iter().map(|span| span.lane)))
    };
    assert_eq!(order(1)?, order(1)?);
    assert_ne!(order(1)?, order(2)?);
    Ok(())
}
