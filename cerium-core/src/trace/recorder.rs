//! Recording: the PPE notes each batch's graph, and each SPE keeps its own log until the trace is taken.

use std::time::Instant;

use super::{Batch, MAX_ENTRIES, Node, Trace};
use crate::locks::lock;
use crate::scheduler::Cores;
use crate::scheduler::run::Run;
use crate::spe::watch::Log;
use crate::{Place, TaskManager};

pub(crate) struct Recorder {
    origin: Instant,
    detailed: bool,
    trace: Trace,
    /// How many spans the batches so far can have.
    instances: usize,
    /// Whether the running batch is being recorded.
    in_batch: bool,
    logs: Vec<Log>,
}

/// Tracing. A trace covers the batches that start while it is on.
impl TaskManager {
    /// Starts to record each task, with the totals of its transfers. It replaces any trace under way.
    pub fn start_trace(&mut self) {
        self.start_recorder(false);
    }

    /// Starts to record each single transfer and wait as well. That slows tasks that make many small ones.
    pub fn start_detailed_trace(&mut self) {
        self.start_recorder(true);
    }

    fn start_recorder(&mut self, detailed: bool) {
        self.take_trace();
        let trace = Trace { workers: self.workers(), ..Trace::default() };
        let origin = Instant::now();
        self.recorder =
            Some(Recorder { origin, detailed, trace, instances: 0, in_batch: false, logs: Vec::new() });
    }

    /// Ends the trace and returns it. Wait first, to have the submitted tasks in it.
    ///
    /// If none was started, it is empty.
    pub fn take_trace(&mut self) -> Trace {
        match self.recorder.take() {
            Some(recorder) => recorder.finish(&self.machine.shared.cores),
            None => Trace { workers: self.workers(), ..Trace::default() },
        }
    }
}

impl Recorder {
    pub fn begin_batch(&mut self, run: &Run, cores: &Cores) {
        if self.instances >= MAX_ENTRIES {
            self.trace.cut_short = true;
            return self.stop(cores);
        }
        if self.trace.batches.is_empty() {
            for core in cores {
                let (spans, events) = Default::default();
                let log = Log { origin: self.origin, detailed: self.detailed, spans, events };
                lock(core).watch.replace_log(Some(log));
            }
        }
        let Trace { nodes, successors, batches, .. } = &mut self.trace;
        let first = nodes.len();
        for node in 0..run.countdowns.len() as u32 {
            let (kind, from) = (run.graph.node(node), successors.len());
            successors.extend(run.graph.edges.successors(node).iter().map(|&next| first + next as usize));
            self.instances += kind.map_or(0, |kind| kind.instances);
            let (name, place) = kind.map_or((None, Place::Any), |kind| (Some(kind.name), kind.place));
            nodes.push(Node { name, place, successors: from..successors.len(), spans: 0..0 });
        }
        let now = self.origin.elapsed();
        batches.push(Batch {
            start: now,
            wait: now,
            end: now,
            nodes: first..nodes.len(),
            first_turn: run.turn(0),
        });
        self.in_batch = true;
    }

    pub fn begin_wait(&mut self) {
        if let Some(batch) = self.trace.batches.last_mut().filter(|_| self.in_batch) {
            batch.wait = self.origin.elapsed();
        }
    }

    pub fn end_batch(&mut self) {
        if let Some(batch) = self.trace.batches.last_mut().filter(|_| self.in_batch) {
            batch.end = self.origin.elapsed();
        }
        self.in_batch = false;
    }

    fn stop(&mut self, cores: &Cores) {
        if self.logs.is_empty() {
            self.logs.extend(cores.iter().filter_map(|core| lock(core).watch.replace_log(None)));
            self.end_batch();
            self.trace.duration = self.origin.elapsed();
        }
    }

    fn finish(mut self, cores: &Cores) -> Trace {
        self.stop(cores);
        let mut trace = self.trace;
        for Log { spans, events, .. } in self.logs {
            let (first_event, events) = (trace.events.len(), events.into_inner());
            trace.cut_short |= events.len() == MAX_ENTRIES;
            trace.events.extend(events);
            for mut span in spans {
                let turn = span.task as u64;
                let batch =
                    &trace.batches[trace.batches.partition_point(|batch| batch.first_turn <= turn) - 1];
                span.task = batch.nodes.start + (turn - batch.first_turn) as usize;
                span.events = first_event + span.events.start..first_event + span.events.end;
                trace.spans.push(span);
            }
        }
        trace.spans.sort_by_key(|span| (span.task, span.instance));
        let mut start = 0;
        for (task, node) in trace.nodes.iter_mut().enumerate() {
            let count = trace.spans[start..].iter().take_while(|span| span.task == task).count();
            node.spans = start..start + count;
            start += count;
        }
        trace
    }
}
