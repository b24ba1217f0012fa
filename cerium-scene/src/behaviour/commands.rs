//! Commands: closures that behaviours leave for the PPE.
//!
//! A task packs each behind the function that can call it, and appends them in pages. An append buffer shows its
//! pages in submission order, which is what makes a game play the same on any SPEs.

use cerium_core::{AppendBuffer, Buffer, Spe, TaskManager};

use super::{Data, packed};
use crate::{Result, Scene};

/// The most bytes in a page.
const PAGE: usize = 8192;

/// Runs the command at the start of some bytes, and says how long it was.
type Obey = fn(&mut Scene, &[u8]) -> (usize, Result<()>);

/// Appends a page. A closure hides the appender's own lifetime, so that an actor needs only one.
type Append<'a> = &'a dyn Fn(&[u8]) -> cerium_core::Result;

/// A task's commands, until they fill a page.
pub struct Outbox<'a> {
    page: &'a mut [u8],
    len: usize,
    append: Append<'a>,
}

impl<'a> Outbox<'a> {
    pub fn new(spe: &'a Spe, append: Append<'a>) -> cerium_core::Result<Self> {
        Ok(Self { page: spe.alloc_stale(PAGE)?, len: 0, append })
    }

    pub fn push<C>(&mut self, command: C) -> cerium_core::Result
    where
        C: FnOnce(&mut Scene) -> Result<()> + Data,
    {
        let len = packed::size::<Obey>() + packed::size::<C>();
        if self.len + len > PAGE {
            self.flush()?;
        }
        let obey: Obey =
            |scene, bytes| (packed::size::<C>(), packed::unpack::<C>(bytes).map_or(Ok(()), |run| run(scene)));
        packed::pack(obey, &mut self.page[self.len..]);
        packed::pack(command, &mut self.page[self.len + packed::size::<Obey>()..]);
        self.len += len;
        Ok(())
    }

    pub fn flush(&mut self) -> cerium_core::Result {
        if self.len > 0 {
            (self.append)(&self.page[..std::mem::take(&mut self.len)])?;
        }
        Ok(())
    }
}

pub struct Commands {
    pub pages: AppendBuffer,
    /// The pages end to end, and how many bytes that takes.
    list: Buffer<u8>,
    len: Buffer<usize>,
    /// A copy of the list, since a command may do anything to the scene that holds it.
    pub copy: Vec<u8>,
}

impl Commands {
    pub fn new(tasks: &mut TaskManager) -> Self {
        Self { pages: tasks.append_buffer(1), list: tasks.buffer(0), len: tasks.buffer(1), copy: Vec::new() }
    }

    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        tasks.free_append_buffer(self.pages)?;
        tasks.free(self.list)?;
        Ok(tasks.free(self.len)?)
    }

    /// Waits for the submitted behaviours, and leaves their commands in [`copy`](Self::copy).
    pub fn collect(&mut self, tasks: &mut TaskManager) -> Result<()> {
        loop {
            let access = (self.pages.pages(), self.list.reach_mut(..), self.len.write(0));
            tasks.task("commands", access, |spe, (pages, list, len)| {
                let local = spe.alloc_stale::<u8>(PAGE)?;
                for page in pages.bin::<u8>(0)? {
                    if *len + page.len() <= list.len() {
                        spe.get(page, 0, &mut local[..page.len()])?;
                        spe.put(list, *len, &local[..page.len()])?;
                    }
                    *len += page.len();
                }
                Ok(())
            });
            let len = tasks.read(self.len)?[0];
            if let Some(list) = tasks.read(self.list)?.get(..len) {
                self.copy.clear();
                self.copy.extend_from_slice(list);
                return Ok(());
            }
            tasks.resize(self.list, 2 * len)?;
        }
    }
}

/// Runs every command, though some fail. The error is the first's.
pub fn obey(scene: &mut Scene, mut commands: &[u8]) -> Result<()> {
    let mut outcome = Ok(());
    while let Some(obey) = packed::unpack::<Obey>(commands) {
        commands = &commands[packed::size::<Obey>()..];
        let (len, result) = obey(scene, commands);
        (commands, outcome) = (&commands[len..], outcome.and(result));
    }
    outcome
}
