//! Gives a mesh whole, finite vertices, each held once.

use crate::Mesh;
use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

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

/// A mesh that shares its vertices is taken at its word. In a soup of triangles, equal vertices become one.
pub fn weld(mesh: &Mesh) -> Welded {
    let corners = |triangle: &[u32; 3]| triangle.map(|index| mesh.positions[index as usize]);
    let finite = mesh.triangles.iter().filter(|triangle| corners(triangle).iter().all(|p| p.is_finite()));
    if !mesh.normals.is_empty() && mesh.positions.len() < 3 * mesh.triangles.len() {
        let vertices = mesh.normals.iter().enumerate().map(|(index, &normal)| vertex(mesh, index, normal));
        return Welded { vertices: vertices.collect(), triangles: finite.copied().collect() };
    }
    let (mut vertices, mut known) = (Vec::new(), foldhash::HashMap::default());
    let triangles = finite.map(|triangle| {
        let [a, b, c] = corners(triangle);
        triangle.map(|index| {
            let normal = mesh.normals.get(index as usize).copied().unwrap_or_else(|| (b - a).cross(c - a));
            let vertex = vertex(mesh, index as usize, normal);
            *known.entry(bytemuck::cast::<_, [u32; 12]>(vertex)).or_insert_with(|| {
                vertices.push(vertex);
                vertices.len() as u32 - 1
            })
        })
    });
    Welded { triangles: triangles.collect(), vertices }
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
