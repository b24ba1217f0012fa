//! Raw memory: what buffers, pages, task records and local stores are made of.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ptr::NonNull;

use crate::config::LINE;
use crate::{Fault, Result};

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Bytes that start as zeros, on a cache line, and never move.
///
/// A block hands out only a raw pointer. Its owner decides who may use which bytes, and when.
pub(crate) struct Block {
    start: NonNull<u8>,
    len: usize,
    allocation: Option<(NonNull<u8>, Layout)>,
}

// SAFETY: a block owns its allocation, and touches it only through `&mut self`.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

impl Block {
    pub fn zeroed(len: usize) -> Result<Self> {
        // Aligning by hand lets the allocator use `calloc`, which leaves pages untouched until they are used.
        let align = if len >= HUGE_PAGE { HUGE_PAGE } else { LINE };
        let full = || Fault::OutOfMemory { bytes: len };
        let layout = Layout::array::<u8>(len.saturating_add(align)).map_err(|_| full())?;
        // SAFETY: the layout is not empty.
        let allocation = NonNull::new(unsafe { alloc::alloc_zeroed(layout) }).ok_or_else(full)?;
        // SAFETY: the padding is less than the `align` extra bytes.
        let start = unsafe { allocation.add(allocation.addr().get().wrapping_neg() % align) };
        #[cfg(all(target_os = "linux", not(miri)))]
        if align == HUGE_PAGE {
            // SAFETY: the range is ours, and the advice changes no contents. A refusal only costs speed.
            unsafe { libc::madvise(start.as_ptr().cast(), len, libc::MADV_HUGEPAGE) };
        }
        Ok(Self { start, len, allocation: Some((allocation, layout)) })
    }

    /// Moves to an allocation of at least `len` bytes, and takes the first `keep` along.
    #[cold]
    pub fn grow(&mut self, len: usize, keep: usize) -> Result {
        assert!(keep <= self.len.min(len));
        let larger = Self::zeroed(len.max(self.len.saturating_mul(2))).or_else(|_| Self::zeroed(len))?;
        // SAFETY: both blocks hold `keep` bytes, and are distinct.
        unsafe { larger.start.copy_from_nonoverlapping(self.start, keep) };
        *self = larger;
        Ok(())
    }

    #[inline(always)]
    pub fn start(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }
}

impl Default for Block {
    fn default() -> Self {
        #[repr(align(64))]
        struct Line;
        Self { start: NonNull::<Line>::dangling().cast(), len: 0, allocation: None }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if let Some((allocation, layout)) = self.allocation {
            // SAFETY: it was allocated with this layout.
            unsafe { alloc::dealloc(allocation.as_ptr(), layout) };
        }
    }
}

/// The size of one element, refusing at compile time the types that a block cannot hold.
#[inline(always)]
pub(crate) const fn element_size<T>() -> usize {
    const {
        assert!(size_of::<T>() > 0, "an element must not be empty");
        assert!(align_of::<T>() <= LINE, "an element must not need more than 64-byte alignment");
    }
    size_of::<T>()
}
