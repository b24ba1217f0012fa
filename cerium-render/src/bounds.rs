//! Bounding boxes.

use glam::{Affine3A, Vec3};

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// Holds nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The smallest box that holds `points`.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// Whether it holds no point at all.
    pub fn is_empty(self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The smallest box that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Its middle.
    pub fn centre(self) -> Vec3 {
        self.min * 0.5 + self.max * 0.5
    }

    /// How far it reaches from its centre, along each axis.
    pub fn reach(self) -> Vec3 {
        self.max * 0.5 - self.min * 0.5
    }

    /// The smallest box that holds this one once it is moved.
    #[must_use]
    pub fn transformed(self, by: &Affine3A) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let (centre, reach) = (by.transform_point3(self.centre()), by.matrix3.abs() * self.reach());
        Self { min: centre - reach, max: centre + reach }
    }
}
