//! Shadow, fog and sky. They wait until a region's solid polygons are drawn, and then need only its depths.
//! So each costs the same however many polygons there are, and nothing in a scene without it.

use super::colour::Colours;
use super::large::Queue;
use super::region::{LINES, Region};
use super::{Shading, shadow, sky};
use crate::lanes::*;
use crate::shot::Haze;
use crate::view::View;
use cerium_core::Result;

#[simd]
#[inline(never)]
pub fn add<S: Simd>(s: S, shading: &mut Shading, queue: &mut Queue) -> Result {
    align_stack();
    let shot = shading.shot;
    if let Some(shadow) = &shot.shadow {
        shadow::darken(s, shading, shadow)?;
    }
    if let Some(haze) = &shot.haze {
        fog(s, shading.region, &shot.view, haze);
    }
    shot.sky.as_ref().map_or(Ok(()), |view| sky::paint(s, shading, queue, view))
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
