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
        #[inline(always)]
        pub fn gather_and_mix(_token: Avx512, table: &[i32], pitch: usize, index: Line, weights: Line) -> [[Line; 2]; 2] {
            let index = _mm512_min_epu32(cast(index), _mm512_set1_epi32(last_index(&table[pitch..], 2)));
            let halves = [_mm512_and_si512(index, _mm512_set1_epi64(0xffff_ffff)), _mm512_srli_epi64::<32>(index)];
            each!(2, |row| {
                let [even, odd] = each!(2, |half| {
                    // SAFETY: each index and the next lie in `table[pitch..]`, and so in `table` too.
                    let pairs = unsafe { _mm512_i64gather_epi64::<4>(halves[half], table[row * pitch..].as_ptr().cast()) };
                    _mm512_shuffle_epi8(pairs, cast([PAIR_BYTES; 4]))
                });
                let bytes = [_mm512_unpacklo_epi32(even, odd), _mm512_unpackhi_epi32(even, odd)];
                each!(2, |half| cast(_mm512_maddubs_epi16(bytes[half], cast(weights))))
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
        #[inline(always)]
        pub fn gather_and_mix(_token: Avx2, table: &[i32], pitch: usize, index: Line, weights: Line) -> [[Line; 2]; 2] {
            let [low, high] = halves!(|index, weights| {
                let index = _mm256_min_epu32(index, _mm256_set1_epi32(last_index(&table[pitch..], 2)));
                let halves = [_mm256_and_si256(index, _mm256_set1_epi64x(0xffff_ffff)), _mm256_srli_epi64::<32>(index)];
                each!(2, |row| {
                    let [even, odd] = each!(2, |half| {
                        // SAFETY: each index and the next lie in `table[pitch..]`, and so in `table` too.
                        let pairs = unsafe { _mm256_i64gather_epi64::<4>(table[row * pitch..].as_ptr().cast(), halves[half]) };
                        _mm256_shuffle_epi8(pairs, cast([PAIR_BYTES; 2]))
                    });
                    let bytes = [_mm256_unpacklo_epi32(even, odd), _mm256_unpackhi_epi32(even, odd)];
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
