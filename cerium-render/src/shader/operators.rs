//! `+`, `-`, `*` and `/` on a shader's numbers.

use super::{Float, Float3, IntoFloat, IntoFloat3, Simd};
use std::ops::*;

/// One operator of a type that has these parts, with a number on either side, and in its assigning form.
macro_rules! operator {
    ($Type:ident $Into:ident [$($part:tt)*], $Op:ident $op:ident $Assign:ident $assign:ident) => {
        impl<S: Simd, T: $Into<S>> $Op<T> for $Type<S> {
            type Output = Self;
            #[inline(always)]
            fn $op(self, other: T) -> Self {
                let other = self.like(other);
                Self { $($part: self.$part.$op(other.$part)),* }
            }
        }

        impl<S: Simd> $Op<$Type<S>> for f32 {
            type Output = $Type<S>;
            #[inline(always)]
            fn $op(self, other: $Type<S>) -> $Type<S> {
                other.like(self).$op(other)
            }
        }

        impl<S: Simd, T: $Into<S>> $Assign<T> for $Type<S> {
            #[inline(always)]
            fn $assign(&mut self, other: T) {
                *self = (*self).$op(other);
            }
        }
    };
}

macro_rules! arithmetic {
    ($Type:ident $Into:ident [$($part:tt)*]) => {
        operator!($Type $Into [$($part)*], Add add AddAssign add_assign);
        operator!($Type $Into [$($part)*], Sub sub SubAssign sub_assign);
        operator!($Type $Into [$($part)*], Mul mul MulAssign mul_assign);
        operator!($Type $Into [$($part)*], Div div DivAssign div_assign);

        impl<S: Simd> Neg for $Type<S> {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                Self { $($part: -self.$part),* }
            }
        }
    };
}

arithmetic!(Float IntoFloat [0]);
arithmetic!(Float3 IntoFloat3 [x y z]);
