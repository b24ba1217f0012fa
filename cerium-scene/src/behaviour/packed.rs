//! A game's own values as bytes, so that DMA can carry them though they are not `Pod`.
//!
//! A value is packed behind a *tag*, a 64-bit hash of its type. Unpacking is sound because:
//!
//! - Only [`pack`] writes a tag, and always with a whole value of that type behind it.
//! - Only `behaviour` and `scene::acting` hold these bytes. They copy a packed value whole or zero its tag, and
//!   unpack only from where a value starts. A game never sees the bytes, nor the buffers' handles.
//! - Two types of one program share a tag by a chance of one in 2^64.
//! - [`Data`] is `Copy + Send + Sync + 'static`, so a copy of its bytes is as good as it, on any thread.
//! - A value's padding is uninitialised, which bytes must not be. [`freeze`] mends that after each write.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::limits;

/// What an actor's data, a fact or a message may be: any type with `#[derive(Clone, Copy)]` that borrows nothing,
/// of up to [`limits::DATA_BYTES`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot travel to an SPE's local store",
    note = "it needs `#[derive(Clone, Copy)]`, so it cannot hold a `Vec`, a `String` or a borrow"
)]
pub trait Data: Copy + Send + Sync + 'static {}

impl<T: Copy + Send + Sync + 'static> Data for T {}

/// No packed value is longer: a game's own, and what we keep beside it.
pub const MOST_BYTES: usize = limits::DATA_BYTES + 256;

#[derive(Clone, Copy)]
#[repr(C)]
struct Packed<T> {
    tag: u64,
    value: T,
}

/// Refuses a type that is too large, when the game is compiled.
pub const fn check<T>() {
    const {
        assert!(
            size_of::<T>() <= limits::DATA_BYTES,
            "an actor's data, a fact or a message has at most 1,024 bytes"
        );
    }
}

/// How many bytes a packed `T` has.
pub const fn size<T>() -> usize {
    const { assert!(size_of::<Packed<T>>() <= MOST_BYTES && align_of::<T>() <= 64) }
    size_of::<Packed<T>>()
}

/// Never zero. It folds to a constant.
#[inline(always)]
fn tag<T: Data>() -> u64 {
    FixedState::default().hash_one(TypeId::of::<T>()).max(1)
}

/// Whether the bytes start with a packed `T`.
#[inline(always)]
pub fn holds<T: Data>(bytes: &[u8]) -> bool {
    bytes.len() >= size::<T>() && bytes.starts_with(&tag::<T>().to_ne_bytes())
}

/// Writes a value at the start of `bytes`.
#[inline(always)]
pub fn pack<T: Data>(value: T, bytes: &mut [u8]) {
    let bytes = &mut bytes[..size::<T>()];
    // SAFETY: the slice is as long as the value.
    unsafe { bytes.as_mut_ptr().cast::<Packed<T>>().write_unaligned(Packed { tag: tag::<T>(), value }) };
    freeze(bytes);
}

/// Writes a value at the end of `bytes`.
pub fn push<T: Data>(value: T, bytes: &mut Vec<u8>) {
    let start = bytes.len();
    bytes.resize(start + size::<T>(), 0);
    pack(value, &mut bytes[start..]);
}

/// The value at the start of `bytes`, if it is a `T`.
#[inline(always)]
pub fn unpack<T: Data>(bytes: &[u8]) -> Option<T> {
    // SAFETY: the tag says that a whole `T` follows; see the module's page.
    holds::<T>(bytes).then(|| unsafe { bytes.as_ptr().cast::<Packed<T>>().read_unaligned().value })
}

/// The same in place, if it is aligned too. [`freeze`] the bytes before they are next copied.
#[inline(always)]
pub fn lend<T: Data>(bytes: &mut [u8]) -> Option<&mut T> {
    let is_there = holds::<T>(bytes);
    let packed = bytes.as_mut_ptr().cast::<Packed<T>>();
    // SAFETY: as in `unpack`, and the result borrows the bytes.
    (is_there && packed.is_aligned()).then(|| unsafe { &mut (*packed).value })
}

/// Leaves no value at the start of `bytes`.
pub fn erase(bytes: &mut [u8]) {
    bytes[..size_of::<u64>()].fill(0);
}

/// Makes any padding count as initialised. It costs no instruction.
#[inline(always)]
pub fn freeze(bytes: &mut [u8]) {
    // SAFETY: it does nothing. The compiler must take it to have written the padding with what the memory holds.
    unsafe { std::arch::asm!("/* {} */", in(reg) bytes.as_mut_ptr(), options(nostack, preserves_flags)) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_comes_back_only_whole_and_as_its_own_type() {
        let (value, mut bytes) = ((true, Some('x'), "text"), vec![0]);
        push(value, &mut bytes);
        assert_eq!(unpack(&bytes[1..]), Some(value));
        assert_eq!(unpack::<(bool, Option<char>, &str)>(&bytes[1..bytes.len() - 1]), None);
        assert_eq!((unpack::<u8>(&bytes[1..]), unpack::<()>(&bytes[1..])), (None, None));
        erase(&mut bytes[1..]);
        assert_eq!(unpack::<(bool, Option<char>, &str)>(&bytes[1..]), None);
    }
}
