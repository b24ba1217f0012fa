//! Gives a mesh whole, finite vertices, each held once.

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
}

/// Takes some of a mesh's finite triangles, and the vertices that they use.
///
/// A mesh that shares its vertices is taken at its word. In a soup of triangles, equal vertices become one.
pub fn weld(mesh: &Mesh, triangles: &[[u32; 3]]) -> Welded {
    if !mesh.normals.is_empty() && mesh.positions.len() < 3 * mesh.triangles.len() {
        let whole = |index: u32| vertex(mesh, index as usize, mesh.normals[index as usize]);
        return number(triangles, |triangle| triangle, whole);
    }
    let keys = |triangle: [u32; 3]| {
        let [a, b, c] = corners(mesh, triangle);
        triangle.map(|index| {
            let normal = mesh.normals.get(index as usize).copied().unwrap_or_else(|| (b - a).cross(c - a));
            bytemuck::cast::<_, [u32; 12]>(vertex(mesh, index as usize, normal))
        })
    };
    number(triangles, keys, bytemuck::cast)
}

/// Corners with equal keys get one vertex.
fn number<Key: Copy + Eq + Hash>(
    triangles: &[[u32; 3]],
    keys: impl Fn([u32; 3]) -> [Key; 3],
    vertex: impl Fn(Key) -> Vertex,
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
    Welded { triangles: triangles.collect(), vertices }
}

pub fn is_finite(mesh: &Mesh, triangle: [u32; 3]) -> bool {
    corners(mesh, triangle).iter().all(|corner| corner.is_finite())
}

fn corners(mesh: &Mesh, triangle: [u32; 3]) -> [Vec3; 3] {
    triangle.map(|index| mesh.positions[index as usize])
}

fn vertex(mesh: &Mesh, index: usize, normal: Vec3) -> Vertex {
    let uv = mesh.uvs.get(index).filter(|uv| uv.is_finite());
    let colour = mesh.colours.get(index).filter(|colour| colour.is_finite());
    Vertex {
        position: mesh.positions[index].into(),
        normal: normal.normalize_or_zero().into(),
        uv: uv.copied().unwrap_or_default().into(),
        colour: colour.unwrap_or(&Vec4::ONE).clamp(Vec4::ZERO, Vec4::ONE).into(),
    }
}
