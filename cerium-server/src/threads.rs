//! A thread each for rooms, the world and the web. The main thread keeps the database and Redis, so none of the four
//! delays another.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use tokio::runtime::{Builder, Handle};

use crate::clock;

/// With fewer connections there is nothing to gather, and each is answered at once.
const CROWD: usize = 64;
/// Connections that a thread deals with before it looks at its timers again.
const BATCH: u32 = 16 * 1024;

thread_local! {
    static PLACES: Arc<()> = Arc::default();
    /// The beat on which the thread last woke, in nanoseconds.
    static WOKE: Cell<u128> = const { Cell::new(0) };
}

/// A connection's place in the crowd of a thread. It may be given up on any other.
pub struct Place(Arc<()>);

impl Place {
    pub fn here() -> Self {
        Self(PLACES.with(Arc::clone))
    }

    pub fn is_here(&self) -> bool {
        PLACES.with(|here| Arc::ptr_eq(here, &self.0))
    }
}

fn connections() -> usize {
    PLACES.with(Arc::strong_count) - 1
}

pub fn is_crowded() -> bool {
    connections() >= CROWD
}

/// How far apart a thread's beats are, for a number of connections.
type Beat = fn(usize) -> Duration;

/// Waking a thread and warming its caches costs more than answering a message. So a thread with a crowd wakes only
/// on multiples of `beat` since [`clock::start`], and then deals with all that has arrived.
pub fn start(name: &str, beat: Option<Beat>) -> io::Result<Handle> {
    let mut builder = Builder::new_current_thread();
    builder.enable_all().event_interval(BATCH).max_io_events_per_tick(BATCH as usize);
    if let Some(beat) = beat {
        builder.on_thread_park(move || rest(beat));
    }
    let runtime = builder.build()?;
    let handle = runtime.handle().clone();
    thread::Builder::new().name(name.into()).spawn(move || runtime.block_on(std::future::pending::<()>()))?;
    Ok(handle)
}

fn rest(beat: Beat) {
    if is_crowded() {
        let (now, beat) = (clock::start().elapsed().as_nanos(), beat(connections()).as_nanos());
        // A thread that has worked through a whole beat is behind, and does not rest.
        WOKE.set((WOKE.get() / beat + 1).max(now / beat) * beat);
        thread::sleep(Duration::from_nanos(WOKE.get().saturating_sub(now) as u64));
    }
}
