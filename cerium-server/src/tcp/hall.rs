//! One loop on one thread serves all the guests. A report costs it one read and one write.
//!
//! A task for each would be plainer, but its scattered state leaves the cache between two reports.

use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{io, thread};

use mio::{Events, Interest, Poll, Token, Waker};
use slab::Slab;
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::guest::Guest;
use super::say_goodbye;
use super::talk::End;
use crate::clock;
use crate::threads::{BATCH, Beat, CROWD};

const DOOR: Token = Token(usize::MAX);
/// From one look at every guest to the next.
const ROUND: Duration = Duration::from_millis(100);
/// Seconds by which a ping may go early, to share a write with an answer. Only a busy server joins frames on purpose.
const RIDE: f64 = 0.12;

#[derive(Clone)]
pub struct Door(mpsc::Sender<Guest>, Arc<Waker>);

impl Door {
    pub(super) fn admit(&self, guest: Guest) {
        // These fail only once the hall has ended, and then the server stops.
        _ = self.0.send(guest);
        _ = self.1.wake();
    }
}

/// Starts the hall. The future ends if the hall does. Goodbyes are said on `web`.
pub fn open(web: Handle) -> io::Result<(Door, impl Future<Output = ()> + Send)> {
    let (poll, (door, arrivals), (alive, ended)) = (Poll::new()?, mpsc::channel(), oneshot::channel());
    let door = Door(door, Arc::new(Waker::new(poll.registry(), DOOR)?));
    let hall = Hall { poll, arrivals, guests: Slab::new(), web };
    thread::Builder::new().name("rooms".into()).spawn(move || alive.send(hall.run()))?;
    Ok((door, async {
        let cause = ended.await;
        tracing::error!(?cause, "the rooms have stopped");
    }))
}

struct Hall {
    poll: Poll,
    arrivals: mpsc::Receiver<Guest>,
    guests: Slab<Guest>,
    web: Handle,
}

impl Hall {
    fn run(mut self) -> io::Error {
        let (mut events, mut due, mut bytes) = (Events::with_capacity(BATCH), Vec::new(), [0; 4096]);
        let (beat, mut next_round) = (Beat::default(), 0.0);
        loop {
            let is_crowded = self.guests.len() >= CROWD;
            if is_crowded {
                // Past a few hundred reports, gathering saves nothing.
                beat.rest(Duration::from_millis(if self.guests.len() < 2000 { 20 } else { 10 }));
            }
            let wait = Duration::from_secs_f64((next_round - clock::seconds()).max(0.0));
            match self.poll.poll(&mut events, (!self.guests.is_empty()).then_some(wait)) {
                Err(error) if error.kind() != io::ErrorKind::Interrupted => return error,
                _ => {}
            }
            for event in &events {
                if let Some(guest) = self.guests.get_mut(event.token().0) {
                    guest.notice(event);
                    due.push(event.token().0);
                }
            }
            self.admit(&mut due);

            // All reads go before the writes, so that the kernel's code for each stays in the cache.
            let (now, ride) = (clock::seconds(), if is_crowded { RIDE } else { 0.0 });
            self.serve(due.iter().copied(), |guest| guest.listen(now, &mut bytes));
            self.serve(due.drain(..), |guest| guest.speak(now, ride, &mut bytes));
            if now >= next_round {
                next_round = now + ROUND.as_secs_f64();
                self.serve(0..self.guests.capacity(), |guest| guest.look_after(now, &mut bytes));
            }
        }
    }

    /// A new guest is due at once, since requests may have come with its log-in.
    fn admit(&mut self, due: &mut Vec<usize>) {
        for mut guest in self.arrivals.try_iter() {
            let (token, both) = (Token(self.guests.vacant_key()), Interest::READABLE | Interest::WRITABLE);
            match self.poll.registry().register(&mut guest.stream, token, both) {
                Ok(()) => due.push(self.guests.insert(guest)),
                Err(error) => End::Gone(error).log(),
            }
        }
    }

    fn serve(
        &mut self,
        keys: impl Iterator<Item = usize>,
        mut work: impl FnMut(&mut Guest) -> Result<(), End>,
    ) {
        for key in keys {
            if let Some(Err(end)) = self.guests.get_mut(key).map(&mut work) {
                self.dismiss(key, end);
            }
        }
    }

    fn dismiss(&mut self, key: usize, end: End) {
        let mut guest = self.guests.remove(key);
        _ = self.poll.registry().deregister(&mut guest.stream);
        if let End::Refused(refusal) = &end {
            let _inside = self.web.enter();
            if let Ok((link, talk)) = guest.leave() {
                tokio::spawn(say_goodbye(link, talk, refusal.clone()));
            }
        } else {
            drop(guest);
        }
        end.log();
    }
}
