//! Sight tasks: draws in; out, those that the camera may see, each with its turn.
//!
//! The PPE sorts them by turn into the jobs of the `geometry` tasks.

use crate::geometry::{Deformer, attribute, deform};
use crate::lanes::*;
use crate::library::Meshes;
use crate::meshlet::{Cut, Group, MAX_LINES, POSITION, Summary};
use crate::paint::{Coat, Paint};
use crate::shot::Shot;
use crate::{Bounds, Draw, JointMatrix, envelope};
use bytemuck::{Pod, Zeroable};
use cerium_core::{Reach, Result, Spe};
use glam::{Affine3A, Vec3};
use std::slice::from_mut;

/// How many draws one task looks at.
pub const DRAWS_A_TASK: usize = 256;

/// A draw that may show.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Sight {
    /// Sorts solid draws from near to far, and then blended ones from far to near.
    pub turn: u64,
    /// No meshlets if it is out of sight.
    pub cut: Cut,
}

const BLENDED: u64 = 1 << 63;

impl Sight {
    #[inline(always)]
    fn new(draw: usize, distance: f32, blended: bool, cut: Cut) -> Self {
        // As floats, negative numbers run backwards.
        let bits = (distance + 0.0).to_bits();
        let order = if distance < 0.0 { !bits } else { bits | 1 << 31 };
        let turn = u64::from(order) << 31 | draw as u64;
        Self { turn: if blended { !turn } else { turn }, cut }
    }

