//! A file's content as plain data. `formats` makes it, and `scene::models` takes it into a scene.

use std::ops::Range;

use cerium_render::{Lens, Light, Material, Mesh};
use glam::Affine3A;
use rayon::prelude::*;

use crate::{Clip, Error, Result, Texture, Transform};

/// What a file holds, as plain data that a program may read or change before [`Scene::add`].
///
/// Its parts refer to each other by their places in these lists.
///
/// [`Scene::add`]: crate::Scene::add
#[derive(Default)]
pub struct Model {
    /// Parents stand before their children. Loaders give the file's order, depth first.
    pub nodes: Vec<ModelNode>,
    /// Each is held once, however many nodes show it.
    pub primitives: Vec<Primitive>,
    /// What the primitives are painted with.
    pub paints: Vec<Paint>,
    /// Each distinct image, once.
    pub textures: Vec<Texture>,
    /// The skeletons that carry meshes.
    pub skins: Vec<Skin>,
    /// The sets of nodes that it can show, one at a time. With none, it shows every node.
    pub scenes: Vec<ModelScene>,
    /// The one of [`scenes`](Self::scenes) that it shows.
    pub scene: usize,
    /// The animations. A scene plays the first.
    pub clips: Vec<Clip>,
    /// What the file holds that would change the picture but was left out, a sentence each.
    pub omissions: Vec<String>,
}

/// A node of a [`Model`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelNode {
    /// May be empty, and need not be unique.
    pub name: String,
    /// An earlier one of [`Model::nodes`].
    pub parent: Option<usize>,
    /// Where it stands in its parent.
    pub transform: Transform,
    /// Those of [`Model::primitives`] that it shows.
    pub primitives: Range<usize>,
    /// Makes the node a camera.
    pub lens: Option<Lens>,
    /// Makes the node a light. Intensities are glTF's, lux for a sun and candela for a lamp: a scene
    /// chooses an exposure for the whole model.
    pub light: Option<Light>,
    /// The one of [`Model::skins`] that carries its primitives, if they have influences. The joints
    /// alone then place them, and the node's own transform does not.
    pub skin: Option<usize>,
    /// How much of each morph target its primitives show, unless a clip says. Missing weights are zero.
    pub weights: Vec<f32>,
}

/// A skeleton.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skin {
    /// What a mesh's influences count.
    pub joints: Vec<Joint>,
}

/// A node that carries vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Joint {
    /// One of [`Model::nodes`].
    pub node: usize,
    /// From the mesh's space to the node's, as they stood when they were bound together.
    pub inverse_bind: Affine3A,
}

/// Some of a model's trees of nodes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelScene {
    /// May be empty.
    pub name: String,
    /// Those of [`Model::nodes`] that show, with their descendants.
    pub roots: Vec<usize>,
}

/// A mesh with one paint.
#[derive(Clone, Default)]
pub struct Primitive {
    /// The triangles, lines and points.
    pub mesh: Mesh,
    /// One of [`Model::paints`].
    pub paint: usize,
}

/// A material whose texture has not yet reached a renderer.
#[derive(Clone, Copy, Default)]
pub struct Paint {
    /// Everything but the texture.
    pub material: Material,
    /// One of [`Model::textures`].
    pub texture: Option<usize>,
}

impl Model {
    /// The triangles that it draws, with a shared mesh counted each time it is placed.
    pub fn triangles(&self) -> u64 {
        let nodes = self.nodes.iter().zip(self.shown()).filter(|(_, shown)| *shown);
        let shown = nodes.filter_map(|(node, _)| self.primitives.get(node.primitives.clone()));
        shown.flatten().map(|primitive| primitive.mesh.triangles.len() as u64).sum()
    }

    /// For each node, whether it is in the chosen [`scene`](Self::scene).
    pub fn shown(&self) -> Vec<bool> {
        let Some(scene) = self.scenes.get(self.scene) else { return vec![true; self.nodes.len()] };
        let mut shown = vec![false; self.nodes.len()];
        scene.roots.iter().filter(|&&root| root < self.nodes.len()).for_each(|&root| shown[root] = true);
        for (index, node) in self.nodes.iter().enumerate() {
            shown[index] |= node.parent.is_some_and(|parent| shown.get(parent) == Some(&true));
        }
        shown
    }

    /// Makes sure that every reference leads somewhere. Loaded models always pass.
    pub(crate) fn check(&self) -> Result<()> {
        let nodes = self.nodes.iter().enumerate().map(|(index, node)| {
            node.parent.is_none_or(|parent| parent < index)
                && self.primitives.get(node.primitives.clone()).is_some()
                && node.skin.is_none_or(|skin| skin < self.skins.len())
        });
        let primitives = self.primitives.iter().map(|primitive| primitive.paint < self.paints.len());
        let paints = self.paints.iter().map(|paint| paint.texture.is_none_or(|t| t < self.textures.len()));
        let clips = self.clips.iter().map(|clip| clip.channels.iter().all(|c| c.node < self.nodes.len()));
        all_sound(nodes, "node", "an earlier node as its parent, and primitives and a skin that exist")?;
        all_sound(primitives, "primitive", "a paint that exists")?;
        all_sound(paints, "paint", "a texture that exists")?;
        let exists = |node: usize| node < self.nodes.len();
        let skins = self.skins.iter().map(|skin| skin.joints.iter().all(|joint| exists(joint.node)));
        all_sound(skins, "skin", "nodes that exist")?;
        let scenes = self.scenes.iter().map(|scene| scene.roots.iter().all(|&root| exists(root)));
        all_sound(scenes, "scene", "nodes that exist")?;
        all_sound(clips, "clip", "nodes that exist")?;
        match self.short_skin() {
            Some((node, cause)) => Err(Error::Invalid(format!("node {node} of the model: {cause}"))),
            None => Ok(()),
        }
    }

    /// The first node whose skin lacks a joint that its mesh uses, with a sentence that says so.
    pub(crate) fn short_skin(&self) -> Option<(usize, String)> {
        let needs: Vec<usize> = self.primitives.par_iter().map(|primitive| primitive.mesh.joints()).collect();
        self.nodes.iter().enumerate().find_map(|(index, node)| {
            let (has, needs) =
                (self.skins[node.skin?].joints.len(), *needs[node.primitives.clone()].iter().max()?);
            (needs > has)
                .then(|| (index, format!("a vertex uses joint {}, but its skin has only {has}", needs - 1)))
        })
    }
}

fn all_sound(mut verdicts: impl Iterator<Item = bool>, what: &str, needs: &str) -> Result<()> {
    match verdicts.position(|sound| !sound) {
        Some(index) => Err(Error::Invalid(format!("{what} {index} of the model must refer to {needs}"))),
        None => Ok(()),
    }
}
