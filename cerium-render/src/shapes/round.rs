//! Shapes made by turning an outline about the Y axis.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, vec2, vec3};

use super::grid;
use crate::Mesh;

/// Makes round shapes with this many sides, and at least three. [`Mesh::sphere`] and its like have 32.
///
/// ```
/// let gem = cerium_render::Spokes(4).sphere(1.0).flat();
/// assert_eq!(gem.triangles.len(), 8);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spokes(pub u32);

const USUAL: Spokes = Spokes(32);

/// Round shapes, which stand along Y. [`Spokes`] makes coarser and finer ones.
impl Mesh {
    /// A ball. Its texture is a map of the world, with north up.
    pub fn sphere(radius: f32) -> Self {
        USUAL.sphere(radius)
    }

    /// A cylinder with half a ball at each end. `height` is from tip to tip, and at least the diameter.
    pub fn capsule(radius: f32, height: f32) -> Self {
        USUAL.capsule(radius, height)
    }

    /// A cylinder with closed ends.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        USUAL.cylinder(radius, height)
    }

    /// A cone with its tip up, and a closed base.
    pub fn cone(radius: f32, height: f32) -> Self {
        USUAL.cone(radius, height)
    }

    /// A level doughnut. `radius` reaches to the middle of its tube.
    pub fn torus(radius: f32, tube_radius: f32) -> Self {
        USUAL.torus(radius, tube_radius)
    }

    /// A level circle that faces up, cut from the middle of its texture.
    pub fn disc(radius: f32) -> Self {
        USUAL.disc(radius)
    }

    /// A level band that faces up, as around a planet. Its texture runs from the inner edge at the left to the
    /// outer at the right.
    pub fn ring(inner_radius: f32, outer_radius: f32) -> Self {
        USUAL.ring(inner_radius, outer_radius)
    }

    /// Turns an outline of (radius, height) points, as for a vase. A point given twice makes a sharp edge.
    pub fn lathe(outline: &[Vec2]) -> Self {
        USUAL.lathe(outline)
    }
}

impl Spokes {
    /// As [`Mesh::sphere`].
    pub fn sphere(self, radius: f32) -> Mesh {
        self.capsule(radius, 0.0)
    }

    /// As [`Mesh::capsule`].
    pub fn capsule(self, radius: f32, height: f32) -> Mesh {
        let (rows, shift) = (self.count().div_ceil(4), Vec2::Y * (height / 2.0 - radius).max(0.0));
        let upper = (0..=rows).map(|row| Vec2::from_angle(PI / 2.0 * row as f32 / rows as f32).yx());
        let lower = upper.clone().rev().map(|out| vec2(out.x, -out.y)).skip(usize::from(shift.y == 0.0));
        let (upper, lower) = (upper.map(|out| (out, shift)), lower.map(|out| (out, -shift)));
        self.turn(&Vec::from_iter(upper.chain(lower).map(|(out, shift)| (out * radius + shift, out))))
    }

    /// As [`Mesh::cylinder`].
    pub fn cylinder(self, radius: f32, height: f32) -> Mesh {
        let wall = self.lathe(&[vec2(radius, height / 2.0), vec2(radius, -height / 2.0)]);
        Mesh::join([wall, self.disc(radius).moved(Vec3::Y * height / 2.0), self.base(radius, height)])
    }

    /// As [`Mesh::cone`].
    pub fn cone(self, radius: f32, height: f32) -> Mesh {
        self.lathe(&[vec2(0.0, height / 2.0), vec2(radius, -height / 2.0)]).joined(self.base(radius, height))
    }

    /// As [`Mesh::torus`].
    pub fn torus(self, radius: f32, tube_radius: f32) -> Mesh {
        let rows = (self.count() / 2).max(3);
        let around = (0..=rows).map(|row| Vec2::from_angle(TAU * (row % rows) as f32 / rows as f32).yx());
        self.turn(&Vec::from_iter(around.map(|out| (Vec2::X * radius + out * tube_radius, out))))
    }

    /// As [`Mesh::disc`].
    pub fn disc(self, radius: f32) -> Mesh {
        let mut disc = self.ring(0.0, 1.0);
        disc.uvs = disc.positions.iter().map(|position| position.xz() / 2.0 + 0.5).collect();
        disc.scaled(radius)
    }

    /// As [`Mesh::ring`].
    pub fn ring(self, inner_radius: f32, outer_radius: f32) -> Mesh {
        let mut ring = self.turn(&[inner_radius, outer_radius].map(|radius| (Vec2::X * radius, Vec2::Y)));
        ring.uvs.iter_mut().for_each(|uv| *uv = uv.yx());
        ring
    }

    /// As [`Mesh::lathe`].
    pub fn lathe(self, outline: &[Vec2]) -> Mesh {
        let mut outline = outline.to_vec();
        // The outside must be the front, whichever end the outline starts from.
        if outline.windows(2).map(|pair| (pair[0].x + pair[1].x) * (pair[1].y - pair[0].y)).sum::<f32>() > 0.0
        {
            outline.reverse();
        }
        let side = |from: usize, to: usize| (outline[to] - outline[from]).perp().normalize_or_zero();
        let normal = |at: usize| side(at.saturating_sub(1), at) + side(at, (at + 1).min(outline.len() - 1));
        self.turn(&Vec::from_iter(
            (0..outline.len()).map(|at| (outline[at], normal(at).normalize_or(Vec2::X))),
        ))
    }

    fn count(self) -> usize {
        self.0.max(3) as usize
    }

    fn base(self, radius: f32, height: f32) -> Mesh {
        self.disc(radius).stretched(vec3(1.0, -1.0, 1.0)).moved(Vec3::NEG_Y * height / 2.0)
    }

    /// Turns points and their normals, from the top down. The texture is spread evenly along the outline.
    fn turn(self, outline: &[(Vec2, Vec2)]) -> Mesh {
        let (spokes, mut mesh, mut length) = (self.count(), Mesh::default(), 0.0);
        for (row, &(point, normal)) in outline.iter().enumerate() {
            length += point.distance(outline[row.saturating_sub(1)].0);
            for spoke in 0..=spokes {
                // The last spoke must fall exactly on the first, or the seam would leak.
                let out = Vec2::from_angle(TAU * (spoke % spokes) as f32 / spokes as f32);
                let turned = |flat: Vec2| vec3(flat.x * out.y, flat.y, flat.x * out.x);
                mesh.positions.push(turned(point));
                mesh.normals.push(turned(normal));
                mesh.uvs.push(vec2(spoke as f32 / spokes as f32, length));
            }
        }
        mesh.uvs.iter_mut().for_each(|uv| uv.y /= length.max(f32::MIN_POSITIVE));
        let has_area = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize]);
            a != b && b != c && c != a
        };
        mesh.triangles = grid(spokes, outline.len().saturating_sub(1)).filter(has_area).collect();
        mesh
    }
}
