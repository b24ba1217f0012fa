//! Typed buffers in main memory, and the PPE's access to them.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::{fmt, slice};

use bytemuck::Pod;

use super::block::element_size;
use super::{Handle, unique};
use crate::{Fault, Result, TaskManager};

/// A handle to an array of `T` in main memory, aligned to 64 bytes.
///
/// The manager owns the memory until [`TaskManager::free`], or until it is dropped.
#[derive(Clone, Copy)]
pub struct Buffer<T> {
    pub(crate) handle: Handle,
    element: PhantomData<fn() -> T>,
}

impl<T> PartialEq for Buffer<T> {
    fn eq(&self, other: &Self) -> bool {
        self.handle == other.handle
    }
}

impl<T> Eq for Buffer<T> {}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Buffer({})", self.handle.slot)
    }
}

/// Main memory. A call that touches a buffer first waits, if submitted tasks would conflict with it.
impl TaskManager {
    /// A new buffer of `len` zeros.
    ///
    /// # Panics
    /// If memory runs out. To get an error instead, [`resize`](Self::resize) an empty buffer.
    pub fn buffer<T: Pod>(&mut self, len: usize) -> Buffer<T> {
        let buffer = Buffer { handle: self.memory.insert(None), element: PhantomData };
        self.resize(buffer, len).unwrap_or_else(|error| panic!("{error}"));
        buffer
    }

    /// A new buffer that holds a copy of `data`.
    ///
    /// # Panics
    /// If memory runs out.
    pub fn buffer_from<T: Pod>(&mut self, data: &[T]) -> Buffer<T> {
        let buffer = self.buffer(0);
        self.extend(buffer, data).unwrap_or_else(|error| panic!("{error}"));
        buffer
    }

    /// How many elements the buffer has.
    pub fn len<T: Pod>(&self, buffer: Buffer<T>) -> Result<usize> {
        Ok(self.memory.get(buffer.handle)?.bytes / element_size::<T>())
    }

    /// Cuts the buffer to `len` elements, or adds zeros. Like a `Vec`, it keeps spare room.
    pub fn resize<T: Pod>(&mut self, buffer: Buffer<T>, len: usize) -> Result {
        let old_len = self.len(buffer)?;
        if len == old_len {
            return Ok(());
        }
        self.wait_to_change(buffer.handle)?;
        let slot = self.memory.change(buffer.handle)?;
        let (old, new) = (slot.bytes, len.saturating_mul(size_of::<T>()));
        if new > slot.block.len() {
            slot.block.grow(new, old)?;
            slot.used = old;
        }
        let stale = new.min(slot.used).saturating_sub(old);
        // SAFETY: `old + stale` is within the block, and no task is using the buffer.
        unsafe { slot.block.start().add(old).write_bytes(0, stale) };
        (slot.bytes, slot.used, slot.layout) = (new, slot.used.max(new), unique());
        Ok(())
    }

    /// Adds `data` at the buffer's end, and returns the index of its first element there.
    pub fn extend<T: Pod>(&mut self, buffer: Buffer<T>, data: &[T]) -> Result<usize> {
        self.wait_to_change(buffer.handle)?;
        let start = self.len(buffer)?;
        self.resize(buffer, start + data.len())?;
        self.write(buffer)?[start..].copy_from_slice(data);
        Ok(start)
    }

    /// Gives the buffer's memory back. Its handles become stale.
    pub fn free<T: Pod>(&mut self, buffer: Buffer<T>) -> Result {
        self.wait_to_change(buffer.handle)?;
        self.memory.remove(buffer.handle)
    }

    /// The buffer's contents, after every submitted task that writes it.
    pub fn read<T: Pod>(&mut self, buffer: Buffer<T>) -> Result<&[T]> {
        if self.is_written(buffer.handle)? {
            self.wait()?;
        }
        self.peek(buffer)
    }

    /// Like [`read`](Self::read), but it borrows the manager shared, and fails instead of waiting.
    pub fn peek<T: Pod>(&self, buffer: Buffer<T>) -> Result<&[T]> {
        if self.is_written(buffer.handle)? {
            return Err(Fault::Busy.into());
        }
        let slot = self.memory.get(buffer.handle)?;
        // SAFETY: the bytes are initialised and aligned, and any bytes are a `T`. No running task writes them,
        // and none can start while the manager is borrowed.
        Ok(unsafe { slice::from_raw_parts(slot.block.start().cast(), slot.bytes / size_of::<T>()) })
    }

    /// The buffer's contents to change, after every submitted task that uses it.
    pub fn write<T: Pod>(&mut self, buffer: Buffer<T>) -> Result<&mut [T]> {
        self.wait_to_change(buffer.handle)?;
        let slot = self.memory.change(buffer.handle)?;
        // SAFETY: as in `peek`, and no running task reads them either.
        Ok(unsafe { slice::from_raw_parts_mut(slot.block.start().cast(), slot.bytes / size_of::<T>()) })
    }
}
