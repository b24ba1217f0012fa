//! The parallel scheduler: what each SPE's thread does with a run.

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
}

impl<'a> Shift<'a> {
    /// Works until nothing is ready for `core`. Returns whether that finished the run.
    pub fn work(run: &'a Run, bell: &'a Bell, core: &'a mut Core) -> bool {
        let mut shift = Self { run, bell, core, finished: 0 };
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
        let Run { graph, roots, config, urgent, .. } = self.run;
        // An urgent task must not wait behind a whole chunk, so take roots as though for a great many SPEs.
        let sharers = if *urgent { graph.roots.len().max(1) } else { config.workers };
        let Some(chunk) = roots.take(graph.roots.len(), sharers) else { return false };
        graph.roots[chunk].iter().for_each(|&root| self.follow(root));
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
        let (dispenser, tally) = &*run.arrays[array as usize];
        let mut count = 0;
        while let Some(chunk) = dispenser.take(instances, run.config.workers) {
            count += chunk.len();
            for instance in chunk.clone().take_while(|_| !run.is_skipped(task)) {
                if instance + 1 < chunk.end {
                    run.graph.records.get(task).prefetch(instance + 1);
                }
                run.execute(self.core, task, instance);
            }
        }
        instances == 0 || tally.add(count, instances)
    }
}
