//! Estimates: a trace replayed on another number of SPEs.
//!
//! Each body takes as long as it did, a free SPE takes the earliest ready one, and the PPE's time between
//! batches stays serial. Caches, memory bandwidth and waking up are not modelled.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::fmt;
use std::time::Duration;

use super::{Batch, Dma, Span, Trace};
use crate::Place;
use crate::spe::tags::TAGS;

/// What a transfer costs on a machine with real DMA.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DmaCost {
    /// From the end of a transfer's turn on the bus until its data is there.
    pub latency: Duration,
    /// What main memory gives to all SPEs together.
    pub bytes_per_second: u64,
}

impl DmaCost {
    /// The PlayStation 3's Cell.
    pub const CELL: Self = Self { latency: Duration::from_nanos(100), bytes_per_second: 25_600_000_000 };
}

/// How a trace would have gone on some number of SPEs. It is an estimate, not a measurement.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// How long all of it would take.
    pub time: Duration,
    /// The estimate for one SPE, over this one.
    pub speed_up: f64,
    /// How each SPE would spend that time.
    pub spes: Vec<SpeTime>,
}

/// How one SPE spends an [`Estimate`]'s time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SpeTime {
    /// Running bodies.
    pub busy: Duration,
    /// Inside a task, waiting for a transfer.
    pub dma_wait: Duration,
    /// Without a task.
    pub idle: Duration,
}

impl Estimate {
    /// The share of all SPEs' time that goes to waiting for transfers, from 0 to 1.
    pub fn dma_wait_share(&self) -> f64 {
        let waited: Duration = self.spes.iter().map(|spe| spe.dma_wait).sum();
        if waited.is_zero() { 0.0 } else { waited.div_duration_f64(self.time) / self.spes.len() as f64 }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "estimate for {} SPEs: {:.2?}, {:.2} times one SPE",
            self.spes.len(),
            self.time,
            self.speed_up
        )?;
        for (index, SpeTime { busy, dma_wait, idle }) in self.spes.iter().enumerate() {
            write!(f, "\n  SPE {index}: busy {busy:.2?}, waiting for DMA {dma_wait:.2?}, idle {idle:.2?}")?;
        }
        Ok(())
    }
}

impl Trace {
    /// Estimates the same work on `spes` SPEs like those that ran it. Zero counts as one.
    pub fn estimate(&self, spes: usize) -> Estimate {
        self.estimate_with(spes, None)
    }

    /// Like [`estimate`](Self::estimate), and charges each transfer at `cost` too.
    ///
    /// Only a detailed trace knows which transfers overlap with work. In any other, all of them block.
    pub fn estimate_with_dma(&self, spes: usize, cost: DmaCost) -> Estimate {
        self.estimate_with(spes, Some(cost))
    }

    fn estimate_with(&self, spes: usize, cost: Option<DmaCost>) -> Estimate {
        let (time, spes) = Replay::run(self, spes.max(1), cost);
        let speed_up = if time.is_zero() { 1.0 } else { Replay::run(self, 1, cost).0.div_duration_f64(time) };
        Estimate { time, speed_up, spes }
    }
}

/// One imagined SPE.
#[derive(Clone)]
struct Worker<'a> {
    /// The span that it runs, and how many of its steps are done.
    running: Option<(&'a Span, usize)>,
    /// When the transfers under each tag will be complete.
    tags: [Duration; 2 * TAGS],
    time: SpeTime,
}

struct Replay<'a> {
    trace: &'a Trace,
    cost: Option<DmaCost>,
    workers: Vec<Worker<'a>>,
    waits: Vec<usize>,
    /// For each node, how many of its spans have yet to end.
    unfinished: Vec<usize>,
    /// Spans that are ready: those placed on each SPE, and then those for any.
    ready: Vec<BinaryHeap<Reverse<usize>>>,
    /// When each SPE that is not idle next does something.
    agenda: BinaryHeap<Reverse<(Duration, usize)>>,
    idle: BTreeSet<usize>,
    now: Duration,
    bus_free: Duration,
}

impl<'a> Replay<'a> {
    fn run(trace: &'a Trace, spes: usize, cost: Option<DmaCost>) -> (Duration, Vec<SpeTime>) {
        let worker = Worker { running: None, tags: [Duration::ZERO; 2 * TAGS], time: SpeTime::default() };
        let mut replay = Self {
            trace,
            cost,
            workers: vec![worker; spes],
            waits: trace.waits(),
            unfinished: trace.nodes.iter().map(|node| node.spans.len()).collect(),
            ready: vec![BinaryHeap::new(); spes + 1],
            agenda: BinaryHeap::new(),
            idle: (0..spes).collect(),
            now: trace.serial_time(),
            bus_free: Duration::ZERO,
        };
        trace.batches.iter().for_each(|batch| replay.batch(batch));
        let rest =
            |time: SpeTime| SpeTime { idle: replay.now.saturating_sub(time.busy + time.dma_wait), ..time };
        (replay.now, replay.workers.iter().map(|worker| rest(worker.time)).collect())
    }

