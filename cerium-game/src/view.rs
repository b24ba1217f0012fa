//! A camera that orbits a point.

use std::f32::consts::FRAC_PI_2;

use cerium_render::glam::{Quat, Vec2, Vec3};
use cerium_render::{Bounds, Camera, Lens};

/// An upright camera that looks at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Where it stands.
    pub eye: Vec3,
    /// What it looks at, and orbits.
    pub target: Vec3,
    /// The vertical angle, in radians.
    pub fov_y: f32,
    /// Nothing closer than this shows. Nothing is too far to show.
    pub near: f32,
}

/// Parts of a [`View`] that the player chose. If there is any, that view replaces the scene's camera.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ViewChoice {
    /// See [`View::eye`].
    pub eye: Option<Vec3>,
    /// See [`View::target`].
    pub target: Option<Vec3>,
    /// See [`View::fov_y`].
    pub fov_y: Option<f32>,
}

/// The near plane's share of a view's reach. Depth is floating point, so a close plane costs no precision.
const NEAR: f32 = 1e-4;

impl View {
    /// The vertical angle unless another is chosen: 45 degrees.
    pub const FOV_Y: f32 = std::f32::consts::FRAC_PI_4;

    /// Looks from `eye` at `target`.
    pub fn new(eye: Vec3, target: Vec3) -> Self {
        Self { eye, target, fov_y: Self::FOV_Y, near: eye.distance(target) * NEAR }
    }

    /// Sees all of `bounds` from the direction (1, 1, 2), in a picture `aspect` times as wide as high.
    pub fn framing(bounds: Bounds, fov_y: f32, aspect: f32) -> Self {
        let (target, radius) = match bounds.reach().length() {
            radius if bounds.is_empty() || !radius.is_normal() => (Vec3::ZERO, 1.0),
            radius => (bounds.centre(), radius),
        };
        // The sphere around the box just fits the narrower of the two angles, from every side.
        let slope = libm::tanf(fov_y / 2.0) * aspect.min(1.0);
        let distance = radius * libm::hypotf(1.0, slope) / slope;
        Self {
            eye: target + Vec3::new(1.0, 1.0, 2.0).normalize() * distance,
            target,
            fov_y,
            near: radius * NEAR,
        }
    }

    /// Stands where `camera` does, and looks along its line at the depth of the middle of `bounds`.
    pub fn like(camera: &Camera, bounds: Bounds) -> Self {
        let (eye, ahead) =
            (Vec3::from(camera.place.translation), camera.place.transform_vector3(Vec3::NEG_Z));
        let fov_y = match camera.lens {
            Lens::Perspective { fov_y, .. } => fov_y,
            Lens::Orthographic { .. } => Self::FOV_Y,
        };
        let whole = Self::framing(bounds, fov_y, 1.0);
        // From inside a scene the middle may be behind.
        let depth = (whole.target - eye).dot(ahead).max(whole.eye.distance(whole.target) / 50.0);
        Self { eye, target: eye + ahead * depth, ..whole }
    }

    /// Moves the eye round the target, to its right and up, by angles in radians. It stops short of the poles.
    pub fn orbit(&mut self, by: Vec2) {
        const STEEPEST: f32 = FRAC_PI_2 - 0.01;
        let arm = self.eye - self.target;
        let yaw = libm::atan2f(arm.x, arm.z) + by.x;
        let pitch = (libm::atan2f(arm.y, libm::hypotf(arm.x, arm.z)) + by.y).clamp(-STEEPEST, STEEPEST);
        self.eye =
            self.target + Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-pitch) * Vec3::Z * arm.length();
    }

    /// Brings the eye `factor` times closer to the target, but never up to its near plane.
    pub fn zoom(&mut self, factor: f32) {
        let (direction, distance) = (self.eye - self.target).normalize_and_length();
        self.eye = self.target + direction * (distance / factor).min(self.near * 1e8).max(self.near * 10.0);
    }

    /// `share` of the way to `other`, from 0 to 1.
    #[must_use]
    pub fn towards(self, other: Self, share: f32) -> Self {
        let part = |from: f32, to: f32| from + (to - from) * share;
        Self {
            eye: self.eye.lerp(other.eye, share),
            target: self.target.lerp(other.target, share),
            fov_y: part(self.fov_y, other.fov_y),
            near: part(self.near, other.near),
        }
    }

    /// The camera that the renderer needs.
    pub fn camera(&self) -> Camera {
        let lens = Lens::Perspective { fov_y: self.fov_y, near: self.near, far: f32::INFINITY };
        Camera::looking(self.eye, self.target, lens)
    }
}

impl ViewChoice {
    /// `view`, with the chosen parts replaced.
    pub(crate) fn over(self, view: View) -> View {
        let (eye, target) = (self.eye.unwrap_or(view.eye), self.target.unwrap_or(view.target));
        // A close look at a small part of a large scene needs a closer plane.
        let near = view.near.min(eye.distance(target) / 100.0).max(view.near / 1000.0);
        View { eye, target, fov_y: self.fov_y.unwrap_or(view.fov_y), near }
    }
}

#[cfg(test)]
mod tests {
    use cerium_render::glam::{BVec3, vec2, vec3};

    use super::*;

    #[test]
    fn framing_shows_every_corner_in_any_picture() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let size = 10_f32.powi(random.i32(-4..6));
            let bounds =
                Bounds::around([(); 2].map(|()| vec3(random.f32(), random.f32(), random.f32()) * size));
            let (fov_y, aspect) = (0.1 + 2.5 * random.f32(), 0.2 + 4.0 * random.f32());
            let view = View::framing(bounds, fov_y, aspect);
            for bits in 0..8 {
                let corner = Vec3::select(
                    BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0),
                    bounds.min,
                    bounds.max,
                );
                let seen = view.camera().place.inverse().transform_point3(corner);
                let edge = -seen.z * (fov_y / 2.0).tan() * 1.001;
                assert!(-seen.z > view.near && seen.y.abs() <= edge && seen.x.abs() <= edge * aspect);
            }
        }
    }

    #[test]
    fn orbiting_keeps_the_distance_and_stops_short_of_the_pole() {
        let mut view = View::new(vec3(1.0, 0.0, 2.0), Vec3::X);
        view.orbit(vec2(FRAC_PI_2, 0.0));
        assert!(view.eye.abs_diff_eq(vec3(3.0, 0.0, 0.0), 1e-5));
        view.orbit(vec2(0.0, 9.0));
        assert!(view.eye.abs_diff_eq(vec3(1.02, 2.0, 0.0), 1e-3));
    }

    #[test]
    fn endless_zooming_never_reaches_the_target() {
        let mut view = View::new(vec3(0.0, 0.0, 5.0), Vec3::Z);
        view.zoom(2.0);
        assert_eq!(view.eye, vec3(0.0, 0.0, 3.0));
        (0..1000).for_each(|_| view.zoom(2.0));
        assert!(view.eye.z - 1.0 > view.near);
    }
}
