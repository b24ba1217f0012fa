//! Gives a mesh whole, finite vertices, each held once.

use super::Meshlet;
use crate::Mesh;
use bytemuck::{Pod, Zeroable};
use foldhash::{HashMap, HashMapExt};
use glam::{Vec3, Vec4};
use std::hash::Hash;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub uv: [f32; 2],
    pub colour: [f32; 4],
}

pub struct Welded {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    /// For a mesh that changes shape, which of its vertices each of these was.
    pub sources: Vec<usize>,
}

/// Takes some of a mesh's finite triangles, and the vertices that they use.
///
/// A mesh that shares its vertices is taken at its word. In a soup of triangles, equal vertices become one.
pub fn weld(mesh: &Mesh, triangles: &[[u32; 3]], kind: Meshlet) -> Welded {
    if kind.has_sources() && kind.is_flat() {
        // Faces that lie in one plane now may not in a pose, so each needs normals of its own.
        let sources: Vec<usize> = triangles.as_flattened().iter().map(|&index| index as usize).collect();
        let normals = triangles.iter().flat_map(|&triangle| [face_normal(mesh, triangle); 3]);
        let vertices =
            sources.iter().zip(normals).map(|(&index, normal)| vertex(mesh, index, normal)).collect();
        let triangles = (0..triangles.len() as u32).map(|face| [0, 1, 2].map(|corner| 3 * face + corner));
        return Welded { vertices, triangles: triangles.collect(), sources };
    }
    let is_shared = mesh.positions.len() < 3 * mesh.triangles.len();
    if is_shared && kind.is_flat() {
        return facet(mesh, triangles);
    }
    if is_shared || kind.has_sources() || kind.is_hairlines() {
        let mut sources = Vec::new();
        let whole = |index: u32| {
            sources.extend(kind.has_sources().then_some(index as usize));
            vertex(mesh, index as usize, mesh.normals.get(index as usize).copied().unwrap_or_default())
        };
        let welded = number(triangles, |triangle| triangle, whole);
        return Welded { sources, ..welded };
    }
    let keys = |triangle: [u32; 3]| {
        let face = face_normal(mesh, triangle);
        triangle.map(|index| {
            let normal = mesh.normals.get(index as usize).copied().unwrap_or(face);
            bytemuck::cast::<_, [u32; 12]>(vertex(mesh, index as usize, normal))
        })
    };
    number(triangles, keys, bytemuck::cast)
}

/// Gives each face its normal. Faces that lie in one plane mostly follow each other, so a corner looks only at
/// the last vertex that was made for it.
fn facet(mesh: &Mesh, triangles: &[[u32; 3]]) -> Welded {
    let mut vertices: Vec<Vertex> = Vec::with_capacity(3 * triangles.len());
    let mut last = HashMap::with_capacity(triangles.len());
    let triangles = triangles.iter().map(|&triangle| {
        let normal = face_normal(mesh, triangle).normalize_or_zero().to_array();
        triangle.map(|index| {
            let known = last.entry(index).or_insert(u32::MAX);
            if vertices.get(*known as usize).is_none_or(|vertex| vertex.normal != normal) {
                *known = vertices.len() as u32;
                vertices.push(Vertex { normal, ..vertex(mesh, index as usize, Vec3::ZERO) });
            }
            *known
        })
    });
    Welded { triangles: triangles.collect(), vertices, sources: Vec::new() }
}

/// Corners with equal keys get one vertex.
fn number<Key: Copy + Eq + Hash>(
    triangles: &[[u32; 3]],
    keys: impl Fn([u32; 3]) -> [Key; 3],
    mut vertex: impl FnMut(Key) -> Vertex,
) -> Welded {
    let mut vertices = Vec::with_capacity(triangles.len());
    let mut known = HashMap::with_capacity(triangles.len());
    let triangles = triangles.iter().map(|&triangle| {
        keys(triangle).map(|key| {
            *known.entry(key).or_insert_with(|| {
                vertices.push(vertex(key));
                vertices.len() as u32 - 1
            })
        })
    });
    Welded { triangles: triangles.collect(), vertices, sources: Vec::new() }
}

pub fn is_finite(mesh: &Mesh, triangle: [u32; 3]) -> bool {
    corners(mesh, triangle).iter().all(|corner| corner.is_finite())
}

pub fn face_normal(mesh: &Mesh, triangle: [u32; 3]) -> Vec3 {
    let [a, b, c] = corners(mesh, triangle);
    (b - a).cross(c - a)
}

fn corners(mesh: &Mesh, triangle: [u32; 3]) -> [Vec3; 3] {
    triangle.map(|index| mesh.positions[index as usize])
}

pub fn vertex(mesh: &Mesh, index: usize, normal: Vec3) -> Vertex {
    let uv = mesh.uvs.get(index).filter(|uv| uv.is_finite());
    let colour = mesh.colours.get(index).filter(|colour| colour.is_finite());
    Vertex {
        position: mesh.positions[index].into(),
        normal: normal.normalize_or_zero().into(),
        uv: uv.copied().unwrap_or_default().into(),
        colour: colour.unwrap_or(&Vec4::ONE).clamp(Vec4::ZERO, Vec4::ONE).into(),
    }
}
