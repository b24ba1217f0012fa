//! The Sun, its corona, and the Milky Way.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec3};

use crate::noise::{fractal, ramp, swirl};
use crate::{gradient, rgb};

const FIRE: [(f32, u32); 5] =
    [(-1.2, 0x5a1400), (-0.55, 0xf06a10), (-0.1, 0xffb030), (0.25, 0xffdc70), (0.7, 0xfffbe0)];

pub fn sun(point: Vec3) -> Vec3 {
    let boiling = point + 0.04 * swirl(point * 7.0, 2);
    let granules = 0.25 - fractal(boiling * 42.0, 2, 0.5).abs();
    let activity = fractal(boiling * 3.5, 5, 0.62);
    let spots = ramp(0.52, 0.66, activity) * ramp(0.6, 0.4, point.y.abs());
    gradient(&FIRE, 0.05 + 0.75 * granules + 0.7 * activity - 1.6 * spots)
}

/// Light to add around a sun whose disc is an eighth as wide as the picture.
pub fn corona(uv: Vec2) -> Vec3 {
    let (way, out) = (uv * 2.0 - 1.0).normalize_and_length();
    let height = (8.0 * out - 1.0).max(0.0);
    let rays = 1.0 + 0.55 * fractal((way * 2.6).extend(0.12 * height), 4, 0.6) * ramp(0.0, 0.6, height);
    let flames = 1.0 + 1.1 * fractal((way * 11.0).extend(2.5 * height), 3, 0.6);
    let fall = |reach: f32| libm::expf(-height / reach.max(0.01));
    let light = rgb(0xffe0a0) * 0.75 * fall(0.09 * flames)
        + rgb(0xff9a38) * 0.75 * fall(0.55 * rays)
        + rgb(0xff8c58) * 0.3 * fall(2.0 * rays);
    light * ramp(1.0, 0.45, out)
}

/// A band of sky, a quarter as high as it is long, that fades to black. The galaxy's centre is in its middle.
pub fn galaxy(uv: Vec2) -> Vec3 {
    let (around, up) = (Vec2::from_angle(TAU * uv.x), (0.5 - uv.y) * TAU / 4.0);
    let point = vec3(around.x, up, around.y);
    let bell = |width: f32, off: f32| libm::expf(-(off / width) * (off / width));
    let (core, off) = (bell(0.11, uv.x - 0.5), up + 0.07 * fractal(point * 1.7, 3, 0.5));

    let clouds = ramp(-0.9, 0.9, fractal(point * 5.0 + 30.0, 7, 0.66));
    let grain = 1.0 + 0.3 * fractal(point * 260.0, 2, 0.9);
    let disc = (0.42 + 0.5 * core) * bell(0.11 + 0.09 * core, off) * clouds * grain + 0.13 * bell(0.4, off);
    let starlight = rgb(0x7088d8).lerp(rgb(0xffd8b0), ramp(0.1, 0.62, disc)) * disc;

    let torn = point * vec3(4.0, 7.0, 4.0) + 0.5 * swirl(point * 5.0, 3);
    let dust =
        ramp(-0.15, 0.75, fractal(torn, 7, 0.63) + 0.5 * bell(0.05, off - 0.015) - 0.1) * bell(0.22, off);
    // Dust takes more of the blue.
    let through = Vec3::from([1.9, 2.4, 2.6].map(|depth| libm::expf(-depth * dust)));

    let wisps = ramp(-0.5, 0.9, fractal(torn * 0.9 + 9.0, 6, 0.6));
    let nebula = |shift: f32| ramp(0.0, 0.7, fractal(point * 1.7 + shift, 2, 0.5)) * wisps * bell(0.45, off);
    let gas = rgb(0xd04890) * 0.42 * nebula(50.0) + rgb(0x2890c8) * 0.36 * nebula(70.0);
    (starlight + gas) * through * 0.8 * ramp(0.5, 0.3, (uv.y - 0.5).abs())
}
