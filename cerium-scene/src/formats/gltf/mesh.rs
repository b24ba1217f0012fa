//! A glTF primitive's vertices, and its triangles, lines or points.

use bytemuck::Pod;
use cerium_render::{Influence, Mesh, MorphTarget};
use glam::{Affine2, Vec2, Vec3};
use gltf::json::accessor::Type;
use gltf::json::mesh::{self as json, Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{Accessor as Entry, Index};

use super::accessor::{Accessor, Rows};
use super::document::{Document, known};
use crate::error::{At, Fault, refuse};
use crate::limits;

/// Which texture coordinates a material reads, and how it moves them.
#[derive(Clone, Copy, Default)]
pub struct Mapping {
    pub set: u32,
    pub transform: Option<Affine2>,
}

/// What primitives claim to hold, before they are read.
#[derive(Clone, Copy, Default)]
pub struct Size {
    /// Triangles, lines and points.
    pub pieces: u64,
    /// One for each vertex of each morph target.
    pub offsets: u64,
}

pub fn size(document: &Document, primitive: &Primitive) -> Result<Size, Fault> {
    // glTF has us pass over a primitive without positions.
    let Some(positions) = attribute(primitive, Semantic::Positions) else { return Ok(Size::default()) };
    let vertices = document.get("accessors", positions)?.count.0;
    let corners = document.get("accessors", primitive.indices.unwrap_or(positions))?.count.0;
    let pieces = match known(primitive.mode, "mode")? {
        Mode::Triangles if corners % 3 != 0 => refuse!("its {corners} corners do not make whole triangles"),
        Mode::Lines if corners % 2 != 0 => refuse!("its {corners} ends do not make whole lines"),
        Mode::Triangles => corners / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        Mode::Lines => corners / 2,
        Mode::LineStrip => corners.saturating_sub(1),
        Mode::LineLoop | Mode::Points => corners,
    };
    let targets = targets(primitive).len() as u64;
    limits::check(targets, limits::MORPH_TARGETS as u64, "morph targets")?;
    Ok(Size { pieces, offsets: vertices.min(corners).saturating_mul(targets) })
}

pub fn targets(primitive: &Primitive) -> &[json::MorphTarget] {
    primitive.targets.as_deref().unwrap_or_default()
}

fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Entry>> {
    primitive.attributes.get(&Checked::Valid(semantic)).copied()
}

/// Reads a primitive that is not empty. `mapping` is absent if its material has no texture.
pub fn read(document: &Document, primitive: &Primitive, mapping: Option<Mapping>) -> Result<Mesh, Fault> {
    let Some(positions) = attribute(primitive, Semantic::Positions) else { refuse!("it has no POSITION") };
    let count = Accessor::open(document, positions, &[Type::Vec3]).at(|| "POSITION")?.count;
    let mut corners = match primitive.indices {
        Some(index) => {
            Accessor::open(document, index, &[Type::Scalar]).and_then(|a| a.indices()).at(|| "indices")?
        }
        None => (0..count as u32).collect(),
    };
    if let Some(index) = corners.iter().copied().max().filter(|&index| index as usize >= count) {
        refuse!("an index is {index}, but there are only {count} vertices");
    }
    let used = (count > corners.len()).then(|| renumber(&mut corners));
    let rows = used.as_deref().map_or(Rows::First(count), Rows::These);
    let vertices = Vertices { document, primitive, rows, count };

    let mut mesh = Mesh {
        positions: vertices.attribute::<3, _>(Semantic::Positions, &[Type::Vec3])?,
        normals: vertices.attribute::<3, _>(Semantic::Normals, &[Type::Vec3])?,
        colours: vertices.attribute::<4, _>(Semantic::Colors(0), &[Type::Vec4, Type::Vec3])?,
        uvs: mapping.map(|mapping| vertices.uvs(mapping)).transpose()?.unwrap_or_default(),
        influences: vertices.influences()?,
        ..Mesh::default()
    };
    for (index, target) in targets(primitive).iter().enumerate() {
        mesh.morph_targets.push(vertices.morph_target(target).at(|| format!("targets[{index}]"))?);
    }
    join(&mut mesh, known(primitive.mode, "mode")?, corners);
    Ok(mesh)
}

/// Some exporters give a thousand primitives one huge list of vertices. Each then takes only its own.
/// Returns their rows, and renumbers the corners to match.
fn renumber(corners: &mut [u32]) -> Vec<u32> {
    let mut rows = corners.to_vec();
    rows.sort_unstable();
    rows.dedup();
    for corner in corners {
        *corner = rows.partition_point(|row| row < corner) as u32;
    }
    rows
}

/// Reads the rows of its attributes that a primitive needs.
struct Vertices<'a> {
    document: &'a Document<'a>,
    primitive: &'a Primitive,
    rows: Rows<'a>,
    /// How many rows `POSITION` has.
    count: usize,
}

