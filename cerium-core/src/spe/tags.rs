//! Tags: starting a transfer now, and waiting for it later.
//!
//! A CPU has no DMA engine, so the copy is made at once, and transfers complete in the order they were started:
//! each acts as though it had a fence and a barrier. A trace still records the wait, so that an estimate can
//! show what the overlap would buy on a Cell.

use bytemuck::Pod;

use super::Spe;
use super::watch::Watch;
use crate::{Fault, Reach, ReachMut, Result};

pub(crate) const TAGS: usize = 32;

/// A slice of the store that a transfer is using. It cannot be touched until the transfer is waited for.
///
/// Dropping it waits too.
#[must_use = "dropping it waits for the transfer at once"]
pub struct Pending<'a, T> {
    watch: &'a Watch,
    tag: u8,
    local: &'a mut [T],
}

impl<'a, T> Pending<'a, T> {
    /// Waits for every transfer under this one's tag, and gives the slice back.
    #[inline(always)]
    pub fn wait(mut self) -> &'a mut [T] {
        std::mem::take(&mut self.local)
    }
}

impl<T> Drop for Pending<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.watch.wait(self.tag);
    }
}

/// Tagged transfers. A tag is a number below 32, and groups the transfers that are waited for together.
impl Spe<'_> {
    /// Starts a [`get`](Self::get).
    #[inline(always)]
    pub fn start_get<'a, T: Pod, const MUT: bool>(
        &'a self,
        tag: usize,
        from: Reach<T, MUT>,
        offset: usize,
        local: &'a mut [T],
    ) -> Result<Pending<'a, T>> {
        self.start(tag, local, |local| self.get(from, offset, local))
    }

    /// Starts a [`put`](Self::put).
    #[inline(always)]
    pub fn start_put<'a, T: Pod>(
        &'a self,
        tag: usize,
        to: ReachMut<T>,
        offset: usize,
        local: &'a mut [T],
    ) -> Result<Pending<'a, T>> {
        self.start(tag, local, |local| self.put(to, offset, local))
    }

    /// Starts whatever transfers `transfer` makes with `local`, such as a list or a 2D get.
    #[inline(always)]
    pub fn start<'a, T, R>(
        &'a self,
        tag: usize,
        local: &'a mut [T],
        transfer: impl FnOnce(&mut [T]) -> Result<R>,
    ) -> Result<Pending<'a, T>> {
        if tag >= TAGS {
            return Err(Fault::NoSuchTag(tag).into());
        }
        self.under_tag(tag as u8, || transfer(local))?;
        Ok(Pending { watch: &self.core.watch, tag: tag as u8, local })
    }

    #[inline(always)]
    pub(super) fn under_tag<R>(&self, tag: u8, transfer: impl FnOnce() -> R) -> R {
        let outer = self.core.watch.tag.replace(Some(tag));
        let outcome = transfer();
        self.core.watch.tag.set(outer);
        outcome
    }
}
