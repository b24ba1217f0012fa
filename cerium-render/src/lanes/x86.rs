//! The few instructions that `fearless_simd` lacks. `lanes` says what each routine computes.

use super::{Line, each};
use bytemuck::must_cast as cast;
use fearless_simd::kernel;
use std::arch::x86_64::*;

/// Reorders two pairs of neighbouring texels, so that like bytes of a pair stand together, even ones first.
const PAIR_BYTES: [u8; 16] = [0, 4, 2, 6, 8, 12, 10, 14, 1, 5, 3, 7, 9, 13, 11, 15];

/// Interleaves two runs of four 16-bit numbers.
const ZIP_HALVES: [u8; 16] = [0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15];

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
        pub fn weigh_pairs(_token: Avx512, even: Line, odd: Line, weights: Line) -> [Line; 2] {
            let [even, odd] = each!(2, |i| _mm512_shuffle_epi8(cast([even, odd][i]), cast([PAIR_BYTES; 4])));
            let bytes = [_mm512_unpacklo_epi32(even, odd), _mm512_unpackhi_epi32(even, odd)];
            each!(2, |half| cast(_mm512_maddubs_epi16(bytes[half], cast(weights))))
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
        pub fn weigh_pairs(_token: Avx2, even: Line, odd: Line, weights: Line) -> [Line; 2] {
            let [low, high] = halves!(|even, odd, weights| {
                let [even, odd] = each!(2, |i| _mm256_shuffle_epi8([even, odd][i], cast([PAIR_BYTES; 2])));
                let bytes = [_mm256_unpacklo_epi32(even, odd), _mm256_unpackhi_epi32(even, odd)];
                each!(2, |half| _mm256_maddubs_epi16(bytes[half], weights))
            });
            each!(2, |half| cast([low[half], high[half]]))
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
