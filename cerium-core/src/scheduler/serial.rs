//! The `fifo` and `random` schedulers, which run everything on one thread.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Cores;
use super::run::Run;
use crate::locks::lock;
use crate::{Place, Priority};

/// Their lists of what is ready, kept from run to run.
#[derive(Default)]
pub(crate) struct Serial {
    /// Joins, which have no priority, sort first.
    in_order: BinaryHeap<Reverse<(Option<Priority>, u32)>>,
    /// Nodes, and one instance of each.
    in_a_bag: Vec<(u32, usize)>,
}

impl Serial {
    /// Always takes the most urgent ready task, and of those the first submitted.
    pub fn fifo(&mut self, run: &Run, cores: &Cores) {
        let entry = |node| Reverse((run.graph.node(node).map(|kind| kind.priority), node));
        self.in_order.extend(roots(run).map(entry));
        while let Some(Reverse((_, node))) = self.in_order.pop() {
            if let Some(kind) = run.graph.node(node) {
                lock(&cores[core_for(run, kind.place, 0)]).timed(|core| {
                    for instance in (0..kind.instances).take_while(|_| !run.is_skipped(node)) {
                        run.execute(core, node, instance);
                    }
                });
            }
            run.release(node, |next| self.in_order.push(entry(next)));
        }
    }

    /// Takes any ready instance, whatever its priority, and gives it to any SPE that may have it.
    pub fn random(&mut self, run: &Run, cores: &Cores, rng: &mut fastrand::Rng) {
        // A join or an empty array still needs a turn, to release its successors.
        let turns = |node| run.graph.node(node).map_or(1, |kind| kind.instances.max(1));
        let entries = |node| (0..turns(node)).map(move |instance| (node, instance));
        let bag = &mut self.in_a_bag;
        bag.reserve((0..run.countdowns.len() as u32).map(turns).sum());
        bag.extend(roots(run).flat_map(entries));
        while !bag.is_empty() {
            let (node, instance) = bag.swap_remove(rng.u64(..bag.len() as u64) as usize);
            let kind = run.graph.node(node);
            if let Some(kind) = kind.filter(|kind| instance < kind.instances) {
                let any = rng.u32(..run.config.workers as u32) as usize;
                lock(&cores[core_for(run, kind.place, any)]).timed(|core| run.execute(core, node, instance));
            }
            let array = kind.and_then(|kind| kind.array);
            if array.is_none_or(|array| run.arrays[array as usize].1.add(1, turns(node))) {
                run.release(node, |next| bag.extend(entries(next)));
            }
        }
    }
}

fn roots(run: &Run) -> impl Iterator<Item = u32> {
    run.graph.roots.iter().chain(&run.graph.special_roots).copied()
}

fn core_for(run: &Run, place: Place, any: usize) -> usize {
    match place {
        Place::Any => any,
        Place::Spe(spe) => spe,
        Place::Ppe => run.config.workers,
    }
}
