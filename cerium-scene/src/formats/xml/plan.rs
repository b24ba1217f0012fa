//! Which elements become primitives, and which of them each node shows.

use std::ops::Range;

use super::element::Element;
use super::family::Family;
use super::names::Names;
use super::tag::Tag;
use super::vocabulary::{PART, Version};
use super::{fill, part, surface};
use crate::error::{Fault, refuse};
use crate::{ModelNode, limits};

/// The nodes, and the geometry that is still to be read.
pub struct Plan<'a> {
    pub nodes: Vec<ModelNode>,
    /// One for each primitive: the parts of every `<mesh>`, then the surfaces that have their own geometry.
    pub parts: Vec<Element<'a>>,
    /// How many vertices each of them claims.
    pub sizes: Vec<usize>,
}

/// What a surface may refer to, besides other surfaces.
struct Shared<'a> {
    meshes: Names<'a>,
    /// Each mesh's primitives.
    ranges: Vec<Range<usize>>,
    skins: Names<'a>,
}

impl<'a> Plan<'a> {
    pub fn new(
        [surfaces, meshes, skins]: [&[Element<'a>]; 3],
        family: &Family,
        version: Version,
    ) -> Result<Self, Fault> {
        let (mut parts, mut sizes, mut ranges) = (Vec::new(), Vec::new(), Vec::new());
        for mesh in meshes {
            let first = parts.len();
            for part in mesh.children() {
                let [size, prim] = part.values(["size", "prim"]);
                sizes.push(part::size(size.as_deref(), prim.as_deref()).map_err(|fault| part.trace(fault))?);
                parts.push(part);
            }
            ranges.push(first..parts.len());
        }
        limits::check(parts.len() as u64, limits::NODES as u64, "parts")?;
        let shared =
            Shared { meshes: Names::by_id("mesh", meshes), ranges, skins: Names::by_id("skin", skins) };

        let element = |node: usize| surfaces[family.visits[node].node];
        let (mut nodes, own_sizes) = fill(surfaces.len(), |index, node: &mut ModelNode| {
            node.parent = family.visits[index].parent;
            element(index).read(|surface| shared.read(surface, version, node))
        })?;
        for (index, size) in own_sizes.into_iter().enumerate().filter(|&(_, size)| size > 0) {
            nodes[index].primitives = parts.len()..parts.len() + 1;
            parts.push(element(index));
            sizes.push(size);
        }

        let in_scene = nodes.iter().map(|node| node.primitives.len().max(1) as u64).sum();
        limits::check(in_scene, limits::NODES as u64 - 1, "nodes and their primitives")?;
        let (mut vertices, mut morphed) = (0, 0);
        for (part, &size) in parts.iter().zip(&sizes) {
            let morphs = if version == Version::Two { part.children_named(Tag::Morph).count() } else { 0 };
            vertices += size as u64;
            morphed += size as u64 * morphs as u64;
            limits::check(vertices / 3, limits::TRIANGLES, "triangles")
                .and(limits::check(morphs as u64, limits::MORPH_TARGETS as u64, "morph targets"))
                .and(limits::check(morphed, limits::MORPHED_VERTICES, "vertices of morph targets"))
                .map_err(|fault| part.trace(fault))?;
        }
        Ok(Self { nodes, parts, sizes })
    }
}

impl Shared<'_> {
    /// Reads a surface into its node, and returns the size of its own geometry.
    fn read(&self, surface: Element, version: Version, node: &mut ModelNode) -> Result<usize, Fault> {
        let [name, mut size, prim, mesh, skin] = surface.values(["name", "size", "prim", "mesh", "skin"]);
        if version == Version::Two {
            size.get_or_insert("0".into());
            node.skin = skin.map(|id| self.skins.find("skin", &id)).transpose()?;
            if let Some(id) = &mesh {
                node.primitives = self.ranges[self.meshes.find("mesh", id)?].clone();
            }
        }
        node.name = name.unwrap_or_default().into_owned();
        surface::read(surface, version, node)?;

        let size = part::size(size.as_deref(), prim.as_deref())?;
        let has_own = || size > 0 || surface.children().any(|child| PART.contains(&child.tag()));
        if version == Version::Two && mesh.is_some() && has_own() {
            refuse!("it names a mesh, so it can have no geometry, material or image of its own");
        }
        if size == 0 {
            // It becomes no primitive, but must not hold numbers that would be lost.
            part::mesh(surface, size, version)?;
        }
        Ok(size)
    }
}
