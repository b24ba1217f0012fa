//! Geometry tasks: meshlets in, polygon packs out.
//!
//! | step | where | what happens to a meshlet whose box is in sight |
//! |---|---|---|
//! | pose | `deform`, `particles`, a vertex shader | it changes where it lies in the store, if at all |
//! | transform | `vertices` | it moves to clip space |
//! | light | `daylight` or `lamps`, then `effects` | each vertex gets its `varyings` |
//! | cut | `clip`, `hairlines` | it loses what is too near, or its lines become quads |
//! | send | `packer`: `cull`, `pack`, `bins` | the triangles that may show leave as a pack |
//!
//! Read `polygon_pack` next, and then `span`.

mod bins;
mod clip;
mod cull;
mod daylight;
mod deform;
mod effects;
mod hairlines;
mod lamps;
mod pack;
mod packer;
mod particles;
mod varyings;
mod vertices;

pub use bins::PAGE;
pub use daylight::{DAYLIGHT_AMBIENT, TOWARDS_LIGHT};
pub use deform::{Deformer, deform};
pub use vertices::{Plane, attribute, set_attribute};

use crate::lanes::*;
use crate::library::Meshes;
use crate::meshlet::{Group, MAX_LINES};
use crate::paint::{Coat, Paint};
use crate::polygon_pack::{Header, Varyings};
use crate::shader::vertex::Work;
use crate::shot::Shot;
use crate::{Draw, Lamp};
use bytemuck::{Pod, Zeroable};
use cerium_core::{Appender, Reach, Result, Spe};
use clip::Clipper;
use cull::Facing;
use daylight::Daylight;
use effects::Effects;
use glam::Affine3A;
use lamps::Lighting;
use packer::Packer;
use std::slice::from_mut;
use vertices::Vertices;

/// Some of one group's meshlets, as one draw places them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Job {
    pub draw: u32,
    pub group: u32,
    /// A bit for each meshlet.
    pub lanes: u32,
}

/// What the task keeps in its store, besides the packer's lists.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Local {
    lines: [Line; MAX_LINES],
    vertices: Vertices,
    group: Group,
    draw: Draw,
    paint: Paint,
    deformer: Deformer,
    lamp: Lamp,
    clipper: Clipper,
    tints: [Plane; 4],
}

#[simd]
pub fn task<'a, S: Simd>(
    s: S,
    spe: &'a Spe,
    shot: &Shot,
    (meshes, lamps): (Meshes, Reach<Lamp>),
    draws: Reach<Draw>,
    jobs: &[Job],
    packs: Appender<'a>,
) -> Result {
    align_stack();
    let Local { lines, vertices, group, draw, paint, deformer, lamp, clipper, tints } =
        spe.alloc_one_stale()?;
    let view = &shot.view;
    let mut packer = Packer::new(spe, packs, view)?;
    for (index, job) in jobs.iter().enumerate() {
        spe.get(draws, job.draw as usize, from_mut(draw))?;
        spe.get(meshes.groups, job.group as usize, from_mut(group))?;
        spe.get(meshes.paints, draw.material.0 as usize, from_mut(paint))?;
        if let Some(next) = jobs.get(index + 2) {
            spe.prefetch(draws, next.draw as usize..=next.draw as usize);
            spe.prefetch(meshes.groups, next.group as usize..=next.group as usize);
        }

        if shot.casting {
            paint.keep_outline();
        }
        if paint.is_billboard() {
            *draw = shot.facing_camera(draw);
        }
        let (mut effects, shader) = (Effects::new(shot, paint), shot.vertex_shaders.get(paint.vertex_shader));
        let skinned = draw.skins(group.meshlets[0]);
        let posed = draw.is_posed() && group.meshlets[0].is_rigged();
        let world = if skinned { Affine3A::IDENTITY } else { draw.world() };
        let (to_clip, daylight) =
            (Transforms::splat(s, &(view.world_to_clip * world)), Daylight::new(&world));
        let mirrored = if skinned { draw.is_mirrored() } else { daylight.mirrored };
        // Backs mostly lie behind fronts. In packs that come later, they are dropped whole.
        let backs_apart = paint.is_two_sided() && paint.coat() != Coat::Blend;
        let facing = Facing { mirrored, two_sided: paint.is_two_sided(), backs_apart };
        let [centre, reach]: [Vectors<S>; 2] =
            each!(2, |i| each!(3, |axis| [&group.centre, &group.reach][i][axis].simd_into(s)));
        let reach = each!(3, |axis| reach[axis] + paint.reach);
        // A pose takes meshlets out of their boxes.
        let mut seen = if posed { job.lanes } else { view.sees(&to_clip, centre, reach) & job.lanes };

        for lane in ones(seen) {
            let mut meshlet = group.meshlets[lane];
            spe.get(meshes.lines, meshlet.first_line as usize, &mut lines[..meshlet.triangles().end])?;
            seen &= seen - 1;
            if let Some(next) = ones(seen).next().map(|lane| group.meshlets[lane]) {
                spe.prefetch(
                    meshes.lines,
                    next.first_line as usize..next.first_line as usize + next.triangles().end,
                );
            }

            if posed {
                deform(s, spe, &meshes, deformer, draw, meshlet, lines)?;
            } else if meshlet.is_particles() {
                let Some(quads) = particles::expand(s, shot, lines) else { continue };
                meshlet = quads;
            }
            effects.tinted = shader.is_some_and(|shader| {
                let (origin, knobs) = (draw.world().translation.into(), paint.knobs.into());
                shader(s.level(), &mut Work { meshlet, lines, tints, world, origin, time: shot.time, knobs })
            });

            let lit = paint.is_lit() && !meshlet.is_unlit();
            let coloured =
                meshlet.is_coloured() || (shot.coloured && paint.is_lit()) || effects.need_colour();
            let varyings = Varyings::new(paint, coloured && !shot.is_bare(paint));
            let is_safe = vertices.transform(s, view, &to_clip, meshlet, lines);
            if let Some(ambient) = shot.ambient.filter(|_| lit) {
                let lighting = Lighting {
                    lamps,
                    lamp,
                    world: &world,
                    daylight: &daylight,
                    ambient,
                    shadow: effects.shadow,
                };
                lamps::shade(s, spe, lighting, vertices, (varyings, paint), (meshlet, lines))?;
            } else {
                daylight::shade(s, lit.then_some(&daylight), vertices, (varyings, paint), (meshlet, lines));
            }
            if effects.any() && !shot.is_bare(paint) {
                effects::apply(s, (effects, tints), &daylight, (vertices, varyings), (meshlet, lines));
            }

            let header =
                Header { draw: job.draw as i32, material: draw.material.0, varyings, ..Header::zeroed() };
            let (vertex_lines, triangles) = (meshlet.plane_lines as usize, &lines[meshlet.triangles()]);
            packer.scattered = is_safe && group.meshlets[lane].is_particles();
            if meshlet.is_hairlines() {
                packer::widen(s, &mut packer, &mut clipper.vertices, header, vertices, triangles)?;
            } else if is_safe {
                packer.send(s, header, facing, (vertices, vertex_lines, triangles))?;
            } else if !vertices.are_behind(s, view, vertex_lines) {
                packer::clip(s, &mut packer, clipper, header, facing, vertices, triangles)?;
            }
        }
        packer.bins.catch_up()?;
    }
    packer.bins.finish()
}
