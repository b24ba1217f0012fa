//! A file's content as plain data, before it joins a scene.

use std::ops::Range;

use cerium_render::{Lens, Material, Mesh};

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
    /// The animations. A scene plays the first.
    pub clips: Vec<Clip>,
    /// What the file holds that would change the picture but was left out, a sentence each.
    pub omissions: Vec<String>,
}

/// A node of a [`Model`].
#[derive(Clone, Debug, Default)]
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
}

/// Triangles with one paint.
#[derive(Clone, Default)]
pub struct Primitive {
    /// The triangles.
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
        let shown = self.nodes.iter().filter_map(|node| self.primitives.get(node.primitives.clone()));
        shown.flatten().map(|primitive| primitive.mesh.triangles.len() as u64).sum()
    }

    /// Makes sure that every reference leads somewhere. Loaded models always pass.
    pub(crate) fn check(&self) -> Result<()> {
        let nodes = self.nodes.iter().enumerate().map(|(index, node)| {
            node.parent.is_none_or(|parent| parent < index)
                && self.primitives.get(node.primitives.clone()).is_some()
        });
        let primitives = self.primitives.iter().map(|primitive| primitive.paint < self.paints.len());
        let paints = self.paints.iter().map(|paint| paint.texture.is_none_or(|t| t < self.textures.len()));
        let clips = self.clips.iter().map(|clip| clip.channels.iter().all(|c| c.node < self.nodes.len()));
        all_sound(nodes, "node", "an earlier node as its parent, and primitives that exist")?;
        all_sound(primitives, "primitive", "a paint that exists")?;
        all_sound(paints, "paint", "a texture that exists")?;
        all_sound(clips, "clip", "nodes that exist")
    }
}

fn all_sound(mut verdicts: impl Iterator<Item = bool>, what: &str, needs: &str) -> Result<()> {
    match verdicts.position(|sound| !sound) {
        Some(index) => Err(Error::Invalid(format!("{what} {index} of the model must refer to {needs}"))),
        None => Ok(()),
    }
}
