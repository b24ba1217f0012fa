//! Sixteen lanes at a time, on any instruction set.
//!
//! Kernels are generic over `S: Simd` and see only the types below. Each operation here gives the same
//! bits on every instruction set, which is why none is a fused multiply-add or an approximate reciprocal.

mod gather;
mod strip;
mod vectors;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16, mask32x16};
pub use fearless_simd_macros::simd;
pub use gather::*;
pub use strip::*;
pub use vectors::*;

pub const LANES: usize = 16;

pub type Floats<S> = f32x16<S>;
pub type Ints<S> = i32x16<S>;
pub type Mask<S> = mask32x16<S>;
/// Two 16-bit numbers in each lane.
pub type Pairs<S> = i16x32<S>;
/// One vector at rest, and one cache line. Floats lie in it as their bits.
pub type Line = [i32; LANES];

/// Returns early with the result of an x86 routine, where there is one for this instruction set.
macro_rules! on_x86 {
    ($s:expr, $routine:ident($($argument:expr),*), $wrap:expr) => {
        #[cfg(not(target_arch = "x86_64"))]
        let _ = $s;
        #[cfg(target_arch = "x86_64")]
        if let Some(token) = $s.level().as_avx512() {
            return $wrap(x86::avx512::$routine(token, $($argument),*));
        } else if let Some(token) = $s.level().as_avx2() {
            return $wrap(x86::avx2::$routine(token, $($argument),*));
        }
    };
}

/// `[$body; N]`, with `$i` counting from zero. A closure would not inherit the caller's instruction set.
macro_rules! each {
    (2, |$i:ident| $body:expr) => { each!(@ $i, $body, 0, 1) };
    (3, |$i:ident| $body:expr) => { each!(@ $i, $body, 0, 1, 2) };
    (4, |$i:ident| $body:expr) => { each!(@ $i, $body, 0, 1, 2, 3) };
    (8, |$i:ident| $body:expr) => { each!(@ $i, $body, 0, 1, 2, 3, 4, 5, 6, 7) };
    (@ $i:ident, $body:expr, $($n:literal),*) => { [$({ let $i: usize = $n; $body }),*] };
}
pub(crate) use each;

/// Compiles `$body` three times, with `$value` as a constant, so that its loops need no branches.
macro_rules! specialise {
    ($value:expr, |$name:ident: $type:ty = $a:literal | $b:literal | $c:literal| $body:expr) => {
        match $value {
            $a => {
                const $name: $type = $a;
                $body
            }
            $b => {
                const $name: $type = $b;
                $body
            }
            _ => {
                const $name: $type = $c;
                $body
            }
        }
    };
}
pub(crate) use specialise;

#[inline(always)]
pub fn int<S: Simd>(s: S, value: i32) -> Ints<S> {
    Ints::splat(s, value)
}

#[inline(always)]
pub fn float<S: Simd>(s: S, value: f32) -> Floats<S> {
    Floats::splat(s, value)
}

/// Each lane's own number.
#[inline(always)]
pub fn lane_numbers<S: Simd>(s: S) -> Ints<S> {
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15].simd_into(s)
}

/// The first sixteen of `words`.
#[inline(always)]
pub fn load<S: Simd>(s: S, words: &[i32]) -> Ints<S> {
    Ints::from_slice(s, &words[..LANES])
}

#[inline(always)]
pub fn load_floats<S: Simd>(s: S, words: &[i32]) -> Floats<S> {
    load(s, words).bitcast()
}

/// Overwrites the first sixteen of `words`.
#[inline(always)]
pub fn store<S: Simd>(words: &mut [i32], lanes: impl Bytes<Bytes = <Ints<S> as Bytes>::Bytes>) {
    lanes.bitcast::<Ints<S>>().store_slice(&mut words[..LANES]);
}

/// The lanes whose bits are set, lane 0 lowest.
#[inline(always)]
pub fn mask<S: Simd>(s: S, bits: u32) -> Mask<S> {
    Mask::from_bitmask(s, bits.into())
}

#[inline(always)]
pub fn bits<S: Simd>(mask: Mask<S>) -> u32 {
    mask.to_bitmask() as u32
}

