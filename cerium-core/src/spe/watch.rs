//! The slow path: what an SPE checks under Cell's rules, and what it notes for a trace.

use std::cell::{Cell, RefCell};
use std::time::Instant;

use super::rules::{MAX_QUEUED, Violation};
use super::tags::TAGS;
use super::{Core, heap};
use crate::trace::{Direction, Dma, DmaEvent, MAX_ENTRIES, Span};
use crate::{LOCAL_STORE_BYTES, Result};

/// One SPE's part of a trace.
pub(crate) struct Log {
    pub origin: Instant,
    /// Whether each transfer is noted, and not only each task's totals.
    pub detailed: bool,
    /// Until the trace is taken, a span's task is its turn.
    pub spans: Vec<Span>,
    pub events: RefCell<Vec<DmaEvent>>,
}

pub(crate) struct Watch {
    /// The store's size, or 0 to send every transfer down the slow path.
    pub unwatched_bytes: usize,
    pub rules: bool,
    on: bool,
    log: Option<Log>,
    /// The tag that transfers are being started under.
    pub tag: Cell<Option<u8>>,
    /// How many of the body's commands under each tag are yet to be waited for.
    queued: [Cell<u8>; TAGS],
}

impl Watch {
    pub fn new(rules: bool) -> Self {
        let mut watch = Self {
            unwatched_bytes: 0,
            rules,
            on: false,
            log: None,
            tag: None.into(),
            queued: Default::default(),
        };
        watch.replace_log(None);
        watch
    }

    pub fn replace_log(&mut self, log: Option<Log>) -> Option<Log> {
        let transfers = self.rules || log.as_ref().is_some_and(|log| log.detailed);
        self.unwatched_bytes = if transfers { 0 } else { LOCAL_STORE_BYTES };
        self.on = self.rules || log.is_some();
        std::mem::replace(&mut self.log, log)
    }

    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.on
    }

    /// A transfer by the body, which takes a place in the queue.
    pub fn issue(&self, direction: Direction, bytes: usize) -> Result {
        if self.rules {
            if self.queued.iter().map(|count| usize::from(count.get())).sum::<usize>() >= MAX_QUEUED {
                return Err(Violation::QueueFull.into());
            }
            if let Some(count) = self.tag.get().and_then(|tag| self.queued.get(usize::from(tag))) {
                count.set(count.get() + 1);
            }
        }
        self.note(direction, bytes);
        Ok(())
    }

    #[inline(always)]
    pub fn note(&self, direction: Direction, bytes: usize) {
        if self.unwatched_bytes == 0 {
            self.note_transfer(direction, bytes);
        }
    }

    #[cold]
    fn note_transfer(&self, direction: Direction, bytes: usize) {
        self.log(Dma::Transfer { direction, bytes, tag: self.tag.get() });
    }

    #[inline(always)]
    pub fn wait(&self, tag: u8) {
        if self.unwatched_bytes == 0 {
            self.queued.get(usize::from(tag)).inspect(|count| count.set(0));
            self.log(Dma::Wait { tag });
        }
    }

    #[cold]
    fn log(&self, what: Dma) {
        if let Some(log) =
            self.log.as_ref().filter(|log| log.detailed && log.events.borrow().len() < MAX_ENTRIES)
        {
            heap::outside_task(|| log.events.borrow_mut().push(DmaEvent { at: log.origin.elapsed(), what }));
        }
    }
}

impl Core {
    /// Runs one instance under the rules, the trace, or both.
    #[inline(never)]
    pub fn watch_task(&mut self, turn: u64, instance: usize, task: impl FnOnce(&Self) -> Result) -> Result {
        let before = self.stats();
        let began = self.watch.log.as_ref().map(|log| (log.origin.elapsed(), log.events.borrow().len()));
        let outcome = if self.watch.rules {
            self.watch.queued = Default::default();
            let (outcome, heap) = heap::guard(|| task(self));
            outcome.and_then(|()| heap.map_or(Ok(()), |bytes| Err(Violation::Heap { bytes }.into())))
        } else {
            task(self)
        };
        let after = self.stats();
        if let (Some(log), Some((start, first_event))) = (&mut self.watch.log, began) {
            log.spans.push(Span {
                task: turn as usize,
                instance,
                lane: self.id,
                start,
                end: log.origin.elapsed(),
                get_bytes: after.get_bytes - before.get_bytes,
                put_bytes: after.put_bytes - before.put_bytes,
                transfers: after.dma_transfers - before.dma_transfers,
                store_bytes: self.store.used(),
                events: first_event..log.events.get_mut().len(),
            });
        }
        outcome
    }
}
