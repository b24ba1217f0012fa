//! glTF 2.0 and GLB in, a model out. Only what its scenes show is read.
//!
//! Reading opens the [document], orders its [tree] of nodes, and notes what each [node] shows. Only then does it
//! read the images, the clips and each [mesh], side by side. A triangle comes in through [mesh], from an [accessor].

mod accessor;
mod animation;
mod document;
mod material;
mod mesh;
mod node;
mod parse;
mod skin;
mod tree;

use std::ops::Range;

use foldhash::HashMap;
use gltf::json::{self, Index};

use self::document::{Document, place};
use self::mesh::{Mapping, Size};
use self::tree::Tree;
use super::{Source, in_parallel};
use crate::error::{At, Fault, refuse};
use crate::formats::image_file::decode_distinct;
use crate::{Clip, Model, ModelNode, Paint, Primitive, Skin, Texture, limits};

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
    let (tree, mut shown) = (Tree::new(document)?, Shown::default());
    let node_place = |node: usize| place("nodes", node, &document.root.nodes[node].name);
    let mut nodes = Vec::with_capacity(tree.visits.len());
    for (visit, &is_shown) in tree.visits.iter().zip(&tree.shown) {
        let node =
            shown.node(document, &document.root.nodes[visit.node], is_shown).at(|| node_place(visit.node))?;
        nodes.push(ModelNode { parent: visit.parent, ..node });
    }
    limits::check(shown.size.pieces, limits::TRIANGLES, "triangles, lines and points")?;
    limits::check(shown.size.offsets, limits::MORPHED_VERTICES, "vertices of morph targets")?;
    let with_primitives = nodes.iter().map(|node| node.primitives.len().max(1) as u64).sum();
    limits::check(with_primitives, limits::NODES as u64 - 1, "nodes and their primitives")?;
    let lights = nodes.iter().filter(|node| node.light.is_some()).count();
    limits::check(lights as u64, limits::LIGHTS as u64, "lights")?;

    let Shown { primitives, mut paints, .. } = shown;
    let (textures, (primitives, clips)) = rayon::join(
        || textures(document, &mut paints),
        || {
            rayon::join(
                || in_parallel(&primitives, |wanted| wanted.read(document)),
                || clips(document, &tree),
            )
        },
    );
    let model = Model {
        nodes,
        primitives: primitives?,
        textures: textures?,
        paints,
        skins: skins(document, &tree)?,
        clips: clips?,
        scenes: tree.scenes,
        scene: tree.scene,
        omissions: omissions(&document.root),
    };
    match model.short_skin() {
        Some((node, cause)) => Err(Fault::new(cause).at(node_place(tree.visits[node].node))),
        None => Ok(model),
    }
}

/// The meshes and materials that the nodes so far show, each noted once.
#[derive(Default)]
struct Shown {
    primitives: Vec<Wanted>,
    size: Size,
    weights: u64,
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
    fn node(&mut self, document: &Document, entry: &json::Node, is_shown: bool) -> Result<ModelNode, Fault> {
        let (name, transform) = (entry.name.clone().unwrap_or_default(), node::transform(entry)?);
        if !is_shown {
            return Ok(ModelNode { name, transform, ..ModelNode::default() });
        }
        let weights = node::weights(document, entry)?;
        self.weights += weights.len() as u64;
        limits::check(self.weights, limits::WEIGHTS, "morph weights")?;
        let lens = |index| node::lens(document.get("cameras", index)?).at(|| format!("cameras[{index}]"));
        let light = entry.extensions.as_ref().and_then(|all| all.khr_lights_punctual.as_ref());
        Ok(ModelNode {
            name,
            parent: None,
            transform,
            primitives: entry.mesh.map(|mesh| self.mesh(document, mesh)).transpose()?.unwrap_or_default(),
            lens: entry.camera.map(lens).transpose()?,
            light: light.map(|light| node::light(document, light.light)).transpose()?,
            skin: entry.skin.map(|skin| document.get("skins", skin).map(|_| skin.value())).transpose()?,
            weights: weights.to_vec(),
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
            let size = mesh::size(document, entry).at(place)?;
            if size.pieces > 0 {
                let (paint, mapping) = self.material(document, entry.material).at(place)?;
                self.primitives.push(Wanted { mesh, primitive, paint, mapping });
                self.size.pieces = self.size.pieces.saturating_add(size.pieces);
                self.size.offsets = self.size.offsets.saturating_add(size.offsets);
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

fn skins(document: &Document, tree: &Tree) -> Result<Vec<Skin>, Fault> {
    let read = |(index, entry): (usize, &json::Skin)| {
        skin::read(document, entry, tree).at(|| place("skins", index, &entry.name))
    };
    document.root.skins.iter().enumerate().map(read).collect()
}

fn clips(document: &Document, tree: &Tree) -> Result<Vec<Clip>, Fault> {
    let animations = Vec::from_iter(document.root.animations.iter().enumerate());
    let keys = animations.iter().map(|(_, entry)| animation::key_count(document, entry));
    limits::check(keys.fold(0, u64::saturating_add), limits::KEYS, "animation keys")?;
    in_parallel(&animations, |&(index, entry)| {
        animation::read(document, entry, &tree.placed).at(|| place("animations", index, &entry.name))
    })
}

/// Notes the optional extensions that would change what is where, and not only how it shines.
fn omissions(root: &json::Root) -> Vec<String> {
    let effects = [
        ("EXT_mesh_gpu_instancing", "such a mesh shows once"),
        ("KHR_animation_pointer", "only nodes and morph weights are animated"),
        ("KHR_materials_transmission", "glass is opaque"),
        ("KHR_node_visibility", "hidden nodes show"),
    ];
    let used = effects.iter().filter(|(name, _)| root.extensions_used.iter().any(|used| used == name));
    used.map(|(name, effect)| format!("{name} is left out, so {effect}")).collect()
}
