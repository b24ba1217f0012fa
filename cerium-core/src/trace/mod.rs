//! Traces: what ran where and when, to look at, and to estimate other machines from.
//!
//! [`TaskManager::start_trace`](crate::TaskManager::start_trace) begins one. Times count from then.

mod critical;
mod estimate;
mod html;
mod perfetto;
mod recorder;
mod svg;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use crate::Place;
pub use estimate::{DmaCost, Estimate, SpeTime};
pub(crate) use recorder::Recorder;

/// A trace begins no further batch once it holds this many spans, and an SPE notes at most this many transfers.
pub(crate) const MAX_ENTRIES: usize = 1 << 20;

/// A finished recording.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    workers: usize,
    duration: Duration,
    cut_short: bool,
    batches: Vec<Batch>,
    nodes: Vec<Node>,
    /// The nodes' successors, end to end.
    successors: Vec<usize>,
    /// Sorted by task, then instance.
    spans: Vec<Span>,
    events: Vec<DmaEvent>,
}

/// The tasks that one wait ran.
#[derive(Clone, Debug)]
struct Batch {
    start: Duration,
    /// When the PPE began to wait, and so to work as SPE 0.
    wait: Duration,
    end: Duration,
    nodes: Range<usize>,
    first_turn: u64,
}

/// A task or an array, or a join between groups of them, which has no name.
#[derive(Clone, Debug)]
struct Node {
    name: Option<&'static str>,
    place: Place,
    successors: Range<usize>,
    spans: Range<usize>,
}

/// One run of a body, with its staging.
#[derive(Clone, Debug, Default)]
pub struct Span {
    pub(crate) task: usize,
    /// Which instance of its array it is.
    pub instance: usize,
    /// The SPE that ran it. The PPE comes after the last SPE.
    pub lane: usize,
    /// When it began.
    pub start: Duration,
    /// When it ended.
    pub end: Duration,
    /// Bytes that it copied in.
    pub get_bytes: u64,
    /// Bytes that it copied out.
    pub put_bytes: u64,
    /// How many transfers that took.
    pub transfers: u64,
    /// How much of the store it used.
    pub store_bytes: usize,
    pub(crate) events: Range<usize>,
}

impl Span {
    /// How long it took.
    pub fn duration(&self) -> Duration {
        self.end - self.start
    }
}

/// Something that a task did with its DMA engine, in a detailed trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DmaEvent {
    /// When.
    pub at: Duration,
    /// What.
    pub what: Dma,
}

/// The kinds of [`DmaEvent`]. Tags from 32 on are those of the library's streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dma {
    /// It started a transfer.
    Transfer {
        /// Which way.
        direction: Direction,
        /// How much.
        bytes: usize,
        /// Without a tag, it waited at once.
        tag: Option<u8>,
    },
    /// It waited for the transfers under a tag.
    Wait {
        /// The tag.
        tag: u8,
    },
}

/// Which way a transfer goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Into the local store.
    Get,
    /// Out to main memory.
    Put,
}

impl Trace {
    /// How many SPEs the manager had.
    pub fn workers(&self) -> usize {
        self.workers
    }

    /// How long the recording is.
    pub fn duration(&self) -> Duration {
        self.duration
    }

    /// Whether it reached its limit of about a million spans, or transfers on one SPE, and left the rest out.
    pub fn is_cut_short(&self) -> bool {
        self.cut_short
    }

    /// Every body that ran, in submission order.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// The name of a span's task.
    pub fn name(&self, span: &Span) -> &'static str {
        self.nodes[span.task].name.unwrap_or_default()
    }

    /// A span's transfers and waits, one by one, if the trace is detailed.
    pub fn events(&self, span: &Span) -> &[DmaEvent] {
        &self.events[span.events.clone()]
    }

    /// Writes Perfetto's JSON to a `.json` file, or one self-contained page to an `.html` file.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        let text = if Self::is_page(path)? { self.to_html() } else { self.to_json() };
        fs::write(path, text)
            .map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
    }

    /// Fails if [`save`](Self::save) would refuse this name, so that a program can say so before a long run.
    pub fn check_path(path: impl AsRef<Path>) -> io::Result<()> {
        Self::is_page(path.as_ref()).map(drop)
    }

    fn is_page(path: &Path) -> io::Result<bool> {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "json" => Ok(false),
            Some(extension) if extension == "html" || extension == "htm" => Ok(true),
            _ => {
                let message = format!("{}: a trace's name must end in .json or .html", path.display());
                Err(io::Error::new(io::ErrorKind::InvalidInput, message))
            }
        }
    }

    fn successors(&self, node: usize) -> &[usize] {
        &self.successors[self.nodes[node].successors.clone()]
    }

    fn spans_of(&self, nodes: Range<usize>) -> &[Span] {
        let first = |node| self.nodes.get(node).map_or(self.spans.len(), |node: &Node| node.spans.start);
        &self.spans[first(nodes.start)..first(nodes.end)]
    }

    /// How many edges end at each node.
    fn waits(&self) -> Vec<usize> {
        let mut waits = vec![0; self.nodes.len()];
        self.successors.iter().for_each(|&node| waits[node] += 1);
        waits
    }

    fn lane_name(&self, lane: usize) -> String {
        if lane == self.workers { "PPE".to_owned() } else { format!("SPE {lane}") }
    }

    /// The stretches in which the PPE was on its own: before each batch, and after the last.
    fn serial_stretches(&self) -> impl Iterator<Item = Range<Duration>> {
        let starts = [Duration::ZERO].into_iter().chain(self.batches.iter().map(|batch| batch.end));
        let ends = self.batches.iter().map(|batch| batch.start).chain([self.duration]);
        starts.zip(ends).map(|(start, end)| start..end)
    }

    /// The time in which no task was submitted to run: the serial part of Amdahl's law.
    pub fn serial_time(&self) -> Duration {
        self.serial_stretches().map(|stretch| stretch.end - stretch.start).sum()
    }
}
