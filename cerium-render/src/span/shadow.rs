//! Dims the pixels of a region that the shadow map says the light cannot see.
//!
//! The map comes as tiles do for a large polygon: the part under some pixels is copied into the window. That is
//! tried for a cell, then for each of its lines, and where a line crosses an outline, pixel by pixel.

use super::colour::{Colours, Tint};
use super::region::{COLUMNS, RGB, Region, xs};
use super::window::{SIDE, Window};
use super::{Shading, borrow_room};
use crate::lanes::*;
use crate::shadow::Shadow;
use bytemuck::{Pod, Zeroable};
use cerium_core::{Result, Rows};

/// Shadows fade out over this last part of their range.
const FADE: f32 = 0.15;
/// A surface must not shadow itself, so it may lie this many texels behind the map. To that comes the slope
/// of the map there, up to a limit: a steeper step is the edge of something else.
const BIAS: f32 = 1.0;
const STEEPEST: f32 = 12.0;

/// One line of a cell, as the light sees it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Seen {
    /// In the map, where texel centres are whole numbers.
    place: [Line; 2],
    depth: Line,
    /// How dark each pixel would be in full shadow, up to 255.
    share: Line,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Cell {
    rows: [Seen; LANES],
    indices: [Line; LANES],
}

#[simd]
#[inline(never)]
pub fn darken<S: Simd>(s: S, shading: &mut Shading, shadow: &Shadow) -> Result {
    align_stack();
    for index in 0..LANES {
        let first = index / COLUMNS * LANES * COLUMNS + index % COLUMNS;
        let rows = look(s, shading, shadow, first);
        if rows != 0 && !test_together(s, shading, shadow, first, rows)? {
            for row in ones(rows) {
                if !test_together(s, shading, shadow, first, 1 << row)? {
                    test_apart(s, shading, shadow, first, row)?;
                }
            }
        }
    }
    Ok(())
}

/// Finds where the cell that starts at line `first` lies in the map, and takes the shares out of its colours.
/// Returns the rows on which a shadow could show.
#[inline(always)]
fn look<S: Simd>(s: S, shading: &mut Shading, shadow: &Shadow, first: usize) -> u32 {
    let (Shading { region, strokes, shot, origin, .. }, mut rows) = (shading, 0);
    let (cell, to_light): (&mut Cell, _) =
        (borrow_room(*strokes), Transforms::splat(s, &shadow.pixel_to_light));
    let (x, last) = (xs(s, first) + origin[0] as f32, (shadow.view.size[0] - 1) as f32 - 0.01);
    for (row, seen) in cell.rows.iter_mut().enumerate() {
        let line = first + row * COLUMNS;
        let colours = load(s, &region.colour[line]);
        if (colours & !RGB).simd_eq(0).all_true() {
            continue;
        }
        store::<S>(&mut region.colour[line], colours & RGB);
        let distance = shot.view.distance(load_floats(s, &region.depths()[line]));
        let y = float(s, (origin[1] + (line / COLUMNS) as i32) as f32);
        let [across, down, ahead] = to_light.point(shot.view.unproject([x, y], distance));
        let depth = shadow.view.depth(ahead);
        let place = each!(2, |axis| if shadow.view.perspective {
            [across, down][axis] * depth
        } else {
            [across, down][axis]
        });

        let fade = bound((shadow.within - distance) * (1.0 / (FADE * shadow.within)), 0.0, 1.0);
        let share = (colours >> 24 & 0xff).to_float::<Floats<S>>() * fade;
        let [inside_x, inside_y] = each!(2, |axis| place[axis].simd_ge(0.0) & place[axis].simd_le(last));
        let open = share.simd_gt(0.0) & inside_x & inside_y & depth.simd_gt(0.0);
        let Some(lane) = ones(bits(open)).next() else { continue };
        // The other pixels look where an open one does, so that they widen no window.
        each!(2, |axis| store::<S>(
            &mut seen.place[axis],
            open.select(place[axis], pick(place[axis], int(s, lane as i32)))
        ));
        store::<S>(&mut seen.depth, depth);
        store::<S>(&mut seen.share, open.select(share, float(s, 0.0)));
        rows |= 1 << row;
    }
    rows
}

