//! What a task declares that it will touch, and what its body gets for it.
//!
//! | declaration | the body gets | |
//! |---|---|---|
//! | [`Buffer::read`](crate::Buffer::read) | `&[T]`, or `&T` for one index | copied in before |
//! | [`Buffer::write`](crate::Buffer::write) | `&mut [T]`, zeroed | copied out after |
//! | [`Buffer::update`](crate::Buffer::update) | `&mut [T]` | both |
//! | [`Buffer::reach`](crate::Buffer::reach) | [`Reach`] | it gets parts |
//! | [`Buffer::reach_mut`](crate::Buffer::reach_mut) | [`ReachMut`] | it gets and puts parts |
//! | [`Buffer::grid`](crate::Buffer::grid) | [`Rect`] | each instance puts its rectangle |
//! | [`AppendBuffer::append`](crate::AppendBuffer::append) | [`Appender`] | it appends pages |
//! | [`AppendBuffer::pages`](crate::AppendBuffer::pages) | [`Pages`] | it gets pages |
//!
//! A tuple of up to eight declarations gives a tuple of these.
//!
//! # Why this is sound
//! Main memory is touched only through a [`Reach`], and only `Declare::open` makes one. A declaration
//! reports as its *claim* every byte that its reach allows. The graph orders tasks whose claims conflict,
//! `check` refuses conflicts between the instances of one task, and the manager neither moves nor lends out
//! a buffer that a running task claims.
#![allow(unsafe_code)]

mod grid;
mod pages;
mod part;
mod reach;
mod staged;

pub use grid::{Grid, Rect};
pub use pages::{Append, Appender, Pages, ReadPages};
pub use part::{Chunks, Part};
pub use reach::{Reach, ReachMut, Reachable};
pub use staged::{Read, Staged, Update, Write};

pub(crate) use sealed::{Binder, Claim, Declare, Mode, Split};

use crate::{Fault, LOCAL_STORE_BYTES, Result, Spe};

/// One declaration, or a tuple of them. The [module's page](self) lists them.
pub trait Access: Declare {}

impl<A: Declare> Access for A {}

/// What a body gets for the declaration `A`.
pub type View<'a, A> = <A as Declare>::View<'a>;

/// These appear in public bounds, so they are `pub`, but nobody outside can name them.
mod sealed {
    use crate::graph::footprint::Footprints;
    use crate::memory::Memory;
    use crate::{Result, Spe};

    pub trait Declare {
        /// The declaration once it is checked and resolved to addresses. The task's record keeps it.
        type Bound: Copy + 'static;
        type View<'a>;
        /// What `close` needs from `open`.
        type Opened;
        /// Whether `prefetch` is worth a call.
        const PREFETCHES: bool = false;

        fn bind(self, binder: &Binder) -> Result<Self::Bound>;

        fn claims(bound: &Self::Bound, visit: &mut impl FnMut(Claim));

        /// Makes the view, and copies in what is staged.
        ///
        /// # Safety
        /// The bound memory is still in place, and nothing that conflicts with the claims runs during `'a`,
        /// other instances of this task aside. `check` has passed.
        unsafe fn open<'a>(bound: &Self::Bound, spe: &'a Spe) -> Result<(Self::View<'a>, Self::Opened)>;

        /// Copies out what is staged.
        ///
        /// # Safety
        /// As for `open`, which returned `opened` in this same task. The view is gone.
        #[inline(always)]
        unsafe fn close(_opened: Self::Opened, _spe: &Spe) {}

        /// Starts to bring an instance's staged ranges towards this core.
        #[inline(always)]
        fn prefetch(_bound: &Self::Bound, _instance: usize) {}
    }

    pub struct Binder<'a> {
        pub(crate) memory: &'a Memory,
        pub(crate) footprints: &'a Footprints,
    }

    /// The bytes that one declaration may touch, over all instances.
    #[derive(Clone, Copy, Debug)]
    pub struct Claim {
        pub slot: u32,
        pub mode: Mode,
        pub start: usize,
        pub end: usize,
        pub split: Split,
        /// The bytes that it stages in the store, or `None` if the body does the copying.
        pub staged: Option<usize>,
    }

    /// Reads go together, and so do appends. Any other pair conflicts.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Mode {
        Read,
        Write,
        Append,
    }

    /// How an array's instances share a claim.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Split {
        Whole,
        Chunks { bytes: usize },
        Grid,
    }
}

