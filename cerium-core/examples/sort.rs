//! A merge sort for more numbers than a store holds: `cargo run --release --example sort`.
//!
//! First each chunk is sorted. Then each pass merges pairs of sorted runs. An instance makes one chunk of the
//! output, so even the last merge keeps every SPE busy.

use std::ops::Range;

use cerium_core::{Buffer, Reach, ReachMut, Result, Spe, TaskManager};

/// How many numbers one instance sorts, or merges.
pub const CHUNK: usize = 16 * 1024;
const BLOCK: usize = 256;

/// Which parts of two neighbouring runs merge into one chunk of the output. `at` looks up one number.
pub fn sources(
    chunk: usize,
    run: usize,
    len: usize,
    mut at: impl FnMut(usize) -> Result<u32>,
) -> Result<[Range<usize>; 2]> {
    let left = chunk * CHUNK / (2 * run) * (2 * run);
    let (right, end) = (len.min(left + run), len.min(left + 2 * run));
    // A binary search for where each run stands once the output has reached `position`.
    let mut split = |position: usize| -> Result<[usize; 2]> {
        let partner = |i: usize| right + position - i;
        let (mut low, mut high) = (left.max((right + position).saturating_sub(end)), right.min(position));
        while low < high {
            let middle = low.midpoint(high);
            if at(middle)? <= at(partner(middle) - 1)? { low = middle + 1 } else { high = middle }
        }
        Ok([low, partner(low)])
    };
    let (from, to) = (split(chunk * CHUNK)?, split(len.min((chunk + 1) * CHUNK))?);
    Ok([from[0]..to[0], from[1]..to[1]])
}

/// Merges two sorted runs until `output` is full or one is used up, and returns how many it took from each.
/// A run that is empty from the start has ended.
#[inline(never)]
pub fn merge(left: &[u32], right: &[u32], output: &mut [u32]) -> [usize; 2] {
    let (mut i, mut j) = (0, 0);
    if left.is_empty() || right.is_empty() {
        (i, j) = (left.len().min(output.len()), right.len().min(output.len()));
        output[..i + j].copy_from_slice(if right.is_empty() { &left[..i] } else { &right[..j] });
    }
    while i < left.len() && j < right.len() && i + j < output.len() {
        output[i + j] = left[i].min(right[j]);
        let from_left = left[i] <= right[j];
        (i, j) = (i + usize::from(from_left), j + usize::from(!from_left));
    }
    [i, j]
}

fn merge_chunk(spe: &Spe, runs: Reach<u32>, run: usize, output: ReachMut<u32>) -> Result {
    let probe = spe.alloc(1)?;
    let [left, right] =
        sources(spe.index(), run, runs.len(), |i| spe.get(runs, i, probe).map(|()| probe[0]))?;
    let (mut left, mut right) =
        (spe.stream(runs.slice(left)?, BLOCK)?, spe.stream(runs.slice(right)?, BLOCK)?);
    let mut drain = spe.drain(output, BLOCK)?;
    for start in (0..output.len()).step_by(BLOCK) {
        drain.write(BLOCK.min(output.len() - start), |mut block| {
            while !block.is_empty() {
                let [i, j] = merge(left.front(), right.front(), block);
                left.consume(i);
                right.consume(j);
                block = &mut block[i + j..];
            }
        })?;
    }
    Ok(())
}

/// Sorts `data`, using `spare` of the same length. Returns the one of the two that will hold the result.
pub fn sort(manager: &mut TaskManager, mut data: Buffer<u32>, mut spare: Buffer<u32>) -> Result<Buffer<u32>> {
    let len = manager.len(data)?;
    let chunks = len.div_ceil(CHUNK);
    manager.array("sort", chunks, data.update(..).chunks(CHUNK), |_, chunk| {
        chunk.sort_unstable();
        Ok(())
    });
    for run in (0..).map(|pass| CHUNK << pass).take_while(|&run| run < len) {
        let access = (data.reach(..), spare.reach_mut(..).chunks(CHUNK));
        manager
            .array("merge", chunks, access, move |spe, (runs, output)| merge_chunk(spe, runs, run, output));
        (data, spare) = (spare, data);
    }
    Ok(data)
}

fn main() -> Result {
    let mut manager = TaskManager::default();
    let numbers = Vec::from_iter(std::iter::repeat_with(|| fastrand::u32(..)).take(10_000_000));
    let (data, spare) = (manager.buffer_from(&numbers), manager.buffer(numbers.len()));
    let sorted = sort(&mut manager, data, spare)?;
    println!("the least of ten million: {:?}", &manager.read(sorted)?[..5]);
    Ok(())
}

#[test]
fn agrees_with_the_standard_sort() -> Result {
    let (mut manager, mut rng) = (TaskManager::default(), fastrand::Rng::with_seed(1));
    for (len, limit) in [(0, 9), (1, 9), (CHUNK + 1, 9), (4 * CHUNK, 3), (11 * CHUNK + 5, u32::MAX)] {
        let mut numbers = Vec::from_iter((0..len).map(|_| rng.u32(..limit)));
        let (data, spare) = (manager.buffer_from(&numbers), manager.buffer(len));
        let sorted = sort(&mut manager, data, spare)?;
        numbers.sort();
        assert_eq!(manager.read(sorted)?, numbers);
    }
    Ok(())
}
