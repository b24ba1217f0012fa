//! Append buffers, for output of unknown size: the PPE's side.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::Handle;
use super::pool::Pool;
use crate::{Result, TaskManager};

/// A handle to a pool of pages, which tasks append to without waiting for each other.
///
/// A page is either listed in a *bin*, where readers see it in submission order, or found by its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AppendBuffer {
    pub(crate) handle: Handle,
}

/// Where a page lies in its [`AppendBuffer`], until that is cleared.
///
/// The number depends on which SPE ran what, so let no result depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PageAddress(pub u32);

/// Append buffers.
impl TaskManager {
    /// A new, empty append buffer with `bins` bins.
    pub fn append_buffer(&mut self, bins: usize) -> AppendBuffer {
        // The PPE has a lane too.
        let pool = Pool::new(self.workers() + 1, bins);
        AppendBuffer { handle: self.memory.insert(Some(Arc::new(pool))) }
    }

    /// Drops every page, and sets the number of bins. The memory stays, with room for a heavier frame.
    pub fn clear(&mut self, buffer: AppendBuffer, bins: usize) -> Result {
        self.wait_to_change(buffer.handle)?;
        self.memory.change(buffer.handle)?.pool.iter().try_for_each(|pool| pool.clear(bins))
    }

    /// Gives the append buffer's memory back. Its handles become stale.
    pub fn free_append_buffer(&mut self, buffer: AppendBuffer) -> Result {
        self.wait_to_change(buffer.handle)?;
        self.memory.remove(buffer.handle)
    }
}
