//! Lists the primes below a limit with a segmented sieve: `cargo run --release --example primes`.
//!
//! Nobody knows beforehand how many primes a segment holds, so each instance appends pages of them.

use cerium_core::{AppendBuffer, Result, TaskManager};

/// How many numbers one instance sieves. Only the odd ones need a byte.
pub const SEGMENT: usize = 64 * 1024;
/// How many odd numbers are gathered into one page. Small pages leave while the next is being filled.
pub const PAGE: usize = 2048;

/// The odd primes whose multiples have to be struck out below `limit`.
pub fn divisors(limit: u32) -> Vec<u32> {
    (3..=limit.isqrt()).filter(|&n| is_prime(n)).collect()
}

fn is_prime(n: u32) -> bool {
    n >= 2 && (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor))
}

/// Sets a byte for each odd number from `start` on: 1 if no divisor divides it.
#[inline(never)]
pub fn sieve(start: usize, divisors: &[u32], odds: &mut [u8]) {
    odds.fill(1);
    for prime in divisors.iter().map(|&prime| prime as usize) {
        let first = (start.div_ceil(prime) | 1).max(prime) * prime;
        odds.iter_mut().skip((first - start) / 2).step_by(prime).for_each(|odd| *odd = 0);
    }
}

/// Writes the survivors among the odd numbers from `start` on to `primes`, and returns how many there are.
#[inline(never)]
pub fn gather(start: usize, odds: &[u8], primes: &mut [u32]) -> usize {
    let mut found = 0;
    for (index, &is_prime) in odds.iter().enumerate() {
        // 1 survives the sieve, and stands in for the one even prime.
        primes[found] = (start + 2 * index + 1).max(2) as u32;
        found += usize::from(is_prime);
    }
    found
}

/// Appends the primes below `limit` to bin 0 of `pages`, in order, and returns how many there are.
pub fn primes(manager: &mut TaskManager, limit: u32, pages: AppendBuffer) -> Result<usize> {
    let segments = if limit > 2 { (limit as usize).div_ceil(SEGMENT) } else { 0 };
    let (divisors, counts) = (manager.buffer_from(&divisors(limit)), manager.buffer::<usize>(segments));
    let access = (divisors.read(..), pages.append(), counts.write(..).chunks(1));
    manager.array("sieve", segments, access, move |spe, (divisors, pages, count)| {
        let start = spe.index() * SEGMENT;
        let (odds, page) =
            (spe.alloc_stale((limit as usize - start).min(SEGMENT) / 2)?, spe.alloc_stale(PAGE)?);
        sieve(start, divisors, odds);
        for (start, odds) in (start..).step_by(2 * PAGE).zip(odds.chunks(PAGE)) {
            let found = gather(start, odds, page);
            spe.append(&pages, 0, &page[..found])?;
            count[0] += found;
        }
        Ok(())
    });
    let total = manager.read(counts)?.iter().sum();
    manager.free(divisors)?;
    manager.free(counts)?;
    Ok(total)
}

fn main() -> Result {
    let mut manager = TaskManager::default();
    let pages = manager.append_buffer(1);
    println!("{} primes below 100 million", primes(&mut manager, 100_000_000, pages)?);
    Ok(())
}

#[test]
fn agrees_with_trial_division() -> Result {
    let mut manager = TaskManager::default();
    for limit in [0, 2, 3, 4, 97, 98, SEGMENT as u32, SEGMENT as u32 + 2, 300_001] {
        let pages = manager.append_buffer(1);
        let count = primes(&mut manager, limit, pages)?;
        let list = manager.buffer::<u32>(count);
        manager.task("collect", (pages.pages(), list.write(..)), |spe, (pages, mut list)| {
            pages.bin(0)?.try_for_each(|page| spe.get(page, 0, list.split_off_mut(..page.len()).unwrap()))
        });
        assert_eq!(manager.read(list)?, Vec::from_iter((0..limit).filter(|&n| is_prime(n))));
    }
    Ok(())
}
