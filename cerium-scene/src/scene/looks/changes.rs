//! Meshes, textures and materials that change while a game runs.

use cerium_render::{Camera, Material, Mesh, Picture, Settings, Tapestry, TapestryId};

use crate::{Error, NodeId, Result, Scene, Shape, Texture};

/// Changing what nodes show. A change reaches every node that shows the thing, and reuses its memory.
impl Scene {
    /// The shape that a node shows.
    pub fn shape_of(&self, node: NodeId) -> Result<Shape> {
        let shape = self.records[self.graph.check(node)?].shape;
        let shape = shape.ok_or_else(|| Error::Invalid(format!("{node:?} shows no shape")))?;
        Ok(self.shapes[shape as usize].handle)
    }

    /// A shape's material.
    pub fn material(&self, shape: Shape) -> Result<Material> {
        self.held_shape(shape)?;
        Ok(self.renderer.material(shape.material)?)
    }

    /// Replaces it. Shapes that share a material change together.
    pub fn set_material(&mut self, shape: Shape, material: impl Into<Material>) -> Result<()> {
        self.held_shape(shape)?;
        Ok(self.renderer.set_material(&mut self.tasks, shape.material, &material.into())?)
    }

    /// Replaces a shape's mesh. That is quickest while the triangles stay, and only the vertices change.
    pub fn set_mesh(&mut self, shape: Shape, mesh: &Mesh) -> Result<()> {
        let alpha = self.material(shape)?.alpha;
        if !(mesh.influences.is_empty() && mesh.morph_targets.is_empty()) {
            return Err(Error::Invalid(
                "a mesh with joints or morph targets needs a shape of its own".into(),
            ));
        }
        let meshlets = self.looks.changing.entry(shape.index).or_default().cut(mesh, alpha)?;
        self.renderer.set_mesh(&mut self.tasks, shape.mesh, meshlets)?;
        self.shapes[shape.index].bounds = meshlets.bounds();
        Ok(())
    }

    /// Replaces a texture. Its size may change.
    pub fn set_texture(&mut self, id: TapestryId, texture: &Texture) -> Result<()> {
        Ok(self.renderer.set_tapestry(&mut self.tasks, id, &texture.tapestry)?)
    }

    /// Draws the scene as it stands into one of its textures, at that texture's size: a mirror, a map or a screen.
    /// Where the texture itself is in view, it shows as it was before.
    pub fn draw_to(&mut self, texture: TapestryId, camera: &Camera, settings: &Settings) -> Result<()> {
        let [width, height] = self.renderer.tapestry_size(texture)?;
        let mut picture =
            self.looks.picture.take().map_or_else(|| Picture::new(&mut self.tasks, 1, 1), Ok)?;
        let drawn = picture.resize(&mut self.tasks, width, height).map_err(Error::from).and_then(|()| {
            self.draw(camera, settings, &picture)?;
            let pixels = picture.pixels(&mut self.tasks)?;
            let row =
                |y: usize| pixels[y * width as usize..].iter().map(|pixel| (pixel << 8 | 0xff).to_be_bytes());
            let tapestry = Tapestry::from_rows(width, height, row)?;
            Ok(self.renderer.set_tapestry(&mut self.tasks, texture, &tapestry)?)
        });
        self.looks.picture = Some(picture);
        drawn
    }
}