    /// The place in the draw list.
    pub fn draw(self) -> u32 {
        (if self.turn & BLENDED == 0 { self.turn } else { !self.turn }) as u32 & (u32::MAX >> 1)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Local {
    lines: [Line; MAX_LINES],
    group: Group,
    deformer: Deformer,
    summaries: [Summary; LANES],
    paint: Paint,
    joint: JointMatrix,
    weight: f32,
}

#[simd]
pub fn task<S: Simd>(
    s: S,
    spe: &Spe,
    shot: &Shot,
    summaries: Reach<Summary>,
    meshes: Meshes,
    draws: &[Draw],
    sights: &mut [Sight],
) -> Result {
    let (local, view) = (spe.alloc_one_stale::<Local>()?, &shot.view);
    let world_to_clip = Transforms::splat(s, &view.world_to_clip);
    for (first, draws) in (0..).step_by(LANES).zip(draws.chunks(LANES)) {
        let mut posed = 0;
        for (lane, (draw, summary)) in draws.iter().zip(&mut local.summaries).enumerate() {
            spe.get(summaries, draw.mesh.0 as usize, from_mut(summary))?;
            posed |= u32::from(draw.is_posed()) << lane;
        }
        for lane in ones(posed) {
            pose_box(spe, &meshes, local, &draws[lane], lane)?;
        }
        if shot.reshapes {
            posed |= reshape_boxes(spe, shot, &meshes, local, draws)?;
        }
        let mut world = Transforms(each!(4, |column| each!(3, |row| across(s, draws, column * 3 + row))));
        if posed != 0 {
            // Their boxes are in the world already.
            let (posed, same) = (mask(s, posed), Transforms::splat(s, &Affine3A::IDENTITY));
            world.0 = each!(4, |i| each!(3, |row| posed.select(same.0[i][row], world.0[i][row])));
        }
        let [centre, reach] = each!(2, |part| each!(3, |axis| across(s, &local.summaries, part * 3 + axis)));
        let to_clip = world_to_clip.after(&world);
        let distances = to_clip.point(centre)[2];

        for lane in ones(view.sees(&to_clip, centre, reach) & first_lanes(draws.len())) {
            let (draw, summary, index) =
                (&draws[lane], local.summaries[lane], spe.index() * DRAWS_A_TASK + first + lane);
            spe.get(meshes.paints, draw.material.0 as usize, from_mut(&mut local.paint))?;
            if shot.casting && !local.paint.casts_shadow() {
                continue;
            }
            sights[first + lane] = if local.paint.coat() == Coat::Blend {
                let draw = if local.paint.is_billboard() { &shot.facing_camera(draw) } else { draw };
                let centre = world_centre(s, spe, meshes, local, draw, &summary)?;
                Sight::new(index, view.world_to_clip.transform_point3(centre).z, true, summary.in_order)
            } else {
                Sight::new(index, distances[lane], false, summary.compact)
            };
        }
    }
    Ok(())
}

/// Makes room in the boxes for billboards and vertex shaders. Returns the lanes whose boxes it took to the world.
#[inline(never)]
fn reshape_boxes(spe: &Spe, shot: &Shot, meshes: &Meshes, local: &mut Local, draws: &[Draw]) -> Result<u32> {
    let mut turned = 0;
    for (lane, draw) in draws.iter().enumerate() {
        spe.get(meshes.paints, draw.material.0 as usize, from_mut(&mut local.paint))?;
        let (mut margin, summary) = (local.paint.reach, &mut local.summaries[lane]);
        if draw.is_posed() {
            margin *= (draw.world().matrix3.abs() * Vec3::ONE).max_element().max(1.0);
        }
        summary.reach = summary.reach.map(|reach| reach + margin);
        // Joints alone place a skinned mesh, so no camera turns it.
        if local.paint.is_billboard() && !(draw.first_joint().is_some() && summary.envelope.joints > 0) {
            // A posed box is in the world already, so it is turned back first.
            let before = if draw.is_posed() { draw.world().inverse() } else { Affine3A::IDENTITY };
            let (centre, reach) = (Vec3::from(summary.centre), Vec3::from(summary.reach));
            let bounds = Bounds { min: centre - reach, max: centre + reach };
            let bounds = bounds.transformed(&(shot.facing_camera(draw).world() * before));
            (summary.centre, summary.reach) = (bounds.centre().into(), bounds.reach().into());
            turned |= 1 << lane;
        }
    }
    Ok(turned)
}

/// Gives one lane the box that its pose has in the world.
#[inline(never)]
fn pose_box(spe: &Spe, meshes: &Meshes, local: &mut Local, draw: &Draw, lane: usize) -> Result {
    fn fetch<T: Pod>(spe: &Spe, from: Reach<T>, index: usize, local: &mut T) -> Result<T> {
        spe.get(from, index, from_mut(local)).map(|()| *local)
    }
    let summary = &mut local.summaries[lane];
    let bounds = envelope::posed(
        summary,
        draw,
        |index| fetch(spe, meshes.lines, index, &mut local.lines[0]),
        |index| fetch(spe, meshes.joints, index, &mut local.joint),
        |index| fetch(spe, meshes.weights, index, &mut local.weight),
    )?;
    (summary.centre, summary.reach) = (bounds.centre().into(), bounds.reach().into());
    Ok(())
}

/// One float of each record, with a lane for each.
#[inline(always)]
fn across<S: Simd, T: Pod>(s: S, records: &[T], word: usize) -> Floats<S> {
    let words: &[f32] = bytemuck::cast_slice(records);
    Floats::from_fn(s, |lane| words[lane.min(records.len() - 1) * (size_of::<T>() / 4) + word])
}

/// The centre of the draw's bounding box in the world, which sets the order of blending.
#[inline(always)]
fn world_centre<S: Simd>(
    s: S,
    spe: &Spe,
    meshes: Meshes,
    local: &mut Local,
    draw: &Draw,
    summary: &Summary,
) -> Result<Vec3> {
    let (mut low, mut high) = ([float(s, f32::MAX); 3], [float(s, f32::MIN); 3]);
    for (group, count) in summary.compact.groups() {
        spe.get(meshes.groups, group, from_mut(&mut local.group))?;
        if local.group.meshlets[0].is_particles() {
            return Ok(summary.centre.into());
        }
        let world = if draw.skins(local.group.meshlets[0]) { Affine3A::IDENTITY } else { draw.world() };
        let world = Transforms::splat(s, &world);
        for &meshlet in &local.group.meshlets[..count] {
            spe.get(
                meshes.lines,
                meshlet.first_line as usize,
                &mut local.lines[..meshlet.plane(POSITION + 3)],
            )?;
            if draw.is_posed() && meshlet.is_rigged() {
                // It also turns whatever lies where the normals would, which nothing here reads.
                deform(s, spe, &meshes, &mut local.deformer, draw, meshlet, &mut local.lines)?;
            }
            for line in 0..meshlet.plane_lines as usize {
                let point = world.point(attribute(s, &local.lines, meshlet, POSITION, line));
                let point = each!(3, |axis| bound(point[axis], f32::MIN, f32::MAX));
                (low, high) = (
                    each!(3, |axis| low[axis].min(point[axis])),
                    each!(3, |axis| high[axis].max(point[axis])),
                );
            }
        }
    }
    Ok(each!(3, |axis| low[axis].reduce_min() * 0.5 + high[axis].reduce_max() * 0.5).into())
}
