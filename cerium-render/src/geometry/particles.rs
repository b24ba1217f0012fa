//! Turns sixteen particles into a meshlet of quads that face the camera.

use super::hairlines::quads;
use super::vertices::{Vertices, set_attribute};
use crate::fill_rule::pixels_between;
use crate::lanes::*;
use crate::meshlet::{COLOUR, Meshlet, POSITION, UV};
use crate::particles::{NUMBERS, Rules};
use crate::polygon_pack::{X, Y};
use crate::shot::Shot;

/// Replaces the particles in `lines` with their quads, as they are at the shot's time. Fails if none lives.
#[simd]
#[inline(never)]
pub fn expand<S: Simd>(s: S, shot: &Shot, lines: &mut [Line]) -> Option<Meshlet> {
    let (age, life) = (shot.time - load_floats(s, &lines[6]), load_floats(s, &lines[7]));
    let lives = age.simd_ge(0.0) & age.simd_lt(life);
    // The dead become copies of one that lives, so that they need no clipping and widen no bounds.
    let from = lives.select(lane_numbers(s), int(s, ones(bits(lives)).next()? as i32));
    let [start, velocity, [birth, life, size], tint] =
        each!(4, |three| each!(3, |i| pick(load_floats(s, &lines[3 * three + i]), from)));
    let (rules, age): (Rules, _) = (bytemuck::cast(lines[NUMBERS]), shot.time - birth);

    // Not the exact course under drag, but one that starts and ends as that does, without an exponential.
    let (slowed, falling) = (1.0 / (age * rules.drag + 1.0), 1.0 / (age * rules.drag + 2.0));
    let centre = each!(3, |i| start[i] + (velocity[i] * slowed + age * falling * rules.gravity[i]) * age);
    let pace = each!(3, |i| velocity[i] * slowed * slowed
        + age * (falling * 2.0 + 1.0) * falling * rules.gravity[i]);

    let spent = age / life;
    let half = (spent * (rules.size[1] - rules.size[0]) + rules.size[0]) * size * 0.5;
    let [right, up] = each!(2, |side| each!(3, |i| float(s, shot.axes.col(side)[i])));
    let run = [dot(pace, right) * rules.streak, dot(pace, up) * rules.streak];
    let length = (run[0] * run[0] + run[1] * run[1]).sqrt();
    let [x, y] = each!(2, |i| length.simd_gt(1e-9).select(run[i] / length, float(s, [0.0, 1.0][i])));
    let across = each!(3, |i| (right[i] * y - up[i] * x) * half);
    let along = each!(3, |i| (right[i] * x + up[i] * y) * (half + length * 0.5));
    let colour = each!(4, |i| {
        let own = spent * (rules.colour[1][i] - rules.colour[0][i]) + rules.colour[0][i];
        bound(if i < 3 { own * tint[i % 3] } else { own }, 0.0, 1.0)
    });

    let meshlet = Meshlet::QUADS;
    for corner in 0..4 {
        let uv = [(corner % 2) as f32, (corner / 2) as f32];
        let position =
            each!(3, |i| centre[i] + across[i] * (2.0 * uv[0] - 1.0) + along[i] * (1.0 - 2.0 * uv[1]));
        set_attribute(lines, meshlet, POSITION, corner, position);
        each!(2, |axis| store::<S>(&mut lines[meshlet.plane(UV + axis) + corner], float(s, uv[axis])));
        each!(4, |channel| store::<S>(&mut lines[meshlet.plane(COLOUR + channel) + corner], colour[channel]));
    }
    lines[meshlet.triangles()].copy_from_slice(&quads(s, lives));
    Some(meshlet)
}

/// The first and last column, then row, of each of those quads once they are projected.
#[inline(always)]
pub fn bounds<S: Simd>(s: S, quads: &Vertices) -> [[Line; 2]; 2] {
    each!(2, |axis| {
        let [a, b, c, d] = each!(4, |corner| load(s, &quads.planes[[X, Y][axis]][corner]));
        let [first, last] = pixels_between(a.min(b).min(c.min(d)), a.max(b).max(c.max(d)));
        [*first, *last]
    })
}
