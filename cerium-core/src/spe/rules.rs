//! The real Cell's limits, which Cell-rules mode holds a body's own transfers to.

use crate::{Fault, Result};

const QUADWORD: usize = 16;
const MAX_TRANSFER: usize = 16 * 1024;
const MAX_LIST: usize = 2048;
pub(super) const MAX_QUEUED: usize = 16;

/// A rule of the Cell that a task broke. Each message says what to do about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// A transfer is of a size that the Cell cannot move.
    #[error("a transfer is 1, 2, 4 or 8 bytes, or a multiple of 16, and this one is {bytes}; pad it")]
    Size {
        /// Its size.
        bytes: usize,
    },
    /// A transfer is over 16 KB.
    #[error("a transfer is at most {MAX_TRANSFER} bytes, and this one is {bytes}; split it, or use a list")]
    TooLarge {
        /// Its size.
        bytes: usize,
    },
    /// A transfer starts at an address that does not suit its size.
    #[error(
        "a transfer of {bytes} bytes must start on a multiple of {align}, but in {side} this one starts \
         {past} bytes past one; round its offset down"
    )]
    Alignment {
        /// Its size.
        bytes: usize,
        /// What its addresses must be multiples of.
        align: usize,
        /// The end that is not.
        side: &'static str,
        /// By how many bytes.
        past: usize,
    },
    /// A transfer has over 2,048 pieces.
    #[error("a list or a 2D transfer has at most {MAX_LIST} pieces; split it")]
    ListTooLong,
    /// Sixteen transfers are in flight already.
    #[error("the DMA queue holds {MAX_QUEUED} commands, and is full; wait for a tag first")]
    QueueFull,
    /// A body allocated.
    #[error("an SPE has no heap, and the body used {bytes} bytes of it; take them from `Spe::alloc`")]
    Heap {
        /// How much.
        bytes: usize,
    },
}

impl From<Violation> for crate::Error {
    fn from(violation: Violation) -> Self {
        Fault::CellRule(violation).into()
    }
}

/// Checks piece number `index` of a transfer, which starts at these byte addresses.
pub(super) fn check_piece(index: usize, main: usize, local: usize, bytes: usize) -> Result {
    let align = match bytes {
        _ if index >= MAX_LIST => return Err(Violation::ListTooLong.into()),
        0 => return Ok(()),
        1 | 2 | 4 | 8 => bytes,
        _ if bytes > MAX_TRANSFER => return Err(Violation::TooLarge { bytes }.into()),
        _ if bytes.is_multiple_of(QUADWORD) => QUADWORD,
        _ => return Err(Violation::Size { bytes }.into()),
    };
    for (side, address) in [("main memory", main), ("the local store", local)] {
        if !address.is_multiple_of(align) {
            return Err(Violation::Alignment { bytes, align, side, past: address % align }.into());
        }
    }
    Ok(())
}
