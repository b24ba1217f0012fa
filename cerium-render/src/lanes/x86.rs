//! The few instructions that `fearless_simd` lacks. `lanes` says what each routine computes.
//!
//! Gathers are the renderer's only `unsafe`. Each clamps its indices into its table just before it reads.
#![allow(unsafe_code)]

use super::{Line, each};
use bytemuck::must_cast as cast;
use fearless_simd::kernel;
use std::arch::x86_64::*;

/// Reorders two pairs of neighbouring texels, so that like bytes of a pair stand together, even ones first.
const PAIR_BYTES: [u8; 16] = [0, 4, 2, 6, 8, 12, 10, 14, 1, 5, 3, 7, 9, 13, 11, 15];

/// Interleaves two runs of four 16-bit numbers.
const ZIP_HALVES: [u8; 16] = [0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15];

/// The last index from which `reach` entries of `table` can be read.
#[inline(always)]
fn last_index(table: &[i32], reach: usize) -> i32 {
    table.len().checked_sub(reach).and_then(|last| last.try_into().ok()).expect("a table holds its reach")
}

pub mod avx512 {
    use super::*;

    kernel! {
        #[inline(always)]
        pub fn pick(_token: Avx512, from: Line, lane: Line) -> Line {
            cast(_mm512_permutexvar_epi32(cast(lane), cast(from)))
        }
    }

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
            let index = _mm512_min_epu32(cast(index), _mm512_set1_epi32(last_index(table, 1)));
            // SAFETY: every index lies in `0..table.len()`.
            cast(unsafe { _mm512_i32gather_epi32::<4>(index, table.as_ptr()) })
        }
    }

    kernel! {
        /// The mixes come out negated, since a signed byte holds a weight of -128 but not of 128.
        #[inline(always)]
        pub fn gather_and_mix(_token: Avx512, table: &[i32], pitch: usize, index: Line, share: Line) -> [[Line; 2]; 2] {
            let index = _mm512_min_epu32(cast(index), _mm512_set1_epi32(last_index(&table[pitch..], 2)));
            // Unpacking works within 128 bits, so deal the pixels out in the order that it undoes.
            let dealt = _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), index);
            let halves: [__m256i; 2] = cast(dealt);
            let weights = _mm512_sub_epi16(_mm512_set1_epi16(128), _mm512_mullo_epi16(cast(share), _mm512_set1_epi16(255)));
            each!(2, |row| {
                let row = &table[row * pitch..];
                let [a, b] = each!(2, |half| {
                    // SAFETY: each index and the next lie in `table[pitch..]`, and `row` is no shorter.
                    let pairs = unsafe { _mm512_i32gather_epi64::<4>(halves[half], row.as_ptr().cast()) };
                    _mm512_shuffle_epi8(pairs, cast([PAIR_BYTES; 4]))
                });
                let bytes = [_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b)];
                each!(2, |half| cast(_mm512_maddubs_epi16(bytes[half], weights)))
            })
        }
    }

    kernel! {
        #[inline(always)]
        pub fn pair_up(_token: Avx512, low: Line, high: Line) -> Line {
            cast(_mm512_shuffle_epi8(_mm512_packus_epi32(cast(low), cast(high)), cast([ZIP_HALVES; 4])))
        }
    }

    kernel! {
        #[inline(always)]
        pub fn times_fraction(_token: Avx512, a: [i16; 32], b: [i16; 32]) -> [i16; 32] {
            cast(_mm512_mulhrs_epi16(cast(a), cast(b)))
        }
    }
}

pub mod avx2 {
    use super::*;

    type Halves = [__m256i; 2];

    /// Runs `$body` on both halves of its arguments.
    macro_rules! halves {
        (|$($name:ident),*| $body:expr) => {{
            $(let $name: Halves = cast($name);)*
            [{ $(let $name = $name[0];)* $body }, { $(let $name = $name[1];)* $body }]
        }};
    }

    kernel! {
        #[inline(always)]
        pub fn pick(_token: Avx2, from: Line, lane: Line) -> Line {
            let [low, high]: [__m256; 2] = cast(from);
            cast(halves!(|lane| {
                let upper = cast(_mm256_slli_epi32::<28>(lane));
                _mm256_blendv_ps(_mm256_permutevar8x32_ps(low, lane), _mm256_permutevar8x32_ps(high, lane), upper)
            }))
        }
    }

    kernel! {
        #[inline(always)]
        pub fn look_up(token: Avx2, table: &[i32; 64], index: Line) -> Line {
            gather(token, table, cast(halves!(|index| _mm256_and_si256(index, _mm256_set1_epi32(63)))))
        }
    }

    kernel! {
        #[inline(always)]
        pub fn gather(_token: Avx2, table: &[i32], index: Line) -> Line {
            cast(halves!(|index| {
                let index = _mm256_min_epu32(index, _mm256_set1_epi32(last_index(table, 1)));
                // SAFETY: every index lies in `0..table.len()`.
                unsafe { _mm256_i32gather_epi32::<4>(table.as_ptr(), index) }
            }))
        }
    }

    kernel! {
        /// As for AVX-512.
        #[inline(always)]
        pub fn gather_and_mix(_token: Avx2, table: &[i32], pitch: usize, index: Line, share: Line) -> [[Line; 2]; 2] {
            let [low, high] = halves!(|index, share| {
                let index = _mm256_min_epu32(index, _mm256_set1_epi32(last_index(&table[pitch..], 2)));
                let quarters: [__m128i; 2] = cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(index));
                let weights = _mm256_sub_epi16(_mm256_set1_epi16(128), _mm256_mullo_epi16(share, _mm256_set1_epi16(255)));
                each!(2, |row| {
                let row = &table[row * pitch..];
                    let [a, b] = each!(2, |quarter| {
                        // SAFETY: each index and the next lie in `table[pitch..]`, and `row` is no shorter.
                        let pairs = unsafe { _mm256_i32gather_epi64::<4>(row.as_ptr().cast(), quarters[quarter]) };
                        _mm256_shuffle_epi8(pairs, cast([PAIR_BYTES; 2]))
                    });
                    let bytes = [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)];
                    each!(2, |half| _mm256_maddubs_epi16(bytes[half], weights))
                })
            });
            each!(2, |row| each!(2, |half| cast([low[row][half], high[row][half]])))
        }
    }

    kernel! {
        #[inline(always)]
        pub fn pair_up(_token: Avx2, low: Line, high: Line) -> Line {
            cast(halves!(|low, high| _mm256_shuffle_epi8(_mm256_packus_epi32(low, high), cast([ZIP_HALVES; 2]))))
        }
    }

    kernel! {
        #[inline(always)]
        pub fn times_fraction(_token: Avx2, a: [i16; 32], b: [i16; 32]) -> [i16; 32] {
            cast(halves!(|a, b| _mm256_mulhrs_epi16(a, b)))
        }
    }
}