    fn batch(&mut self, batch: &Batch) {
        // SPE 0 is the PPE's own thread, so it joins in only when that waits.
        self.idle.remove(&0);
        self.agenda.push(Reverse((self.now + (batch.wait - batch.start), 0)));
        self.make_ready(batch.nodes.clone().filter(|&node| self.waits[node] == 0).collect());
        self.dispatch();
        while let Some(Reverse((time, spe))) = self.agenda.pop() {
            self.now = time;
            self.step(spe);
        }
    }

    fn make_ready(&mut self, mut nodes: Vec<usize>) {
        while let Some(index) = nodes.pop() {
            let node = &self.trace.nodes[index];
            let queue = match node.place {
                Place::Any => self.workers.len(),
                Place::Spe(spe) => spe % self.workers.len(),
                Place::Ppe => 0,
            };
            self.ready[queue].extend(node.spans.clone().map(Reverse));
            if node.spans.is_empty() {
                nodes.extend(self.trace.release(index, &mut self.waits));
            }
        }
    }

    /// Gives ready spans to idle SPEs.
    fn dispatch(&mut self) {
        let any = self.workers.len();
        self.idle.retain(|&spe| {
            let Some(Reverse(span)) = self.ready[spe].pop().or_else(|| self.ready[any].pop()) else {
                return true;
            };
            self.workers[spe].running = Some((&self.trace.spans[span], 0));
            self.agenda.push(Reverse((self.now, spe)));
            false
        });
    }

    /// In step `n`, an SPE deals with its span's event `n - 1`, and computes up to event `n`.
    fn step(&mut self, spe: usize) {
        let Some((span, step)) = self.workers[spe].running else {
            self.idle.insert(spe);
            return self.dispatch();
        };
        let events = if self.cost.is_some() { self.trace.events(span) } else { &[] };
        let (resume, from) = match step.checked_sub(1).map(|last| events.get(last)) {
            None if events.is_empty() => {
                (self.transfer(span.get_bytes + span.put_bytes, span.transfers), span.start)
            }
            None => (self.now, span.start),
            Some(Some(event)) => (self.handle(spe, event.what), event.at),
            // A task is not over until its last puts are.
            Some(None) if step == events.len() + 1 => {
                (self.workers[spe].tags.into_iter().fold(self.now, Duration::max), span.end)
            }
            Some(None) => return self.end(spe, span.task),
        };
        let work = events.get(step).map_or(span.end, |event| event.at) - from;
        let worker = &mut self.workers[spe];
        worker.time.dma_wait += resume - self.now;
        worker.time.busy += work;
        worker.running = Some((span, step + 1));
        self.agenda.push(Reverse((resume + work, spe)));
    }

    fn end(&mut self, spe: usize, task: usize) {
        self.workers[spe].running = None;
        self.unfinished[task] -= 1;
        if self.unfinished[task] == 0 {
            let next = self.trace.release(task, &mut self.waits).collect();
            self.make_ready(next);
        }
        self.step(spe);
    }

    /// Returns when the SPE can go on.
    fn handle(&mut self, spe: usize, event: Dma) -> Duration {
        match event {
            Dma::Transfer { bytes, tag: None, .. } => self.transfer(bytes as u64, 1),
            Dma::Transfer { bytes, tag: Some(tag), .. } => {
                self.workers[spe].tags[usize::from(tag)] = self.transfer(bytes as u64, 1);
                self.now
            }
            Dma::Wait { tag } => self.now.max(self.workers[spe].tags[usize::from(tag)]),
        }
    }

    /// Queues `count` transfers, of `bytes` in all, on the one bus. Returns when they are complete.
    fn transfer(&mut self, bytes: u64, count: u64) -> Duration {
        let Some(cost) = self.cost.filter(|_| count > 0) else { return self.now };
        let on_bus = Duration::from_secs_f64(bytes as f64 / cost.bytes_per_second.max(1) as f64);
        self.bus_free = self.bus_free.max(self.now) + on_bus;
        self.bus_free + cost.latency.mul_f64(count as f64)
    }
}
