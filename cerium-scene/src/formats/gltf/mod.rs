//! glTF 2.0 and GLB. Only what the chosen scene shows is read.

mod accessor;
mod animation;
mod document;
mod material;
mod mesh;
mod node;
mod parse;

use std::collections::HashMap;
use std::ops::Range;

use gltf::json::mesh::Mode;
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use self::document::{Document, place};
use self::mesh::Mapping;
use super::hierarchy::{Visit, depth_first};
use super::{Source, in_parallel};
use crate::error::{At, Fault, refuse};
use crate::texture::decode_distinct;
use crate::{Clip, Model, ModelNode, Paint, Primitive, Texture, limits};

pub fn load_binary(bytes: &[u8], source: &Source) -> Result<Model, Fault> {
    // The header is a signature, a version and a length. `gltf` would subtract 12 from any length.
    let Some(&[_, _, length]) = bytes.as_chunks().0.first_chunk() else { refuse!("the file is cut short") };
    let length = u32::from_le_bytes(length) as usize;
    if !(12..=bytes.len()).contains(&length) {
        refuse!(
            "the file is cut short or broken: its header gives {length} bytes, and it has {}",
            bytes.len()
        );
    }
    let glb =
        gltf::Glb::from_slice(&bytes[..length]).or_else(|error| refuse!("the GLB is broken: {error}"))?;
    load(&glb.json, glb.bin.as_deref(), source)
}

pub fn load(json: &[u8], chunk: Option<&[u8]>, source: &Source) -> Result<Model, Fault> {
    let document = &Document::open(json, chunk, source)?;
    let visits = visits(document)?;
    let mut shown = Shown::default();
    let mut nodes = Vec::new();
    for visit in &visits {
        let entry = &document.root.nodes[visit.node];
        nodes.push(shown.node(document, entry, visit.parent).at(|| place("nodes", visit.node, &entry.name))?);
    }
    limits::check(shown.triangles, limits::TRIANGLES, "triangles")?;
    let with_primitives = nodes.iter().map(|node| node.primitives.len().max(1) as u64).sum();
    limits::check(with_primitives, limits::NODES as u64 - 1, "nodes and their primitives")?;

    let Shown { primitives, mut paints, .. } = shown;
    let (textures, primitives) = rayon::join(
        || textures(document, &mut paints),
        || in_parallel(&primitives, |wanted| wanted.read(document)),
    );
    Ok(Model {
        nodes,
        primitives: primitives?,
        textures: textures?,
        paints,
        clips: clips(document, &visits)?,
        omissions: omissions(&document.root),
        ..Model::default()
    })
}

/// The nodes of the default scene, else of the first, else all of them.
fn visits(document: &Document) -> Result<Vec<Visit>, Fault> {
    let root = &document.root;
    let numbers = |nodes: &[Index<json::Node>]| -> Result<Vec<usize>, Fault> {
        nodes.iter().map(|&node| document.get("nodes", node).map(|_| node.value())).collect()
    };
    let place = |index: usize| place("nodes", index, &root.nodes[index].name);
    let mut children = Vec::new();
    for (index, node) in root.nodes.iter().enumerate() {
        children.push(numbers(node.children.as_deref().unwrap_or_default()).at(|| place(index))?);
    }
    let roots = match root.scene.or((!root.scenes.is_empty()).then(|| Index::new(0))) {
        Some(index) => {
            Some(numbers(&document.get("scenes", index)?.nodes).at(|| format!("scenes[{index}]"))?)
        }
        None => None,
    };
    depth_first(&children, roots.as_deref(), place)
}

/// The meshes and materials that the nodes so far show, each noted once.
#[derive(Default)]
struct Shown {
    primitives: Vec<Wanted>,
    triangles: u64,
    paints: Vec<Paint>,
    meshes: HashMap<usize, Range<usize>>,
    materials: HashMap<Option<usize>, (usize, Option<Mapping>)>,
}

/// A primitive that is yet to be read.
struct Wanted {
    mesh: usize,
    primitive: usize,
    paint: usize,
    mapping: Option<Mapping>,
}

impl Shown {
    fn node(
        &mut self,
        document: &Document,
        entry: &json::Node,
        parent: Option<usize>,
    ) -> Result<ModelNode, Fault> {
        let lens = |index| node::lens(document.get("cameras", index)?).at(|| format!("cameras[{index}]"));
        Ok(ModelNode {
            name: entry.name.clone().unwrap_or_default(),
            parent,
            transform: node::transform(entry)?,
            primitives: entry.mesh.map(|mesh| self.mesh(document, mesh)).transpose()?.unwrap_or_default(),
            lens: entry.camera.map(lens).transpose()?,
            ..ModelNode::default()
        })
    }

