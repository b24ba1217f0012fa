//! A graph: submitted tasks, and the order among them.

pub(crate) mod edges;
pub(crate) mod footprint;
pub(crate) mod infer;
pub(crate) mod record;

use std::fmt;

use crate::access::{self, Binder, Declare, Mode, Split};
use crate::memory::{Memory, unique};
use crate::{Body, Culprit, Error, Fault, Place, Priority, Result, TaskId, TaskManager};
use edges::Edges;
use footprint::Footprints;
use infer::Inference;
use record::Records;

/// Leaves room for joins in a `u32`, and for flags beside a count of edges.
const MAX_TASKS: usize = 1 << 30;

pub(crate) type Callback = Box<dyn FnMut(&mut TaskManager) -> Result + Send>;

/// All that describes a task, but for its record. Tasks submitted in a row mostly share one.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    pub name: &'static str,
    /// The first task of this kind.
    pub first: u32,
    pub shape: [usize; 3],
    pub instances: usize,
    /// If it is an array, how many arrays came before it.
    pub array: Option<u32>,
    pub writes_chunks: bool,
    pub place: Place,
    pub priority: Priority,
    /// A lone task, for any SPE, at normal priority: whoever finds it ready may run it at once.
    pub plain: bool,
}

/// Tasks that were recorded once, to be run many times. [`TaskManager::record`] makes one.
pub struct Graph {
    /// The manager that made it.
    pub(crate) owner: u64,
    pub(crate) tasks: Tasks,
    pub(crate) callbacks: Vec<(u32, Callback)>,
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Graph").field("tasks", &self.tasks.len()).finish_non_exhaustive()
    }
}

impl Graph {
    pub(crate) fn new(owner: u64) -> Self {
        Self { owner, tasks: Tasks::new(), callbacks: Vec::new() }
    }
}

/// The part of a graph that SPEs see.
#[derive(Default)]
pub(crate) struct Tasks {
    batch: u64,
    pub records: Records,
    kind_of: Vec<u32>,
    pub kinds: Vec<Kind>,
    pub arrays: u32,
    pub footprints: Footprints,
    /// Each `wait_for`, as `(before, after)`.
    pub waits: Vec<(u32, u32)>,
    pub cancelled: Vec<u32>,
    /// The first mistake in a submission. It stops the whole batch.
    pub mistake: Option<Error>,
    pub edges: Edges,
    /// The nodes that wait for nothing: the plain ones, and the others.
    pub roots: Vec<u32>,
    pub special_roots: Vec<u32>,
}

impl Tasks {
    pub fn new() -> Self {
        Self { batch: unique(), ..Self::default() }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.kind_of.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0 && self.mistake.is_none()
    }

    /// Adds a task, or an array if it has a `shape`. A mistake is kept for the next wait to report.
    #[inline(always)]
    pub fn push<A: Declare, F: Body<A>>(
        &mut self,
        memory: &Memory,
        name: &'static str,
        shape: Option<[usize; 3]>,
        access: A,
        body: F,
    ) -> Option<u32> {
        let task = self.len() as u32;
        let instances = shape.map_or(1, |shape| shape.into_iter().fold(1, usize::saturating_mul));
        let mut writes_chunks = false;
        let pushed = access.bind(&Binder { memory, footprints: &self.footprints }).and_then(|bound| {
            access::check::<A>(&bound, instances)?;
            assert!(self.len() < MAX_TASKS && instances <= usize::MAX / 2, "too many tasks in one batch");
            self.records.push::<A, F>(bound, body)?;
            A::claims(&bound, &mut |claim| {
                writes_chunks |= claim.mode == Mode::Write && matches!(claim.split, Split::Chunks { .. });
                self.footprints.note(claim, memory);
            });
            Ok(())
        });
        if let Err(error) = pushed {
            self.refuse(error.blame(Culprit { name, number: task as usize, instance: None }));
            return None;
        }
        if shape.is_some()
            || !self.kinds.last().is_some_and(|last| last.plain && std::ptr::eq(last.name, name))
        {
            self.push_kind(name, shape, instances, writes_chunks);
        }
        self.kind_of.push(self.kinds.len() as u32 - 1);
        Some(task)
    }

