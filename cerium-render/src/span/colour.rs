//! A strip of colours at once, in 16-bit lanes.

use crate::lanes::*;
use crate::paint::Paint;

/// Texture coordinates have this many bits of fraction.
pub const FRACTION_BITS: u32 = 7;
/// One texel, in those coordinates.
pub const TEXEL: f32 = (1 << FRACTION_BITS) as f32;

/// Blue and red, then green and alpha, from 0 to 255.
#[derive(Clone, Copy)]
pub struct Colours<S: Simd>(pub [Pairs<S>; 2]);

const FULL: i32 = i16::MAX as i32;

/// What texels are multiplied by, as [`Colours`] but with [`FULL`] for 255.
#[derive(Clone, Copy)]
pub struct Tint<S: Simd>(pub [Pairs<S>; 2]);

impl<S: Simd> Colours<S> {
    #[inline(always)]
    pub fn white(s: S) -> Self {
        Self([Pairs::splat(s, 255); 2])
    }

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

    /// Adds to packed pixels, as far as alpha says.
    #[inline(always)]
    pub fn glowing_on(self, behind: Ints<S>) -> Self {
        let (added, behind) = (self.over(int(behind.simd, 0)), split_bytes(behind));
        Self(each!(2, |half| (behind[half] + added.0[half]).min(255)))
    }

    /// With an alpha of 255 if it is to be `opaque`.
    #[inline(always)]
    pub fn filled(self, opaque: bool) -> Self {
        Self([
            self.0[0],
            self.0[1] | int(self.0[1].simd, i32::from(opaque) * 0xff_0000).bitcast::<Pairs<S>>(),
        ])
    }

    /// With one tap, reads the corner of each square of texels.
    /// With four, mixes the square by the fractions of the place `at`.
    #[inline(always)]
    pub fn read(taps: usize, texels: Squares<S>, at: Pairs<S>) -> Self {
        match taps {
            1 => Self::unpack(texels.corners()),
            _ => {
                let rows = texels.rows();
                let [upper, lower] = each!(2, |row| mix_pairs(rows[row], at.bitcast()));
                let down = shuffle(at.bitcast(), [2; 4]) & 0x7f00;
                Self(each!(2, |half| {
                    let mixed = upper[half] + times_fraction(lower[half] - upper[half], down);
                    times_fraction(mixed, Pairs::splat(at.simd, 1 << (15 - FRACTION_BITS)))
                }))
            }
        }
    }

    #[inline(always)]
    pub fn tinted(self, tint: Tint<S>) -> Self {
        Self(each!(2, |half| times_fraction(self.0[half], tint.0[half])))
    }
}

impl<S: Simd> Tint<S> {
    /// Changes nothing.
    #[inline(always)]
    pub fn full(s: S) -> Self {
        Self([Pairs::splat(s, i16::MAX); 2])
    }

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
            1 => {
                // Light dims all but alpha.
                let light = fraction(varying(0));
                let lights = [shuffle(light, [0, 1, 0, 1]), (light | (FULL << 16)).bitcast()];
                Self(each!(2, |half| times_fraction(self.0[half], lights[half])))
            }
            _ => {
                let [red, green, blue, alpha] = each!(4, |channel| fraction(varying(channel)));
                Self([(blue | red << 16).bitcast(), (green | alpha << 16).bitcast()])
            }
        }
    }
}

#[inline(always)]
fn fraction<S: Simd>(value: Floats<S>) -> Ints<S> {
    bound(value * FULL as f32, 0.0, FULL as f32).to_int()
}