    fn mesh(&mut self, document: &Document, index: Index<json::Mesh>) -> Result<Range<usize>, Fault> {
        let mesh = index.value();
        if let Some(primitives) = self.meshes.get(&mesh) {
            return Ok(primitives.clone());
        }
        let first = self.primitives.len();
        for (primitive, entry) in document.get("meshes", index)?.primitives.iter().enumerate() {
            let place = || primitive_place(document, mesh, primitive);
            let triangles = mesh::triangle_count(document, entry).at(place)?;
            if triangles > 0 {
                let (paint, mapping) = self.material(document, entry.material).at(place)?;
                self.primitives.push(Wanted { mesh, primitive, paint, mapping });
                self.triangles = self.triangles.saturating_add(triangles);
            }
        }
        self.meshes.insert(mesh, first..self.primitives.len());
        Ok(first..self.primitives.len())
    }

    fn material(
        &mut self,
        document: &Document,
        index: Option<Index<json::Material>>,
    ) -> Result<(usize, Option<Mapping>), Fault> {
        let number = index.map(|index| index.value());
        if let Some(&known) = self.materials.get(&number) {
            return Ok(known);
        }
        let (paint, mapping) = match index {
            Some(index) => {
                let entry = document.get("materials", index)?;
                material::read(document, entry).at(|| place("materials", index.value(), &entry.name))?
            }
            None => (Paint::default(), None),
        };
        self.paints.push(paint);
        Ok(*self.materials.entry(number).or_insert((self.paints.len() - 1, mapping)))
    }
}

impl Wanted {
    fn read(&self, document: &Document) -> Result<Primitive, Fault> {
        let entry = &document.root.meshes[self.mesh].primitives[self.primitive];
        let place = || primitive_place(document, self.mesh, self.primitive);
        Ok(Primitive { mesh: mesh::read(document, entry, self.mapping).at(place)?, paint: self.paint })
    }
}

fn primitive_place(document: &Document, mesh: usize, primitive: usize) -> String {
    format!("{}: primitives[{primitive}]", place("meshes", mesh, &document.root.meshes[mesh].name))
}

/// Decodes the images that the paints name, and makes the paints name the textures instead.
fn textures(document: &Document, paints: &mut [Paint]) -> Result<Vec<Texture>, Fault> {
    let place = |index: usize| place("images", index, &document.root.images[index].name);
    let mut used: Vec<usize> = paints.iter().filter_map(|paint| paint.texture).collect();
    used.sort_unstable();
    used.dedup();
    let files = in_parallel(&used, |&index| document.image(index).at(|| place(index)))?;
    let (textures, texture_of) = decode_distinct(files, document.source, |index| place(used[index]))?;
    for image in paints.iter_mut().filter_map(|paint| paint.texture.as_mut()) {
        *image = texture_of[used.partition_point(|other| other < image)];
    }
    Ok(textures)
}

fn clips(document: &Document, visits: &[Visit]) -> Result<Vec<Clip>, Fault> {
    let animations = &document.root.animations;
    let keys =
        animations.iter().map(|entry| animation::key_count(document, entry)).fold(0, u64::saturating_add);
    limits::check(keys, limits::KEYS, "animation keys")?;
    let mut placed = vec![None; document.root.nodes.len()];
    for (number, visit) in visits.iter().enumerate() {
        placed[visit.node] = Some(number);
    }
    let read = |(index, entry): (usize, &json::Animation)| {
        animation::read(document, entry, &placed).at(|| place("animations", index, &entry.name))
    };
    animations.iter().enumerate().map(read).collect()
}

fn omissions(root: &json::Root) -> Vec<String> {
    let primitives = || root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let solid = [Mode::Triangles, Mode::TriangleStrip, Mode::TriangleFan].map(Checked::Valid);
    let uses = |extension: &str| root.extensions_used.iter().any(|name| name == extension);
    let omissions = [
        (!root.skins.is_empty(), "skins are left out, so skinned meshes keep their rest pose"),
        (primitives().any(|primitive| primitive.targets.is_some()), "morph targets are left out"),
        (primitives().any(|primitive| !solid.contains(&primitive.mode)), "points and lines are left out"),
        (uses("KHR_lights_punctual"), "lights are left out, and the default light shines"),
        (uses("EXT_mesh_gpu_instancing"), "EXT_mesh_gpu_instancing is left out, so such a mesh shows once"),
        (
            uses("KHR_materials_pbrSpecularGlossiness"),
            "specular-glossiness colours and textures are left out",
        ),
    ];
    omissions.into_iter().filter(|(found, _)| *found).map(|(_, note)| note.to_owned()).collect()
}
