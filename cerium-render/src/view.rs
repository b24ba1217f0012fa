//! A camera and a picture size, as the numbers that the kernels need.

use crate::fill_rule::SUBPIXELS;
use crate::lanes::*;
use crate::{Camera, Error, Lens, Result};
use glam::{Affine3A, Vec3};

/// In *clip space*, z is the distance ahead of the camera. x and y, once divided by [`View::w`], are
/// subpixels from the picture's centre, with y down.
#[derive(Clone, Copy)]
pub struct View {
    pub world_to_clip: Affine3A,
    pub perspective: bool,
    pub near: f32,
    pub far: f32,
    /// In pixels.
    pub size: [i32; 2],
}

impl View {
    pub fn new(camera: &Camera, size: [i32; 2]) -> Result<Self> {
        let (perspective, half_height, near, far, sound) = match camera.lens {
            Lens::Perspective { fov_y, near, far } => (
                true,
                libm::tanf(fov_y / 2.0),
                near,
                far,
                near > 1e-20 && (0.0..std::f32::consts::PI).contains(&fov_y),
            ),
            Lens::Orthographic { half_height, near, far } => {
                (false, half_height, near, far, far - near < 1e20)
            }
        };
        let zoom = (size[1] * SUBPIXELS / 2) as f32 / half_height;
        if !(sound && near < far && zoom > 0.0 && zoom.is_finite()) {
            return Err(Error::Lens(camera.lens));
        }
        let world_to_clip = Affine3A::from_scale(Vec3::new(zoom, -zoom, -1.0)) * camera.place.inverse();
        if !world_to_clip.is_finite() {
            return Err(Error::CameraPlace);
        }
        Ok(Self { world_to_clip, perspective, near, far, size })
    }

    /// Half the picture's width or height, in subpixels.
    #[inline(always)]
    pub fn half(&self, axis: usize) -> i32 {
        self.size[axis] * SUBPIXELS / 2
    }

    /// How much perspective shrinks things at a distance.
    #[inline(always)]
    pub fn w<S: Simd>(&self, distance: Floats<S>) -> Floats<S> {
        if self.perspective { distance } else { float(distance.simd, 1.0) }
    }

    /// *Depth* is linear across the screen, larger nearer, and never negative before the far plane.
    /// In perspective it is `1 / w`, where floats are at their most even.
    #[inline(always)]
    pub fn depth<S: Simd>(&self, distance: Floats<S>) -> Floats<S> {
        if self.perspective { 1.0 / distance } else { self.far - distance }
    }

    /// From a depth back to its distance.
    #[inline(always)]
    pub fn distance<S: Simd>(&self, depth: Floats<S>) -> Floats<S> {
        // Either formula is its own inverse.
        self.depth(depth)
    }

    /// Undoes the division by w for pixels at some distance.
    #[inline(always)]
    pub fn unproject<S: Simd>(&self, [x, y]: [Floats<S>; 2], distance: Floats<S>) -> Vectors<S> {
        [x * self.w(distance), y * self.w(distance), distance]
    }

    /// From what [`Self::unproject`] gives, to the world.
    pub fn pixel_to_world(&self) -> Affine3A {
        let [x, y] = [0, 1].map(|axis| (SUBPIXELS / 2 - self.half(axis)) as f32);
        let mut to_clip = Affine3A::from_scale(Vec3::new(SUBPIXELS as f32, SUBPIXELS as f32, 1.0));
        let shifted = if self.perspective { &mut to_clip.matrix3.z_axis } else { &mut to_clip.translation };
        (shifted.x, shifted.y) = (x, y);
        self.world_to_clip.inverse() * to_clip
    }

    /// Which of sixteen boxes may show. One that is not finite does not.
    #[inline(always)]
    pub fn sees<S: Simd>(
        &self,
        to_clip: &Transforms<S>,
        centre: [Floats<S>; 3],
        reach: [Floats<S>; 3],
    ) -> u32 {
        let (centre, reach) = (to_clip.point(centre), to_clip.reach(reach));
        let back = centre[2] + reach[2];
        let [across, down] = each!(2, |axis| (centre[axis].abs() - reach[axis])
            .simd_le(self.w(back) * self.half(axis) as f32));
        bits(across & down & back.simd_ge(self.near) & (centre[2] - reach[2]).simd_le(self.far))
    }
}
