//! What a meshlet needs to change its shape. It follows the meshlet's triangles, in this order:
//!
//! | lines | hold |
//! |---|---|
//! | one | the [`Rig`] |
//! | one for each *pull* | one joint's weights for one line of vertices |
//! | one for each sixteen targets | the numbers of the morph targets that move this meshlet |
//! | [`MORPH_PLANES`] planes for each target | what it adds to the positions and normals |
//!
//! Neighbouring vertices share a few joints, so weights by joint need no gathers, and a vertex may have
//! any number of them.

use super::MAX_VERTICES;
use crate::lanes::{LANES, Line};
use crate::{Influence, Mesh};
use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// Each word of a pull has the joint's number in its high half, and a weight out of this in its low half.
pub const WHOLE_WEIGHT: i32 = 1 << 15;
pub const MORPH_PLANES: usize = 6;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Rig {
    /// For each line of vertices.
    pub pulls: [u32; MAX_VERTICES / LANES],
    pub targets: u32,
    padding: [u32; 11],
}

/// `vertices` are the meshlet's, as the mesh numbers them, padded to whole lines.
pub fn append(lines: &mut Vec<Line>, mesh: &Mesh, vertices: &[usize]) {
    let (start, mut rig) = (lines.len(), Rig::zeroed());
    lines.push([0; LANES]);
    for (vertices, count) in vertices.chunks(LANES).zip(&mut rig.pulls) {
        let first = lines.len();
        append_pulls(lines, mesh, vertices);
        *count = (lines.len() - first) as u32;
    }

    let offsets = |target: usize| {
        let target = &mesh.morph_targets[target];
        [&target.positions, &target.normals].map(|list| vertices.iter().map(|&vertex| offset(list, vertex)))
    };
    let moves = |&target: &usize| offsets(target).into_iter().flatten().any(|offset| offset != Vec3::ZERO);
    let targets: Vec<usize> = (0..mesh.morph_targets.len()).filter(moves).collect();
    rig.targets = targets.len() as u32;
    append_words(lines, targets.iter().map(|&target| target as i32));
    for offsets in targets.into_iter().flat_map(offsets) {
        for axis in 0..3 {
            append_words(lines, offsets.clone().map(|offset| offset[axis].to_bits().cast_signed()));
        }
    }
    lines[start] = bytemuck::cast(rig);
}

/// One vertex's entry in a morph target's list.
pub fn offset(list: &[Vec3], vertex: usize) -> Vec3 {
    list.get(vertex).copied().filter(|offset| offset.is_finite()).unwrap_or_default()
}

fn append_pulls(lines: &mut Vec<Line>, mesh: &Mesh, vertices: &[usize]) {
    let first = lines.len();
    for (lane, &vertex) in vertices.iter().enumerate() {
        // Rounding the running sum keeps the total exact, or a mesh far from the origin would tear.
        let (mut sum, mut given) = (0.0_f64, 0);
        for Influence { joint, weight } in mesh.pulls(vertex) {
            sum += f64::from(weight);
            let share = (sum * f64::from(WHOLE_WEIGHT)).round() as i32 - given;
            given += share;
            let empty = (joint << 16).cast_signed();
            let known = lines[first..].iter().position(|pull| pull[0] >> 16 == empty >> 16);
            let pull = known.map_or(lines.len(), |pull| first + pull);
            lines.resize(lines.len().max(pull + 1), [empty; LANES]);
            lines[pull][lane] += share;
        }
    }
    // In one order everywhere, so that a vertex which two meshlets share is rounded alike in both.
    lines[first..].sort_unstable_by_key(|pull| pull[0] >> 16);
}

fn append_words(lines: &mut Vec<Line>, words: impl ExactSizeIterator<Item = i32>) {
    let first = lines.len();
    lines.resize(first + words.len().div_ceil(LANES), [0; LANES]);
    lines[first..].as_flattened_mut().iter_mut().zip(words).for_each(|(place, word)| *place = word);
}
