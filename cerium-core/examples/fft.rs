//! A Fourier transform of a million points, in four steps: `cargo run --release --example fft`.
//!
//! Take the points as a square. Transform its columns, turn each point by a twiddle, transpose, and transform
//! the columns again. A strip of columns fits a store, and one 2D transfer moves it.

use std::f64::consts::TAU;

use cerium_core::{Buffer, Result, TaskManager};

/// The real part, and the imaginary.
pub type Complex = [f32; 2];

/// How many columns are transformed together.
pub const STRIP: usize = 16;
/// One row of a strip.
pub type Row = [Complex; STRIP];

fn times([a, b]: Complex, [c, d]: Complex) -> Complex {
    [a * c - b * d, a * d + b * c]
}

/// For a square of this side: the `side`th roots of unity, then the first `side` of the `side * side`th.
pub fn roots(side: usize) -> Vec<Complex> {
    let root = |k: usize, n: usize| (-TAU * k as f64 / n as f64).sin_cos();
    let both = [side, side * side].into_iter().flat_map(|n| (0..side).map(move |k| root(k, n)));
    both.map(|(sin, cos)| [cos as f32, sin as f32]).collect()
}

/// Which row of the input belongs in each row before `transform`: the one with its bits reversed.
pub fn reversed(side: usize) -> impl Iterator<Item = usize> {
    (0..side).map(move |row| row.reverse_bits() >> (usize::BITS - side.ilog2()))
}

/// Transforms each column of a strip in place. `pair` applies one butterfly to two of its rows.
pub fn transform(side: usize, roots: &[Complex], mut pair: impl FnMut(usize, usize, Complex)) {
    for half in (0..side.ilog2()).map(|stage| 1 << stage) {
        let step = side / (2 * half);
        for start in (0..side).step_by(2 * half) {
            (0..half).for_each(|k| pair(start + k, start + k + half, roots[k * step]));
        }
    }
}

/// Turns `lower` by `root`, and leaves the sum of the two rows in `upper` and their difference in `lower`.
#[inline]
pub fn butterfly(upper: &mut Row, lower: &mut Row, root: Complex) {
    for (upper, lower) in upper.iter_mut().zip(lower) {
        let ([a, b], [c, d]) = (*upper, times(*lower, root));
        (*upper, *lower) = ([a + c, b + d], [a - c, b - d]);
    }
}

/// Turns the point in this row and column by its twiddle.
#[inline]
pub fn twiddle(point: Complex, row: usize, column: usize, roots: &[Complex]) -> Complex {
    let (side, turn) = (roots.len() / 2, row * column);
    times(point, times(roots[turn >> side.ilog2()], roots[side + (turn & (side - 1))]))
}

fn transform_strip(strip: &mut [Row], roots: &[Complex]) {
    transform(strip.len(), roots, |a, b, root| {
        let (upper, lower) = strip.split_at_mut(b);
        butterfly(&mut upper[a], &mut lower[0], root);
    });
}

/// Transforms the `side * side` points of `input` into `output`. `side` is a power of two from 16 to 1024.
pub fn fft(manager: &mut TaskManager, side: usize, [input, output, roots]: [Buffer<Complex>; 3]) {
    let pieces = move |strip: usize| reversed(side).map(move |row| row * side + strip * STRIP);
    let access = (input.reach(..), roots.read(..), output.reach_mut(..).chunks(STRIP * side));
    manager.array("columns", side / STRIP, access, move |spe, (input, roots, output)| {
        let (strip, line) = (spe.alloc_stale::<Row>(side)?, spe.alloc_stale(side)?);
        spe.get_list(input, pieces(spe.index()).map(|at| at..at + STRIP), strip.as_flattened_mut())?;
        transform_strip(strip, roots);
        for column in 0..STRIP {
            for (row, (point, points)) in line.iter_mut().zip(&*strip).enumerate() {
                *point = twiddle(points[column], row, spe.index() * STRIP + column, roots);
            }
            spe.put(output, column * side, line)?;
        }
        Ok(())
    });
    let grid = output.grid([side, side], [STRIP, side]);
    manager.array("rows", grid.shape(), (grid, roots.read(..)), move |spe, (rect, roots)| {
        let strip = spe.alloc_stale::<Row>(side)?;
        spe.get_rect(rect, strip.as_flattened_mut(), STRIP)?;
        reversed(side).enumerate().filter(|(a, b)| a < b).for_each(|(a, b)| strip.swap(a, b));
        transform_strip(strip, roots);
        spe.put_rect(rect, strip.as_flattened(), STRIP)
    });
}

fn spectrum(signal: &[Complex]) -> Result<Vec<Complex>> {
    let (mut manager, side) = (TaskManager::default(), signal.len().isqrt());
    let buffers =
        [manager.buffer_from(signal), manager.buffer(signal.len()), manager.buffer_from(&roots(side))];
    fft(&mut manager, side, buffers);
    Ok(manager.read(buffers[1])?.to_vec())
}

fn main() -> Result {
    let points = 1 << 20;
    let tone = (0..points).map(|i| [(TAU * 440.0 * f64::from(i) / f64::from(points)).cos() as f32, 0.0]);
    let loud = spectrum(&Vec::from_iter(tone))?.iter().position(|[re, im]| re.hypot(*im) > 1000.0);
    println!("the first loud frequency is {loud:?}");
    Ok(())
}

#[test]
fn agrees_with_the_definition() -> Result {
    let mut rng = fastrand::Rng::with_seed(1);
    for points in [256, 1024, 256 * 256] {
        let signal = Vec::from_iter((0..points).map(|_| [rng.f32() - 0.5, rng.f32() - 0.5]));
        for (k, found) in spectrum(&signal)?.into_iter().enumerate().step_by(points / 1024 * 31 + 1) {
            let mut sum = [0.0; 2];
            for (n, &point) in signal.iter().enumerate() {
                let (sin, cos) = (-TAU * (k * n % points) as f64 / points as f64).sin_cos();
                let term = times(point, [cos as f32, sin as f32]);
                sum = [sum[0] + f64::from(term[0]), sum[1] + f64::from(term[1])];
            }
            let error = (sum[0] - f64::from(found[0])).hypot(sum[1] - f64::from(found[1]));
            assert!(error < 1e-3, "frequency {k} of {points} is off by {error}");
        }
    }
    Ok(())
}
