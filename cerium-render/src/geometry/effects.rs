//! What shaders, fog and shadows add to the varyings of a lit meshlet. Most meshlets need none of it.

use super::daylight::{DAYLIGHT_AMBIENT, Daylight, TOWARDS_LIGHT};
use super::vertices::{Plane, Vertices, attribute};
use crate::lanes::*;
use crate::meshlet::{Meshlet, NORMAL};
use crate::paint::{Coat, Paint};
use crate::polygon_pack::Varyings;
use crate::shadow::Shadow;
use crate::shot::{Haze, Shot};

#[derive(Clone, Copy)]
pub struct Effects<'a> {
    /// Whether a vertex shader gave it colours.
    pub tinted: bool,
    /// Span tasks fog what is solid, by its depth. What blends has no depth there, so it fades here.
    haze: Option<&'a Haze>,
    /// The shadow whose shares it needs, and whether that is the default light's. `lamps` sees to their own.
    pub shadow: Option<&'a Shadow>,
    in_daylight: bool,
    has_normals: bool,
    opaque: bool,
}

impl<'a> Effects<'a> {
    #[inline(always)]
    pub fn new(shot: &'a Shot, paint: &Paint) -> Self {
        let opaque = paint.coat() == Coat::Opaque;
        let shadow = shot.shadow_on(paint).filter(|_| opaque);
        let haze = shot.haze.as_ref().filter(|_| paint.coat() == Coat::Blend);
        let in_daylight = shadow.is_some() && shot.ambient.is_none();
        Self { tinted: false, haze, shadow, in_daylight, has_normals: paint.has_pixel_shader(), opaque }
    }

    /// Whether it takes all four tints.
    #[inline(always)]
    pub fn need_colour(&self) -> bool {
        self.tinted || self.haze.is_some() || self.shadow.is_some()
    }

    #[inline(always)]
    pub fn any(&self) -> bool {
        self.need_colour() || self.has_normals
    }
}

#[simd]
#[inline(never)]
pub fn apply<S: Simd>(
    s: S,
    (effects, tints): (Effects, &[Plane; 4]),
    daylight: &Daylight,
    (vertices, varyings): (&mut Vertices, Varyings),
    (meshlet, lines): (Meshlet, &[Line]),
) {
    let normals = Transforms::splat(s, &daylight.normals);
    for line in 0..meshlet.plane_lines as usize {
        for side in 0..varyings.sides as usize {
            let (planes, sign) = (&mut vertices.planes[varyings.tint(side)..], [1.0, -1.0][side % 2]);
            if effects.tinted {
                for (plane, tint) in planes.iter_mut().zip(&tints[..if effects.opaque { 3 } else { 4 }]) {
                    scale(&mut plane[line], load_floats(s, &tint[line]));
                }
            }
            if let Some(haze) = effects.haze {
                scale(&mut planes[3][line], 1.0 - haze.thickness(load_floats(s, &vertices.clip[2][line])));
            }
            if !(effects.in_daylight || effects.has_normals) {
                continue;
            }
            let normal = unit(normals.vector(attribute(s, lines, meshlet, NORMAL, line)));
            if effects.in_daylight {
                let facing =
                    bound(dot(normal, each!(3, |axis| float(s, sign * TOWARDS_LIGHT[axis]))), 0.0, 1.0);
                store::<S>(
                    &mut planes[3][line],
                    facing / (facing * (1.0 - DAYLIGHT_AMBIENT) + DAYLIGHT_AMBIENT),
                );
            }
            if effects.has_normals {
                each!(3, |axis| store::<S>(
                    &mut planes[varyings.tints as usize + axis][line],
                    normal[axis] * sign
                ));
            }
        }
    }
}

#[inline(always)]
fn scale<S: Simd>(line: &mut Line, by: Floats<S>) {
    let product = load_floats(by.simd, line) * by;
    store::<S>(line, product);
}
