//! A mesh is cut in parts. They are small enough for a cache, and every core takes one at a time.
//! The meshlets do not depend on how many cores there are.

use super::cut::{self, Patch};
use super::weld::{Vertex, Welded, is_finite, weld};
use super::{CHANGING, COLOUR, HAIRLINES, Meshlet, NO_NORMALS, PLANES, RIGGED, SKINNED, rig};
use crate::lanes::{LANES, Line};
use crate::{Bounds, Mesh};
use bytemuck::Zeroable;
use glam::{Vec3, Vec4};
use rayon::prelude::*;

const TRIANGLES_A_PART: usize = 1 << 15;

#[derive(Default)]
pub struct Part {
    pub lines: Vec<Line>,
    /// Each with its box. Their lines count from the part's first.
    pub meshlets: Vec<(Meshlet, Bounds)>,
    pub triangles: usize,
    /// As in [`Meshlets`](super::Meshlets).
    pub sources: Vec<u32>,
}

/// A mesh's triangles, or else its lines and points as triangles that repeat a corner.
struct Pieces<'a> {
    mesh: &'a Mesh,
    corners: &'a [[u32; 3]],
    /// What all their meshlets have in common.
    model: Meshlet,
}

/// Keeps the triangles in the order given. Lines follow them, and then points.
pub fn in_order(mesh: &Mesh, traits: u8) -> Vec<Part> {
    cut_each_kind(mesh, traits, |pieces| {
        let part = |triangles: &[[u32; 3]]| {
            let finite: Vec<_> =
                triangles.iter().copied().filter(|&triangle| is_finite(mesh, triangle)).collect();
            Part::new(pieces, &finite, |welded, finished| cut::in_order(welded, finished))
        };
        pieces.corners.par_chunks(TRIANGLES_A_PART).map(part).collect()
    })
}

/// Each part, and each meshlet in it, holds triangles that lie close together.
pub fn compactly(mesh: &Mesh, traits: u8) -> Vec<Part> {
    cut_each_kind(mesh, traits, |pieces| {
        let part = |keys: &[u64]| {
            // The curve picks the seeds. Patches grow in the mesh's own order, whose regularity fills them better.
            let indices = keys.iter().map(|&key| key as u32);
            let finite = indices.filter(|&index| is_finite(mesh, pieces.corners[index as usize]));
            let mut turns: Vec<u64> =
                finite.zip(0..).map(|(index, turn)| u64::from(index) << 32 | turn).collect();
            turns.sort_unstable();
            let mut seeds = vec![0; turns.len()];
            turns.iter().enumerate().for_each(|(place, &turn)| seeds[turn as u32 as usize] = place);
            let triangles: Vec<_> = turns.iter().map(|turn| pieces.corners[(turn >> 32) as usize]).collect();
            Part::new(pieces, &triangles, |welded, finished| cut::compactly(welded, &seeds, finished))
        };
        along_z_curve(pieces).par_chunks(TRIANGLES_A_PART).map(part).collect()
    })
}

pub fn has_colours(mesh: &Mesh) -> bool {
    mesh.colours.iter().any(|&colour| colour != Vec4::ONE)
}

fn cut_each_kind(mesh: &Mesh, traits: u8, cut: impl Fn(&Pieces) -> Vec<Part>) -> Vec<Part> {
    let planes = if has_colours(mesh) { PLANES } else { COLOUR };
    let traits = traits
        | (NO_NORMALS * u8::from(mesh.normals.is_empty()))
        | (RIGGED * u8::from(mesh.is_deformable()))
        | (SKINNED * u8::from(!mesh.influences.is_empty()));
    let lines = mesh.lines.iter().map(|&[from, to]| [from, to, to]);
    let hairlines: Vec<_> = lines.chain(mesh.points.iter().map(|&point| [point; 3])).collect();
    let kinds = [(&mesh.triangles, traits), (&hairlines, traits | HAIRLINES)];
    let kinds = kinds.into_iter().filter(|(corners, _)| !corners.is_empty());
    Vec::from_iter(kinds.flat_map(|(corners, traits)| {
        cut(&Pieces { mesh, corners, model: Meshlet { planes: planes as u8, traits, ..Meshlet::zeroed() } })
    }))
}

