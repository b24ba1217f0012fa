//! Map, zip, stream and reduce.

use cerium_core::{Fault, Result};

use crate::{fault, fifo, managers};

#[test]
fn helpers_match_iterators_at_any_length() -> Result {
    for mut manager in managers() {
        for len in [0, 1, 511, 513, 70_001] {
            let numbers = manager.buffer_from(&Vec::from_iter(0..len as u32));
            let (squares, sums) = (manager.buffer::<u64>(len), manager.buffer::<u64>(len));
            manager.map("square", numbers, squares, |x| u64::from(x).pow(2))?;
            manager.zip("add", (numbers, squares), sums, |x, y| u64::from(x) + y)?;
            manager.stream("number", sums, |first, block| {
                (first as u64..).zip(block).for_each(|(i, x)| *x += i)
            })?;
            // Composing linear maps is associative but not commutative, so it shows any change of order.
            let compose =
                |[a, b]: [u64; 2], [c, d]: [u64; 2]| [a.wrapping_mul(c), b.wrapping_mul(c).wrapping_add(d)];
            let expected = Vec::from_iter((0..len as u64).map(|x| x * x + 2 * x));
            let total = manager.reduce("compose", sums, [1, 0], |x| [3, x], compose)?;
            assert_eq!(total, expected.iter().map(|&x| [3, x]).fold([1, 0], compose));
            assert_eq!(manager.read(sums)?, expected);
        }
    }
    Ok(())
}

#[test]
fn a_sum_of_floats_has_the_same_bits_everywhere() -> Result {
    let mut rng = fastrand::Rng::with_seed(1);
    let numbers = Vec::from_iter((0..100_000).map(|_| rng.f32()));
    let sums = managers().map(|mut manager| {
        let numbers = manager.buffer_from(&numbers);
        manager.reduce("sum", numbers, 0.0, |x| x, |a, b| a + b)
    });
    let sums = sums.collect::<Result<Vec<f32>>>()?;
    assert!(sums.iter().all(|sum| sum.to_bits() == sums[0].to_bits()), "{sums:?}");
    Ok(())
}

#[test]
fn lengths_must_agree() {
    let mut manager = fifo();
    let (short, long) = (manager.buffer::<u8>(2), manager.buffer::<u8>(3));
    assert_eq!(fault(manager.map("map", short, long, |x| x)), Fault::UnequalLengths(2, 3));
    assert_eq!(fault(manager.zip("zip", (long, short), long, |x, _| x)), Fault::UnequalLengths(3, 2));
}
