//! Reading a table at a different place for each lane.
//!
//! Before AVX-512, a load for each lane is twice as quick as the gather instructions, where there are any.
//! This is the renderer's only `unsafe`. It reads by [`Indices`], which are clamped as they are listed.
#![allow(unsafe_code)]

use super::*;
use fearless_simd::{i32x8, u64x4, u64x8};

/// For three corners, given as the low bytes of sixteen words or a strip of them, their entries in each table of 64.
#[inline(always)]
pub fn look_up<S: Simd, const N: usize>(s: S, tables: [&[i32]; N], corners: &[i32]) -> [[Ints<S>; 3]; N] {
    let mut found = [[int(s, 0); 3]; N];
    let tables = tables.map(|table| table.first_chunk::<64>().expect("a table has 64 entries"));
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = s.level().as_avx512() {
        for (found, table) in found.iter_mut().zip(tables) {
            *found =
                each!(3, |i| load(s, &avx512::look_up(token, table, *(load(s, corners) >> (8 * i as u32)))));
        }
        return found;
    }
    // Bytes come quicker from memory than out of a vector that the caller may have loaded them into.
    let corners: &[[u8; 4]] = &std::hint::black_box(bytemuck::cast_slice(corners))[..corners.len()];
    each!(3, |i| {
        let [low, high] = each!(2, |half| {
            let index = each!(8, |lane| usize::from(corners[(8 * half + lane) % corners.len()][i]) % 64);
            let mut entries = [i32x8::splat(s, 0); N];
            for (entries, table) in entries.iter_mut().zip(tables) {
                *entries = each!(8, |lane| table[index[lane]]).simd_into(s);
            }
            entries
        });
        for n in 0..N {
            found[n][i] = low[n].combine(high[n]);
        }
    });
    found
}

/// `table[index]` for each lane of a strip. Indices wrap round.
#[inline(always)]
pub fn gather<S: Simd, const N: usize>(table: &[i32; N], index: Ints<S>) -> Ints<S> {
    let (s, index) = (index.simd, index & (N as i32 - 1));
    const { assert!(N.is_power_of_two()) };
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = s.level().as_avx512() {
        return load(s, &avx512::gather(token, table, *index));
    }
    let pairs = index.bitcast::<u64x8<S>>();
    load_strip(s, &each!(8, |lane| table[(pairs[lane / 2] >> (32 * (lane % 2))) as usize % N]))
}

/// A list of strips of indices into a table.
///
/// Lanes leave a vector quickest by way of memory, but only if they were stored a while before.
pub struct Indices<'a> {
    list: &'a mut [i32],
    /// The first `count` of the list are no more than `last`.
    count: usize,
    last: u32,
}

impl<'a> Indices<'a> {
    /// An empty one, for a table in whose rows of `pitch` each index may start a square of four entries.
    #[inline(always)]
    pub fn new(list: &'a mut [i32], table: &[i32], pitch: usize) -> Self {
        Self { list, count: 0, last: (table.len() - pitch - 2).min(i32::MAX as usize) as u32 }
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, index: Ints<S>) {
        store_strip::<S>(&mut self.list[self.count..], index.cast_unsigned().min(self.last));
        self.count += strip_lanes::<S>();
    }

    /// The strips, in order, ready to read `table`.
    #[inline(always)]
    pub fn into_table<S: Simd>(
        self,
        s: S,
        table: &'a [i32],
        pitch: usize,
    ) -> impl Iterator<Item = Squares<'a, S>> {
        assert!(table.len().saturating_sub(pitch) >= self.last as usize + 2, "the table is too small");
        let list: &[i32] = &self.list[..self.count];
        list.chunks_exact(strip_lanes::<S>()).map(move |index| Squares { s, table, pitch, index })
    }
}

/// A square of four entries for each lane of a strip.
pub struct Squares<'a, S> {
    s: S,
    table: &'a [i32],
    pitch: usize,
    /// Each lies in the table, and so does the entry `pitch + 1` after it.
    index: &'a [i32],
}

impl<S: Simd> Squares<'_, S> {
    /// Their top left entries.
    #[inline(always)]
    pub fn corners(self) -> Ints<S> {
        let Self { s, table, index, .. } = self;
        #[cfg(target_arch = "x86_64")]
        if let Some(token) = s.level().as_avx512() {
            return load(s, &avx512::gather(token, table, *load(s, index)));
        }
        // SAFETY: every index lies in the table.
        load_strip(s, &each!(8, |lane| unsafe { *table.get_unchecked(index[lane].cast_unsigned() as usize) }))
    }

    /// Their entries: top left, top right, bottom left and bottom right.
    #[inline(always)]
    pub fn entries(self) -> [Ints<S>; 4] {
        let rows = self.rows();
        each!(4, |i| {
            let [even, odd] =
                each!(2, |half| rows[i / 2][half].bitcast::<u64x8<S>>() >> (32 * (i as u32 % 2)));
            ((even & 0xffff_ffff) | odd << 32).bitcast()
        })
    }

    /// Their upper rows, then their lower ones. Each is the even lanes' pairs, then the odd lanes'.
    #[inline(always)]
    pub fn rows(self) -> [[Ints<S>; 2]; 2] {
        let Self { s, table, pitch, index } = self;
        #[cfg(target_arch = "x86_64")]
        if let Some(token) = s.level().as_avx512() {
            let rows = avx512::gather_squares(token, table, pitch, *load(s, index));
            return each!(2, |row| each!(2, |half| load(s, &rows[row][half])));
        }
        each!(2, |row| each!(2, |half| {
            let pairs = each!(4, |i| {
                let left = row * pitch + index[2 * i + half].cast_unsigned() as usize;
                // SAFETY: the whole square lies in the table.
                unsafe { table.as_ptr().add(left).cast::<u64>().read_unaligned() }
            });
            let pairs: i32x8<S> = u64x4::load_array(s, pairs).bitcast();
            pairs.combine(pairs)
        }))
    }
}

/// Its callers above have clamped the indices.
#[cfg(target_arch = "x86_64")]
mod avx512 {
    use super::{Line, each};
    use bytemuck::must_cast as cast;
    use fearless_simd::kernel;
    use std::arch::x86_64::*;

    kernel! {
        #[inline(always)]
        pub fn look_up(_token: Avx512, table: &[i32; 64], index: Line) -> Line {
            let ([a, b, c, d], index): ([__m512i; 4], __m512i) = (cast(*table), cast(index));
            let upper = _mm512_test_epi32_mask(index, _mm512_set1_epi32(32));
            let lower = _mm512_mask2_permutex2var_epi32(a, index, !upper, b);
            cast(_mm512_mask2_permutex2var_epi32(c, lower, upper, d))
        }
    }

    kernel! {
        #[inline(always)]
        pub fn gather(_token: Avx512, table: &[i32], index: Line) -> Line {
            // SAFETY: every index lies in `table`.
            cast(unsafe { _mm512_i32gather_epi32::<4>(cast(index), table.as_ptr()) })
        }
    }

    kernel! {
        #[inline(always)]
        pub fn gather_squares(_token: Avx512, table: &[i32], pitch: usize, index: Line) -> [[Line; 2]; 2] {
            let index: __m512i = cast(index);
            let halves = [_mm512_and_si512(index, _mm512_set1_epi64(0xffff_ffff)), _mm512_srli_epi64::<32>(index)];
            each!(2, |row| each!(2, |half| {
                // SAFETY: each index lies in `table`, and so does the entry `pitch + 1` after it.
                cast(unsafe { _mm512_i64gather_epi64::<4>(halves[half], table[row * pitch..].as_ptr().cast()) })
            }))
        }
    }
}