    fn push_kind(
        &mut self,
        name: &'static str,
        shape: Option<[usize; 3]>,
        instances: usize,
        writes_chunks: bool,
    ) {
        self.kinds.push(Kind {
            name,
            first: self.len() as u32,
            shape: shape.unwrap_or([1; 3]),
            instances,
            array: shape.map(|_| self.arrays),
            writes_chunks,
            place: Place::Any,
            priority: Priority::Normal,
            plain: shape.is_none(),
        });
        self.arrays += u32::from(shape.is_some());
    }

    #[cold]
    pub fn refuse(&mut self, mistake: Error) {
        self.mistake.get_or_insert(mistake);
    }

    /// Gives the newest task a kind of its own, to change.
    pub fn steer(&mut self, task: u32) -> &mut Kind {
        let kind = *self.kind(task);
        if kind.first != task {
            self.kind_of[task as usize] = self.kinds.len() as u32;
            self.kinds.push(Kind { first: task, ..kind });
        }
        let kind = &mut self.kinds[self.kind_of[task as usize] as usize];
        kind.plain = false;
        kind
    }

    #[inline(always)]
    pub fn kind(&self, task: u32) -> &Kind {
        &self.kinds[self.kind_of[task as usize] as usize]
    }

    /// A node's kind, unless it is a join.
    #[inline(always)]
    pub fn node(&self, node: u32) -> Option<&Kind> {
        self.kind_of.get(node as usize).map(|&kind| &self.kinds[kind as usize])
    }

    /// Starts to bring what an instance stages towards this core. A join has nothing.
    #[inline(always)]
    pub fn prefetch(&self, node: u32, instance: usize) {
        if (node as usize) < self.len() {
            self.records.get(node).prefetch(instance);
        }
    }

    pub fn id(&self, task: u32) -> TaskId {
        TaskId { batch: self.batch, task }
    }

    /// The task's number, if it is one of these.
    pub fn find(&self, id: TaskId) -> Option<u32> {
        (id.batch == self.batch && (id.task as usize) < self.len()).then_some(id.task)
    }

    pub fn culprit(&self, task: u32, instance: Option<usize>) -> Culprit {
        let kind = self.kind(task);
        Culprit {
            name: kind.name,
            number: task as usize,
            instance: instance.filter(|_| kind.array.is_some()),
        }
    }

    /// Works out the edges. With `shuffle`, tasks that conflict go in any order that `wait_for` allows.
    pub fn seal(&mut self, inference: &mut Inference, shuffle: Option<&mut fastrand::Rng>) -> Result {
        if let Some(mistake) = self.mistake.take() {
            return Err(mistake);
        }
        self.edges.reset(self.len());
        self.waits.iter().for_each(|&(before, after)| self.edges.add(before, after));
        if let Some(rng) = shuffle {
            self.edges.index();
            let order = self.order(|ready| ready.swap_remove(rng.usize(..ready.len())))?;
            inference.run(&self.records, &self.footprints, order.iter().copied(), &mut self.edges);
            self.edges.index();
        } else {
            inference.run(&self.records, &self.footprints, 0..self.len() as u32, &mut self.edges);
            self.edges.index();
            // Only an edge against submission order can close a cycle.
            if self.waits.iter().any(|(before, after)| before >= after) {
                self.order(|ready| ready.swap_remove(0))?;
            }
        }
        self.find_roots();
        Ok(())
    }

    fn order(&self, pick: impl FnMut(&mut Vec<u32>) -> u32) -> Result<Vec<u32>> {
        self.edges.order(pick).map_err(|cycle| {
            let tasks = cycle.into_iter().filter(|&node| self.node(node).is_some());
            Fault::Cycle(tasks.map(|task| self.culprit(task, None)).collect()).into()
        })
    }

    fn find_roots(&mut self) {
        self.roots.clear();
        self.special_roots.clear();
        for (node, _) in (0..).zip(self.edges.waits()).filter(|&(_, &waits)| waits == 0) {
            let plain = self.node(node).is_none_or(|kind| kind.plain);
            if plain { self.roots.push(node) } else { self.special_roots.push(node) }
        }
    }

    /// Empties it for the next batch, and keeps the memory.
    pub fn clear(&mut self) {
        self.batch = unique();
        self.records.clear();
        self.kind_of.clear();
        self.kinds.clear();
        self.arrays = 0;
        self.footprints.clear();
        self.waits.clear();
        self.cancelled.clear();
        self.mistake = None;
    }
}
