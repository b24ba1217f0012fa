//! What both contenders do. Each includes this file, with its own `Vec3` and `Quat`.

use std::time::Instant;

use crate::{Quat, Vec3};

pub const DT: f32 = 1.0 / 60.0;

/// A family is a mover and the nodes that it carries.
pub const FAMILY: usize = 10;

/// Under churn, the steps that a mover lives before another takes its place.
pub const LIFE: u32 = 100;

/// From the middle of the box to a wall.
const WALL: f32 = 50.0;

/// A mover's position and velocity at its birth.
pub fn start(number: u32) -> (Vec3, Vec3) {
    let spread =
        |steps: [f64; 3]| Vec3::from(steps.map(|step| (f64::from(number) * step).fract() as f32 * 2.0 - 1.0));
    (spread([0.819_173, 0.671_044, 0.549_700]) * WALL, spread([0.414_214, 0.732_051, 0.236_068]) * 9.0)
}

/// Where a carried node stands on its mover.
pub fn seat(child: usize) -> Vec3 {
    Vec3::X * child as f32
}

/// One step of a mover: it flies, spins, and bounces off the walls.
#[inline]
pub fn fly(position: &mut Vec3, rotation: &mut Quat, velocity: &mut Vec3) {
    *position += *velocity * DT;
    *rotation *= Quat::from_xyzw(0.0, 0.01, 0.0, 0.999_95);
    if position.abs().max_element() > WALL {
        *velocity = Vec3::select(position.abs().cmpgt(Vec3::splat(WALL)), -*velocity, *velocity);
    }
}

/// The median milliseconds of a step, after some to warm up.
pub fn time(steps: usize, mut step: impl FnMut()) -> f64 {
    (0..10).for_each(|_| step());
    let mut times = Vec::from_iter((0..steps).map(|_| {
        let start = Instant::now();
        step();
        start.elapsed()
    }));
    times.sort();
    times[steps / 2].as_secs_f64() * 1e3
}

/// The mean distance of some places from a corner of the box, which both must agree on.
pub fn digest(places: impl Iterator<Item = Vec3>) -> f64 {
    let (count, sum) =
        places.fold((0.0, 0.0), |(count, sum), at| (count + 1.0, sum + f64::from((at + WALL).length())));
    sum / count
}
