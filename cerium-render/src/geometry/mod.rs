//! Geometry tasks: meshlets in, polygon packs out.
//!
//! A meshlet is culled by its box, fetched, transformed (`vertices`), lit (`light`), cut if it must be (`clip`),
//! stripped of triangles that cannot show (`cull`), packed (`pack`) and sent to its bins (`bins`).

mod bins;
mod clip;
mod cull;
mod light;
mod pack;
mod vertices;

pub use bins::PAGE;
pub use cull::corners;
pub use vertices::attribute;

use crate::Draw;
use crate::lanes::*;
use crate::material::Paint;
use crate::meshlet::{Group, MAX_LINES};
use crate::polygon_pack::{Header, PolygonPack, Varyings};
use crate::sight::Meshes;
use crate::view::{Transform, View};
use bins::Bins;
use bytemuck::{Pod, Zeroable};
use cerium_core::{Appender, Reach, Result, Spe};
use clip::Clipper;
use cull::{Facing, Survivors};
use light::Light;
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
    clipper: Clipper,
}

/// Turns projected triangles into packs.
struct Packer<'a> {
    view: View,
    survivors: &'a mut Survivors,
    pack: &'a mut PolygonPack,
    bins: Bins<'a>,
}

#[simd]
pub fn task<'a, S: Simd>(
    s: S,
    spe: &'a Spe,
    view: &View,
    meshes: Meshes,
    draws: Reach<Draw>,
    jobs: &[Job],
    packs: Appender<'a>,
) -> Result {
    align_stack();
    let Local { lines, vertices, group, draw, paint, clipper } = spe.alloc_one_stale()?;
    let bins = Bins::new(spe, packs, view.size)?;
    let mut packer =
        Packer { view: *view, survivors: spe.alloc_one_stale()?, pack: spe.alloc_one_stale()?, bins };
    for (index, job) in jobs.iter().enumerate() {
        spe.get(draws, job.draw as usize, from_mut(draw))?;
        spe.get(meshes.groups, job.group as usize, from_mut(group))?;
        spe.get(meshes.paints, draw.material.0 as usize, from_mut(paint))?;
        if let Some(next) = jobs.get(index + 2) {
            spe.prefetch(draws, next.draw as usize..=next.draw as usize);
            spe.prefetch(meshes.groups, next.group as usize..=next.group as usize);
        }

        let world = draw.world();
        let (to_clip, light) = (Transform::splat(s, &(view.world_to_clip * world)), Light::new(&world));
        let facing = Facing { mirrored: light.mirrored, two_sided: paint.is_two_sided() };
        let [centre, reach] =
            each!(2, |i| each!(3, |axis| [&group.centre, &group.reach][i][axis].simd_into(s)));
        let mut seen = view.sees(&to_clip, centre, reach) & job.lanes;

        for lane in ones(seen) {
            let meshlet = group.meshlets[lane];
            spe.get(meshes.lines, meshlet.first_line as usize, &mut lines[..meshlet.triangles().end])?;
            seen &= seen - 1;
            if let Some(next) = ones(seen).next().map(|lane| group.meshlets[lane]) {
                spe.prefetch(
                    meshes.lines,
                    next.first_line as usize..next.first_line as usize + next.triangles().end,
                );
            }

            let varyings = Varyings::new(paint, meshlet.is_coloured());
            let header =
                Header { draw: job.draw as i32, material: draw.material.0, varyings, ..Header::zeroed() };
            let is_safe = vertices.transform(s, view, &to_clip, meshlet, lines);
            light::shade(s, vertices, varyings, paint, &light, meshlet, lines);
            let triangles = &lines[meshlet.triangles()];
            if is_safe {
                packer.send(s, header, facing, (vertices, meshlet.plane_lines as usize, triangles))?;
            } else {
                clip(s, &mut packer, clipper, header, facing, vertices, triangles)?;
            }
        }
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

impl Packer<'_> {
    #[inline(always)]
    fn send<S: Simd>(
        &mut self,
        s: S,
        header: Header,
        facing: Facing,
        (vertices, lines, triangles): (&mut Vertices, usize, &[Line]),
    ) -> Result {
        vertices.project(s, &self.view, lines);
        let triangles = cull::cull(s, &self.view, facing, vertices, triangles, self.survivors) as u16;
        if triangles == 0 {
            return Ok(());
        }
        let extent = pack::fill(s, self.pack, Header { triangles, ..header }, vertices, self.survivors);
        self.bins.add(self.pack, extent)
    }
}
