//! Mailboxes: words passed between the PPE and a running task.
//!
//! Both ends block, as on the Cell. An end that could never be answered gets an error instead.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use crate::locks::{lock, read};
use crate::{Fault, Result, Scheduler, Spe, TaskManager};

/// Each SPE has two boxes.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    ToSpe,
    ToPpe,
}

impl Way {
    fn capacity(self) -> usize {
        if self == Self::ToSpe { 4 } else { 1 }
    }
}

#[derive(Default)]
struct Boxes {
    words: [VecDeque<u32>; 2],
    /// The SPE is blocked, and nothing has changed since it looked.
    stuck: bool,
}

#[derive(Default)]
struct Office {
    /// Empty outside a conversation.
    boxes: Vec<Boxes>,
    /// Either the PPE has left the conversation, or the tasks are over.
    closed: bool,
}

#[derive(Default)]
pub(crate) struct Mailboxes {
    office: Mutex<Office>,
    changed: Condvar,
}

impl Mailboxes {
    /// Sends `word`, or receives if there is none. While that is not possible, it asks `may_block`.
    fn exchange(
        &self,
        spe: usize,
        way: Way,
        word: Option<u32>,
        may_block: impl Fn(&mut [Boxes]) -> Result,
    ) -> Result<u32> {
        let mut office = lock(&self.office);
        loop {
            let boxes = office.boxes.get_mut(spe).ok_or(Fault::MailboxClosed)?;
            let words = &mut boxes.words[way as usize];
            let done = match word {
                Some(word) => (words.len() < way.capacity()).then(|| words.push_back(word)).map(|()| word),
                None => words.pop_front(),
            };
            if let Some(word) = done {
                boxes.stuck = false;
                self.changed.notify_all();
                return Ok(word);
            }
            if office.closed {
                return Err(Fault::MailboxClosed.into());
            }
            may_block(&mut office.boxes)?;
            office = self.changed.wait(office).unwrap_or_else(PoisonError::into_inner);
        }
    }

    fn reset(&self, spes: usize) {
        let words = || [Way::ToSpe, Way::ToPpe].map(|way| VecDeque::with_capacity(way.capacity()));
        let boxes = (0..spes).map(|_| Boxes { words: words(), stuck: false }).collect();
        *lock(&self.office) = Office { boxes, closed: false };
    }
}

/// Closes the mailboxes when one side leaves, even by a panic.
struct HangUp<'a>(&'a Mailboxes);

impl Drop for HangUp<'_> {
    fn drop(&mut self) {
        lock(&self.0.office).closed = true;
        self.0.changed.notify_all();
    }
}

/// The SPE's end of its mailboxes. The PPE answers in [`TaskManager::converse`].
impl Spe<'_> {
    /// Takes the PPE's next word, and blocks until there is one.
    pub fn receive(&self) -> Result<u32> {
        self.exchange(Way::ToSpe, None)
    }

    /// Leaves a word for the PPE. It blocks while the last one is unread.
    pub fn send(&self, word: u32) -> Result {
        self.exchange(Way::ToPpe, Some(word)).map(drop)
    }

    fn exchange(&self, way: Way, word: Option<u32>) -> Result<u32> {
        let mailboxes = &self.run.mailboxes;
        let get_stuck = |boxes: &mut [Boxes]| {
            if !std::mem::replace(&mut boxes[self.core.id].stuck, true) {
                mailboxes.changed.notify_all();
            }
            Ok(())
        };
        // On some systems, blocking allocates.
        super::heap::outside_task(|| mailboxes.exchange(self.core.id, way, word, get_stuck))
    }
}

/// The PPE's end of the mailboxes.
pub struct Mail<'a> {
    mailboxes: &'a Mailboxes,
    workers: usize,
    /// With one thread for all SPEs, any that blocks holds up the rest.
    one_thread: bool,
}

impl Mail<'_> {
    /// Leaves a word for an SPE. It blocks while four are unread.
    pub fn send(&mut self, spe: usize, word: u32) -> Result {
        self.exchange(spe, Way::ToSpe, Some(word)).map(drop)
    }

    /// Takes an SPE's next word, and blocks until there is one.
    pub fn receive(&mut self, spe: usize) -> Result<u32> {
        self.exchange(spe, Way::ToPpe, None)
    }

    fn exchange(&self, spe: usize, way: Way, word: Option<u32>) -> Result<u32> {
        if spe >= self.workers {
            return Err(Fault::NoSuchSpe { spe, workers: self.workers }.into());
        }
        self.mailboxes.exchange(spe, way, word, |boxes| {
            let blocker =
                (0..boxes.len()).find(|&other| boxes[other].stuck && (other == spe || self.one_thread));
            blocker.map_or(Ok(()), |spe| Err(Fault::MailboxDeadlock(spe).into()))
        })
    }
}

/// Mailboxes.
impl TaskManager {
    /// Like [`wait`](Self::wait), but this thread runs `talk` while the tasks run, and another stands in for it.
    ///
    /// ```
    /// use cerium_core::{Place, TaskManager};
    ///
    /// let mut manager = TaskManager::default();
    /// manager.task("double", (), |spe, ()| spe.send(2 * spe.receive()?)).on(Place::Spe(0));
    /// let answer = manager.converse(|mail| {
    ///     mail.send(0, 21)?;
    ///     mail.receive(0)
    /// })?;
    /// assert_eq!(answer, 42);
    /// # cerium_core::Result::<()>::Ok(())
    /// ```
    pub fn converse<R>(&mut self, talk: impl FnOnce(&mut Mail) -> Result<R>) -> Result<R> {
        self.finish_batch().inspect_err(|_| self.discard())?;
        let mailboxes = &*Arc::clone(&read(&self.machine.shared.run).mailboxes);
        let one_thread = self.config().scheduler != Scheduler::Parallel;
        let mut mail = Mail { mailboxes, workers: self.workers(), one_thread };
        mailboxes.reset(mail.workers);
        let (answer, outcome) = std::thread::scope(|scope| {
            let stand_in = scope.spawn(|| {
                let _tasks = HangUp(mailboxes);
                self.start().and_then(|()| self.finish_batch().inspect_err(|_| self.discard()))
            });
            let ppe = HangUp(mailboxes);
            let answer = talk(&mut mail);
            drop(ppe);
            (answer, stand_in.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        mailboxes.reset(0);
        match (outcome.and_then(|()| self.wait()), answer) {
            // A task that found the mailbox closed only shows that `talk` failed first.
            (Err(error), Err(cause)) if *error.fault() == Fault::MailboxClosed => Err(cause),
            (outcome, answer) => outcome.and(answer),
        }
    }
}
