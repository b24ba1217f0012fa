//! Sixteen colours at once, in 16-bit lanes.

use crate::lanes::*;
use crate::material::Paint;

/// Texture coordinates have this many bits of fraction.
pub const FRACTION_BITS: u32 = 7;
/// One texel, in those coordinates.
pub const TEXEL: f32 = (1 << FRACTION_BITS) as f32;

/// Blue and red, then green and alpha, from 0 to 255.
#[derive(Clone, Copy)]
pub struct Colours<S: Simd>([Pairs<S>; 2]);

/// Filtered texels, as [`Colours`] but 128 times larger.
#[derive(Clone, Copy)]
pub struct Texels<S: Simd>([Pairs<S>; 2]);

/// What texels are multiplied by, as [`Colours`] but with 256 for full.
#[derive(Clone, Copy)]
pub struct Tint<S: Simd>(pub [Pairs<S>; 2]);

impl<S: Simd> Colours<S> {
    #[inline(always)]
    pub fn unpack(words: Ints<S>) -> Self {
        Self(split_bytes(words))
    }

    /// As `0xAARRGGBB`.
    #[inline(always)]
    pub fn pack(self) -> Ints<S> {
        (self.0[0] | self.0[1] << 8).bitcast()
    }

    #[inline(always)]
    pub fn alpha(self) -> Ints<S> {
        self.0[1].bitcast::<Ints<S>>() >> 16
    }

    /// Blends over packed pixels.
    #[inline(always)]
    pub fn over(self, behind: Ints<S>) -> Self {
        // Alpha in both bytes is 257 times alpha, so 255 becomes all but a whole.
        let alpha = (shuffle(self.0[1].bitcast(), [2; 4]).cast_unsigned() >> 1).cast_signed();
        let behind = split_bytes(behind);
        Self(each!(2, |half| behind[half] + times_fraction(self.0[half] - behind[half], alpha)))
    }
}

impl<S: Simd> Texels<S> {
    /// With one tap, reads `texels[index]`. With none, is white.
    /// With four, mixes in its neighbours, in rows of `pitch`, by the fractions of the place `at`.
    #[inline(always)]
    pub fn read(texels: &[i32], pitch: usize, taps: usize, index: Ints<S>, at: Pairs<S>) -> Self {
        match taps {
            0 => Self([Pairs::splat(index.simd, 255 << FRACTION_BITS); 2]),
            1 => {
                let bytes = split_bytes(gather(texels, index));
                Self(each!(2, |half| bytes[half] << FRACTION_BITS))
            }
            _ => {
                let fractions = (at & ((1 << FRACTION_BITS) - 1)).bitcast();
                let [upper, lower] = gather_and_mix(texels, pitch, index, shuffle(fractions, [0, 1, 0, 1]));
                let down = shuffle(fractions, [3, 2, 3, 2]);
                Self(each!(2, |half| upper[half] + times_fraction(lower[half] - upper[half], down)))
            }
        }
    }

    #[inline(always)]
    pub fn tinted(self, tint: Tint<S>) -> Colours<S> {
        Colours(each!(2, |half| times_fraction(self.0[half], tint.0[half])))
    }
}

impl<S: Simd> Tint<S> {
    /// The material's own colour.
    #[inline(always)]
    pub fn of(s: S, paint: &Paint) -> Self {
        let [red, green, blue, alpha] = paint.tint.map(i32::from);
        Self([int(s, blue | red << 16).bitcast(), int(s, green | alpha << 16).bitcast()])
    }

    /// Applies the interpolated `varying`s of a pack that has `tints` of them.
    #[inline(always)]
    pub fn varied(self, tints: usize, varying: impl Fn(usize) -> Floats<S>) -> Self {
        match tints {
            0 => self,
            1 => self.lit(varying(0)),
            _ => Self::from_channels(each!(4, |channel| varying(channel))),
        }
    }

    /// Dims all but alpha.
    #[inline(always)]
    fn lit(self, light: Floats<S>) -> Self {
        // A fraction cannot reach one, so this multiplies twice the tint by half the light.
        const HALF: i32 = 1 << 14;
        let light = bound(light * HALF as f32, 0.0, HALF as f32).to_int::<Ints<S>>();
        let lights = [shuffle(light, [0, 1, 0, 1]), (light | (HALF << 16)).bitcast()];
        Self(each!(2, |half| times_fraction(self.0[half] << 1, lights[half])))
    }

    /// From red, green, blue and alpha between 0 and 1.
    #[inline(always)]
    fn from_channels(channels: [Floats<S>; 4]) -> Self {
        let [red, green, blue, alpha] = each!(4, |i| nearest(bound(channels[i] * 256.0, 0.0, 256.0)));
        Self([(blue | red << 16).bitcast(), (green | alpha << 16).bitcast()])
    }
}
