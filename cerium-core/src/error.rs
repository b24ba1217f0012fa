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
pub enum Fault {
    /// A body asked for more of the local store than is left.
    #[error("asked for {wanted} bytes of local store, with {used} of {LOCAL_STORE_BYTES} in use")]
    StoreOverflow {
        /// The bytes that it asked for.
        wanted: usize,
        /// The bytes that were taken.
        used: usize,
    },
    /// A task's staged ranges do not fit a local store.
    #[error(
        "stages {bytes} bytes, but a local store holds {LOCAL_STORE_BYTES}; \
         split the range into chunks, or declare it reachable"
    )]
    StagedTooLarge {
        /// Their size in all.
        bytes: usize,
    },
    /// A declared range lies outside its buffer.
    #[error("{start}..{end} is outside a buffer of {len} elements")]
    OutsideBuffer {
        /// Where the range starts.
        start: usize,
        /// Where it ends.
        end: usize,
        /// The buffer's length.
        len: usize,
    },
    /// A transfer lies outside the range that its task declared.
    #[error("reached for {start}..{end}, outside the {len} elements that it declared")]
    OutsideReach {
        /// Where the transfer starts.
        start: usize,
        /// Where it ends.
        end: usize,
        /// The range's length.
        len: usize,
    },
    /// A transfer's block in the store is too short for it.
    #[error("a transfer needs {needed} elements on its local side, and has {len}")]
    LocalTooShort {
        /// What it needs.
        needed: usize,
        /// The block's length.
        len: usize,
    },
    /// A transfer's block lies on the stack or the heap.
    #[error("the local side of a transfer is not in the local store; take it from `Spe::alloc`")]
    NotInStore,
    /// All instances of an array would write one range.
    #[error("every instance would write the same range; give each its own with `chunks` or `grid`")]
    SharedWrite,
    /// A task writes a range that it also declares in another way.
    #[error("two of its accesses overlap, and one of them writes")]
    OverlappingAccesses,
    /// The named size or count is zero.
    #[error("{0} must not be zero")]
    Zero(&'static str),
    /// An append buffer has no such bin.
    #[error("bin {bin} is outside an append buffer of {bins} bins")]
    NoSuchBin {
        /// The one that was asked for.
        bin: usize,
        /// How many it has.
        bins: usize,
    },
    /// A page's address is not one of its append buffer's.
    #[error("no page has this address")]
    NoSuchPage,
    /// The manager has no such SPE.
    #[error("there is no SPE {spe} among {workers}")]
    NoSuchSpe {
        /// The one that was asked for.
        spe: usize,
        /// How many it has.
        workers: usize,
    },
    /// The buffer was freed, or is another manager's.
    #[error("the buffer was freed, or belongs to another manager")]
    StaleBuffer,
    /// A graph's buffers are not those that it was recorded with.
    #[error("a buffer of this graph was resized or freed, or the graph belongs to another manager")]
    StaleGraph,
    /// The task can no longer be changed.
    #[error("the task has already started, or belongs to another graph")]
    StaleTask,
    /// A buffer was looked at before the tasks that write it had run.
    #[error("tasks have yet to write this buffer; wait for them first")]
    Busy,
    /// A call would run tasks while a graph is being recorded.
    #[error("nothing can run or be waited for while a graph is being recorded")]
    Recording,
    /// These tasks wait for each other.
    #[error("tasks wait for each other in a cycle: {}", list(.0))]
    Cycle(Vec<Culprit>),
    /// A buffer does not fit main memory.
    #[error("main memory has no room for {bytes} bytes")]
    OutOfMemory {
        /// Its size.
        bytes: usize,
    },
    /// A manager cannot have this many workers.
    #[error("a manager has 1 to {MAX_WORKERS} workers, not {0}")]
    Workers(usize),
    /// The system refused a thread, for this reason.
    #[error("could not start a thread: {0}")]
    Thread(String),
    /// A DMA tag is over 31.
    #[error("there is no tag {0}; the tags are 0 to 31")]
    NoSuchTag(usize),
    /// Two buffers that must be equally long have these lengths.
    #[error("the buffers have {0} and {1} elements, and must be equally long")]
    UnequalLengths(usize, usize),
    /// In Cell-rules mode, a body did what a real SPE could not.
    #[error("broke a rule of the Cell: {0}")]
    CellRule(Violation),
    /// Cell-rules mode is on, but the program's allocator is no [`HeapGuard`](crate::HeapGuard).
    #[error(
        "Cell-rules mode must watch the heap; add to the program: \
         #[global_allocator] static HEAP: cerium_core::HeapGuard = cerium_core::HeapGuard;"
    )]
    NoHeapGuard,
    /// A body used its mailbox while the PPE was not listening.
    #[error("nobody is at the other end of the mailbox; the PPE listens only in `converse`, while tasks run")]
    MailboxClosed,
    /// The PPE and this SPE each wait for the other's mail.
    #[error("the PPE and SPE {0} would wait at their mailboxes for each other")]
    MailboxDeadlock(usize),
    /// A body panicked, with this message.
    #[error("panicked: {0}")]
    Panic(String),
    /// A body returned [`Error::other`].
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
