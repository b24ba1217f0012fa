//! A shader's point, direction or colour.

use super::{Float, IntoFloat};
use crate::colour::to_bytes;
use crate::lanes::*;
use glam::{Vec3, Vec4};

/// Three numbers of each of sixteen vertices or pixels. It mixes with whatever is [`IntoFloat3`].
///
/// As a colour it is red, green and blue as they are displayed, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Float3<S: Simd> {
    /// Or red.
    pub x: Float<S>,
    /// Or green.
    pub y: Float<S>,
    /// Or blue.
    pub z: Float<S>,
}

/// A [`Float3`], a `Vec3`, one number for all three, or a colour such as `RED` or `hex(0xff8800)`.
pub trait IntoFloat3<S: Simd>: Copy {
    /// Itself, in every lane.
    fn into_float3(self, simd: S) -> Float3<S>;
}

macro_rules! into_float3 {
    ($($type:ty: |$value:ident| $three:expr;)*) => {$(
        impl<S: Simd> IntoFloat3<S> for $type {
            #[inline(always)]
            fn into_float3(self, simd: S) -> Float3<S> {
                let $value = self;
                let three = $three;
                Float3::from_lanes(each!(3, |axis| three[axis].into_float(simd).0))
            }
        }
    )*};
}
into_float3! {
    f32: |number| [number; 3];
    Float<S>: |number| [number; 3];
    Vec3: |vector| vector.to_array();
    Float3<S>: |vector| [vector.x, vector.y, vector.z];
    Vec4: |colour| to_bytes(colour).map(|byte| f32::from(byte) / 255.0);
}

impl<S: Simd> Float3<S> {
    /// From its parts.
    #[inline(always)]
    pub fn new(x: Float<S>, y: impl IntoFloat<S>, z: impl IntoFloat<S>) -> Self {
        Self { x, y: x.like(y), z: x.like(z) }
    }

    /// `value` as a `Float3`: `pixel.colour = pixel.colour.like(RED)`.
    #[inline(always)]
    pub fn like(self, value: impl IntoFloat3<S>) -> Self {
        value.into_float3(self.x.0.simd)
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: impl IntoFloat3<S>) -> Float<S> {
        let products = self * other;
        products.x + products.y + products.z
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: impl IntoFloat3<S>) -> Self {
        Self::from_lanes(cross(self.lanes(), self.like(other).lanes()))
    }

    /// Its length.
    #[inline(always)]
    pub fn length(self) -> Float<S> {
        self.dot(self).sqrt()
    }

    /// The same direction, with a length of one.
    #[inline(always)]
    pub fn normalize(self) -> Self {
        Self::from_lanes(unit(self.lanes()))
    }

    /// Where it goes after it bounces off a surface whose normal has a length of one.
    #[inline(always)]
    pub fn reflect(self, normal: Self) -> Self {
        self - normal * (self.dot(normal) * 2.0)
    }

    /// Itself where `share` is 0, and `other` where it is 1.
    #[inline(always)]
    pub fn mix(self, other: impl IntoFloat3<S>, share: impl IntoFloat<S>) -> Self {
        self + (self.like(other) - self) * self.x.like(share)
    }

    #[inline(always)]
    pub(crate) fn from_lanes([x, y, z]: Vectors<S>) -> Self {
        Self { x: Float(x), y: Float(y), z: Float(z) }
    }

    #[inline(always)]
    pub(crate) fn lanes(self) -> Vectors<S> {
        [self.x.0, self.y.0, self.z.0]
    }
}
