//! Paints the sky wherever nothing solid is drawn.
//!
//! Over one piece of a region, the sky's texture coordinates are nearly linear. So the piece is shaded as a large
//! polygon's would be. Only where they bend too much does each pixel find its own.

use super::gradients::{Gradient, OVER_W, UV};
use super::large::{Piece, Queue, WIDE};
use super::probe::{self, PROBE, Probe};
use super::region::{COLUMNS, REGION, RGB, xs};
use super::{Brush, Shading, borrow_room, stroke};
use crate::lanes::*;
use crate::shot::SkyView;
use crate::sky;
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;

const ACROSS: usize = COLUMNS / WIDE;
const PIECES: usize = ACROSS * REGION / LANES;
/// From a piece's middle to its edges, in pixels.
const HALF: [f32; 2] = [(WIDE * LANES / 2) as f32, (LANES / 2) as f32];
/// How many texels a gradient may be out by, at a piece's corner.
const SLACK: f32 = 0.3;

/// The queue must be empty.
#[simd]
#[inline(never)]
pub fn paint<S: Simd>(s: S, shading: &mut Shading, queue: &mut Queue, view: &SkyView) -> Result {
    // A lane for each piece.
    let numbers = lane_numbers(s) & (PIECES as i32 - 1);
    let middle = each!(2, |axis| {
        let place = [numbers & (ACROSS as i32 - 1), numbers >> ACROSS.ilog2()][axis];
        place.to_float::<Floats<S>>() * (2.0 * HALF[axis]) + (HALF[axis] - 0.5)
    });
    let [a, b, c, d] = each!(4, |corner| {
        let pixel = each!(2, |axis| middle[axis] + [-1.0, 1.0][corner >> axis & 1] * HALF[axis]);
        place(view, shading.origin, pixel)
    });
    let (centre, mut error) = (place(view, shading.origin, middle), float(s, 0.0));
    let gradients = queue.first_gradients();
    gradients.set(OVER_W, Gradient { at: float(s, 1.0), dx: float(s, 0.0), dy: float(s, 0.0) });
    for axis in 0..2 {
        let (a, b, c, d) = (a[axis], b[axis], c[axis], d[axis]);
        let (mean, dx, dy) =
            ((a + b + c + d) * 0.25, (b - a + d - c) * (0.25 / HALF[0]), (c - a + d - b) * (0.25 / HALF[1]));
        gradients.set(UV + axis, Gradient { at: mean - dx * middle[0] - dy * middle[1], dx, dy });
        error += (mean - centre[axis]).abs() + (a - b + d - c).abs() * 0.25;
    }
    let flat = bits(error.simd_lt(SLACK / view.paint.tapestry.size[0] as f32));

    let mut count = 0;
    for index in 0..PIECES {
        let (column, top) = (index % ACROSS * WIDE, index / ACROSS * LANES);
        let empty = |row: usize, i: usize| (top + row) * COLUMNS + column + i;
        let mut shows = [0; LANES];
        for (row, shows) in shows.iter_mut().enumerate() {
            let [left, right] = each!(2, |i| bits(shading.region.empty(s, empty(row, i))));
            *shows = (left | right << LANES).cast_signed();
        }
        if shows == [0; LANES] {
            continue;
        } else if flat >> index & 1 == 0 {
            paint_exactly(s, shading, view, empty(0, 0))?;
        } else {
            queue.put(count, Piece::whole(shows, index, column, top), Brush::plain(view.paint));
            count += 1;
        }
    }
    stroke::shade(s, shading, queue, 0..count)
}

#[inline(always)]
fn place<S: Simd>(view: &SkyView, origin: [i32; 2], pixel: [Floats<S>; 2]) -> [Floats<S>; 2] {
    let (s, [x, y]) = (pixel[0].simd, each!(2, |axis| pixel[axis] + origin[axis] as f32));
    sky::place(Transforms::splat(s, &view.rays).vector([x, y, float(s, 1.0)]))
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Room {
    probe: Probe,
    texels: [Line; PROBE / LANES],
}

/// Paints the piece that starts at line `first`.
#[simd]
#[inline(never)]
fn paint_exactly<S: Simd>(s: S, shading: &mut Shading, view: &SkyView, first: usize) -> Result {
    let Shading { region, tile_cache, window, tiles, origin, .. } = shading;
    let Room { probe, texels } = borrow_room(*window);
    for start in (0..WIDE * LANES).step_by(texels.len()) {
        let line = |index: usize| first + (start + index) / WIDE * COLUMNS + index % WIDE;
        for index in 0..texels.len() {
            let pixel = [xs(s, line(index)), float(s, (line(index) / COLUMNS) as f32)];
            probe.set(index, place(view, *origin, pixel), int(s, view.scale));
        }
        probe::read(s, (tile_cache, *tiles), &view.paint, probe, texels.as_flattened_mut())?;
        for (index, texels) in texels.iter().enumerate() {
            let behind = load(s, &region.colour[line(index)]);
            let colours = region.empty(s, line(index)).select(load(s, texels) & RGB, behind);
            store::<S>(&mut region.colour[line(index)], colours);
        }
    }
    Ok(())
}
