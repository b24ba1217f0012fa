//! How idle threads wait, and are woken.
//!
//! A thread takes a *ticket*, looks for work, and waits with that ticket if it finds none. Whoever makes work
//! rings afterwards. If the ring came before the ticket, the look finds the work; if after, the wait returns.
//!
//! A sleeper sets `ASLEEP` in the very word that rings change, so one of the two sees the other. It does so
//! under the lock, which it holds until it sleeps, so a ringer that sees the flag cannot notify too early.

use std::sync::PoisonError;
use std::time::{Duration, Instant};

use super::sync::{AtomicUsize, Condvar, Mutex, Ordering};

const ASLEEP: usize = 1;
const RING: usize = 2;

#[derive(Default)]
pub(crate) struct Bell {
    state: AtomicUsize,
    bed: Mutex<()>,
    alarm: Condvar,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Ticket(usize);

impl Bell {
    pub fn ticket(&self) -> Ticket {
        Ticket(self.state.load(Ordering::Acquire) & !ASLEEP)
    }

    pub fn ring(&self) {
        if self.state.fetch_add(RING, Ordering::AcqRel) & ASLEEP != 0 {
            let _bed = self.bed.lock().unwrap_or_else(PoisonError::into_inner);
            self.state.fetch_and(!ASLEEP, Ordering::AcqRel);
            self.alarm.notify_all();
        }
    }

    /// Returns once the bell has rung since `ticket`. It stays awake for `patience` first.
    pub fn wait(&self, ticket: Ticket, patience: Duration) {
        let began = Instant::now();
        while began.elapsed() < patience {
            for _ in 0..64 {
                if self.ticket() != ticket {
                    return;
                }
                std::hint::spin_loop();
            }
            give_way();
        }
        let mut bed = self.bed.lock().unwrap_or_else(PoisonError::into_inner);
        while Ticket(self.state.fetch_or(ASLEEP, Ordering::AcqRel) & !ASLEEP) == ticket {
            bed = self.alarm.wait(bed).unwrap_or_else(PoisonError::into_inner);
        }
    }
}

/// Lets the thread that we wait for have this core, if it needs it.
///
/// A long absence means that the core is shared. The system looks for an idle core when a thread wakes, but is
/// slow to move one that never sleeps, so two SPEs could stay on one core for many frames. A nap parts them.
fn give_way() {
    let began = Instant::now();
    std::thread::yield_now();
    if began.elapsed() > Duration::from_micros(500) {
        std::thread::sleep(Duration::from_micros(1));
    }
}
