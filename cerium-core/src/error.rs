//! What can go wrong, and in which task.

use std::fmt;

use crate::spe::heap;
use crate::{LOCAL_STORE_BYTES, MAX_WORKERS, Violation};

/// The result of a task body, and of most calls on the manager.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// A [`Fault`], and the task that met it.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<(Option<Culprit>, Fault)>);

/// The task that an [`Error`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Culprit {
    /// The name that it was submitted under.
    pub name: &'static str,
    /// How many tasks were submitted before it since the last wait.
    pub number: usize,
    /// Which instance failed, if it is an array.
    pub instance: Option<usize>,
}

/// The cause of an [`Error`]. Offsets and lengths count elements, unless they say bytes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains it and its fields")]
pub enum Fault {
    #[error("asked for {wanted} bytes of local store, with {used} of {LOCAL_STORE_BYTES} in use")]
    StoreOverflow { wanted: usize, used: usize },
    #[error(
        "stages {bytes} bytes, but a local store holds {LOCAL_STORE_BYTES}; \
         split the range into chunks, or declare it reachable"
    )]
    StagedTooLarge { bytes: usize },
    #[error("{start}..{end} is outside a buffer of {len} elements")]
    OutsideBuffer { start: usize, end: usize, len: usize },
    #[error("reached for {start}..{end}, outside the {len} elements that it declared")]
    OutsideReach { start: usize, end: usize, len: usize },
    #[error("a transfer needs {needed} elements on its local side, and has {len}")]
    LocalTooShort { needed: usize, len: usize },
    #[error("the local side of a transfer is not in the local store; take it from `Spe::alloc`")]
    NotInStore,
    #[error("every instance would write the same range; give each its own with `chunks` or `grid`")]
    SharedWrite,
    #[error("two of its accesses overlap, and one of them writes")]
    OverlappingAccesses,
    #[error("{0} must not be zero")]
    Zero(&'static str),
    #[error("bin {bin} is outside an append buffer of {bins} bins")]
    NoSuchBin { bin: usize, bins: usize },
    #[error("no page has this address")]
    NoSuchPage,
    #[error("there is no SPE {spe} among {workers}")]
    NoSuchSpe { spe: usize, workers: usize },
    #[error("the buffer was freed, or belongs to another manager")]
    StaleBuffer,
    #[error("a buffer of this graph was resized or freed, or the graph belongs to another manager")]
    StaleGraph,
    #[error("the task has already started, or belongs to another graph")]
    StaleTask,
    #[error("tasks have yet to write this buffer; wait for them first")]
    Busy,
    #[error("nothing can run or be waited for while a graph is being recorded")]
    Recording,
    #[error("tasks wait for each other in a cycle: {}", list(.0))]
    Cycle(Vec<Culprit>),
    #[error("main memory has no room for {bytes} bytes")]
    OutOfMemory { bytes: usize },
    #[error("a manager has 1 to {MAX_WORKERS} workers, not {0}")]
    Workers(usize),
    #[error("could not start a thread: {0}")]
    Thread(String),
    #[error("there is no tag {0}; the tags are 0 to 31")]
    NoSuchTag(usize),
    #[error("the buffers have {0} and {1} elements, and must be equally long")]
    UnequalLengths(usize, usize),
    #[error("broke a rule of the Cell: {0}")]
    CellRule(Violation),
    #[error(
        "Cell-rules mode must watch the heap; add to the program: \
         #[global_allocator] static HEAP: cerium_core::HeapGuard = cerium_core::HeapGuard;"
    )]
    NoHeapGuard,
    #[error("nobody is at the other end of the mailbox; the PPE listens only in `converse`, while tasks run")]
    MailboxClosed,
    #[error("the PPE and SPE {0} would wait at their mailboxes for each other")]
    MailboxDeadlock(usize),
    #[error("panicked: {0}")]
    Panic(String),
    #[error("{0}")]
    Other(String),
}

impl Error {
    /// An error of your own, for a body to return.
    pub fn other(message: impl fmt::Display) -> Self {
        heap::outside_task(|| Fault::Other(message.to_string())).into()
    }

    /// What went wrong.
    pub fn fault(&self) -> &Fault {
        &self.0.1
    }

    /// The task at fault, if there is one.
    pub fn task(&self) -> Option<Culprit> {
        self.0.0
    }

    pub(crate) fn blame(mut self, task: Culprit) -> Self {
        self.0.0 = Some(task);
        self
    }
}

impl From<Fault> for Error {
    #[cold]
    #[inline(never)]
    fn from(fault: Fault) -> Self {
        heap::outside_task(|| Self(Box::new((None, fault))))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.task() {
            Some(task) => write!(f, "task {task}: {}", self.fault()),
            None => self.fault().fmt(f),
        }
    }
}

/// Shows the message, since that is what `unwrap` and a failing `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Culprit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}` (#{}", self.name, self.number)?;
        if let Some(instance) = self.instance {
            write!(f, ", instance {instance}")?;
        }
        write!(f, ")")
    }
}

fn list(tasks: &[Culprit]) -> String {
    tasks.iter().map(Culprit::to_string).collect::<Vec<_>>().join(", ")
}
