//! Square textures. Each has detail down to single texels, and another colour for another `kind`.

use cerium::prelude::*;
use image::RgbaImage;
use rayon::prelude::*;

/// `pattern` gives brightness and alpha at a place, from (0, 0) to (1, 1).
fn paint(side: u32, kind: u32, pattern: impl Fn(Vec2) -> [f32; 2] + Sync) -> RgbaImage {
    let colour = Vec3::from([0.0, 2.1, 4.2].map(|shift| 185.0 + 65.0 * (kind as f32 * 2.4 + shift).cos()));
    let mut image = RgbaImage::new(side, side);
    image.par_chunks_mut(4 * side as usize).enumerate().for_each(|(y, row)| {
        let mut grain = fastrand::Rng::with_seed(u64::from(kind) << 32 | y as u64);
        for (x, texel) in row.as_chunks_mut().0.iter_mut().enumerate() {
            let [light, alpha] = pattern((vec2(x as f32, y as f32) + 0.5) / side as f32);
            let rgb = colour * light * (0.92 + 0.08 * grain.f32());
            *texel = rgb.extend(alpha * 255.0).to_array().map(|channel| channel as u8);
        }
    });
    image
}

/// Goes from 0 up to 1 and back, once for each whole number.
fn zigzag(at: f32) -> f32 {
    (2.0 * (at - (at as u32) as f32) - 1.0).abs()
}

/// A wall of eight courses.
pub fn bricks(side: u32, kind: u32) -> RgbaImage {
    paint(side, kind, |at| {
        let course = (at.y * 8.0) as u32;
        let joint = zigzag(at.y * 8.0).max(zigzag(at.x * 4.0 + course as f32 / 2.0).powi(2));
        [1.0 - 0.6 * joint.powi(8), 1.0]
    })
}

/// Stripes that cross, at three sizes.
pub fn plaid(side: u32, kind: u32) -> RgbaImage {
    paint(side, kind, |at| {
        let stripes = |count: f32| zigzag(at.x * count) + zigzag(at.y * count);
        [0.3 + 0.17 * stripes(4.0) + 0.11 * stripes(24.0) + 0.07 * stripes(side as f32 / 8.0), 1.0]
    })
}

/// Blades that taper upwards, on a clear ground.
pub fn blades(side: u32, kind: u32) -> RgbaImage {
    paint(side, kind, |at| {
        let blade = zigzag(at.x * 5.0 + (1.0 - at.y).powi(2) * 0.6);
        [1.0 - 0.5 * at.y, (0.5 + 8.0 * (0.7 * at.y - 0.1 - blade)).clamp(0.0, 1.0)]
    })
}

/// A disc that fades towards its rim.
pub fn haze(side: u32, kind: u32) -> RgbaImage {
    paint(side, kind, |at| {
        let out = 2.0 * at.distance(Vec2::splat(0.5));
        [1.0 - 0.25 * zigzag(out * 5.0), (1.0 - out * out).max(0.0)]
    })
}
