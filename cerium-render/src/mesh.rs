//! A mesh as its maker gives it. Before a renderer takes it, `meshlet` cuts it up.

use crate::{Error, Result};
use glam::{Vec2, Vec3, Vec4};

/// Triangles, lines and points over a list of vertices. Each list of attributes is empty, or as long as
/// `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// A triangle with a corner that is not finite is left out, and so is such a line or point.
    pub positions: Vec<Vec3>,
    /// Without them, triangles are flat-shaded, and lines and points are unlit.
    pub normals: Vec<Vec3>,
    /// Texture coordinates. (0, 0) is the top left of the image.
    pub uvs: Vec<Vec2>,
    /// Linear red, green, blue and alpha.
    pub colours: Vec<Vec4>,
    /// Corners, counter-clockwise as seen from the front.
    pub triangles: Vec<[u32; 3]>,
    /// The ends of lines, which are one pixel wide.
    pub lines: Vec<[u32; 2]>,
    /// Vertices that show as one pixel each.
    pub points: Vec<u32>,
    /// The joints that carry each vertex, vertex after vertex. All have equally many, which may be any
    /// number; a weight of zero fills a spare place.
    pub influences: Vec<Influence>,
    /// Other shapes that it can take. They apply before the joints do.
    pub morph_targets: Vec<MorphTarget>,
}

/// One joint's share in moving a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influence {
    /// The joint's place in its skin.
    pub joint: u32,
    /// Not negative. A vertex's weights are scaled to add up to one; if all are zero, its first joint
    /// carries it.
    pub weight: f32,
}

/// What a morph target adds to each vertex at a weight of one. An empty list adds nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    /// Added to [`Mesh::positions`].
    pub positions: Vec<Vec3>,
    /// Added to [`Mesh::normals`].
    pub normals: Vec<Vec3>,
}

impl Mesh {
    /// The most joints that a mesh may count.
    pub const MAX_JOINTS: usize = 1 << 16;

    /// Whether it has no triangle, line or point.
    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty() && self.lines.is_empty() && self.points.is_empty()
    }

    /// How many of [`influences`](Self::influences) each vertex has.
    pub fn influences_a_vertex(&self) -> usize {
        self.influences.len().checked_div(self.positions.len()).unwrap_or(0)
    }

    /// How many joints a skin needs to carry it.
    pub fn joints(&self) -> usize {
        let vertices = (0..self.positions.len()).take(self.influences.len());
        vertices.flat_map(|vertex| self.pulls(vertex)).map(|pull| pull.joint as usize + 1).max().unwrap_or(0)
    }

    /// The joints that really move a vertex, with weights that add up to one.
    pub fn pulls(&self, vertex: usize) -> impl Iterator<Item = Influence> {
        let count = self.influences_a_vertex();
        let all = &self.influences[vertex * count..][..count];
        let pulling = all.iter().filter(|influence| influence.weight > 0.0 && influence.weight.is_finite());
        let sum: f64 = pulling.clone().map(|influence| f64::from(influence.weight)).sum();
        let fallback = all.first().filter(|_| sum == 0.0).map(|&first| Influence { weight: 1.0, ..first });
        pulling
            .map(move |&pull| Influence { weight: (f64::from(pull.weight) / sum) as f32, ..pull })
            .chain(fallback)
    }

    pub(crate) fn is_deformable(&self) -> bool {
        !self.influences.is_empty() || !self.morph_targets.is_empty()
    }

    /// Fails if its lists disagree in length, or name a vertex or a joint that cannot be.
    pub fn check(&self) -> Result<()> {
        let positions = self.positions.len();
        let own = [("normals", self.normals.len()), ("uvs", self.uvs.len()), ("colours", self.colours.len())];
        let morphed = self.morph_targets.iter().flat_map(|target| {
            [("morphed positions", target.positions.len()), ("morphed normals", target.normals.len())]
        });
        let uneven = own.into_iter().chain(morphed).find(|(_, found)| ![0, positions].contains(found));
        let influences = Some(("influences", self.influences.len()))
            .filter(|&(_, found)| found != positions * self.influences_a_vertex());
        if let Some((what, found)) = uneven.or(influences) {
            return Err(Error::AttributeCount { what, found, positions });
        }
        if self.joints() > Self::MAX_JOINTS {
            return Err(Error::Joint(self.joints() - 1));
        }
        let lists = [
            ("triangle", self.triangles.as_flattened(), 3),
            ("line", self.lines.as_flattened(), 2),
            ("point", &self.points[..], 1),
        ];
        for (what, corners, each) in lists {
            if let Some(corner) = corners.iter().position(|&vertex| vertex as usize >= positions) {
                let (index, vertex) = (corner / each, corners[corner]);
                return Err(Error::VertexOutOfRange { what, index, vertex, positions });
            }
        }
        Ok(())
    }
}
