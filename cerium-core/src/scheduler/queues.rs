//! Where ready tasks wait for an SPE: one queue for each place and priority.
//!
//! Few tasks come through here, since an SPE runs a successor itself and takes roots in chunks. So the queues
//! can be shared and bounded, and a run never allocates.

use crossbeam_queue::ArrayQueue;

use crate::graph::{Kind, Tasks};
use crate::{Place, Priority};

const PRIORITIES: usize = 3;

#[derive(Default)]
pub(crate) struct Queues {
    workers: usize,
    queues: Vec<Option<ArrayQueue<u32>>>,
    /// How many entries this run may push to each.
    loads: Vec<usize>,
}

impl Queues {
    /// Empties the queues, and makes each large enough for `graph`.
    pub fn prepare(&mut self, graph: &Tasks, workers: usize) {
        self.workers = workers;
        self.loads.clear();
        self.loads.resize((workers + 2) * PRIORITIES, 0);
        self.queues.resize_with(self.loads.len(), || None);
        let plain = self.index(Place::Any, Priority::Normal);
        self.loads[plain] = graph.edges.waits().len() - graph.roots.len();
        for kind in graph.kinds.iter().filter(|kind| !kind.plain) {
            let index = self.index(kind.place, kind.priority);
            self.loads[index] += self.entries(kind);
        }
        for (queue, &load) in self.queues.iter_mut().zip(&self.loads) {
            match queue {
                Some(queue) if queue.capacity() >= load => while queue.pop().is_some() {},
                None if load == 0 => {}
                _ => *queue = Some(ArrayQueue::new(2 * load)),
            }
        }
    }

    fn index(&self, place: Place, priority: Priority) -> usize {
        let place = match place {
            Place::Spe(spe) => spe,
            Place::Ppe => self.workers,
            Place::Any => self.workers + 1,
        };
        place * PRIORITIES + priority as usize
    }

    /// An array is queued once for each SPE that can help with it.
    fn entries(&self, kind: &Kind) -> usize {
        if kind.place == Place::Any { kind.instances.clamp(1, self.workers) } else { 1 }
    }

    pub fn push(&self, node: u32, kind: Option<&Kind>) {
        let (place, priority, entries) = kind.map_or((Place::Any, Priority::Normal, 1), |kind| {
            (kind.place, kind.priority, self.entries(kind))
        });
        let queue = self.queues[self.index(place, priority)].as_ref();
        for _ in 0..entries {
            queue.and_then(|queue| queue.push(node).ok()).expect("`prepare` made room for every task");
        }
    }

    pub fn pop(&self, place: Place, priority: Priority) -> Option<u32> {
        let index = self.index(place, priority);
        self.queues[index].as_ref().filter(|_| self.loads[index] > 0)?.pop()
    }
}