/// Checks that a task's declarations fit the store, and cannot race with each other.
#[inline(always)]
pub(crate) fn check<A: Declare>(bound: &A::Bound, instances: usize) -> Result {
    let (mut bytes, mut all_staged) = (0usize, true);
    A::claims(bound, &mut |claim| {
        bytes = bytes.saturating_add(claim.staged.unwrap_or(0).next_multiple_of(crate::config::LINE));
        all_staged &= claim.staged.is_some();
    });
    if bytes > LOCAL_STORE_BYTES {
        return Err(Fault::StagedTooLarge { bytes }.into());
    }
    // A lone task's staged ranges are separate copies, so they may overlap as they like.
    if all_staged && instances <= 1 { Ok(()) } else { check_overlaps::<A>(bound, instances > 1) }
}

fn check_overlaps<A: Declare>(bound: &A::Bound, shared: bool) -> Result {
    let (mut fault, mut index) = (None, 0);
    A::claims(bound, &mut |a| {
        if shared && a.mode == Mode::Write && a.split == Split::Whole {
            fault = Some(Fault::SharedWrite);
        }
        index += 1;
        let mut other = 0;
        A::claims(bound, &mut |b| {
            other += 1;
            let overlap = other > index && a.slot == b.slot && a.start.max(b.start) < a.end.min(b.end);
            let same_chunks =
                matches!(a.split, Split::Chunks { .. }) && (a.start, a.split) == (b.start, b.split);
            let copies = a.staged.is_some() && b.staged.is_some() && (!shared || same_chunks);
            if overlap && !copies && (a.mode, b.mode) != (Mode::Read, Mode::Read) {
                fault.get_or_insert(Fault::OverlappingAccesses);
            }
        });
    });
    fault.map_or(Ok(()), |fault| Err(fault.into()))
}

macro_rules! declare_tuple {
    ($($A:ident $i:tt),*) => {
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit, reason = "for the empty tuple")]
        impl<$($A: Declare),*> Declare for ($($A,)*) {
            type Bound = ($($A::Bound,)*);
            type View<'a> = ($($A::View<'a>,)*);
            type Opened = ($($A::Opened,)*);
            const PREFETCHES: bool = false $(|| $A::PREFETCHES)*;

            #[inline(always)]
            fn bind(self, binder: &Binder) -> Result<Self::Bound> {
                Ok(($(self.$i.bind(binder)?,)*))
            }

            #[inline(always)]
            fn claims(bound: &Self::Bound, visit: &mut impl FnMut(Claim)) {
                $($A::claims(&bound.$i, visit);)*
            }

            #[inline(always)]
            unsafe fn open<'a>(bound: &Self::Bound, spe: &'a Spe) -> Result<(Self::View<'a>, Self::Opened)> {
                // SAFETY: the caller's promise covers each member.
                let all = unsafe { ($($A::open(&bound.$i, spe)?,)*) };
                Ok((($(all.$i.0,)*), ($(all.$i.1,)*)))
            }

            #[inline(always)]
            unsafe fn close(opened: Self::Opened, spe: &Spe) {
                // SAFETY: the caller's promise covers each member.
                unsafe { $($A::close(opened.$i, spe);)* }
            }

            #[inline(always)]
            fn prefetch(bound: &Self::Bound, instance: usize) {
                $($A::prefetch(&bound.$i, instance);)*
            }
        }
    };
}

declare_tuple!();
declare_tuple!(A 0);
declare_tuple!(A 0, B 1);
declare_tuple!(A 0, B 1, C 2);
declare_tuple!(A 0, B 1, C 2, D 3);
declare_tuple!(A 0, B 1, C 2, D 3, E 4);
declare_tuple!(A 0, B 1, C 2, D 3, E 4, F 5);
declare_tuple!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
declare_tuple!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);
