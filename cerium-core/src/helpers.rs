//! Whole-buffer work in one call. Each helper is a task array whose instances stream a stripe of the data.

use bytemuck::Pod;

use crate::{Buffer, Fault, Result, Submitted, TaskManager};

/// A block is what the body works on at once. Small ones stay in the nearest cache.
const BLOCK_BYTES: usize = 2048;

/// A stripe is one instance's share. Its length depends on the data alone, never on the number of SPEs, so a
/// reduction gives the same bits everywhere.
#[derive(Clone, Copy)]
struct Stripes {
    block: usize,
    len: usize,
    count: usize,
}

impl Stripes {
    fn new(elements: usize, element_bytes: usize) -> Self {
        const WANTED: usize = 256;
        let block = (BLOCK_BYTES / element_bytes).max(1);
        let len = elements.div_ceil(WANTED).max(1).next_multiple_of(block);
        Self { block, len, count: elements.div_ceil(len) }
    }
}

/// Helpers that split the data to fit the store, and double-buffer it.
impl TaskManager {
    /// Sets `output[i] = f(input[i])`. To change a buffer in place, use [`stream`](Self::stream).
    pub fn map<T: Pod, U: Pod>(
        &mut self,
        name: &'static str,
        input: Buffer<T>,
        output: Buffer<U>,
        f: impl Fn(T) -> U + Copy + Send + Sync + 'static,
    ) -> Result<Submitted<'_>> {
        let Stripes { block, len, count } =
            Stripes::new(self.common_len(input, output)?, size_of::<T>().max(size_of::<U>()));
        let access = (input.reach(..).chunks(len), output.reach_mut(..).chunks(len));
        Ok(self.array(name, count, access, move |spe, (input, output)| {
            let (mut input, mut output) = (spe.stream(input, block)?, spe.drain(output, block)?);
            while let Some(xs) = input.next_block() {
                output.write(xs.len(), |ys| ys.iter_mut().zip(xs).for_each(|(y, &x)| *y = f(x)))?;
            }
            Ok(())
        }))
    }

    /// Sets `output[i] = f(left[i], right[i])`.
    pub fn zip<T: Pod, U: Pod, V: Pod>(
        &mut self,
        name: &'static str,
        (left, right): (Buffer<T>, Buffer<U>),
        output: Buffer<V>,
        f: impl Fn(T, U) -> V + Copy + Send + Sync + 'static,
    ) -> Result<Submitted<'_>> {
        self.common_len(left, right)?;
        let largest = size_of::<T>().max(size_of::<U>()).max(size_of::<V>());
        let Stripes { block, len, count } = Stripes::new(self.common_len(left, output)?, largest);
        let access =
            (left.reach(..).chunks(len), right.reach(..).chunks(len), output.reach_mut(..).chunks(len));
        Ok(self.array(name, count, access, move |spe, (left, right, output)| {
            let (mut left, mut right) = (spe.stream(left, block)?, spe.stream(right, block)?);
            let mut output = spe.drain(output, block)?;
            while let (Some(xs), Some(ys)) = (left.next_block(), right.next_block()) {
                let pairs = xs.iter().zip(ys);
                output
                    .write(xs.len(), |zs| zs.iter_mut().zip(pairs).for_each(|(z, (&x, &y))| *z = f(x, y)))?;
            }
            Ok(())
        }))
    }

    /// Changes a buffer in place, block by block. `f` gets the index of a block's first element, and the block.
    pub fn stream<T: Pod>(
        &mut self,
        name: &'static str,
        buffer: Buffer<T>,
        f: impl Fn(usize, &mut [T]) + Copy + Send + Sync + 'static,
    ) -> Result<Submitted<'_>> {
        let Stripes { block, len, count } = Stripes::new(self.len(buffer)?, size_of::<T>());
        Ok(self.array(name, count, buffer.reach_mut(..).chunks(len), move |spe, stripe| {
            let (mut input, mut output) = (spe.stream(stripe, block)?, spe.drain(stripe, block)?);
            let mut offset = spe.index() * len;
            while let Some(old) = input.next_block() {
                output.write(old.len(), |new| {
                    new.copy_from_slice(old);
                    f(offset, new);
                })?;
                offset += old.len();
            }
            Ok(())
        }))
    }

    /// Combines `f` of every element into one value, in order, and waits for it.
    ///
    /// `combine` must be associative, and `identity` must change nothing that it is combined with.
    pub fn reduce<T: Pod, U: Pod + Send + Sync>(
        &mut self,
        name: &'static str,
        input: Buffer<T>,
        identity: U,
        f: impl Fn(T) -> U + Copy + Send + Sync + 'static,
        combine: impl Fn(U, U) -> U + Copy + Send + Sync + 'static,
    ) -> Result<U> {
        self.refuse_while_recording()?;
        let Stripes { block, len, count } = Stripes::new(self.len(input)?, size_of::<T>());
        let parts = self.buffer::<U>(count);
        self.array(
            name,
            count,
            (input.reach(..).chunks(len), parts.write(..).chunks(1)),
            move |spe, (input, part)| {
                let (mut input, mut sum) = (spe.stream(input, block)?, identity);
                while let Some(xs) = input.next_block() {
                    sum = xs.iter().map(|&x| f(x)).fold(sum, combine);
                }
                part[0] = sum;
                Ok(())
            },
        );
        let total = self.read(parts).map(|parts| parts.iter().copied().fold(identity, combine));
        self.free(parts)?;
        total
    }

    fn common_len<T: Pod, U: Pod>(&self, a: Buffer<T>, b: Buffer<U>) -> Result<usize> {
        let (a, b) = (self.len(a)?, self.len(b)?);
        if a == b { Ok(a) } else { Err(Fault::UnequalLengths(a, b).into()) }
    }
}
