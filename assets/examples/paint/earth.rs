//! A planet like ours: seas, continents with a climate, ice and weather.

use glam::{Quat, Vec3, vec3};

use crate::noise::{fractal, ramp, swirl};

const DEEP_SEA: Vec3 = vec3(0.03, 0.13, 0.36);
const OPEN_SEA: Vec3 = vec3(0.05, 0.24, 0.52);
const SHALLOWS: Vec3 = vec3(0.12, 0.50, 0.64);
const FOREST: Vec3 = vec3(0.11, 0.33, 0.13);
const GRASS: Vec3 = vec3(0.40, 0.52, 0.23);
const DESERT: Vec3 = vec3(0.86, 0.72, 0.47);
const ROCK: Vec3 = vec3(0.50, 0.41, 0.31);
const ICE: Vec3 = vec3(0.93, 0.96, 1.0);

/// Relief and clouds' shadows fall as if the sun stood here.
const SUN: Vec3 = vec3(0.3, 0.9, 0.3);

/// Where storms wind the clouds up, and how tightly.
const STORMS: [(Vec3, f32); 6] = [
    (vec3(0.5, 0.45, 0.7), 4.5),
    (vec3(-0.8, 0.6, 0.2), 3.5),
    (vec3(0.3, 0.35, -0.9), 4.0),
    (vec3(-0.4, -0.5, 0.8), -3.5),
    (vec3(0.9, -0.45, -0.1), -4.0),
    (vec3(-0.6, -0.4, -0.7), -3.0),
];

pub fn colour(point: Vec3) -> Vec3 {
    let height = height(point);
    let ground = sea(height).lerp(land(point, height), ramp(-0.002, 0.002, height));
    let cold = point.y.abs() + 0.06 * fractal(point * 5.0, 7, 0.6) + 0.04 * ramp(-0.02, 0.05, height);
    let ground = ground.lerp(ICE * (0.96 + 0.1 * fractal(point * 20.0, 4, 0.6)), ramp(0.97, 0.985, cold));
    let shadow = 1.0 - 0.4 * clouds((point + SUN * 0.012).normalize());
    (ground * shadow).lerp(Vec3::ONE, clouds(point))
}

/// The lights of its towns, which crowd along the coasts.
pub fn night(point: Vec3) -> Vec3 {
    let height = height(point);
    let coast =
        ramp(0.0, 0.004, height) * (0.35 + 0.65 * ramp(0.14, 0.0, height)) * ramp(0.9, 0.75, point.y.abs());
    let people = coast * ramp(-0.35, 0.4, fractal(point * 6.0 + 80.0, 3, 0.6));
    let roads = ramp(0.07, 0.0, fractal(point * 30.0, 2, 0.5).abs());
    let towns = ramp(0.0, 0.7, fractal(point * 70.0, 3, 0.9) + 0.3 * roads + 0.6 * people - 0.45);
    vec3(1.0, 0.76, 0.4) * (1.6 * towns * people.sqrt() + 0.12 * people) * (1.0 - 0.8 * clouds(point))
}

/// Zero at the coast.
fn height(point: Vec3) -> f32 {
    fractal(point * 1.35 + 0.35 * swirl(point * 1.8, 3) + 4.0, 9, 0.53) - 0.045
}

fn sea(height: f32) -> Vec3 {
    DEEP_SEA.lerp(OPEN_SEA, ramp(-0.35, -0.03, height)).lerp(SHALLOWS, ramp(-0.04, 0.01, height))
}

fn land(point: Vec3, here: f32) -> Vec3 {
    // Deserts lie in two belts beside the tropics, and inland.
    let belts = ramp(0.28, 0.0, (point.y.abs() - 0.4).abs());
    let dryness = 0.35 * belts + 0.6 * here + 0.8 * fractal(point * 2.6 + 20.0, 8, 0.6);
    let plain = FOREST.lerp(GRASS, ramp(-0.1, 0.28, dryness)).lerp(DESERT, ramp(0.25, 0.55, dryness));
    let peaks = here + 0.12 * fractal(point * 16.0, 5, 0.6);
    let ground = plain.lerp(ROCK, ramp(0.26, 0.44, peaks)).lerp(ICE, ramp(0.5, 0.6, peaks));
    let slope = here - height(point + SUN * 0.004);
    ground * (1.0 + slope * (6.0 + 16.0 * ramp(0.05, 0.35, here)))
}

/// How much of the ground they hide.
fn clouds(mut point: Vec3) -> f32 {
    for (eye, turns) in STORMS {
        let nearness = ramp(0.45, 0.0, point.distance(eye.normalize()));
        point = Quat::from_axis_angle(eye.normalize(), turns * nearness * nearness * nearness) * point;
    }
    // Winds stretch them from west to east.
    let blown = point * vec3(2.2, 4.2, 2.2) + 0.7 * swirl(point * 2.5, 4) + 50.0;
    let cover = fractal(blown, 3, 0.55) + 0.3 * fractal(point * 17.0 + blown, 5, 0.68);
    0.95 * ramp(0.02, 0.5, cover)
}
