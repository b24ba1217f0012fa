//! A *strip* is as many lanes as the machine works on at once: all sixteen with AVX-512, else eight.
//!
//! Loops over pixels take a strip at a time, since sixteen lanes would not fit a narrower machine's registers.
//! They use the same types. Only the first lanes count, and the compiler drops the work on the others.

use super::*;
use fearless_simd::i32x8;

/// How many lanes a strip has.
#[inline(always)]
pub const fn strip_lanes<S: Simd>() -> usize {
    if S::i32s::LEN == LANES { LANES } else { LANES / 2 }
}

/// How many strips make a line.
#[inline(always)]
pub const fn strips<S: Simd>() -> usize {
    LANES / strip_lanes::<S>()
}

/// The strip at the start of `words`.
#[inline(always)]
pub fn load_strip<S: Simd>(s: S, words: &[i32]) -> Ints<S> {
    if strips::<S>() == 1 {
        return load(s, words);
    }
    let strip = i32x8::from_slice(s, &words[..LANES / 2]);
    strip.combine(strip)
}

/// Overwrites the strip at the start of `words`.
#[inline(always)]
pub fn store_strip<S: Simd>(words: &mut [i32], lanes: impl Bytes<Bytes = <Ints<S> as Bytes>::Bytes>) {
    if strips::<S>() == 1 {
        return store::<S>(words, lanes);
    }
    lanes.bitcast::<Ints<S>>().split().0.store_slice(&mut words[..LANES / 2]);
}

/// A whole line, from the function that gives each of its strips from the lane where that starts.
#[inline(always)]
pub fn join_strips<S: Simd>(strip: impl Fn(usize) -> Floats<S>) -> Floats<S> {
    if strips::<S>() == 1 { strip(0) } else { strip(0).split().0.combine(strip(LANES / 2).split().0) }
}

/// One of the strips in `lines`, whose number wraps round.
#[inline(always)]
pub fn strip_of<S: Simd, const N: usize>(s: S, lines: &[Line; N], strip: usize) -> Ints<S> {
    load_strip(s, &lines.as_flattened()[strip % (N * strips::<S>()) * strip_lanes::<S>()..])
}

#[inline(always)]
pub fn set_strip<S: Simd, const N: usize>(lines: &mut [Line; N], strip: usize, lanes: Ints<S>) {
    store_strip::<S>(
        &mut lines.as_flattened_mut()[strip % (N * strips::<S>()) * strip_lanes::<S>()..],
        lanes,
    );
}

/// The bits of a strip's first `count` lanes, or of them all.
#[inline(always)]
pub fn first_in_strip<S: Simd>(count: usize) -> u32 {
    first_lanes(count.min(strip_lanes::<S>()))
}

#[inline(always)]
pub fn strip_bits<S: Simd>(mask: Mask<S>) -> u32 {
    match strips::<S>() {
        1 => bits(mask),
        _ => mask.token().split_mask32x16(mask).0.to_bitmask() as u32,
    }
}

/// Reads each lane as the bits of two lines, and gives a bit for each of their strips that has any set.
#[inline(always)]
pub fn strips_with_any<S: Simd>(lines: Ints<S>) -> u64 {
    match strips::<S>() {
        1 => lines.bitcast::<Pairs<S>>().simd_ne(0).to_bitmask(),
        _ => lines.to_bytes().simd_ne(0).to_bitmask(),
    }
}

/// The bits of one of those strips.
#[inline(always)]
pub fn mask_of_strip<S: Simd>(s: S, lines: &Line, strip: usize) -> Mask<S> {
    match strips::<S>() {
        1 => mask(s, bytemuck::must_cast_ref::<_, [u16; 32]>(lines)[strip % 32].into()),
        _ => mask(s, bytemuck::must_cast_ref::<_, [u8; 64]>(lines)[strip % 64].into()),
    }
}

/// `from[lane]` for each lane, among the first strip of `from`. The lanes' numbers wrap round.
#[inline(always)]
pub fn pick_in_strip<S: Simd, V>(from: V, lane: Ints<S>) -> V
where
    V: Bytes<Bytes = <Ints<S> as Bytes>::Bytes>,
{
    pick(load_strip(lane.simd, &*from.bitcast::<Ints<S>>()), lane).bitcast()
}

/// The positions of each byte's set bits.
static ONES: [[i32; 8]; 256] = {
    let (mut ones, mut i) = ([[0; 8]; 256], 0);
    while i < 256 * 8 {
        let (byte, bit): (usize, usize) = (i / 8, i % 8);
        ones[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as i32;
        i += 1;
    }
    ones
};

/// A strip's `wanted` lanes, moved to its start. Rubbish follows them.
#[inline(always)]
pub fn squeeze<S: Simd>(strip: Ints<S>, wanted: u32) -> Ints<S> {
    match strips::<S>() {
        1 => strip.compress(mask(strip.simd, wanted)),
        _ => pick_in_strip(strip, load_strip(strip.simd, &ONES[wanted as usize % 256])),
    }
}

/// Writes the `wanted` lanes to the start of `list`, and rubbish to the rest of its first sixteen.
#[inline(always)]
pub fn append<S: Simd>(list: &mut [i32], lanes: Ints<S>, wanted: u32) {
    let list = &mut list[..LANES];
    store_strip::<S>(list, squeeze(lanes, wanted));
    if strips::<S>() == 2 {
        let second = squeeze(load_strip(lanes.simd, &(*lanes)[LANES / 2..]), wanted >> 8);
        store_strip::<S>(&mut list[(wanted as u8).count_ones() as usize..], second);
    }
}

/// As [`append`], for the numbers from `first` on.
#[inline(always)]
pub fn append_numbers<S: Simd>(s: S, list: &mut [i32], first: i32, wanted: u16) {
    if strips::<S>() == 1 {
        return append(list, lane_numbers(s) + first, wanted.into());
    }
    let ([low, high], list) = (wanted.to_le_bytes(), &mut list[..LANES]);
    for (byte, at, first) in [(low, 0, first), (high, low.count_ones() as usize, first + 8)] {
        store_strip::<S>(&mut list[at..], load_strip(s, &ONES[usize::from(byte)]) + first);
    }
}
