//! Planets that are all weather: belts of colour, stirred by eddies and storms.

use glam::{Quat, Vec3, vec3};

use crate::noise::{fractal, ramp};
use crate::{gradient, rgb};

/// From the south pole to the north, by the sine of the latitude.
#[rustfmt::skip]
const JUPITER: [(f32, u32); 23] = [
    (-1.0, 0x5f6068), (-0.86, 0x8c8478), (-0.74, 0xb09c82), (-0.67, 0xd8cdb6), (-0.6, 0xa88464), (-0.53, 0xe4dac4),
    (-0.47, 0xb98d68), (-0.41, 0xf1e9d8), (-0.33, 0xe8d8bd), (-0.28, 0xa8623c), (-0.2, 0xc98d5e), (-0.13, 0x96593a),
    (-0.08, 0xf3ead9), (0.0, 0xe6c596), (0.09, 0xf5efe2), (0.135, 0x7f7f8c), (0.17, 0x9a5431), (0.29, 0xbd7a4c),
    (0.35, 0xf2ead9), (0.44, 0xc08a5a), (0.53, 0xe3d8c2), (0.68, 0xa8927a), (1.0, 0x5c5e68),
];

#[rustfmt::skip]
const SATURN: [(f32, u32); 15] = [
    (-1.0, 0x6d7a80), (-0.85, 0xa39c82), (-0.66, 0xcdb384), (-0.5, 0xe2c996), (-0.36, 0xcfa870), (-0.2, 0xe9cf9b),
    (0.0, 0xf8e9c2), (0.16, 0xf0d6a0), (0.27, 0xd2a76c), (0.38, 0xe6c890), (0.52, 0xcfae7a), (0.63, 0xe0cb9c),
    (0.78, 0xb3a584), (0.93, 0x8a9188), (1.0, 0x5a7080),
];

const URANUS: [(f32, u32); 5] =
    [(-1.0, 0x7fbccb), (-0.3, 0x93d3de), (0.3, 0x9edbe2), (0.7, 0xc4ecea), (1.0, 0xdcf4ee)];

#[rustfmt::skip]
const NEPTUNE: [(f32, u32); 6] =
    [(-1.0, 0x3f6fd0), (-0.8, 0x2848a8), (-0.5, 0x4a82e6), (0.0, 0x3c6edc), (0.45, 0x5590ee), (1.0, 0x2a4cae)];

const VENUS: [(f32, u32); 5] =
    [(-1.0, 0xf8f0dc), (-0.55, 0xe8cc94), (0.0, 0xd5a560), (0.55, 0xedd5a2), (1.0, 0xfaf4e4)];

/// An oval of wind, twice as long as it is high.
struct Storm {
    eye: Vec3,
    radius: f32,
}

impl Storm {
    fn new(longitude: f32, height: f32, radius: f32) -> Self {
        Self {
            eye: Quat::from_rotation_y(longitude) * vec3(0.0, height, (1.0 - height * height).sqrt()),
            radius,
        }
    }

    /// One at its rim.
    fn out(&self, point: Vec3) -> f32 {
        ((point - self.eye) * vec3(1.0, 1.7, 1.0)).length() / self.radius
    }

    fn wind(&self, point: Vec3, radians: f32) -> Vec3 {
        let (round, nearness) = (vec3(1.0, 1.7, 1.0), ramp(1.9, 0.5, self.out(point)));
        self.eye
            + Quat::from_axis_angle(self.eye, radians * nearness * nearness) * ((point - self.eye) * round)
                / round
    }
}

/// Where the cloud at `point` came from. It follows the contours of a noise, as a flow that never piles up does.
fn stirred(mut point: Vec3, eddies: f32, strength: f32) -> Vec3 {
    for _ in 0..6 {
        let stream = |at: Vec3| fractal(at * vec3(0.7, 1.3, 0.7) * eddies, 3, 0.42);
        let (east, north) = point.normalize().any_orthonormal_pair();
        let [here, eastwards, northwards] = [Vec3::ZERO, east, north].map(|way| stream(point + way * 0.002));
        point += (east * (northwards - here) - north * (eastwards - here)) * (500.0 * strength / eddies);
    }
    point
}

/// Fine stripes along the latitudes, about one.
fn streaks(point: Vec3, depth: f32) -> f32 {
    1.0 + depth * fractal(point * vec3(1.2, 34.0, 1.2), 1, 0.0)
        + 0.7 * depth * fractal(point * vec3(4.0, 95.0, 4.0), 1, 0.0)
}

pub fn jupiter(point: Vec3) -> Vec3 {
    let spot = Storm::new(0.0, -0.36, 0.19);
    let pearls = [0.7, 1.25, 2.3, 3.4, 4.1, 5.0, 5.6].map(|longitude| Storm::new(longitude, -0.6, 0.05));
    let wound = pearls.iter().fold(spot.wind(point, 5.0), |point, pearl| pearl.wind(point, 3.0));
    // The belts' edges shear, and so are the roughest.
    let roughness =
        0.3 + ramp(-0.1, 0.4, fractal(point * vec3(0.8, 7.0, 0.8), 1, 0.0)) + ramp(0.6, 0.9, point.y.abs());
    let from = stirred(wound, 11.0, 0.0042 * roughness);
    let clouds = gradient(&JUPITER, from.y + 0.02 * fractal(from * vec3(4.0, 14.0, 4.0), 3, 0.6));
    let out = spot.out(point) + 0.12 * fractal(from * 14.0, 3, 0.5);
    let red = gradient(&[(0.0, 0xb8482a), (0.4, 0xd9703e), (0.72, 0xc85c34), (0.9, 0xf2dcc0)], out);
    let clouds = clouds.lerp(red, ramp(1.1, 0.9, out));
    let pearl = pearls.iter().map(|pearl| ramp(0.9, 0.5, pearl.out(point))).sum();
    clouds.lerp(rgb(0xf6f0e4), pearl) * streaks(from, 0.13)
}

pub fn saturn(point: Vec3) -> Vec3 {
    let from = stirred(point, 14.0, 0.0008);
    gradient(&SATURN, from.y) * streaks(from, 0.1)
}

pub fn uranus(point: Vec3) -> Vec3 {
    gradient(&URANUS, point.y) * streaks(point, 0.03)
}

pub fn neptune(point: Vec3) -> Vec3 {
    let spot = Storm::new(0.0, -0.25, 0.2);
    let from = stirred(spot.wind(point, 3.0), 6.0, 0.003);
    let deep = gradient(&NEPTUNE, from.y).lerp(rgb(0x1c3488), 0.8 * ramp(1.1, 0.5, spot.out(point)));
    let cirrus =
        fractal(from * vec3(1.5, 11.0, 1.5), 1, 0.0) + 0.35 * fractal(from * vec3(7.0, 60.0, 7.0), 1, 0.0);
    (deep * streaks(from, 0.07)).lerp(rgb(0xe8f2ff), 0.75 * ramp(0.36, 0.7, cirrus))
}

pub fn venus(point: Vec3) -> Vec3 {
    // The winds at the equator run ahead, and draw the clouds out into chevrons.
    let from = stirred(Quat::from_rotation_y(2.4 * point.y * point.y) * point, 4.0, 0.009);
    gradient(&VENUS, from.y + 0.6 * fractal(from * vec3(1.5, 4.0, 1.5), 5, 0.55)) * streaks(from, 0.04)
}
