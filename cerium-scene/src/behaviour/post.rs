//! Messages on their way: to actors, sorted by slot so that a task finds its own, and to the game.

use std::any::TypeId;
use std::slice::from_mut;

use bytemuck::{Pod, Zeroable};
use cerium_core::{Buffer, Reach, Spe, TaskManager};

use super::{Data, packed};
use crate::graph::Graph;
use crate::{Error, NodeId, Result, limits};

/// Whom some bytes of the text are for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Letter {
    pub to: NodeId,
    pub start: u32,
    pub len: u32,
}

pub struct Post {
    /// What was last [delivered](Self::deliver).
    pub letters: Buffer<Letter>,
    pub text: Buffer<u8>,
    /// What was written since.
    waiting: (Vec<Letter>, Vec<u8>),
}

impl Post {
    pub fn new(tasks: &mut TaskManager) -> Self {
        Self { letters: tasks.buffer(0), text: tasks.buffer(0), waiting: Default::default() }
    }

    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        tasks.free(self.letters)?;
        Ok(tasks.free(self.text)?)
    }

    pub fn clear(&mut self) {
        self.waiting.0.clear();
        self.waiting.1.clear();
    }

    /// Writes a letter of `message`, followed by another value that is packed already, or by nothing.
    pub fn write<M: Data>(&mut self, to: NodeId, message: M, enclosure: &[u8]) -> Result<()> {
        let (letters, text) = &mut self.waiting;
        let start = text.len();
        if start > limits::POST_BYTES {
            let most = limits::POST_BYTES;
            return Err(Error::Invalid(format!(
                "one step's messages, or its touches, have at most {most} bytes"
            )));
        }
        packed::push(message, text);
        text.extend_from_slice(enclosure);
        letters.push(Letter { to, start: start as u32, len: (text.len() - start) as u32 });
        Ok(())
    }

    /// Puts the letters whose nodes are still there where tasks reach them.
    pub fn deliver(&mut self, tasks: &mut TaskManager, graph: &Graph) -> Result<()> {
        let (letters, text) = &mut self.waiting;
        letters.retain(|letter| graph.contains(letter.to));
        letters.sort_unstable();
        tasks.resize(self.letters, 0)?;
        tasks.resize(self.text, 0)?;
        tasks.extend(self.letters, letters)?;
        tasks.extend(self.text, text)?;
        self.clear();
        Ok(())
    }
}

/// A task's walk through the letters of its slots.
pub struct Round<'a> {
    spe: &'a Spe<'a>,
    letters: Reach<'a, Letter>,
    letter: &'a mut Letter,
    next: usize,
    /// The slot that the next letter is for.
    due: usize,
}

impl<'a> Round<'a> {
    /// Searches, by DMA, for the first letter from `slot` on.
    pub fn new(spe: &'a Spe<'a>, letters: Reach<'a, Letter>, slot: usize) -> cerium_core::Result<Self> {
        let mut round = Self { spe, letters, letter: spe.alloc_one()?, next: 0, due: 0 };
        let (mut low, mut high) = (0, letters.len());
        while low < high {
            round.go_to(low.midpoint(high))?;
            if round.due < slot { low = round.next + 1 } else { high = round.next }
        }
        round.go_to(low).map(|()| round)
    }

    /// Which letters are for this slot. Ask for the slots in order.
    #[inline]
    pub fn letters_of(&mut self, slot: usize) -> cerium_core::Result<std::ops::Range<usize>> {
        let first = self.next;
        while self.due == slot {
            self.go_to(self.next + 1)?;
        }
        Ok(first..self.next)
    }

    fn go_to(&mut self, letter: usize) -> cerium_core::Result {
        (self.next, self.due) = (letter, usize::MAX);
        if letter < self.letters.len() {
            self.spe.get(self.letters, letter, from_mut(self.letter))?;
            self.due = self.letter.to.index();
        }
        Ok(())
    }
}

/// The messages of the last step for the game, a queue for each type.
#[derive(Default)]
pub struct Inbox(Vec<Queue>);

struct Queue {
    of: TypeId,
    text: Vec<u8>,
    read: usize,
}

impl Inbox {
    pub fn clear(&mut self) {
        for queue in &mut self.0 {
            queue.text.clear();
            queue.read = 0;
        }
    }

    pub fn push<M: Data>(&mut self, message: M) {
        if self.queue::<M>().is_none() {
            self.0.push(Queue { of: TypeId::of::<M>(), text: Vec::new(), read: 0 });
        }
        if let Some(queue) = self.queue::<M>() {
            packed::push(message, &mut queue.text);
        }
    }

    pub fn pop<M: Data>(&mut self) -> Option<M> {
        let queue = self.queue::<M>()?;
        let message = packed::unpack(&queue.text[queue.read..])?;
        queue.read += packed::size::<M>();
        Some(message)
    }

    fn queue<M: Data>(&mut self) -> Option<&mut Queue> {
        self.0.iter_mut().find(|queue| queue.of == TypeId::of::<M>())
    }
}
