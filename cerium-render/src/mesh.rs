//! A mesh as its maker gives it.

use crate::{Error, Result};
use glam::{Vec2, Vec3, Vec4};

/// Triangles over a list of vertices. Each list of attributes is empty, or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// A triangle with a corner that is not finite is left out.
    pub positions: Vec<Vec3>,
    /// Without them, the mesh is flat-shaded.
    pub normals: Vec<Vec3>,
    /// Texture coordinates. (0, 0) is the top left of the image.
    pub uvs: Vec<Vec2>,
    /// Linear red, green, blue and alpha.
    pub colours: Vec<Vec4>,
    /// Corners, counter-clockwise as seen from the front.
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub(crate) fn check(&self) -> Result<()> {
        let positions = self.positions.len();
        let lists =
            [("normals", self.normals.len()), ("uvs", self.uvs.len()), ("colours", self.colours.len())];
        if let Some(&(what, found)) = lists.iter().find(|(_, found)| ![0, positions].contains(found)) {
            return Err(Error::AttributeCount { what, found, positions });
        }
        match self.triangles.as_flattened().iter().enumerate().find(|&(_, &v)| v as usize >= positions) {
            Some((corner, &vertex)) => {
                Err(Error::VertexOutOfRange { triangle: corner / 3, vertex, positions })
            }
            None => Ok(()),
        }
    }
}
