//! A sky is one texture of every direction: a disc with the zenith at its centre, and the nadir for its rim.
//!
//! Equal angles get equal areas of it, and it has no seam, so a direction finds its texel with two roots.

use crate::colour::to_bytes;
use crate::lanes::*;
use crate::{Error, Result, Tapestry};
use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use std::f32::consts::{PI, TAU};

/// The colour of every direction.
#[derive(Clone, Debug)]
pub struct Sky(Tapestry);

impl Sky {
    /// Paints a sky of `size` texels across, with the linear colour of each direction. 1024 suits clouds.
    pub fn from_fn(size: u32, colour: impl Fn(Vec3) -> Vec4 + Sync) -> Result<Self> {
        Self::from_bytes(size, |direction| to_bytes(colour(direction)))
    }

    /// A sky that fades from one colour overhead to another at the horizon, and a third below it.
    pub fn gradient(zenith: Vec4, horizon: Vec4, ground: Vec4) -> Self {
        let colour = |Vec3 { y, .. }| {
            let (far, speed) = if y > 0.0 { (zenith, 4.0) } else { (ground, 12.0) };
            far.lerp(horizon, libm::expf(-speed * y.abs()) * (1.0 - y.abs()))
        };
        Self::from_fn(256, colour).expect("the size is within the limits")
    }

    /// A sky from an equirectangular panorama, whose middle lies towards -Z.
    pub fn from_panorama(panorama: &Tapestry) -> Result<Self> {
        let (width, height, rgba) = (panorama.width(), panorama.height(), panorama.to_rgba());
        if width != 2 * height {
            return Err(Error::Panorama { width, height });
        }
        let texel = |x: f32, y: f32| {
            let (x, y) = ((x as i32).rem_euclid(width as i32) as usize, (y as u32).min(height - 1) as usize);
            Vec4::from(rgba.as_chunks().0[y * width as usize + x].map(f32::from))
        };
        Self::from_bytes((width * 2 / 3).max(2), |Vec3 { x, y, z }| {
            let turns = vec2(0.5 + libm::atan2f(x, -z) / TAU, libm::acosf(y.clamp(-1.0, 1.0)) / PI);
            let at = turns * vec2(width as f32, height as f32) - 0.5;
            let (Vec2 { x, y }, share) = (at.floor(), at - at.floor());
            let [upper, lower] = [y, y + 1.0].map(|y| texel(x, y).lerp(texel(x + 1.0, y), share.x));
            upper.lerp(lower, share.y).to_array().map(|channel| (channel + 0.5) as u8)
        })
    }

    /// What a renderer holds of it.
    pub fn tapestry(&self) -> &Tapestry {
        &self.0
    }

    fn from_bytes(size: u32, texel: impl Fn(Vec3) -> [u8; 4] + Sync) -> Result<Self> {
        let texel = |x: u32, y: usize| texel(direction((vec2(x as f32, y as f32) + 0.5) / size as f32));
        Tapestry::from_rows(size, size, |y| (0..size).map(move |x| texel(x, y))).map(Self)
    }
}

/// The direction that some texture coordinates show. The corners outside the disc show the nadir.
fn direction(uv: Vec2) -> Vec3 {
    let out = uv * 2.0 - 1.0;
    let square = out.length_squared().min(1.0);
    let level = out * 2.0 * (1.0 - square).sqrt();
    vec3(level.x, 1.0 - 2.0 * square, level.y)
}

/// The texture coordinates of sixteen directions, of any length.
#[inline(always)]
pub(crate) fn place<S: Simd>(direction @ [x, y, z]: Vectors<S>) -> [Floats<S>; 2] {
    let length = dot(direction, direction).sqrt();
    let gain = 1.0 / (length * (length + y) * 8.0).sqrt();
    [x * gain + 0.5, z * gain + 0.5]
}
