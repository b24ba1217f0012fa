//! Task records: each task's declarations and body, packed end to end with their types erased.
#![allow(unsafe_code)]

use crate::access::{Claim, Declare};
use crate::config::LINE;
use crate::memory::block::Block;
use crate::spe::heap;
use crate::{Body, Result, Spe};

/// What can be done with a record of one type. Each function takes a pointer to such a record.
pub(crate) struct Code {
    run: unsafe fn(*const u8, &Spe) -> Result,
    claims: unsafe fn(*const u8, &mut Vec<Claim>),
    prefetch: Option<unsafe fn(*const u8, usize)>,
}

struct Typed<A: Declare, F> {
    bound: A::Bound,
    body: F,
}

impl<A: Declare, F: Body<A>> Typed<A, F> {
    const CODE: Code = Code {
        run: Self::run,
        claims: Self::claims,
        prefetch: if A::PREFETCHES { Some(Self::prefetch) } else { None },
    };

    /// Read, execute, write.
    unsafe fn run(record: *const u8, spe: &Spe) -> Result {
        // SAFETY: `Record` pairs this code with a record of this type; `Record::run`'s caller promises the rest.
        unsafe {
            let Self { bound, body } = &*record.cast();
            let (view, opened) = A::open(bound, spe)?;
            heap::inside_task(|| body(spe, view))?;
            A::close(opened, spe);
        }
        Ok(())
    }

    unsafe fn claims(record: *const u8, claims: &mut Vec<Claim>) {
        // SAFETY: `Record` pairs this code with a record of this type.
        A::claims(unsafe { &(*record.cast::<Self>()).bound }, &mut |claim| claims.push(claim));
    }

    unsafe fn prefetch(record: *const u8, instance: usize) {
        // SAFETY: `Record` pairs this code with a record of this type.
        A::prefetch(unsafe { &(*record.cast::<Self>()).bound }, instance);
    }
}

#[derive(Default)]
pub(crate) struct Records {
    block: Block,
    used: usize,
    /// Each record's code, and its offset in the block.
    index: Vec<(&'static Code, usize)>,
}

impl Records {
    #[inline(always)]
    pub fn push<A: Declare, F: Body<A>>(&mut self, bound: A::Bound, body: F) -> Result {
        const { assert!(align_of::<F>() <= LINE, "a body must not need more than 64-byte alignment") };
        let offset = self.used.next_multiple_of(align_of::<Typed<A, F>>());
        let end = offset + size_of::<Typed<A, F>>();
        if end > self.block.len() {
            self.block.grow(end.max(4096), self.used)?;
        }
        // SAFETY: the place is inside the block, aligned and unused. The body is `Send + Sync + 'static`, so any
        // thread may call it at any time; `Copy` only means that never dropping it leaks nothing.
        unsafe { self.block.start().add(offset).cast::<Typed<A, F>>().write(Typed { bound, body }) };
        self.used = end;
        self.index.push((const { &Typed::<A, F>::CODE }, offset));
        Ok(())
    }

    #[inline(always)]
    pub fn get(&self, task: u32) -> Record<'_> {
        let (code, offset) = self.index[task as usize];
        Record { code, data: self.block.start().wrapping_add(offset) }
    }

    pub fn clear(&mut self) {
        self.used = 0;
        self.index.clear();
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    code: &'a Code,
    data: *const u8,
}

impl Record<'_> {
    /// Runs one instance.
    ///
    /// # Safety
    /// As for [`Declare::open`]. No other thread is running the same instance.
    #[inline(always)]
    pub unsafe fn run(self, spe: &Spe) -> Result {
        // SAFETY: `push` paired the code with the data, and the caller promises the rest.
        unsafe { (self.code.run)(self.data, spe) }
    }

    /// Replaces `claims` with this task's.
    #[inline(always)]
    pub fn claims(self, claims: &mut Vec<Claim>) {
        claims.clear();
        // SAFETY: `push` paired the code with the data.
        unsafe { (self.code.claims)(self.data, claims) }
    }

    #[inline(always)]
    pub fn prefetch(self, instance: usize) {
        if let Some(prefetch) = self.code.prefetch {
            // SAFETY: `push` paired the code with the data.
            unsafe { prefetch(self.data, instance) }
        }
    }
}
