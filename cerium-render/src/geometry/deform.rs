//! Morphing and skinning. They change a meshlet's positions and normals where it lies in the store, so posed
//! vertices never reach main memory, and copies of a mesh share all of it.

use super::vertices::{attribute, set_attribute};
use crate::lanes::*;
use crate::library::Meshes;
use crate::meshlet::{MAX_VERTICES, MORPH_PLANES, Meshlet, NORMAL, POSITION, Rig, WHOLE_WEIGHT};
use crate::{Draw, JointMatrix};
use bytemuck::{Pod, Zeroable};
use cerium_core::{Result, Spe};
use std::slice::from_mut;

/// The part of the store that a meshlet's rig passes through.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Deformer {
    offsets: [Line; MORPH_PLANES * MAX_VERTICES / LANES],
    line: Line,
    joint: JointMatrix,
    weight: [f32; 4],
}

/// Poses the meshlet in `lines` as `draw` says. Skinning leaves it in the world's space.
#[simd]
#[inline(never)]
pub fn deform<S: Simd>(
    s: S,
    spe: &Spe,
    meshes: &Meshes,
    local: &mut Deformer,
    draw: &Draw,
    meshlet: Meshlet,
    lines: &mut [Line],
) -> Result {
    let start = meshlet.first_line as usize + meshlet.triangles().end;
    spe.get(meshes.lines, start, from_mut(&mut local.line))?;
    let rig: Rig = bytemuck::cast(local.line);

    if let Some(first_weight) = draw.first_weight() {
        let (numbers, targets) = (start + 1 + rig.pulls.iter().sum::<u32>() as usize, rig.targets as usize);
        let offsets = &mut local.offsets[..meshlet.plane(MORPH_PLANES)];
        for index in 0..targets {
            if index % LANES == 0 {
                spe.get(meshes.lines, numbers + index / LANES, from_mut(&mut local.line))?;
            }
            spe.get(
                meshes.weights,
                first_weight + local.line[index % LANES] as usize,
                &mut local.weight[..1],
            )?;
            // A face has dozens of targets, and few are in use at once.
            if local.weight[0] != 0.0 {
                spe.get(meshes.lines, numbers + targets.div_ceil(LANES) + index * offsets.len(), offsets)?;
                for (line, offset) in lines.iter_mut().zip(&*offsets) {
                    let moved = load_floats(s, line) + load_floats(s, offset) * local.weight[0];
                    store::<S>(line, moved);
                }
            }
        }
    }

    let (first_joint, mut next) = (draw.first_joint().filter(|_| meshlet.is_skinned()), start + 1);
    for line in 0..meshlet.plane_lines as usize {
        let mut normal = attribute(s, lines, meshlet, NORMAL, line);
        if let Some(first_joint) = first_joint {
            let mut mix = Transforms([[float(s, 0.0); 3]; 4]);
            for _ in 0..rig.pulls[line] {
                spe.get(meshes.lines, next, from_mut(&mut local.line))?;
                let joint = first_joint + (local.line[0].cast_unsigned() >> 16) as usize;
                spe.get(meshes.joints, joint, from_mut(&mut local.joint))?;
                let weights =
                    (load(s, &local.line) & 0xffff).to_float::<Floats<S>>() * (1.0 / WHOLE_WEIGHT as f32);
                mix.0 = each!(4, |column| each!(3, |row| mix.0[column][row]
                    + weights * local.joint.0[column][row]));
                next += 1;
            }
            let position = mix.point(attribute(s, lines, meshlet, POSITION, line));
            set_attribute(lines, meshlet, POSITION, line, position);
            normal = turned_normal(&mix, normal);
        }
        set_attribute(lines, meshlet, NORMAL, line, unit(normal));
    }
    if meshlet.is_flat() {
        let mirrored = first_joint.is_some() && draw.is_mirrored();
        face_normals(s, meshlet, lines, mirrored);
    }
    Ok(())
}

/// By the inverse transpose, up to a positive factor, so that a joint may squash and stretch.
#[inline(always)]
fn turned_normal<S: Simd>(Transforms([x, y, z, _]): &Transforms<S>, normal: Vectors<S>) -> Vectors<S> {
    let cofactors = Transforms([cross(*y, *z), cross(*z, *x), cross(*x, *y), *x]);
    let (turned, mirrors) = (cofactors.vector(normal), dot(cofactors.0[0], *x).simd_lt(0.0));
    each!(3, |axis| mirrors.select(-turned[axis], turned[axis]))
}

/// In a flat meshlet each triangle has three vertices of its own, one after another.
#[inline(always)]
fn face_normals<S: Simd>(s: S, meshlet: Meshlet, lines: &mut [Line], mirrored: bool) {
    for line in 0..meshlet.plane_lines as usize {
        // Times 43 over 128 divides by three, for numbers this small.
        let first = (((lane_numbers(s) + (line * LANES) as i32) * 43) >> 7) * 3;
        let planes = each!(3, |axis| lines[meshlet.plane(POSITION + axis)..].as_flattened());
        let corners = look_up(s, planes, &*(first * 0x01_0101 + 0x02_0100));
        let [a, b, c]: [Vectors<S>; 3] = each!(3, |corner| each!(3, |axis| corners[axis][corner].bitcast()));
        let [b, c] = if mirrored { [c, b] } else { [b, c] };
        let normal = cross(each!(3, |axis| b[axis] - a[axis]), each!(3, |axis| c[axis] - a[axis]));
        set_attribute(lines, meshlet, NORMAL, line, unit(normal));
    }
}
