//! Submitting tasks.

use crate::access::{Access, View};
use crate::{Fault, Result, Spe, TaskManager};

/// A task's code: a closure that takes the [`Spe`] and a view of each declaration.
///
/// It must be `Copy + 'static`, so it can capture numbers and handles, but no `Vec` and no borrow.
pub trait Body<A: Access>:
    for<'a> Fn(&'a Spe<'a>, View<'a, A>) -> Result + Copy + Send + Sync + 'static
{
}

impl<A: Access, F> Body<A> for F where
    F: for<'a> Fn(&'a Spe<'a>, View<'a, A>) -> Result + Copy + Send + Sync + 'static
{
}

/// Names a submitted task, to wait for it or to cancel it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TaskId {
    pub(crate) batch: u64,
    pub(crate) task: u32,
}

/// Where a task runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Place {
    /// On whichever SPE is free.
    #[default]
    Any,
    /// On this SPE.
    Spe(usize),
    /// On the thread that waits. It has a store of its own, and may use the heap even under Cell's rules.
    Ppe,
}

/// Which of the ready tasks goes first. It never changes a result, and interrupts nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// Before the others.
    High,
    /// The default.
    #[default]
    Normal,
    /// When nothing else is ready.
    Low,
}

impl Priority {
    pub(crate) const ALL: [Self; 3] = [Self::High, Self::Normal, Self::Low];
}

/// The size of a task array: `n`, `[width, height]` or `[width, height, depth]`.
pub trait Shape {
    /// The size in all three dimensions.
    fn dimensions(self) -> [usize; 3];
}

impl Shape for usize {
    fn dimensions(self) -> [usize; 3] {
        [self, 1, 1]
    }
}

impl Shape for [usize; 2] {
    fn dimensions(self) -> [usize; 3] {
        [self[0], self[1], 1]
    }
}

impl Shape for [usize; 3] {
    fn dimensions(self) -> [usize; 3] {
        self
    }
}

/// Submitting. Tasks gather in a *batch*, which runs at the next [`wait`](Self::wait) or [`start`](Self::start).
///
/// A mistake in a submission, such as a range that cannot fit, is reported then, and none of the batch runs.
impl TaskManager {
    /// Submits one task. [`access`](crate::access) lists what it can declare.
    #[inline(always)]
    pub fn task<A: Access, F: Body<A>>(&mut self, name: &'static str, access: A, body: F) -> Submitted<'_> {
        let task = self.batch.tasks.push(&self.memory, name, None, access, body);
        Submitted { manager: self, task }
    }

    /// Submits a task array: one body, run for each position in `shape`.
    ///
    /// For ordering, the instances are one task. They run in parallel, and start in roughly ascending order, so
    /// put the costly ones first. If they write chunks, each SPE starts on a stretch of its own instead.
    pub fn array<A: Access, F: Body<A>>(
        &mut self,
        name: &'static str,
        shape: impl Shape,
        access: A,
        body: F,
    ) -> Submitted<'_> {
        let task = self.batch.tasks.push(&self.memory, name, Some(shape.dimensions()), access, body);
        Submitted { manager: self, task }
    }

    /// Makes `task`, which has not started, wait for `other`, even if that was submitted after it.
    ///
    /// A task of an earlier batch is over by then, so waiting for it does nothing.
    pub fn wait_for(&mut self, task: TaskId, other: TaskId) {
        let tasks = &mut self.batch.tasks;
        match (tasks.find(other), tasks.find(task)) {
            (_, None) => tasks.refuse(Fault::StaleTask.into()),
            (Some(before), Some(after)) => tasks.waits.push((before, after)),
            (None, Some(_)) => {}
        }
    }
}

/// The task that was just submitted. Use it to set options, or drop it.
pub struct Submitted<'a> {
    manager: &'a mut TaskManager,
    /// `None` if the submission was refused.
    task: Option<u32>,
}

impl Submitted<'_> {
    /// The task's id.
    #[inline]
    pub fn id(&self) -> TaskId {
        self.manager.batch.tasks.id(self.task.unwrap_or(u32::MAX))
    }

    /// Runs it after `other`, though their declarations do not demand that.
    pub fn wait_for(self, other: TaskId) -> Self {
        self.manager.wait_for(self.id(), other);
        self
    }

    /// Runs it on a given SPE, or on the PPE.
    pub fn on(self, place: Place) -> Self {
        let workers = self.manager.workers();
        let tasks = &mut self.manager.batch.tasks;
        match (self.task, place) {
            (Some(task), Place::Spe(spe)) if spe >= workers => {
                tasks.refuse(
                    crate::Error::from(Fault::NoSuchSpe { spe, workers }).blame(tasks.culprit(task, None)),
                );
            }
            (Some(task), _) => tasks.steer(task).place = place,
            (None, _) => {}
        }
        self
    }

    /// Sets its priority.
    pub fn priority(self, priority: Priority) -> Self {
        if let Some(task) = self.task {
            self.manager.batch.tasks.steer(task).priority = priority;
        }
        self
    }

    /// Calls `callback` on the PPE if the task completes. It may read buffers, submit more, and wait.
    ///
    /// Callbacks run once their batch is over, in submission order, so that every run gives one result.
    /// If any task of the batch fails, none is called.
    pub fn then(self, callback: impl FnMut(&mut TaskManager) -> Result + Send + 'static) -> Self {
        if let Some(task) = self.task {
            self.manager.batch.callbacks.push((task, Box::new(callback)));
        }
        self
    }
}
