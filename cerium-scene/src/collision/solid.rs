//! Convex shapes, as they stand in the world.

use bytemuck::{Pod, Zeroable};
use cerium_render::Bounds;
use glam::{Affine3A, Mat3, Vec3};

use super::Collider;

/// A core with a skin of `radius`. The core of a sphere is a point, and that of a capsule a segment along Y.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Solid {
    pub centre: Vec3,
    /// Of length one, and square to each other.
    pub axes: Mat3,
    pub half: Vec3,
    pub radius: f32,
}

/// What a solid can be tested against.
#[derive(Clone, Copy, Debug)]
pub enum Piece {
    Solid(Solid),
    Triangle([Vec3; 3]),
}

impl Solid {
    pub fn point(centre: Vec3) -> Self {
        Self { centre, axes: Mat3::IDENTITY, half: Vec3::ZERO, radius: 0.0 }
    }

    /// A round shape stays round: where the scale is uneven, its radius takes the larger.
    #[inline]
    pub fn new(collider: &Collider, world: &Affine3A) -> Self {
        let Collider { half, radius, offset, .. } = *collider;
        let point = Self::point(world.transform_point3(offset));
        if collider.is_mesh() {
            return Self { half: world.matrix3.abs() * half, ..point };
        }
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = world.matrix3.into();
        let squares = Vec3::new(x.length_squared(), y.length_squared(), z.length_squared());
        if half == Vec3::ZERO {
            return Self { radius: radius * squares.max_element().sqrt(), ..point };
        }
        let scale = squares.map(f32::sqrt);
        let up = unit(y).or_else(|| unit(z.cross(x))).unwrap_or(Vec3::Y);
        let back = unit(x.cross(up)).or_else(|| unit(z - up * z.dot(up)));
        let back = back.unwrap_or_else(|| up.any_orthonormal_vector());
        let axes = Mat3::from_cols(up.cross(back), up, back);
        Self { axes, half: half * scale, radius: radius * scale.x.max(scale.z), ..point }
    }

    #[inline]
    pub fn moved(&self, by: Vec3) -> Self {
        Self { centre: self.centre + by, ..*self }
    }

    #[inline]
    pub fn is_round(&self) -> bool {
        self.half.x == 0.0 && self.half.z == 0.0
    }

    /// The ends of a round solid's core.
    #[inline]
    pub fn segment(&self) -> [Vec3; 2] {
        let half = self.axes.y_axis * self.half.y;
        [self.centre - half, self.centre + half]
    }

    /// How far it reaches from its centre, along each of the world's axes.
    #[inline]
    pub fn reach(&self) -> Vec3 {
        self.axes.abs() * self.half + self.radius
    }

    /// The box around it, here and all the way back to where it was before `motion`.
    #[inline]
    pub fn bounds_since(&self, motion: Vec3) -> Bounds {
        let (reach, before) = (self.reach(), self.centre - motion);
        Bounds { min: self.centre.min(before) - reach, max: self.centre.max(before) + reach }
    }

    /// Whether the line between the centres fails to separate them. Most pairs that are apart end at this.
    #[inline]
    pub fn may_touch(&self, other: &Self) -> bool {
        let between = other.centre - self.centre;
        let (square, cores) =
            (between.length_squared(), self.reach_along(between) + other.reach_along(between));
        0.9999 * square <= cores + (self.radius + other.radius) * square.sqrt()
    }

    /// A direction of the world, along the solid's own axes.
    #[inline]
    pub fn own(&self, direction: Vec3) -> Vec3 {
        self.axes.transpose() * direction
    }

    /// How far the core reaches from its centre along a direction.
    #[inline]
    pub fn reach_along(&self, direction: Vec3) -> f32 {
        self.own(direction).abs().dot(self.half)
    }

    /// The point of the core that is nearest to `to`.
    #[inline]
    pub fn nearest(&self, to: Vec3) -> Vec3 {
        self.centre + self.axes * self.own(to - self.centre).max(-self.half).min(self.half)
    }
}

/// `None` for a vector without length. The standard square root is exact, and quicker than glam's.
#[inline]
pub fn unit(vector: Vec3) -> Option<Vec3> {
    let square = vector.length_squared();
    (square > 1e-30).then(|| vector / square.sqrt())
}
