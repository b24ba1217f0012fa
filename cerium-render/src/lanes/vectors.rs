//! Sixteen points or directions, with a vector for each axis, and the transforms that move them.

use super::*;
use glam::Affine3A;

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

/// An affine transform in each lane: three axes and the origin.
#[derive(Clone, Copy)]
pub struct Transforms<S: Simd>(pub [[Floats<S>; 3]; 4]);

impl<S: Simd> Transforms<S> {
    #[inline(always)]
    pub fn splat(s: S, transform: &Affine3A) -> Self {
        let columns = transform.to_cols_array_2d();
        Self(each!(4, |column| each!(3, |row| float(s, columns[column][row]))))
    }

    #[inline(always)]
    pub fn vector(&self, [x, y, z]: [Floats<S>; 3]) -> [Floats<S>; 3] {
        each!(3, |row| self.0[0][row] * x + self.0[1][row] * y + self.0[2][row] * z)
    }

    #[inline(always)]
    pub fn point(&self, point: [Floats<S>; 3]) -> [Floats<S>; 3] {
        let turned = self.vector(point);
        each!(3, |row| turned[row] + self.0[3][row])
    }

    /// How far a box reaches along the axes once it is transformed.
    #[inline(always)]
    pub fn reach(&self, reach: [Floats<S>; 3]) -> [Floats<S>; 3] {
        Self(each!(4, |column| each!(3, |row| self.0[column][row].abs()))).vector(reach)
    }

    /// `first`, and then this.
    #[inline(always)]
    pub fn after(&self, first: &Self) -> Self {
        let [x, y, z, origin] = first.0;
        Self([self.vector(x), self.vector(y), self.vector(z), self.point(origin)])
    }
}
