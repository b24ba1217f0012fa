//! Mars: rusty dust over dark rock, craters, a canyon and caps of ice.

use glam::Vec3;

use crate::moon::{Crater, relief};
use crate::noise::{fractal, ramp, swirl};
use crate::{gradient, rgb};

const GROUND: [(f32, u32); 5] =
    [(-0.4, 0x4a3a36), (-0.16, 0x74503e), (-0.02, 0xb8663c), (0.2, 0xd98650), (0.5, 0xeab07c)];

pub fn colour(point: Vec3, craters: &[Crater]) -> Vec3 {
    let blown = point + 0.22 * swirl(point * 2.5, 3);
    let dust = fractal(blown * 1.6 + 12.0, 8, 0.58) + 0.08 + 0.15 * point.y;
    let hills = |point: Vec3| fractal(point * 9.0, 6, 0.55);
    let slope = hills(point) - hills(point + Vec3::Y * 0.003);
    let rift = point.y + 0.1 + 0.09 * fractal(point * 4.0, 6, 0.55);
    let canyon = ramp(0.03 * ramp(0.7, 0.98, point.z) + 1e-6, 0.0, rift.abs());
    let shade = (1.0 + 1.3 * slope) * relief(point, craters, 0.45) * (1.0 - canyon * (0.35 + 12.0 * rift));
    let cold = point.y.abs() + 0.05 * fractal(blown * 5.0, 6, 0.6);
    gradient(&GROUND, dust).lerp(rgb(0xfaf2ea), ramp(0.935, 0.955, cold)) * shade
}
