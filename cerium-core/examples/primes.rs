//! Lists the primes below a limit with a segmented sieve: `cargo run --release --example primes`.
//!
//! Nobody knows beforehand how many primes a segment holds, so each instance appends a page of them.
#![allow(missing_docs, reason = "items are public only so that the benchmarks can share them")]

use cerium_core::{AppendBuffer, Result, TaskManager};

/// How many numbers one instance sieves. Only the odd ones need a byte.
pub const SEGMENT: usize = 64 * 1024;
/// No segment holds more primes than the first, which has 6,542.
pub const MOST_PRIMES: usize = 6542;

/// The odd primes whose multiples have to be struck out below `limit`.
pub fn divisors(limit: u32) -> Vec<u32> {
    (3..=limit.isqrt()).filter(|&n| is_prime(n)).collect()
}

fn is_prime(n: u32) -> bool {
    n >= 2 && (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor))
}

/// Writes one segment's primes to the front of `primes`, and returns how many there are.
#[inline(never)]
pub fn sieve(segment: usize, limit: u32, divisors: &[u32], odds: &mut [u8], primes: &mut [u32]) -> usize {
    let start = segment * SEGMENT;
    let odds = &mut odds[..(limit as usize - start).min(SEGMENT) / 2];
    odds.fill(1);
    for prime in divisors.iter().map(|&prime| prime as usize) {
        let first = (start.div_ceil(prime) | 1).max(prime) * prime;
        odds.iter_mut().skip((first - start) / 2).step_by(prime).for_each(|odd| *odd = 0);
    }
    let mut found = 0;
    for (number, &is_prime) in (start as u32 + 1..limit).step_by(2).zip(&*odds) {
        // 1 survives the sieve, and stands in for the one even prime.
        primes[found] = number.max(2);
        found += usize::from(is_prime);
    }
    if limit > 2 { found } else { 0 }
}

/// Appends the primes below `limit` to bin 0 of `pages`, in order, and returns how many there are.
pub fn primes(manager: &mut TaskManager, limit: u32, pages: AppendBuffer) -> Result<usize> {
    let (divisors, total) = (manager.buffer_from(&divisors(limit)), manager.buffer::<usize>(1));
    let segments = (limit as usize).div_ceil(SEGMENT);
    manager.array("sieve", segments, (divisors.read(..), pages.append()), move |spe, (divisors, pages)| {
        let (odds, primes) = (spe.alloc_stale(SEGMENT / 2)?, spe.alloc_stale(MOST_PRIMES + 1)?);
        let found = sieve(spe.index(), limit, divisors, odds, primes);
        spe.append(&pages, 0, &primes[..found])?;
        Ok(())
    });
    manager.task("count", (pages.pages(), total.write(0)), |_, (pages, total)| {
        *total = pages.bin::<u32>(0)?.map(|page| page.len()).sum();
        Ok(())
    });
    let count = manager.read(total)?[0];
    manager.free(divisors)?;
    manager.free(total)?;
    Ok(count)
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
