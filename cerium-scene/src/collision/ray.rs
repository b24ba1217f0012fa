//! Rays, and where they end.

use cerium_render::{Camera, Lens};
use glam::{Vec2, Vec3, vec2};

use super::gap::facing;
use super::{Piece, Probe, Solid, sweep};
use crate::NodeId;

/// A half-line, or the first part of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Of length one.
    pub direction: Vec3,
    /// How far it goes. It may be infinite.
    pub length: f32,
}

/// Where a ray ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// What it struck.
    pub node: NodeId,
    /// How far from the ray's origin.
    pub distance: f32,
    /// Where, in the world.
    pub point: Vec3,
    /// Out of the surface, on the ray's side.
    pub normal: Vec3,
}

impl Ray {
    /// An endless ray. The direction may be of any length; with none, the ray hits nothing.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction: direction.normalize_or_zero(), length: f32::INFINITY }
    }

    /// A ray that goes no further than `to`, as for a line of sight.
    pub fn between(from: Vec3, to: Vec3) -> Self {
        Self { length: from.distance(to), ..Self::new(from, to - from) }
    }

    /// What a camera sees at a point of a picture of this size, from its near plane to its far one.
    /// (0, 0) is the picture's top left corner.
    pub fn through(camera: &Camera, pixel: Vec2, [width, height]: [u32; 2]) -> Self {
        let size = vec2(width as f32, height as f32);
        let aside = (2.0 * pixel - size) * vec2(1.0, -1.0) / size.y;
        let (start, ahead, near, far) = match camera.lens {
            Lens::Perspective { fov_y, near, far } => {
                (Vec2::ZERO, aside * libm::tanf(fov_y / 2.0), near, far)
            }
            Lens::Orthographic { half_height, near, far } => (aside * half_height, Vec2::ZERO, near, far),
        };
        let ahead = camera.place.transform_vector3(ahead.extend(-1.0));
        let origin = camera.place.transform_point3(start.extend(0.0)) + ahead * near;
        Self { length: ahead.length() * (far - near), ..Self::new(origin, ahead) }
    }

    /// The point at this distance.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Where it meets the plane through `point` with this `normal`, such as a level floor.
    pub fn on_plane(&self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (0.0..=self.length.min(f32::MAX)).contains(&distance).then(|| self.at(distance))
    }

    pub(crate) fn probe(&self, layers: u32) -> Probe {
        Probe::new(self.origin, Vec3::ZERO, self.direction, self.length.min(f32::MAX), layers)
    }

    /// Where it enters a piece of `node`, within `limit`. It passes out of a solid that it starts in.
    pub(crate) fn strike(&self, node: NodeId, piece: &Piece, limit: f32) -> Option<Hit> {
        if let Piece::Triangle(corners) = piece {
            return self.strike_triangle(node, corners, limit).map(|(hit, _)| hit);
        }
        let (distance, gap) = sweep(&Solid::point(self.origin), self.direction, limit, piece)?;
        (distance > 0.0).then(|| Hit { node, distance, point: self.at(distance), normal: gap.normal })
    }

    /// The same for a triangle, with each corner's share in the point.
    ///
    /// It looks at the triangle down the ray. Two that share an edge work out the same number for it, with opposite
    /// signs, so no ray slips between them.
    pub(crate) fn strike_triangle(
        &self,
        node: NodeId,
        corners: &[Vec3; 3],
        limit: f32,
    ) -> Option<(Hit, Vec3)> {
        let (right, up) = self.direction.any_orthonormal_pair();
        let offsets = corners.map(|corner| corner - self.origin);
        let [a, b, c] = offsets.map(|offset| vec2(offset.dot(right), offset.dot(up)));
        let shares = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        if shares.min_element() < 0.0 && shares.max_element() > 0.0 {
            return None;
        }
        let depths = Vec3::from(offsets.map(|offset| offset.dot(self.direction)));
        let (distance, face) = (shares.dot(depths) / shares.element_sum(), facing(corners));
        let normal = if face.dot(self.direction) > 0.0 { -face } else { face };
        let hit = Hit { node, distance, point: self.at(distance), normal };
        (self.direction != Vec3::ZERO && (0.0..=limit).contains(&distance))
            .then(|| (hit, shares / shares.element_sum()))
    }
}

impl Hit {
    /// Keeps the nearer of two hits, and at equal distance that of the lower node.
    pub(crate) fn keep_nearer(self, best: &mut Option<Self>) {
        if best.is_none_or(|best| (self.distance, self.node) < (best.distance, best.node)) {
            *best = Some(self);
        }
    }
}