/// The bits of the first `count` lanes, or of all sixteen.
#[inline(always)]
pub fn first_lanes(count: usize) -> u32 {
    (1 << count.min(LANES)) - 1
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn ones(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut bits = bits.into();
    std::iter::from_fn(move || {
        let lowest = std::num::NonZero::new(bits)?.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(lowest)
    })
}

/// Clamps, and turns NaN into `low`.
#[inline(always)]
pub fn bound<S: Simd>(value: Floats<S>, low: f32, high: f32) -> Floats<S> {
    // On x86, the quick `max` gives its second operand for NaN. On Arm, the precise one is as quick.
    if cfg!(target_arch = "x86_64") { value.max(low) } else { value.max_precise(low) }.min(high)
}

/// Near this number floats are one apart, so adding it rounds, and leaves an integer in the low bits.
pub const WHOLE: f32 = 12_582_912.0;

/// Rounds to the nearest integer, which must lie within ±2²².
#[inline(always)]
pub fn nearest<S: Simd>(value: Floats<S>) -> Ints<S> {
    (value + WHOLE).bitcast::<Ints<S>>() - WHOLE.to_bits().cast_signed()
}

/// `from[lane]` for each of sixteen lanes, of which only the lowest four bits count.
#[inline(always)]
pub fn pick<S: Simd, V>(from: V, lane: Ints<S>) -> V
where
    V: Bytes<Bytes = <Ints<S> as Bytes>::Bytes>,
{
    let (s, from) = (lane.simd, from.bitcast::<Ints<S>>());
    on_x86!(s, pick(*from, *lane), |line: Line| load(s, &line).bitcast());
    Ints::from_fn(s, |i| from[lane[i] as usize % LANES]).bitcast()
}

/// Mixes each pair from one of the [`Squares::rows`] byte by byte, as `left * (128 - share) + right * share`.
/// Gives the even bytes, then the odd ones. Only the lowest seven bits of a share count.
#[inline(always)]
pub fn mix_pairs<S: Simd>([even, odd]: [Ints<S>; 2], share: Ints<S>) -> [Pairs<S>; 2] {
    let (s, share) = (share.simd, shuffle(share, [0; 4]));
    // x86 takes the weights as signed bytes. Those hold -128 but not 128, so weights and mixes are negated.
    on_x86!(
        s,
        weigh_pairs(*even, *odd, *(((share & 0x7f7f) ^ !0x7f) + 0x100).bitcast::<Ints<S>>()),
        |mixes: [Line; 2]| each!(2, |half| -load(s, &mixes[half]).bitcast::<Pairs<S>>())
    );
    let [left, right] =
        each!(2, |side| split_bytes(Ints::from_fn(s, |lane| [even, odd][lane % 2][lane / 2 * 2 + side])));
    each!(2, |half| (left[half] << 7) + (right[half] - left[half]) * (share & 0x7f))
}

/// The even bytes of each lane, then the odd ones.
#[inline(always)]
pub fn split_bytes<S: Simd>(words: Ints<S>) -> [Pairs<S>; 2] {
    let pairs = words.bitcast::<Pairs<S>>();
    [pairs & 0xff, (pairs.cast_unsigned() >> 8).cast_signed()]
}

/// Reorders the bytes within each lane.
#[inline(always)]
pub fn shuffle<S: Simd>(words: Ints<S>, bytes: [u8; 4]) -> Pairs<S> {
    let order = Ints::from_fn(words.simd, |lane| i32::from_le_bytes(bytes) + 0x0404_0404 * (lane as i32 % 4));
    words.swizzle_dyn_within_blocks(order.to_bytes()).bitcast()
}

/// Puts `low` and `high` in the halves of each lane, as unsigned numbers that saturate.
#[inline(always)]
pub fn pair_up<S: Simd>(low: Ints<S>, high: Ints<S>) -> Pairs<S> {
    let s = low.simd;
    on_x86!(s, pair_up(*low, *high), |line: Line| load(s, &line).bitcast());
    (low.max(0).min(0xffff) | high.max(0).min(0xffff) << 16).bitcast()
}

/// `a * b / 32768`, rounded.
#[inline(always)]
pub fn times_fraction<S: Simd>(a: Pairs<S>, b: Pairs<S>) -> Pairs<S> {
    let s = a.simd;
    on_x86!(s, times_fraction(*a, *b), |pairs: [i16; 32]| pairs.simd_into(s));
    let (low, high) = a.widening_mul(b);
    ((low + 0x4000) >> 15).narrow((high + 0x4000) >> 15)
}

/// The least of each of four vectors among `lanes`, for the price of about one such search.
#[inline(always)]
pub fn least_of_each<S: Simd>(lanes: Mask<S>, vectors: [Floats<S>; 4]) -> [f32; 4] {
    #[inline(always)]
    fn fold<S: Simd>(a: Floats<S>, b: Floats<S>) -> Floats<S> {
        a.zip_low(b).min(a.zip_high(b))
    }
    let [a, b, c, d] = each!(4, |i| lanes.select(vectors[i], float(vectors[i].simd, f32::MAX)));
    let (low, high) = fold(fold(a, c), fold(b, d)).split();
    let (low, high) = low.min(high).split();
    *low.min(high)
}

/// Each lane plus all the lanes before it.
#[inline(always)]
pub fn running_sums<S: Simd>(mut sums: Ints<S>) -> Ints<S> {
    sums += sums.shift_elements_right::<1>(0);
    sums += sums.shift_elements_right::<2>(0);
    sums += sums.shift_elements_right::<4>(0);
    sums + sums.shift_elements_right::<8>(0)
}

/// Makes the calling function align its stack frame to a cache line.
///
/// Otherwise a vector that it spills may lie across two pages, and cost a hundred cycles at every use.
#[inline(always)]
pub fn align_stack() {
    #[repr(align(64))]
    struct Aligned(#[expect(dead_code)] u8);
    std::hint::black_box(&Aligned(0));
}

/// Each lane as a byte, which it must fit.
#[inline(always)]
pub fn narrow<S: Simd>(lanes: Ints<S>) -> [i8; LANES] {
    let (low, high) = lanes.split();
    let (low, high) = low.narrow(high).split();
    *low.narrow(high)
}

#[inline(always)]
pub fn widen<S: Simd>(s: S, bytes: [i8; LANES]) -> Ints<S> {
    Ints::from_fn(s, |lane| bytes[lane].into())
}