/// Tests some rows through one window, if it can hold their part of the map.
#[inline(always)]
fn test_together<S: Simd>(
    s: S,
    shading: &mut Shading,
    shadow: &Shadow,
    first: usize,
    rows: u32,
) -> Result<bool> {
    let Cell { rows: seen, indices } = borrow_room(shading.strokes);
    let mut least = [float(s, f32::MAX); 4];
    for row in ones(rows) {
        let [x, y] = each!(2, |axis| load_floats(s, &seen[row].place[axis]));
        least = each!(4, |i| least[i].min([x, y, -x, -y][i]));
    }
    let [left, top, right, bottom] = least_of_each(Mask::splat(s, true), least).map(|end| end.abs() as usize);
    let (width, height, side) = (right - left + 2, bottom - top + 2, shadow.view.size[0] as usize);
    if width.max(height) > SIDE {
        return Ok(false);
    }
    let part = Rows { width, height, main_stride: side, local_stride: SIDE };
    shading.tiles.spe.get_2d(shading.shadow_map, top * side + left, shading.window.words(), part)?;

    let mut indices = shading.window.indices(indices.as_flattened_mut());
    for row in ones(rows) {
        for strip in 0..strips::<S>() {
            let [x, y] = each!(2, |axis| strip_in(s, &seen[row].place[axis], strip).to_int::<Ints<S>>());
            indices.push((y << SIDE.ilog2()) + x - (top * SIDE + left) as i32);
        }
    }
    test(s, shading.region, (shading.window, indices), shadow, seen, (first, rows));
    Ok(true)
}

/// Tests one row, with a transfer for each pixel.
#[simd]
#[inline(never)]
fn test_apart<S: Simd>(s: S, shading: &mut Shading, shadow: &Shadow, first: usize, row: usize) -> Result {
    let (Cell { rows: seen, indices }, side) = (borrow_room(shading.strokes), shadow.view.size[0]);
    let [x, y] = each!(2, |axis| load_floats(s, &seen[row].place[axis]).to_int::<Ints<S>>());
    let square = Rows { width: 2, height: 2, main_stride: side as usize, local_stride: SIDE };
    for (lane, &corner) in (y * side + x).iter().enumerate() {
        shading.tiles.spe.get_2d(
            shading.shadow_map,
            corner as usize,
            &mut shading.window.words()[2 * lane..],
            square,
        )?;
    }
    let mut indices = shading.window.indices(indices.as_flattened_mut());
    for strip in 0..strips::<S>() {
        indices.push((lane_numbers(s) + (strip * strip_lanes::<S>()) as i32) << 1);
    }
    test(s, shading.region, (shading.window, indices), shadow, seen, (first, 1 << row));
    Ok(())
}

/// Compares each pixel with the four texels around it, and dims it by how many are nearer to the light.
#[simd]
#[inline(never)]
fn test<'a, S: Simd>(
    s: S,
    region: &mut Region,
    (window, indices): (&'a Window, Indices<'a>),
    shadow: &Shadow,
    seen: &[Seen; LANES],
    (first, rows): (usize, u32),
) {
    let (deepest, all) = (shadow.deepest.extend(1.0).to_array(), Mask::splat(s, true));
    let deepest = Tint::full(s).varied(
        4,
        #[inline(always)]
        |channel| float(s, deepest[channel]),
    );
    let parts = ones(rows).flat_map(|row| (0..strips::<S>()).map(move |strip| (row % LANES, strip)));
    for ((row, strip), squares) in parts.zip(window.read(s, indices)) {
        let ([a, b, c, d], seen) = (squares.entries(), &seen[row]);
        let [a, b, c, d] = each!(4, |i| [a, b, c, d][i].bitcast::<Floats<S>>());
        let (depth, nearest_texel) = (strip_in(s, &seen.depth, strip), a.max(b).max(c.max(d)));
        let texel = if shadow.view.perspective { depth * shadow.texel } else { float(s, shadow.texel) };
        let limit = depth + texel * BIAS + (nearest_texel - a.min(b).min(c.min(d))).min(texel * STEEPEST);
        if strip_bits(nearest_texel.simd_gt(limit)) == 0 {
            continue;
        }
        let share = strip_in(s, &seen.share, strip);
        let [a, b, c, d] = each!(4, |i| [a, b, c, d][i].simd_gt(limit).select(share, float(s, 0.0)));
        let [across, down] = each!(2, |axis| strip_in(s, &seen.place[axis], strip).fract());
        let (upper, lower) = (a + (b - a) * across, c + (d - c) * across);
        let strip = (first + row * COLUMNS) * strips::<S>() + strip;
        let lit = strip_of(s, &region.colour, strip);
        let dark = Colours::unpack(nearest(upper + (lower - upper) * down) << 24 | lit).tinted(deepest);
        region.blend(strip, all, dark, false);
    }
}

#[inline(always)]
fn strip_in<S: Simd>(s: S, line: &Line, strip: usize) -> Floats<S> {
    strip_of(s, std::array::from_ref(line), strip).bitcast()
}
