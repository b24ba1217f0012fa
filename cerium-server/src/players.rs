//! The thread that serves all players. The main thread keeps the database and Redis, so neither delays the other.

use std::cell::Cell;
use std::time::{Duration, Instant};
use std::{io, thread};

use tokio::runtime::{Builder, Handle};

use crate::metrics;

/// Waking a thread costs more than answering a report. So a busy server wakes at most this often, and then
/// answers all that has gathered.
const GATHER: Duration = Duration::from_millis(4);
/// With fewer connections there is nothing to gather, and each is answered at once.
const CROWD: i64 = 64;

thread_local! {
    static RESTED: Cell<Instant> = Cell::new(Instant::now());
}

pub fn start() -> io::Result<Handle> {
    let runtime = Builder::new_current_thread()
        .enable_all()
        .event_interval(1024)
        .on_thread_park(|| {
            if metrics::CONNECTIONS.get() >= CROWD {
                thread::sleep(GATHER.saturating_sub(RESTED.get().elapsed()));
                RESTED.set(Instant::now());
            }
        })
        .build()?;
    let handle = runtime.handle().clone();
    thread::Builder::new()
        .name("players".into())
        .spawn(move || runtime.block_on(std::future::pending::<()>()))?;
    Ok(handle)
}
