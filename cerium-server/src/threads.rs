//! A thread for each port. The main thread keeps the database and Redis, so none of the three delays another.

use std::cell::Cell;
use std::time::Duration;
use std::{io, thread};

use tokio::runtime::{Builder, Handle};

use crate::clock;

/// With fewer connections there is nothing to gather, and each is answered at once.
const CROWD: usize = 64;

thread_local! {
    /// How many connections this thread serves.
    pub static LINKS: Cell<usize> = const { Cell::new(0) };
    /// The beat on which it last woke.
    static BEAT: Cell<u128> = const { Cell::new(0) };
}

pub fn is_crowded() -> bool {
    LINKS.get() >= CROWD
}

/// Waking a thread and warming its caches costs more than answering a message. So a thread with a crowd wakes only
/// on multiples of `gather` since [`clock::start`], and then deals with all that has arrived.
pub fn start(name: &str, gather: Duration) -> io::Result<Handle> {
    let rest = move || {
        if is_crowded() {
            let (now, gather) = (clock::start().elapsed().as_nanos(), gather.as_nanos());
            // A thread that has worked through a whole beat is behind, and does not rest.
            let beat = (BEAT.get() + 1).max(now / gather);
            thread::sleep(Duration::from_nanos((beat * gather).saturating_sub(now) as u64));
            BEAT.set(beat);
        }
    };
    let runtime =
        Builder::new_current_thread().enable_all().event_interval(1024).on_thread_park(rest).build()?;
    let handle = runtime.handle().clone();
    thread::Builder::new().name(name.into()).spawn(move || runtime.block_on(std::future::pending::<()>()))?;
    Ok(handle)
}
