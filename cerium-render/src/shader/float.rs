//! A shader's number. Every operation gives the same bits on every CPU.

use crate::lanes::*;
use std::f32::consts::{LOG2_E, TAU};

/// One number of each of sixteen vertices or pixels. It mixes freely with `f32`.
///
/// All sixteen take the same way through a shader, so there is no `if`: use [`step`](Self::step) and
/// [`mix`](Self::mix).
#[derive(Clone, Copy, Debug)]
pub struct Float<S: Simd>(pub(crate) Floats<S>);

/// A [`Float`], or an `f32` that stands for sixteen equal ones.
pub trait IntoFloat<S: Simd>: Copy {
    /// Itself, in every lane.
    fn into_float(self, simd: S) -> Float<S>;
}

impl<S: Simd> IntoFloat<S> for f32 {
    #[inline(always)]
    fn into_float(self, simd: S) -> Float<S> {
        Float(float(simd, self))
    }
}

impl<S: Simd> IntoFloat<S> for Float<S> {
    #[inline(always)]
    fn into_float(self, _: S) -> Self {
        self
    }
}

impl<S: Simd> Float<S> {
    /// `value` as a `Float`: `vertex.alpha = vertex.alpha.like(0.5)`.
    #[inline(always)]
    pub fn like(self, value: impl IntoFloat<S>) -> Self {
        value.into_float(self.0.simd)
    }

    /// The sixteen numbers.
    #[inline(always)]
    pub fn to_array(self) -> [f32; 16] {
        *self.0
    }

    /// Without its sign.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// The square root.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    /// Rounded down.
    #[inline(always)]
    pub fn floor(self) -> Self {
        Self(self.0.floor())
    }

    /// How far it is above its [`floor`](Self::floor), from 0 to 1.
    #[inline(always)]
    pub fn fract(self) -> Self {
        self - self.floor()
    }

    /// The lesser. If either is NaN, `other`.
    #[inline(always)]
    pub fn min(self, other: impl IntoFloat<S>) -> Self {
        let other = self.like(other).0;
        Self(self.0.simd_lt(other).select(self.0, other))
    }

    /// The greater. If either is NaN, `other`.
    #[inline(always)]
    pub fn max(self, other: impl IntoFloat<S>) -> Self {
        let other = self.like(other).0;
        Self(self.0.simd_gt(other).select(self.0, other))
    }

    /// Kept between two limits. NaN becomes `low`.
    #[inline(always)]
    pub fn clamp(self, low: impl IntoFloat<S>, high: impl IntoFloat<S>) -> Self {
        self.max(low).min(high)
    }

    /// 0 under `edge`, else 1.
    #[inline(always)]
    pub fn step(self, edge: impl IntoFloat<S>) -> Self {
        Self(self.0.simd_ge(self.like(edge).0).select(self.like(1.0).0, self.like(0.0).0))
    }

    /// 0 up to `from`, 1 from `to` on, and a gentle curve between. `from` may be the greater.
    #[inline(always)]
    pub fn smoothstep(self, from: f32, to: f32) -> Self {
        let along = ((self - from) * (1.0 / (to - from))).clamp(0.0, 1.0);
        along * along * (3.0 - along * 2.0)
    }

    /// Itself where `share` is 0, and `other` where it is 1.
    #[inline(always)]
    pub fn mix(self, other: impl IntoFloat<S>, share: impl IntoFloat<S>) -> Self {
        self + (self.like(other) - self) * share
    }

    /// To a whole power.
    #[inline(always)]
    pub fn powi(self, power: u32) -> Self {
        let (mut product, mut square) = (self.like(1.0), self);
        for bit in 0..u32::BITS - power.leading_zeros() {
            if power >> bit & 1 == 1 {
                product *= square;
            }
            square *= square;
        }
        product
    }

    /// The sine of radians, to five places for small angles.
    #[inline(always)]
    pub fn sin(self) -> Self {
        (self * (1.0 / TAU)).wave()
    }

    /// The cosine of radians, likewise.
    #[inline(always)]
    pub fn cos(self) -> Self {
        (self * (1.0 / TAU) + 0.25).wave()
    }

    /// The sine of whole turns: they are folded into one quarter, where Taylor's series is short.
    #[inline(always)]
    fn wave(self) -> Self {
        let turn = self.0 - self.0.round_ties_even();
        let angle = Self((0.25 - (turn.abs() - 0.25).abs()).copysign(turn)) * TAU;
        let square = angle * angle;
        let tail = (square * (1.0 / 362_880.0) - 1.0 / 5040.0) * square + 1.0 / 120.0;
        ((tail * square - 1.0 / 6.0) * square + 1.0) * angle
    }

    /// e to this power, to four digits, for powers within ±80.
    #[inline(always)]
    pub fn exp(self) -> Self {
        let doublings = self.clamp(-80.0, 80.0) * LOG2_E;
        let whole = nearest(doublings.0);
        let rest = (doublings - Self(whole.to_float())) * (1.0 / LOG2_E);
        let series = (((rest * (1.0 / 24.0) + 1.0 / 6.0) * rest + 0.5) * rest + 1.0) * rest + 1.0;
        series * Self(((whole + 127) << 23).bitcast())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};

    #[test]
    fn functions_agree_with_libm() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let x = 40.0 * random.f32() - 20.0;
            let [sin, cos, exp, fifth, fract] = dispatch!(Level::new(), s => {
                let x = x.into_float(s);
                [x.sin(), x.cos(), x.exp(), x.powi(5), x.fract()].map(|lanes| lanes.to_array()[9])
            });
            assert!((sin - libm::sinf(x)).abs() < 1e-5 && (cos - libm::cosf(x)).abs() < 1e-5, "{x}");
            assert!((exp / libm::expf(x) - 1.0).abs() < 1e-4, "{x}");
            assert!((fifth / libm::powf(x, 5.0) - 1.0).abs() < 1e-6 && fract == x - x.floor(), "{x}");
        }
    }
}
