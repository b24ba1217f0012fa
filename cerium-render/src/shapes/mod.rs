//! Meshes made in code. Here are those made of sheets; `round` turns outlines, and `reshape` changes and joins.

mod reshape;
mod round;

use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

pub use self::round::Spokes;
use crate::Mesh;

/// Flat shapes and boxes. Every ready-made shape has normals and texture coordinates, and is centred on the origin.
///
/// ```
/// # use cerium_render::{Mesh, colour::*, glam::*};
/// let trunk = Mesh::cylinder(0.2, 1.0).coloured(BROWN);
/// let tree = trunk.joined(Mesh::cone(0.8, 2.0).moved(vec3(0.0, 1.5, 0.0)).coloured(GREEN));
/// let hills = Mesh::terrain(vec2(50.0, 50.0), [64, 64], |at| (at.x / 5.0).sin() * (at.y / 7.0).cos());
/// ```
impl Mesh {
    /// A box with equal sides.
    pub fn cube(side: f32) -> Self {
        Self::cuboid(Vec3::splat(side))
    }

    /// A box. Each face shows the whole texture, upright on the four walls.
    pub fn cuboid(size: Vec3) -> Self {
        let face = |out: Vec3| {
            let right = Vec3::Y.cross(out).normalize_or(Vec3::X);
            let place =
                Affine3A::from_cols(right.into(), out.cross(right).into(), out.into(), (out / 2.0).into());
            Self::quad(Vec2::ONE).transformed(place)
        };
        Self::join(Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(face)).stretched(size)
    }

    /// An upright rectangle that faces +Z.
    pub fn quad(size: Vec2) -> Self {
        Self::sheet([1, 1], |uv| vec3((uv.x - 0.5) * size.x, (0.5 - uv.y) * size.y, 0.0))
    }

    /// A level rectangle that faces up. `size` is along X and Z.
    pub fn plane(size: Vec2) -> Self {
        Self::terrain(size, [1, 1], |_| 0.0)
    }

    /// Land, with the `height` that a function gives for each X and Z.
    pub fn terrain(size: Vec2, squares: [u32; 2], mut height: impl FnMut(Vec2) -> f32) -> Self {
        Self::sheet(squares, |uv| {
            let at = (uv - 0.5) * size;
            vec3(at.x, height(at), at.y)
        })
    }

    /// A grid of squares, bent to any surface. `place` is given each texture coordinate, from (0, 0) at the top
    /// left to (1, 1).
    pub fn sheet(squares: [u32; 2], mut place: impl FnMut(Vec2) -> Vec3) -> Self {
        let [columns, rows] = squares.map(|count| count.max(1) as usize);
        let points = (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row)));
        let uv = |(column, row)| vec2(column as f32 / columns as f32, row as f32 / rows as f32);
        let uvs = Vec::from_iter(points.clone().map(uv));
        let positions = Vec::from_iter(uvs.iter().map(|&uv| place(uv)));
        let at = |column: usize, row: usize| positions[row.min(rows) * (columns + 1) + column.min(columns)];
        let normal = |(column, row): (usize, usize)| {
            let across = at(column + 1, row) - at(column.saturating_sub(1), row);
            let down = at(column, row + 1) - at(column, row.saturating_sub(1));
            down.cross(across).normalize_or(Vec3::Y)
        };
        let normals = points.map(normal).collect();
        Self { positions, normals, uvs, triangles: grid(columns, rows).collect(), ..Self::default() }
    }
}

/// Two triangles for each square, over vertices that stand row after row.
fn grid(columns: usize, rows: usize) -> impl Iterator<Item = [u32; 3]> {
    let corners = (0..rows).flat_map(move |row| (0..columns).map(move |column| row * (columns + 1) + column));
    corners.flat_map(move |corner| {
        let (upper, lower) = (corner as u32, (corner + columns + 1) as u32);
        [[upper, lower, upper + 1], [upper + 1, lower, lower + 1]]
    })
}
