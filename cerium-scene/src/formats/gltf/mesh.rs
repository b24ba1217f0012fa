//! A glTF primitive's vertices and triangles.

use cerium_render::Mesh;
use glam::{Affine2, Vec2};
use gltf::json::accessor::Type;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use super::accessor::Accessor;
use super::document::{Document, known};
use crate::error::{At, Fault, refuse};

/// Which texture coordinates a material reads, and how it moves them.
#[derive(Clone, Copy, Default)]
pub struct Mapping {
    pub set: u32,
    pub transform: Option<Affine2>,
}

/// How many triangles the primitive claims, without reading them. Points and lines have none.
pub fn triangle_count(document: &Document, primitive: &Primitive) -> Result<u64, Fault> {
    // glTF has us pass over a primitive without positions.
    let Some(&positions) = primitive.attributes.get(&Checked::Valid(Semantic::Positions)) else {
        return Ok(0);
    };
    let corners = document.get("accessors", primitive.indices.unwrap_or(positions))?.count.0;
    Ok(match known(primitive.mode, "mode")? {
        Mode::Triangles if corners % 3 != 0 => refuse!("its {corners} corners do not make whole triangles"),
        Mode::Triangles => corners / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => 0,
    })
}

/// Reads a primitive that has triangles. `mapping` is absent if its material has no texture.
pub fn read(document: &Document, primitive: &Primitive, mapping: Option<Mapping>) -> Result<Mesh, Fault> {
    let attribute = |semantic: Semantic, types: &[Type]| {
        let index = primitive.attributes.get(&Checked::Valid(semantic.clone()));
        index.map(|&index| Accessor::open(document, index, types)).transpose().at(|| semantic.to_string())
    };
    let Some(positions) = attribute(Semantic::Positions, &[Type::Vec3])? else {
        refuse!("it has no POSITION")
    };
    let mut corners = match primitive.indices {
        Some(index) => {
            Accessor::open(document, index, &[Type::Scalar]).and_then(|a| a.indices()).at(|| "indices")?
        }
        None => (0..positions.count as u32).collect(),
    };
    if let Some(index) = corners.iter().find(|&&index| index as usize >= positions.count) {
        refuse!("an index is {index}, but there are only {} vertices", positions.count);
    }
    let vertices = Vertices::used_by(&mut corners, positions.count);

    let uvs = mapping.map(|mapping| attribute(Semantic::TexCoords(mapping.set), &[Type::Vec2]));
    let mut uvs: Vec<Vec2> = vertices.read(uvs.transpose()?.flatten()).at(|| "TEXCOORD")?;
    if let Some(transform) = mapping.and_then(|mapping| mapping.transform) {
        uvs.iter_mut().for_each(|uv| *uv = transform.transform_point2(*uv));
    }
    Ok(Mesh {
        positions: vertices.read(Some(positions)).at(|| "POSITION")?,
        normals: vertices.read(attribute(Semantic::Normals, &[Type::Vec3])?).at(|| "NORMAL")?,
        colours: vertices
            .read(attribute(Semantic::Colors(0), &[Type::Vec4, Type::Vec3])?)
            .at(|| "COLOR_0")?,
        uvs,
        triangles: triangles(known(primitive.mode, "mode")?, &corners),
        ..Mesh::default()
    })
}

/// The rows of its attributes that a primitive needs.
struct Vertices {
    rows: Vec<u32>,
    of: usize,
}

impl Vertices {
    /// Some exporters give a thousand primitives one huge list of vertices. Each then takes only
    /// its own, and its corners are renumbered to match.
    fn used_by(corners: &mut [u32], count: usize) -> Self {
        if count <= corners.len() {
            return Self { rows: (0..count as u32).collect(), of: count };
        }
        let mut rows = corners.to_vec();
        rows.sort_unstable();
        rows.dedup();
        for corner in corners {
            *corner = rows.partition_point(|row| row < corner) as u32;
        }
        Self { rows, of: count }
    }

    fn read<const N: usize, T: From<[f32; N]>>(&self, attribute: Option<Accessor>) -> Result<Vec<T>, Fault> {
        let Some(attribute) = attribute else { return Ok(Vec::new()) };
        if attribute.count < self.of {
            refuse!("it has {} rows, but POSITION has {}", attribute.count, self.of);
        }
        attribute.floats(self.rows.iter().map(|&row| row as usize))
    }
}

fn triangles(mode: Mode, corners: &[u32]) -> Vec<[u32; 3]> {
    let each = 0..corners.len().saturating_sub(2);
    match mode {
        // Every other triangle of a strip runs the other way round.
        Mode::TriangleStrip => each.map(|i| [i, i + 1 + i % 2, i + 2 - i % 2].map(|i| corners[i])).collect(),
        Mode::TriangleFan => each.map(|i| [i + 1, i + 2, 0].map(|i| corners[i])).collect(),
        _ => corners.as_chunks().0.to_vec(),
    }
}
