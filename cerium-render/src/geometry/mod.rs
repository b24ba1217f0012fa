//! Geometry tasks: meshlets in, polygon packs out.
//!
//! A meshlet is culled by its box, fetched, posed (`deform`, `particles`, a vertex shader), transformed
//! (`vertices`), lit (`light`, `lamps`, `effects`), cut if it must be (`clip`) or widened if it holds lines
//! (`strokes`), stripped of triangles that cannot show (`cull`), packed (`pack`) and sent to its bins (`bins`).

mod bins;
mod clip;
mod cull;
mod deform;
mod effects;
mod lamps;
mod light;
mod pack;
mod particles;
mod strokes;
mod vertices;

pub use bins::PAGE;
pub use deform::{Deformer, deform};
pub use light::{DAYLIGHT_AMBIENT, TOWARDS_LIGHT};
pub use vertices::{Plane, attribute, set_attribute};

use crate::lanes::*;
use crate::material::{Coat, Paint};
use crate::meshlet::{Group, MAX_LINES, MAX_VERTICES};
use crate::polygon_pack::{Header, PolygonPack, Varyings};
use crate::shader::vertex::Work;
use crate::shot::Shot;
use crate::sight::Meshes;
use crate::view::{Transform, View};
use crate::{Draw, Lamp};
use bins::Bins;
use bytemuck::{Pod, Zeroable};
use cerium_core::{Appender, Reach, Result, Spe};
use clip::Clipper;
use cull::{Facing, Survivors};
use effects::Effects;
use glam::Affine3A;
use lamps::Lighting;
use light::Daylight;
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

/// Turns projected triangles into packs.
struct Packer<'a> {
    view: View,
    survivors: &'a mut Survivors,
    pack: &'a mut PolygonPack,
    bins: Bins<'a>,
    /// Whether the meshlet in hand is the quads of particles, uncut.
    scattered: bool,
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
    let bins = Bins::new(spe, packs, view.size)?;
    let mut packer = Packer {
        view: *view,
        survivors: spe.alloc_one_stale()?,
        pack: spe.alloc_one_stale()?,
        bins,
        scattered: false,
    };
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
        let (to_clip, daylight) = (Transform::splat(s, &(view.world_to_clip * world)), Daylight::new(&world));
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
                light::shade(s, lit.then_some(&daylight), vertices, (varyings, paint), (meshlet, lines));
            }
            if effects.any() && !shot.is_bare(paint) {
                effects::apply(s, (effects, tints), &daylight, (vertices, varyings), (meshlet, lines));
            }

            let header =
                Header { draw: job.draw as i32, material: draw.material.0, varyings, ..Header::zeroed() };
            let (vertex_lines, triangles) = (meshlet.plane_lines as usize, &lines[meshlet.triangles()]);
            packer.scattered = is_safe && group.meshlets[lane].is_particles();
            if meshlet.is_strokes() {
                widen(s, &mut packer, &mut clipper.vertices, header, vertices, triangles)?;
            } else if is_safe {
                packer.send(s, header, facing, (vertices, vertex_lines, triangles))?;
            } else if !vertices.are_behind(s, view, vertex_lines) {
                clip(s, &mut packer, clipper, header, facing, vertices, triangles)?;
            }
        }
        packer.bins.catch_up()?;
    }
    packer.bins.finish()
}

/// Sends a meshlet that crosses the near plane or the guard band, in as many packs as it takes.
#[simd]
#[inline(never)]
fn clip<S: Simd>(
    s: S,
    packer: &mut Packer,
    clipper: &mut Clipper,
    header: Header,
    facing: Facing,
    vertices: &Vertices,
    triangles: &[Line],
) -> Result {
    let mut triangles = triangles.as_flattened().iter().filter(|&&triangle| triangle != 0).peekable();
    while triangles.peek().is_some() {
        clipper.clear();
        while let Some(&triangle) = triangles.next_if(|_| !clipper.is_full()) {
            clipper.add(&packer.view, vertices, header.varyings, triangle);
        }
        packer.send(s, header, facing, clipper.meshlet())?;
    }
    Ok(())
}

/// Sends a meshlet of lines and points, in a pack for each sixteen.
#[simd]
#[inline(never)]
fn widen<S: Simd>(
    s: S,
    packer: &mut Packer,
    quads: &mut Vertices,
    mut header: Header,
    vertices: &Vertices,
    strokes: &[Line],
) -> Result {
    // A quad shows whichever way its corners run, and always with the front's light.
    let facing = Facing { mirrored: false, two_sided: true, backs_apart: false };
    header.varyings.sides = 1;
    for strokes in strokes {
        let triangles = strokes::widen(s, &packer.view, header.varyings, vertices, strokes, quads);
        packer.send(s, header, facing, (quads, MAX_VERTICES / LANES, &triangles))?;
    }
    Ok(())
}

impl Packer<'_> {
    #[inline(always)]
    fn send<S: Simd>(
        &mut self,
        s: S,
        header: Header,
        facing: Facing,
        (vertices, lines, triangles): (&mut Vertices, usize, &[Line]),
    ) -> Result {
        let square = vertices.project(s, &self.view, lines);
        let counts = cull::cull(s, &self.view, facing, (vertices, square), triangles, self.survivors);
        let sides = if facing.backs_apart { 1 } else { header.varyings.sides };
        for (side, (words, count)) in self.survivors.words.iter().zip(counts).enumerate() {
            if count > 0 {
                let tints = side.min(usize::from(header.varyings.sides) - 1);
                let header = Header {
                    triangles: count as u16,
                    square,
                    varyings: Varyings { sides, ..header.varyings },
                    ..header
                };
                let extent = pack::fill(s, self.pack, header, vertices, words, tints);
                if self.scattered {
                    self.bins.add_scattered(self.pack, extent, particles::bounds(s, vertices))?;
                } else {
                    self.bins.add(self.pack, extent, side == 1)?;
                }
            }
        }
        Ok(())
    }
}
