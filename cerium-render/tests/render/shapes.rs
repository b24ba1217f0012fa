//! Meshes made in code.

use std::collections::HashMap;
use std::f32::consts::PI;

use cerium_render::colour::{RED, WHITE};
use cerium_render::glam::{Quat, Vec2, Vec3, vec2, vec3};
use cerium_render::{Influence, Mesh, MorphTarget, Spokes};

fn corners(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.triangles.iter().map(|corners| corners.map(|corner| mesh.positions[corner as usize]))
}

fn volume(mesh: &Mesh) -> f32 {
    corners(mesh).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// Whether every edge is walked once each way, between exactly the same points.
fn is_closed(mesh: &Mesh) -> bool {
    let mut edges = HashMap::new();
    for [a, b, c] in corners(mesh).map(|corners| corners.map(|at| (at + 0.0).to_array().map(f32::to_bits))) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *edges.entry((from.min(to), from.max(to))).or_insert(0) += if from < to { 1 } else { -1 };
        }
    }
    edges.values().all(|&balance| balance == 0)
}

fn normals_face_the_front(mesh: &Mesh) -> bool {
    mesh.triangles.iter().zip(corners(mesh)).all(|(vertices, [a, b, c])| {
        let normals = vertices.map(|vertex| mesh.normals[vertex as usize]);
        normals
            .iter()
            .all(|normal| normal.is_normalized() && normal.dot((b - a).cross(c - a).normalize()) > 0.5)
    })
}

#[test]
fn solids_are_closed_and_hold_their_volume_however_they_are_changed() {
    let spindle = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0)];
    let solids = [
        (Mesh::cuboid(vec3(1.0, 2.0, 3.0)), 6.0),
        (Mesh::sphere(2.0), PI * 32.0 / 3.0),
        (Mesh::capsule(1.0, 5.0), PI * (3.0 + 4.0 / 3.0)),
        (Mesh::cylinder(2.0, 3.0), PI * 12.0),
        (Mesh::cone(2.0, 3.0), PI * 4.0),
        (Mesh::torus(3.0, 1.0), PI * PI * 6.0),
        (Mesh::lathe(&spindle), PI * 2.0 / 3.0),
    ];
    for (index, (solid, expected)) in solids.into_iter().enumerate() {
        let mirrored = solid.clone().rotated(Quat::from_rotation_x(1.0)).stretched(vec3(-1.25, 0.8, 1.0));
        for mesh in [solid.clone().flat(), solid.clone().moved(Vec3::ONE), mirrored, solid.clone()] {
            mesh.check().unwrap();
            assert!(is_closed(&mesh) && normals_face_the_front(&mesh), "solid {index}");
            assert!((volume(&mesh) / expected - 1.0).abs() < 0.04, "solid {index}");
        }
        assert!(normals_face_the_front(&solid.clone().inside_out()) && volume(&solid.inside_out()) < 0.0);
    }
}

#[test]
fn flat_shapes_face_as_they_say() {
    let level = [Mesh::plane(Vec2::ONE), Mesh::disc(2.0), Mesh::ring(1.0, 2.0)].map(|mesh| (mesh, Vec3::Y));
    for (mesh, out) in level.into_iter().chain([(Mesh::quad(Vec2::ONE), Vec3::Z)]) {
        assert!(
            normals_face_the_front(&mesh) && mesh.normals.iter().all(|normal| normal.abs_diff_eq(out, 1e-6))
        );
    }
    let slope = Mesh::terrain(vec2(4.0, 2.0), [4, 2], |at| at.x);
    assert_eq!((slope.positions[0], slope.triangles.len()), (vec3(-2.0, -2.0, -1.0), 16));
    assert!(slope.normals.iter().all(|normal| normal.abs_diff_eq(vec3(-1.0, 1.0, 0.0).normalize(), 1e-6)));
}

#[test]
fn a_smooth_cube_has_normals_along_its_diagonals() {
    let cube = Mesh::cube(2.0).smooth();
    assert!(
        cube.positions
            .iter()
            .zip(&cube.normals)
            .all(|(at, normal)| at.normalize().abs_diff_eq(*normal, 1e-6))
    );
}

#[test]
fn joined_parts_keep_their_look() {
    let bare = Mesh {
        positions: vec![Vec3::ZERO, Vec3::X, Vec3::Y],
        triangles: vec![[0, 1, 2]],
        influences: vec![Influence { joint: 3, weight: 1.0 }; 3],
        morph_targets: vec![MorphTarget { positions: vec![Vec3::Z; 3], normals: Vec::new() }],
        ..Mesh::default()
    };
    let whole = Mesh::join([bare.clone(), Mesh::plane(Vec2::ONE).coloured(RED), bare]);
    whole.check().unwrap();
    assert!(normals_face_the_front(&whole));
    assert_eq!(whole.colours, [&[WHITE; 3][..], &[RED; 4], &[WHITE; 3]].concat());
    assert_eq!(
        whole.morph_targets[0].positions,
        [&[Vec3::Z; 3][..], &[Vec3::ZERO; 4], &[Vec3::Z; 3]].concat()
    );
    assert_eq!([2, 3, 7].map(|vertex| whole.influences[vertex].joint), [3, 0, 3]);
}

#[test]
fn odd_arguments_do_not_panic() {
    assert!(
        Mesh::lathe(&[]).is_empty() && Mesh::lathe(&[Vec2::ONE]).is_empty() && Mesh::sphere(0.0).is_empty()
    );
    assert_eq!(Spokes(0).cone(1.0, 1.0).triangles.len(), 6);
    assert_eq!(Mesh::terrain(Vec2::ONE, [0, 0], |_| f32::NAN).triangles.len(), 2);
    let broken = Mesh { triangles: vec![[0, 1, 99]], ..Mesh::cube(1.0) };
    assert!(broken.flat().smooth().check().is_err());
}
