//! Counts the lines and words of a file of any size: `cargo run --release --example word_count FILE`.
//!
//! Each instance streams one stripe of the text through its store, double-buffered.

use bytemuck::{Pod, Zeroable};
use cerium_core::{Buffer, Result, TaskManager};

/// How many bytes one instance counts.
pub const STRIPE: usize = 256 * 1024;
const BLOCK: usize = 2048;

/// The lines and words of some text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Counts {
    lines: u64,
    words: u64,
}

impl Counts {
    /// Those of both texts.
    pub fn plus(self, other: Self) -> Self {
        Self { lines: self.lines + other.lines, words: self.words + other.words }
    }
}

/// Counts the lines that end in `text`, and the words that start in it. `before` is the byte before it.
#[inline(never)]
pub fn count(before: u8, text: &[u8]) -> Counts {
    let Some(&first) = text.first() else { return Counts::default() };
    let space = |byte: u8| (byte == b' ') | (b'\t'..=b'\r').contains(&byte);
    let mut counts = Counts { lines: (first == b'\n').into(), words: (space(before) & !space(first)).into() };
    // Short runs can be counted in bytes, which the compiler does many at a time.
    for (befores, bytes) in text.chunks(128).zip(text[1..].chunks(128)) {
        let (mut lines, mut words) = (0u8, 0u8);
        for (&before, &byte) in befores.iter().zip(bytes) {
            lines += u8::from(byte == b'\n');
            words += u8::from(space(before) & !space(byte));
        }
        counts = counts.plus(Counts { lines: lines.into(), words: words.into() });
    }
    counts
}

/// Counts all of `text`, a stripe to each instance.
pub fn word_count(manager: &mut TaskManager, text: Buffer<u8>) -> Result<Counts> {
    let stripes = manager.len(text)?.div_ceil(STRIPE);
    let counts = manager.buffer::<Counts>(stripes);
    manager.array("count", stripes, (text.reach(..), counts.write(..).chunks(1)), |spe, (text, counts)| {
        let start = spe.index() * STRIPE;
        // A word may have begun in the stripe before.
        let before = spe.alloc_one::<[u8; 1]>()?;
        if start == 0 {
            before.fill(b' ')
        } else {
            spe.get(text, start - 1, before)?
        }
        let mut stream = spe.stream(text.slice(start..text.len().min(start + STRIPE))?, BLOCK)?;
        while let Some(block) = stream.next_block() {
            counts[0] = counts[0].plus(count(before[0], block));
            before[0] = block[block.len() - 1];
        }
        Ok(())
    });
    let total = manager.read(counts)?.iter().copied().fold(Counts::default(), Counts::plus);
    manager.free(counts)?;
    Ok(total)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("usage: word_count FILE")?;
    let mut manager = TaskManager::default();
    let text = manager.buffer_from(&std::fs::read(&path).map_err(|error| format!("{path}: {error}"))?);
    let Counts { lines, words } = word_count(&mut manager, text)?;
    println!("{lines} lines, {words} words");
    Ok(())
}

#[test]
fn agrees_with_splitting_the_text() -> Result {
    let (mut manager, mut rng) = (TaskManager::default(), fastrand::Rng::with_seed(1));
    for len in [0, 1, BLOCK + 1, STRIPE, 20 * STRIPE + 7] {
        let text: String = (0..len).map(|_| b"abcdef \n\t"[rng.usize(..9)] as char).collect();
        let (lines, words) =
            (text.matches('\n').count() as u64, text.split_ascii_whitespace().count() as u64);
        let buffer = manager.buffer_from(text.as_bytes());
        assert_eq!(word_count(&mut manager, buffer)?, Counts { lines, words });
    }
    Ok(())
}