impl Vertices<'_> {
    fn read<const N: usize, T: Pod + Send>(
        &self,
        index: Option<Index<Entry>>,
        types: &[Type],
    ) -> Result<Vec<T>, Fault> {
        let Some(index) = index else { return Ok(Vec::new()) };
        let accessor = Accessor::open(self.document, index, types)?;
        if accessor.count < self.count {
            refuse!("it has {} rows, but POSITION has {}", accessor.count, self.count);
        }
        accessor.floats::<N, T>(self.rows)
    }

    fn attribute<const N: usize, T: Pod + Send>(
        &self,
        name: Semantic,
        types: &[Type],
    ) -> Result<Vec<T>, Fault> {
        self.read::<N, T>(attribute(self.primitive, name.clone()), types).at(|| name.to_string())
    }

    fn uvs(&self, mapping: Mapping) -> Result<Vec<Vec2>, Fault> {
        let mut uvs = self.attribute::<2, Vec2>(Semantic::TexCoords(mapping.set), &[Type::Vec2])?;
        if let Some(transform) = mapping.transform {
            uvs.iter_mut().for_each(|uv| *uv = transform.transform_point2(*uv));
            if !uvs.iter().all(|uv| uv.is_finite()) {
                refuse!("its material's texture transform gives coordinates that are not finite");
            }
        }
        Ok(uvs)
    }

    /// Each set of `JOINTS_n` and `WEIGHTS_n` gives a vertex four.
    fn influences(&self) -> Result<Vec<Influence>, Fault> {
        let has = |set: &u32| attribute(self.primitive, Semantic::Joints(*set)).is_some();
        let sets = (0..).take_while(has).count();
        limits::check(4 * sets as u64, limits::INFLUENCES as u64, "joints a vertex")?;
        let mut influences = Vec::new();
        for set in 0..sets {
            let joints = self.attribute::<4, [f32; 4]>(Semantic::Joints(set as u32), &[Type::Vec4])?;
            let weights = self.attribute::<4, [f32; 4]>(Semantic::Weights(set as u32), &[Type::Vec4])?;
            if weights.is_empty() {
                refuse!("it has JOINTS_{set}, but no WEIGHTS_{set}");
            }
            influences.resize(4 * sets * joints.len(), Influence::default());
            let places = influences.as_chunks_mut::<4>().0.iter_mut().skip(set).step_by(sets);
            for (place, (joints, weights)) in places.zip(joints.iter().zip(weights)) {
                if joints.iter().any(|&joint| f32::from(joint as u16) != joint) {
                    refuse!("JOINTS_{set} has {joints:?}, which are not the numbers of joints");
                }
                *place = std::array::from_fn(|i| Influence { joint: joints[i] as u32, weight: weights[i] });
            }
        }
        Ok(influences)
    }

    fn morph_target(&self, target: &json::MorphTarget) -> Result<MorphTarget, Fault> {
        let offsets = |index, name: &str| {
            let offsets = self.read::<3, Vec3>(index, &[Type::Vec3]).at(|| name)?;
            Ok(if offsets.iter().all(|&offset| offset == Vec3::ZERO) { Vec::new() } else { offsets })
        };
        Ok(MorphTarget {
            positions: offsets(target.positions, "POSITION")?,
            normals: offsets(target.normals, "NORMAL")?,
        })
    }
}

fn join(mesh: &mut Mesh, mode: Mode, corners: Vec<u32>) {
    let each = 0..corners.len().saturating_sub(2);
    match mode {
        Mode::Triangles => {
            mesh.triangles =
                bytemuck::try_cast_vec(corners).unwrap_or_else(|(_, all)| all.as_chunks().0.to_vec())
        }
        // Every other triangle of a strip runs the other way round.
        Mode::TriangleStrip => {
            mesh.triangles = each.map(|i| [i, i + 1 + i % 2, i + 2 - i % 2].map(|i| corners[i])).collect()
        }
        Mode::TriangleFan => mesh.triangles = each.map(|i| [i + 1, i + 2, 0].map(|i| corners[i])).collect(),
        Mode::Lines => mesh.lines = corners.as_chunks().0.to_vec(),
        Mode::LineStrip | Mode::LineLoop => {
            let ends = corners.iter().skip(1).chain(corners.first().filter(|_| mode == Mode::LineLoop));
            mesh.lines = corners.iter().zip(ends).map(|(&from, &to)| [from, to]).collect();
        }
        Mode::Points => mesh.points = corners,
    }
}
