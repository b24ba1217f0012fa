//! Staged ranges: the runtime copies them in before the body runs, and out after it.

use std::marker::PhantomData;
use std::ops::RangeBounds;
use std::ptr::NonNull;

use bytemuck::Pod;

use super::{Binder, Chunks, Claim, Declare, Mode, Part, Reach, ReachMut};
use crate::{Buffer, Result, Spe};

/// A part of a buffer that is copied whole, so it must fit the store. `D` says in which directions.
#[derive(Clone, Copy, Debug)]
pub struct Staged<T, P, D> {
    buffer: Buffer<T>,
    part: P,
    direction: PhantomData<D>,
}

/// Marks a [`Staged`] range that is copied in.
#[derive(Clone, Copy, Debug)]
pub enum Read {}

/// Marks a [`Staged`] range that is copied out.
#[derive(Clone, Copy, Debug)]
pub enum Write {}

/// Marks a [`Staged`] range that is copied in and out.
#[derive(Clone, Copy, Debug)]
pub enum Update {}

/// Staged declarations.
impl<T: Pod> Buffer<T> {
    /// The body gets a copy of this part, to read.
    #[inline(always)]
    pub fn read<P: Part>(self, part: P) -> Staged<T, P, Read> {
        Staged { buffer: self, part, direction: PhantomData }
    }

    /// The body gets zeros, and what it leaves there replaces this part.
    #[inline(always)]
    pub fn write<P: Part>(self, part: P) -> Staged<T, P, Write> {
        Staged { buffer: self, part, direction: PhantomData }
    }

    /// The body gets a copy of this part, and what it leaves there is copied back.
    #[inline(always)]
    pub fn update<P: Part>(self, part: P) -> Staged<T, P, Update> {
        Staged { buffer: self, part, direction: PhantomData }
    }
}

impl<T, R: RangeBounds<usize>, D> Staged<T, R, D> {
    /// Gives each instance of an array its own `len` elements of the range.
    pub fn chunks(self, len: usize) -> Staged<T, Chunks<R>, D> {
        Staged { buffer: self.buffer, part: Chunks { range: self.part, len }, direction: PhantomData }
    }
}

pub trait Direction {
    const IN: bool;
    const OUT: bool;
    type Borrow<'a, L: ?Sized + 'static>;
    fn lend<L: ?Sized>(local: &mut L) -> Self::Borrow<'_, L>;
}

macro_rules! direction {
    ($Marker:ty, in: $in:literal, out: $out:literal, $($mut:tt)?) => {
        impl Direction for $Marker {
            const IN: bool = $in;
            const OUT: bool = $out;
            type Borrow<'a, L: ?Sized + 'static> = &'a $($mut)? L;

            #[inline(always)]
            fn lend<L: ?Sized + 'static>(local: &mut L) -> Self::Borrow<'_, L> {
                local
            }
        }
    };
}

direction!(Read, in: true, out: false,);
direction!(Write, in: false, out: true, mut);
direction!(Update, in: true, out: true, mut);

impl<T: Pod, P: Part, D: Direction> Declare for Staged<T, P, D> {
    type Bound = P::Place;
    type View<'a> = D::Borrow<'a, P::Local<T>>;
    /// The part in main memory, and its copy in the store.
    type Opened = (*mut T, NonNull<[T]>);
    const PREFETCHES: bool = P::IS_SLICE;

    #[inline(always)]
    fn bind(self, binder: &Binder) -> Result<P::Place> {
        self.part.locate(self.buffer, binder)
    }

    #[inline(always)]
    fn claims(place: &P::Place, visit: &mut impl FnMut(Claim)) {
        visit(P::claim::<T>(place, if D::OUT { Mode::Write } else { Mode::Read }));
    }

    #[inline(always)]
    unsafe fn open<'a>(place: &P::Place, spe: &'a Spe) -> Result<(Self::View<'a>, Self::Opened)> {
        let (main, len) = P::share::<T>(place, spe.index());
        let local = if D::IN { spe.alloc_stale::<T>(len)? } else { spe.alloc(len)? };
        if D::IN {
            // SAFETY: the share lies within the claim.
            spe.stage_in(unsafe { Reach::<T>::new(main, len, None) }, local);
        }
        let mut local = NonNull::from(local);
        // SAFETY: it is the slice that we just held, and `close` uses the pointer only once the view is gone.
        Ok((D::lend(P::local(unsafe { local.as_mut() })), (main, local)))
    }

    #[inline(always)]
    unsafe fn close((main, local): Self::Opened, spe: &Spe) {
        if D::OUT {
            // SAFETY: the share lies within the claim, and is this instance's alone. The view is gone.
            let (main, local) = unsafe { (ReachMut::new(main, local.len(), None), local.as_ref()) };
            spe.stage_out(main, local);
        }
    }

    #[inline(always)]
    fn prefetch(place: &P::Place, instance: usize) {
        let (main, len) = P::share::<T>(place, instance);
        super::reach::prefetch(main.cast(), (len * size_of::<T>()).min(PREFETCH_BYTES));
    }
}

/// A core has room for few misses at once, so asking for more would hold it up for as long as the copy does.
const PREFETCH_BYTES: usize = 1024;
