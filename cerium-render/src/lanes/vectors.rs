//! Sixteen points or directions, with a vector for each axis.

use super::*;

pub type Vectors<S> = [Floats<S>; 3];

#[inline(always)]
pub fn dot<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Floats<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
pub fn cross<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    each!(3, |axis| a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3])
}

/// A vector without length becomes NaN, which no light reaches.
#[inline(always)]
pub fn unit<S: Simd>(vector: Vectors<S>) -> Vectors<S> {
    let per_length = 1.0 / dot(vector, vector).sqrt();
    each!(3, |axis| vector[axis] * per_length)
}
