//! Meshes, each made by bending a sheet.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use cerium::prelude::*;

/// The point on the level unit circle after so many turns, counter-clockwise from +Z as seen from above.
pub fn around(turns: f32) -> Vec3 {
    let (sin, cos) = (turns * TAU).sin_cos();
    vec3(sin, 0.0, cos)
}

/// A grid of squares, two triangles each. `bend` puts its points, from (0, 0) at the top left to (1, 1).
pub fn sheet([columns, rows]: [u32; 2], repeats: Vec2, bend: impl Fn(Vec2) -> Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let at = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
        let slope = |along: Vec2| bend(at + along * 1e-3) - bend(at - along * 1e-3);
        mesh.positions.push(bend(at));
        mesh.normals.push(slope(Vec2::Y).cross(slope(Vec2::X)).normalize_or(Vec3::Y));
        mesh.uvs.push(at * repeats);
        if row < rows && column < columns {
            let (upper, lower) = (row * (columns + 1) + column, (row + 1) * (columns + 1) + column);
            mesh.triangles.extend([[upper, lower, upper + 1], [upper + 1, lower, lower + 1]]);
        }
    }
    mesh
}

/// One rectangle about the origin, facing +Z.
pub fn card(size: Vec2, repeats: Vec2) -> Mesh {
    sheet([1, 1], repeats, |at| ((at - 0.5) * size * vec2(1.0, -1.0)).extend(0.0))
}

/// A square of land about the origin.
pub fn ground(side: f32, squares: u32, repeats: f32, height: impl Fn(Vec2) -> f32) -> Mesh {
    sheet([squares; 2], Vec2::splat(repeats), |at| {
        let place = (at - 0.5) * side;
        vec3(place.x, height(place), place.y)
    })
}

/// A cube of side one about the origin.
pub fn cube(repeats: Vec2) -> Mesh {
    let sides = [0.0, FRAC_PI_2, PI, -FRAC_PI_2].map(Quat::from_rotation_y);
    let turns = sides.into_iter().chain([FRAC_PI_2, -FRAC_PI_2].map(Quat::from_rotation_x));
    join(turns.map(|turn| (card(Vec2::ONE, repeats), Transform::at(turn * Vec3::Z / 2.0).rotated(turn))))
}

/// A level ring of radius one.
pub fn ring(squares: [u32; 2], thickness: f32) -> Mesh {
    sheet(squares, vec2(2.0, 1.0), |at| {
        let (outwards, tube) = (around(at.x), around(at.y) * thickness);
        outwards * (1.0 + tube.x) + Vec3::Y * tube.z
    })
}

/// Makes one mesh of parts, which may be moved and turned but not stretched.
pub fn join(parts: impl IntoIterator<Item = (Mesh, Transform)>) -> Mesh {
    let mut whole = Mesh::default();
    for (part, transform) in parts {
        let (first, matrix) = (whole.positions.len() as u32, transform.matrix());
        whole.positions.extend(part.positions.iter().map(|&point| matrix.transform_point3(point)));
        whole.normals.extend(part.normals.iter().map(|&normal| transform.rotation * normal));
        whole.uvs.extend(part.uvs);
        whole.triangles.extend(part.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
    }
    whole
}
