//! The numbers that vary across a triangle: each vertex's texture coordinates, and its colour in the light.
//!
//! The light comes from `daylight` or from `lamps`.

use super::vertices::Vertices;
use crate::lanes::*;
use crate::meshlet::{COLOUR, Meshlet, UV};
use crate::paint::Paint;
use crate::polygon_pack::{VARYINGS, Varyings};

/// Fills one line of them, given the red, green and blue light on its front and its back.
#[inline(always)]
pub fn fill_varyings<S: Simd>(
    s: S,
    vertices: &mut Vertices,
    (varyings, paint): (Varyings, &Paint),
    (meshlet, lines): (Meshlet, &[Line]),
    line: usize,
    lights: [[Floats<S>; 3]; 2],
) {
    if varyings.uvs > 0 {
        each!(2, |axis| vertices.planes[VARYINGS + axis][line] = lines[meshlet.plane(UV + axis) + line]);
    }
    if varyings.tints < 4 {
        // A plane too many does no harm.
        each!(2, |side| store::<S>(&mut vertices.planes[varyings.tint(side)][line], lights[side][0]));
        return;
    }
    each!(4, |channel| {
        let colour = if meshlet.is_coloured() {
            let linear =
                load_floats(s, &lines[meshlet.plane(COLOUR + channel) + line]) * paint.colour[channel];
            if channel < 3 { encode(linear) } else { linear }
        } else {
            float(s, f32::from(paint.tint[channel]) / f32::from(i16::MAX))
        };
        each!(2, |side| if side < varyings.sides as usize {
            let tint = if channel < 3 { colour * lights[side][channel % 3] } else { colour };
            store::<S>(&mut vertices.planes[varyings.tint(side) + channel][line], tint);
        })
    });
}

/// From linear light to sRGB, within a thirtieth of a step.
#[inline(always)]
pub fn encode<S: Simd>(linear: Floats<S>) -> Floats<S> {
    // A least-squares fit to the power law in terms of roots, which unlike `powf` are exact everywhere.
    let (square_root, fourth_root) = (linear.sqrt(), linear.sqrt().sqrt());
    let curve =
        linear * FIT[0] + square_root * FIT[1] + fourth_root * FIT[2] + fourth_root.sqrt() * FIT[3] + FIT[4];
    linear.simd_le(0.003_130_8).select(linear * 12.92, curve)
}

const FIT: [f32; 5] = [-0.018_452, 0.643_550, 0.713_636, -0.339_864, 0.001_094];
