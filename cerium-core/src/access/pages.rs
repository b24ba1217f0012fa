//! Append buffers, as tasks see them: some append pages, and later ones read them.

use std::cell::RefCell;
use std::sync::{Arc, MutexGuard, RwLockReadGuard};

use bytemuck::Pod;

use super::{Binder, Claim, Declare, Mode, Reach, ReachMut, Split};
use crate::memory::block::element_size;
use crate::memory::pool::{Lane, Page, Pool, Stock};
use crate::spe::dma::Local;
use crate::{AppendBuffer, Fault, PageAddress, Result, Spe};

/// The declaration that a task appends to an [`AppendBuffer`].
#[derive(Clone, Copy, Debug)]
pub struct Append(AppendBuffer);

/// The declaration that a task reads an [`AppendBuffer`].
#[derive(Clone, Copy, Debug)]
pub struct ReadPages(AppendBuffer);

/// Declarations.
impl AppendBuffer {
    /// The body gets an [`Appender`]. Tasks that append do not wait for each other.
    pub fn append(self) -> Append {
        Append(self)
    }

    /// The body gets the [`Pages`] of all the tasks submitted before it.
    pub fn pages(self) -> ReadPages {
        ReadPages(self)
    }
}

#[derive(Clone, Copy)]
pub struct BoundPool {
    pool: *const Pool,
    slot: u32,
}

impl BoundPool {
    fn new(AppendBuffer { handle }: AppendBuffer, binder: &Binder) -> Result<Self> {
        let pool = binder.memory.get(handle)?.pool.as_ref().ok_or(Fault::StaleBuffer)?;
        Ok(Self { pool: Arc::as_ptr(pool), slot: handle.slot })
    }

    /// For ordering, the whole pool counts as one byte.
    fn claim(&self, mode: Mode) -> Claim {
        Claim { slot: self.slot, mode, start: 0, end: 1, split: Split::Whole, staged: None }
    }
}

/// A running task's leave to [`append`](Spe::append) pages.
pub struct Appender<'a> {
    pool: &'a Pool,
    lane: RefCell<MutexGuard<'a, Lane>>,
}

impl Declare for Append {
    type Bound = BoundPool;
    type View<'a> = Appender<'a>;
    type Opened = ();

    fn bind(self, binder: &Binder) -> Result<BoundPool> {
        BoundPool::new(self.0, binder)
    }

    fn claims(bound: &BoundPool, visit: &mut impl FnMut(Claim)) {
        visit(bound.claim(Mode::Append));
    }

    unsafe fn open<'a>(bound: &BoundPool, spe: &'a Spe) -> Result<(Appender<'a>, ())> {
        // SAFETY: the caller promises that the pool is still in place.
        let pool = unsafe { &*bound.pool };
        Ok((Appender { pool, lane: RefCell::new(pool.open_lane(spe.core.id)) }, ()))
    }
}

/// Appending.
impl Spe<'_> {
    /// Copies `local` out as a new page, and lists it in `bin`.
    #[inline]
    pub fn append<T: Pod>(&self, to: &Appender, bin: usize, local: &[T]) -> Result<PageAddress> {
        let bins = to.pool.bins();
        if bin >= bins {
            return Err(Fault::NoSuchBin { bin, bins }.into());
        }
        let address = self.append_unlisted(to, local)?;
        let page = Page { address, bytes: size_of_val(local) as u32, bin };
        to.lane.borrow_mut().list((self.run.turn(self.task), self.index()), page);
        Ok(address)
    }

    /// Copies `local` out as a new page, which only its address leads to.
    #[inline(always)]
    pub fn append_unlisted<T: Pod>(&self, to: &Appender, local: &[T]) -> Result<PageAddress> {
        // Being in the store also bounds the page's size.
        Local::of(self, local)?;
        let (address, start) = to.pool.reserve(&mut to.lane.borrow_mut(), size_of_val(local))?;
        let bytes: &[u8] = bytemuck::cast_slice(local);
        // The pages after this one follow it, and writing a line that is far away waits as reading does.
        super::reach::prefetch(start.wrapping_add(4096), bytes.len());
        // SAFETY: the pool gave these bytes to this lane alone, and readers wait for appenders.
        self.stage_out(unsafe { ReachMut::new(start, bytes.len(), None) }, bytes);
        Ok(address)
    }
}

/// An append buffer's pages, for a running task to [`get`](Spe::get) from.
pub struct Pages<'a> {
    stock: RwLockReadGuard<'a, Stock>,
}

impl Declare for ReadPages {
    type Bound = BoundPool;
    type View<'a> = Pages<'a>;
    type Opened = ();

    fn bind(self, binder: &Binder) -> Result<BoundPool> {
        BoundPool::new(self.0, binder)
    }

    fn claims(bound: &BoundPool, visit: &mut impl FnMut(Claim)) {
        visit(bound.claim(Mode::Read));
    }

    unsafe fn open<'a>(bound: &BoundPool, _spe: &'a Spe) -> Result<(Pages<'a>, ())> {
        // SAFETY: the caller promises that the pool is still in place.
        Ok((Pages { stock: unsafe { &*bound.pool }.open_stock() }, ()))
    }
}

impl Pages<'_> {
    /// The pages of one bin, in submission order: by task, then instance, then call.
    #[inline]
    pub fn bin<T: Pod>(&self, bin: usize) -> Result<impl ExactSizeIterator<Item = Reach<'_, T>> + Clone> {
        Ok(self.stock.bin(bin)?.iter().map(|page| {
            let whole =
                self.at(page.address).and_then(|rest| rest.slice(..page.bytes as usize / size_of::<T>()));
            whole.expect("a listed page lies in the pool")
        }))
    }

    /// The page at `address`. Its length is not kept, so the reach runs on past it, over unspecified bytes.
    #[inline(always)]
    pub fn at<T: Pod>(&self, address: PageAddress) -> Result<Reach<'_, T>> {
        let Some((start, bytes)) = self.stock.locate(address) else { return Err(Fault::NoSuchPage.into()) };
        // SAFETY: the bytes lie in one slab, which began as zeros, and no appender runs beside a reader.
        Ok(unsafe { Reach::new(start.cast(), bytes / element_size::<T>(), None) })
    }
}