/// The triangles in Morton order, in which neighbours in the list are mostly neighbours in space.
/// The low half of each key is a triangle's index.
fn along_z_curve(Pieces { mesh, corners, .. }: &Pieces) -> Vec<u64> {
    let places = corners.par_iter().with_min_len(TRIANGLES_A_PART);
    let places = places.map(|triangle| mesh.positions[triangle[0] as usize]);
    let boxes = places.clone().filter(|place| place.is_finite()).map(|at| Bounds { min: at, max: at });
    let bounds = boxes.reduce(|| Bounds::EMPTY, Bounds::union);
    let steps = 511.0 / bounds.reach().max_element();
    let spread = |ten_bits: f32| {
        let masks = [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)];
        masks.iter().fold(ten_bits as u64 & 0x3ff, |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    let keys = places.enumerate().map(|(index, place)| {
        let cell = (place - bounds.min) * steps;
        (spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2) << 32 | index as u64
    });
    let mut keys: Vec<u64> = keys.collect();
    keys.par_sort_unstable();
    keys
}

impl Part {
    fn new(pieces: &Pieces, some: &[[u32; 3]], cut: impl FnOnce(&Welded, &mut dyn FnMut(&Patch))) -> Self {
        let welded = weld(pieces.mesh, some, pieces.model);
        let mut part =
            Self { triangles: if pieces.model.is_hairlines() { 0 } else { some.len() }, ..Self::default() };
        cut(&welded, &mut |patch| part.push(pieces, &welded, patch));
        part.lines.shrink_to_fit();
        part
    }

    fn push(&mut self, Pieces { mesh, model, .. }: &Pieces, welded: &Welded, patch: &Patch) {
        let number = |place| *patch.vertices.get(place).unwrap_or(&patch.vertices[0]) as usize;
        let meshlet = Meshlet {
            first_line: self.lines.len() as u32,
            plane_lines: patch.vertices.len().div_ceil(LANES) as u8,
            triangle_lines: patch.triangles.len().div_ceil(LANES) as u8,
            ..*model
        };
        self.lines.resize(self.lines.len() + meshlet.triangles().end, [0; LANES]);
        let bounds = lay_out(&mut self.lines, meshlet, |place| welded.vertices[number(place)]);
        let words = self.lines[meshlet.first_line as usize..][meshlet.triangles()].as_flattened_mut();
        for (word, &[a, b, c]) in words.iter_mut().zip(&patch.triangles) {
            // The fourth byte tells a point at vertex 0 from padding.
            *word = i32::from_le_bytes([a, b, c, meshlet.is_hairlines().into()]);
        }
        let sources = (0..meshlet.plane(1) * LANES).map(|place| welded.sources[number(place)]);
        if meshlet.is_rigged() {
            rig::append(&mut self.lines, mesh, &Vec::from_iter(sources));
        } else if meshlet.traits & CHANGING != 0 {
            self.sources.extend(sources.map(|source| source as u32));
        }
        self.meshlets.push((meshlet, bounds));
    }
}

/// Fills a meshlet's planes with the vertex of each place, and returns their box.
pub fn lay_out(lines: &mut [Line], meshlet: Meshlet, vertex: impl Fn(usize) -> Vertex) -> Bounds {
    let (words, places) = (lines[meshlet.first_line as usize..].as_flattened_mut(), meshlet.plane(1) * LANES);
    Bounds::around((0..places).map(|place| {
        let vertex = vertex(place);
        let numbers: [i32; PLANES] = bytemuck::cast(vertex);
        (0..meshlet.planes as usize).for_each(|plane| words[plane * places + place] = numbers[plane]);
        Vec3::from(vertex.position)
    }))
}
