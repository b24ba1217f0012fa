//! The parallel scheduler: what each SPE's thread does with a run.

use std::ops::Range;

use super::bell::Bell;
use super::run::Run;
use crate::graph::Kind;
use crate::spe::Core;
use crate::{Place, Priority};

/// One core at work on one run.
pub(super) struct Shift<'a> {
    run: &'a Run,
    bell: &'a Bell,
    core: &'a mut Core,
    /// Nodes that it has finished. They are added to the run's tally at the end, to share less.
    finished: usize,
    /// How many piles of roots it has found empty.
    emptied: usize,
}

impl<'a> Shift<'a> {
    /// Works until nothing is ready for `core`. Returns whether that finished the run.
    pub fn work(run: &'a Run, bell: &'a Bell, core: &'a mut Core) -> bool {
        let mut shift = Self { run, bell, core, finished: 0, emptied: 0 };
        if shift.core.id == run.config.workers {
            while Priority::ALL.into_iter().any(|priority| shift.serve(Place::Ppe, priority)) {}
        } else {
            while shift.serve_spe(Priority::High)
                || shift.serve_spe(Priority::Normal)
                || shift.serve_roots()
                || shift.serve_spe(Priority::Low)
            {}
        }
        run.finished.add(shift.finished, run.countdowns.len())
    }

    fn serve_spe(&mut self, priority: Priority) -> bool {
        self.serve(Place::Spe(self.core.id), priority) || self.serve(Place::Any, priority)
    }

    fn serve(&mut self, place: Place, priority: Priority) -> bool {
        self.run.queues.pop(place, priority).map(|node| self.follow(node)).is_some()
    }

    fn serve_roots(&mut self) -> bool {
        let Run { graph, roots, .. } = self.run;
        let Some((block, after)) = roots.take(self.core.id, &mut self.emptied) else { return false };
        for (root, next) in with_next(block, after) {
            graph.roots.get(next).inspect(|&&next| graph.prefetch(next, 0));
            self.follow(graph.roots[root]);
        }
        true
    }

    /// Runs `node`, then one successor that this made ready, and so on. The other successors are queued.
    #[inline(always)]
    fn follow(&mut self, mut node: u32) {
        let run = self.run;
        let keeps = !run.urgent && self.core.id < run.config.workers;
        loop {
            if let Some(&Kind { array, instances, .. }) = run.graph.node(node) {
                match array {
                    None => run.execute(self.core, node, 0),
                    Some(array) if self.help_with_array(node, instances, array) => {}
                    Some(_) => return,
                }
            }
            self.finished += 1;
            let (mut kept, mut queued) = (None, false);
            run.release(node, |next| {
                let kind = run.graph.node(next);
                if keeps && kept.is_none() && kind.is_none_or(|kind| kind.plain) {
                    kept = Some(next);
                } else {
                    run.queues.push(next, kind);
                    queued = true;
                }
            });
            if queued {
                self.bell.ring();
            }
            let Some(next) = kept else { return };
            node = next;
        }
    }

    /// Runs instances until none is left to take. Returns whether the last to finish was ours.
    #[inline(never)]
    fn help_with_array(&mut self, task: u32, instances: usize, array: u32) -> bool {
        let run = self.run;
        let (dispenser, tally) = &run.arrays[array as usize];
        let (mut count, mut emptied) = (0, 0);
        while let Some((block, after)) = dispenser.take(self.core.id, &mut emptied) {
            count += block.len();
            for (instance, next) in with_next(block, after).take_while(|_| !run.is_skipped(task)) {
                if next < instances {
                    run.graph.prefetch(task, next);
                }
                run.execute(self.core, task, instance);
            }
        }
        instances == 0 || tally.add(count, instances)
    }
}

/// Each number of a block, with the one that comes next: the pipeline reads ahead while a body executes.
#[inline(always)]
fn with_next(block: Range<usize>, after: usize) -> impl Iterator<Item = (usize, usize)> {
    let end = block.end;
    block.map(move |number| (number, if number + 1 < end { number + 1 } else { after }))
}
