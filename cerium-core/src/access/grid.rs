//! Grids: a row-major picture or matrix, of which each instance of an array owns one rectangle.

use bytemuck::Pod;

use super::part::Extent;
use super::{Binder, Claim, Declare, Mode, ReachMut, Split};
use crate::{Buffer, Fault, Result, Rows, Spe};

/// A 2D buffer cut into rectangles, which are numbered row by row and cut short at the edges.
#[derive(Clone, Copy, Debug)]
pub struct Grid<T> {
    buffer: Buffer<T>,
    size: [usize; 2],
    rect: [usize; 2],
}

/// Grid declarations.
impl<T: Pod> Buffer<T> {
    /// Takes the buffer as `size` = `[width, height]` elements, and gives instance `i` the `i`th [`Rect`] of
    /// `rect` = `[width, height]`.
    pub fn grid(self, size: [usize; 2], rect: [usize; 2]) -> Grid<T> {
        Grid { buffer: self, size, rect }
    }
}

impl<T> Grid<T> {
    /// How many rectangles there are across and down: the shape for the array.
    pub fn shape(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.size[axis].div_ceil(self.rect[axis].max(1)))
    }
}

/// One instance's rectangle of a [`Grid`], for [`Spe::put_rect`] and [`Spe::get_rect`].
#[derive(Clone, Copy, Debug)]
pub struct Rect<'a, T> {
    /// From its first element to its last. Between its rows lie other instances' elements, so this is private.
    span: ReachMut<'a, T>,
    stride: usize,
    origin: [usize; 2],
    size: [usize; 2],
}

impl<T> Rect<'_, T> {
    /// The column and row of its first element.
    pub fn origin(&self) -> [usize; 2] {
        self.origin
    }

    /// Its width and height. Past the grid's end, both are zero.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    fn rows(&self, local_stride: usize) -> Rows {
        Rows { width: self.size[0], height: self.size[1], main_stride: self.stride, local_stride }
    }
}

impl<T: Pod> Declare for Grid<T> {
    type Bound = (Extent, Self);
    type View<'a> = Rect<'a, T>;
    type Opened = ();

    fn bind(self, binder: &Binder) -> Result<Self::Bound> {
        if self.rect.contains(&0) {
            return Err(Fault::Zero("a rectangle's width and height").into());
        }
        Ok((Extent::new(self.buffer, ..self.size[0].saturating_mul(self.size[1]), binder)?, self))
    }

    fn claims((extent, _): &Self::Bound, visit: &mut impl FnMut(Claim)) {
        visit(Claim { split: Split::Grid, staged: None, ..extent.claim::<T>(Mode::Write) });
    }

    unsafe fn open<'a>((extent, grid): &Self::Bound, spe: &'a Spe) -> Result<(Rect<'a, T>, ())> {
        let [across, down] = grid.shape();
        let (mut origin, mut size) = ([0; 2], [0; 2]);
        if spe.index() < across * down {
            origin = [spe.index() % across * grid.rect[0], spe.index() / across * grid.rect[1]];
            size = [0, 1].map(|axis| grid.rect[axis].min(grid.size[axis] - origin[axis]));
        }
        let stride = grid.size[0];
        // SAFETY: this is the claim. Only this instance's rows are ever copied, and rectangles are disjoint.
        let whole = unsafe { ReachMut::new(extent.start.cast(), extent.len, None) };
        Ok((Rect { span: whole.slice(origin[1] * stride + origin[0]..)?, stride, origin, size }, ()))
    }
}

/// Transfers of a grid's rectangles. In the store, a rectangle's rows start `local_stride` elements apart.
impl Spe<'_> {
    /// Copies this instance's rectangle in.
    #[inline(always)]
    pub fn get_rect<T: Pod>(&self, rect: Rect<T>, local: &mut [T], local_stride: usize) -> Result {
        self.get_2d(rect.span, 0, local, rect.rows(local_stride))
    }

    /// Copies this instance's rectangle out.
    #[inline(always)]
    pub fn put_rect<T: Pod>(&self, rect: Rect<T>, local: &[T], local_stride: usize) -> Result {
        self.put_2d(rect.span, 0, local, rect.rows(local_stride))
    }

    /// Like [`put_rect`](Self::put_rect), but past the caches where the CPU can. That is quicker for memory
    /// that is not near, and is not read again soon.
    #[inline(always)]
    pub fn stream_rect<T: Pod>(&self, rect: Rect<T>, local: &[T], local_stride: usize) -> Result {
        self.put_rows(rect.span, 0, local, rect.rows(local_stride), ReachMut::stream_rows_from)
    }
}
