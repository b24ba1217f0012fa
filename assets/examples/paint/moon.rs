//! A moon: pale highlands, dark plains, and craters of every size.

use glam::{Vec3, vec3};

use crate::noise::{fractal, ramp};

pub struct Crater {
    centre: Vec3,
    radius: f32,
}

/// A few large craters and many small ones.
pub fn craters() -> Vec<Crater> {
    let mut random = fastrand::Rng::with_seed(1969);
    let points = std::iter::repeat_with(|| vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0);
    let crater = |(rank, point): (usize, Vec3)| Crater {
        centre: point.normalize(),
        radius: 0.5 / (rank as f32 + 4.0).sqrt(),
    };
    points.filter(|point| point.length() < 1.0).take(900).enumerate().map(crater).collect()
}

pub fn colour(point: Vec3, craters: &[Crater]) -> Vec3 {
    let plain = ramp(0.0, 0.2, fractal(point * 1.4 + 3.0, 6, 0.55));
    let grey = 0.8 - 0.3 * plain + 0.13 * fractal(point * 9.0, 5, 0.65);
    vec3(1.0, 0.98, 0.94) * grey * relief(point, craters, 1.0 - 0.5 * plain)
}

/// How much brighter or darker the craters make the ground.
pub fn relief(point: Vec3, craters: &[Crater], depth: f32) -> f32 {
    let mut shade = 1.0;
    for Crater { centre, radius } in craters {
        let offset = (point - *centre) / *radius;
        let out = offset.length();
        if out < 1.5 {
            // Light from the north shades a bowl's northern wall, and the southern side of its rim.
            let (wall, rim) =
                (ramp(0.4, 0.9, out) * ramp(1.02, 0.9, out), ramp(0.9, 1.05, out) * ramp(1.5, 1.05, out));
            let relief = offset.y * (0.14 * rim - 0.36 * wall) + 0.09 * rim - 0.08 * ramp(1.0, 0.7, out);
            shade *= 1.0 + relief * depth;
        }
    }
    shade
}
