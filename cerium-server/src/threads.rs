//! Rooms, the world and the web have a thread each. The main thread keeps the database and Redis, so none of the four
//! delays another.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;
use std::{io, thread};

use tokio::runtime::{Builder, Handle};

use crate::clock;

/// With fewer connections there is nothing to gather, and each is answered at once.
pub const CROWD: usize = 64;
/// Connections that a thread deals with before it looks at its timers again.
pub const BATCH: usize = 16 * 1024;

/// Waking a thread and warming its caches costs more than answering a message. So a thread with a crowd wakes only
/// on a beat, and then deals with all that has arrived. This holds its last beat, in nanoseconds.
#[derive(Default)]
pub struct Beat(AtomicU64);

impl Beat {
    /// Sleeps until the next multiple of `period` since [`clock::start`].
    pub fn rest(&self, period: Duration) {
        let [now, period] = [clock::start().elapsed(), period].map(|time| time.as_nanos() as u64);
        // A thread that has worked through a whole beat is behind, and does not rest.
        let next = (self.0.load(Relaxed) / period + 1).max(now / period) * period;
        self.0.store(next, Relaxed);
        thread::sleep(Duration::from_nanos(next.saturating_sub(now)));
    }
}

thread_local! {
    static PLACES: Arc<()> = Arc::default();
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

/// Starts a thread for tasks. With a crowd, it wakes once in each `period`.
pub fn start(name: &str, period: Option<Duration>) -> io::Result<Handle> {
    let beat = Beat::default();
    let rest = move || {
        if let Some(period) = period.filter(|_| PLACES.with(Arc::strong_count) > CROWD) {
            beat.rest(period);
        }
    };
    let runtime = Builder::new_current_thread()
        .enable_all()
        .event_interval(BATCH as u32)
        .max_io_events_per_tick(BATCH)
        .on_thread_park(rest)
        .build()?;
    let handle = runtime.handle().clone();
    thread::Builder::new().name(name.into()).spawn(move || runtime.block_on(std::future::pending::<()>()))?;
    Ok(handle)
}
