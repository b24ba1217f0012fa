//! Running a student's tasks so that only the SPEs can have done the work.
//!
//! The student's function is *recorded* while the buffers are still empty, so it never sees the data. The check
//! then fills them and runs the graph. That leaves the PPE two ways in, and both are shut here: callbacks, and
//! tasks that are placed on it.

use cerium_core::trace::Span;
use cerium_core::{Config, Error, Fault, Graph, Scheduler, Stats, TaskManager, Trace};

use super::{Exam, Failure, Outcome, require};

/// As many as a PS3 gave to a game.
pub const SPES: usize = 6;

/// The name of the check's own task, which does nothing.
const GATE: &str = "(the check)";

impl Exam {
    /// Six SPEs under Cell's rules, which take tasks in an order that the seed fixes.
    pub(crate) fn manager(&mut self) -> Outcome<TaskManager> {
        let scheduler = Scheduler::Random(self.random.u64(..));
        Ok(TaskManager::new(Config { workers: SPES, scheduler, cell_rules: true })?)
    }
}

/// A student's tasks, yet to run.
pub struct Plan(Graph);

/// What was counted while they ran.
pub struct Facts {
    pub stats: Stats,
    pub trace: Trace,
}

impl Plan {
    /// Call this before the inputs are in their buffers.
    pub fn record<Job>(
        manager: &mut TaskManager,
        submit: fn(&mut TaskManager, Job) -> cerium_core::Result,
        job: Job,
    ) -> Outcome<Self> {
        let graph = manager.record(|manager| {
            // Callbacks run in submission order, and an error ends them. So no other callback ever runs.
            manager.task(GATE, (), |_, ()| Ok(())).then(|_| Err(Error::other(GATE)));
            submit(manager, job)
        });
        graph.map(Self).map_err(|error| match error.fault() {
            Fault::Recording => Failure::new(
                "your function waited for its tasks, or for a buffer that they use",
            )
            .advising("Only submit tasks. The check fills the buffers afterwards, and then runs them."),
            _ => error.into(),
        })
    }

    pub fn run(mut self, manager: &mut TaskManager) -> Outcome<Facts> {
        manager.reset_stats();
        manager.start_detailed_trace();
        manager
            .run(&mut self.0)
            .or_else(|error| if error == Error::other(GATE) { Ok(()) } else { Err(error) })?;
        let facts = Facts { stats: manager.stats(), trace: manager.take_trace() };
        for body in facts.bodies() {
            let what = format_args!("where the task `{}` ran", facts.trace.name(body));
            require(body.lane < SPES, what, "on an SPE", "on the PPE")?;
        }
        require(!facts.trace.is_cut_short(), "transfers and tasks", "under a million", "more")?;
        Ok(facts)
    }
}

impl Facts {
    /// Each body of the student's that ran, in submission order.
    pub fn bodies(&self) -> &[Span] {
        &self.trace.spans()[1..]
    }
}
