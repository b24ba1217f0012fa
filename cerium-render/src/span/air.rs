//! Shadow, fog and sky. They wait until a region's solid polygons are drawn, and then need only its depths.
//! So each costs the same however many polygons there are, and nothing in a scene without it.

use super::colour::Colours;
use super::region::{COLUMNS, LINES, RGB, Region, xs};
use super::shaded::{self, PROBE, Probe};
use super::{Canvas, borrow_room, shadow};
use crate::lanes::*;
use crate::shot::{Haze, SkyView};
use crate::sky;
use crate::view::{Transform, View};
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;

#[simd]
#[inline(never)]
pub fn add<S: Simd>(s: S, canvas: &mut Canvas) -> Result {
    align_stack();
    let shot = canvas.shot;
    if let Some(shadow) = &shot.shadow {
        shadow::darken(s, canvas, shadow)?;
    }
    if let Some(haze) = &shot.haze {
        fog(s, canvas.region, &shot.view, haze);
    }
    shot.sky.as_ref().map_or(Ok(()), |sky| paint_sky(s, canvas, sky))
}

#[inline(always)]
fn fog<S: Simd>(s: S, region: &mut Region, view: &View, haze: &Haze) {
    let ([red, green, blue], all) = (haze.colour, Mask::splat(s, true));
    let colour = i32::from_be_bytes([0, red, green, blue]);
    for strip in 0..LINES * strips::<S>() {
        let thickness = haze.thickness(view.distance(strip_of(s, region.depths(), strip).bitcast()));
        region.blend(strip, all, Colours::unpack(nearest(thickness * 255.0) << 24 | colour), false);
    }
}

/// Lines that have some sky, on their way through a probe.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Room {
    probe: Probe,
    texels: [Line; PROBE / LANES],
    lines: [u32; PROBE / LANES],
}

#[simd]
#[inline(never)]
fn paint_sky<S: Simd>(s: S, canvas: &mut Canvas, sky: &SkyView) -> Result {
    let Canvas { region, tile_cache, window, tiles, origin, .. } = canvas;
    let (Room { probe, texels, lines }, rays) = (borrow_room(*window), Transform::splat(s, &sky.rays));
    let (mut line, left) = (0, origin[0] as f32);
    while line < LINES {
        let mut count = 0;
        while line < LINES && count < lines.len() {
            if region.empty(s, line).any_true() {
                let y = float(s, (origin[1] + (line / COLUMNS) as i32) as f32);
                probe.set(
                    count,
                    sky::place(rays.vector([xs(s, line) + left, y, float(s, 1.0)])),
                    int(s, sky.scale),
                );
                lines[count] = line as u32;
                count += 1;
            }
            line += 1;
        }
        shaded::read(s, (tile_cache, *tiles), &sky.paint, probe, texels[..count].as_flattened_mut())?;
        for (&line, texels) in lines[..count].iter().zip(&*texels) {
            let line = line as usize % LINES;
            let colours = region.empty(s, line).select(load(s, texels) & RGB, load(s, &region.colour[line]));
            store::<S>(&mut region.colour[line], colours);
        }
    }
    Ok(())
}
