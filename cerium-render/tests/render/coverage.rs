//! The fill rule, seen by counting how often each pixel is hit.

use crate::random::{between, point};
use crate::stage::{Object, Stage, grid};
use cerium_render::glam::{Affine3A, Vec3, Vec4};
use cerium_render::{Alpha, Camera, Lens, Material, Mesh};
use fastrand::Rng;

/// Draws `mesh` in a faint white, so that a pixel's brightness tells how many triangles hit it.
fn hits(mut stage: Stage, mesh: Mesh) -> Vec<u32> {
    let colour = Vec4::new(1.0, 1.0, 1.0, 8.0 / 255.0);
    let material =
        Material { colour, alpha: Alpha::Blend, two_sided: true, unlit: true, ..Material::default() };
    stage.objects.push(Object { mesh, material, world: Affine3A::IDENTITY, image: None });
    stage.pixels().iter().map(|pixel| ((pixel & 0xff) + 4) / 8).collect()
}

/// Triangles given in pixels, with y down.
fn soup(triangles: &[[[f32; 2]; 3]]) -> Mesh {
    Mesh {
        positions: triangles.as_flattened().iter().map(|&[x, y]| Vec3::new(x, -y, 0.0)).collect(),
        triangles: (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect(),
        ..Mesh::default()
    }
}

fn assert_hits(triangles: &[[[f32; 2]; 3]], expected: &str) {
    let rows: Vec<_> = expected.split_whitespace().collect();
    let counts = hits(Stage::new(rows[0].len() as u32, rows.len() as u32), soup(triangles));
    let found: Vec<String> =
        counts.chunks(rows[0].len()).map(|row| row.iter().map(u32::to_string).collect()).collect();
    assert_eq!(found, rows);
}

#[test]
fn centres_on_an_edge_belong_to_the_top_and_the_left() {
    let [a, b, c, d] = [[0.5, 0.5], [4.5, 0.5], [4.5, 4.5], [0.5, 4.5]];
    assert_hits(&[[a, b, c]], "11110 01110 00110 00010 00000");
    assert_hits(&[[a, c, d]], "00000 10000 11000 11100 00000");
    assert_hits(&[[a, b, c], [a, c, d]], "11110 11110 11110 11110 00000");
}

#[test]
fn overlapping_triangles_count_twice() {
    assert_hits(
        &[[[0.0, 0.0], [4.2, 0.0], [0.0, 4.2]], [[0.0, 0.0], [4.0, 0.0], [4.0, 2.0]]],
        "1222 1111 1100 1000",
    );
}

#[test]
fn a_tiny_triangle_shows_only_if_it_holds_a_centre() {
    let tiny = |x: f32, y: f32| [[x - 0.02, y - 0.02], [x + 0.02, y - 0.02], [x, y + 0.02]];
    assert_hits(&[tiny(0.5, 0.5), tiny(1.0, 1.0), tiny(2.5, 1.4), tiny(1.5, 1.5)], "100 010");
}

#[test]
fn a_triangle_without_area_shows_nothing() {
    assert_hits(
        &[[[0.5, 0.5], [1.5, 1.5], [2.5, 2.5]], [[0.5, 1.5], [2.5, 1.5], [2.5, 1.5]], [[1.5, 0.5]; 3]],
        "000 000 000",
    );
}

#[test]
fn huge_triangles_meet_without_a_crack() {
    for reach in [1e3, 1e4, 1e6, 1e12, 1e30] {
        let [a, b, c, d] = [[-reach, -reach], [reach, -reach], [reach, reach], [-reach, reach]];
        let counts = hits(Stage::new(150, 100), soup(&[[a, b, c], [a, c, d]]));
        assert!(counts.iter().all(|&count| count == 1), "reach {reach}");
    }
}

#[test]
fn one_triangle_covers_just_what_the_integer_rule_says() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..300 {
        // In subpixels. Coarse steps put many centres exactly on edges.
        let (reach, step) = (rng.choice([2, 10, 40, 300, 7000]).unwrap(), rng.choice([1, 128]).unwrap());
        let centre = [rng.i64(0..140), rng.i64(0..90)];
        let corners =
            [(); 3].map(|()| centre.map(|at| rng.i64((at - reach) * 256..(at + reach) * 256) / step * step));
        let counts =
            hits(Stage::new(140, 90), soup(&[corners.map(|corner| corner.map(|at| at as f32 / 256.0))]));

        let cross = |[ax, ay]: [i64; 2], [bx, by]: [i64; 2], [x, y]: [i64; 2]| {
            (bx - ax) * (y - ay) - (by - ay) * (x - ax)
        };
        let [a, b, c] = corners;
        let edges = if cross(a, b, c) > 0 { [(a, b), (b, c), (c, a)] } else { [(a, c), (c, b), (b, a)] };
        for (i, &count) in (0..).zip(&counts) {
            let pixel = [i % 140 * 256 + 128, i / 140 * 256 + 128];
            let inside =
                edges.iter().all(|&(a, b)| (cross(a, b, pixel), a[1] - b[1], b[0] - a[0]) > (0, 0, 0));
            assert_eq!(count, u32::from(inside), "{corners:?} at {pixel:?}");
        }
    }
}

#[test]
fn a_sheet_of_triangles_hits_every_pixel_once() {
    let rng = &mut Rng::with_seed(2);
    for side in [1, 3, 8, 20, 70, 200] {
        let mut sheet = grid(side, side);
        for position in &mut sheet.positions {
            let moved = (*position + point(rng, 0.3 / side as f32)) * Vec3::new(200.0, 200.0, 0.0);
            *position = (moved * 8.0).round() / 8.0 + Vec3::new(100.0, -70.0, 0.0);
        }
        assert!(hits(Stage::new(200, 140), sheet).iter().all(|&count| count == 1), "side {side}");
    }
}

#[test]
fn a_floor_that_passes_behind_the_camera_hits_every_pixel_once() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..40 {
        let (mut stage, side) = (Stage::new(130, 70), rng.choice([1, 2, 9, 40]).unwrap());
        let lens =
            Lens::Perspective { fov_y: 0.6, near: rng.choice([1e-4, 0.1]).unwrap(), far: f32::INFINITY };
        let (eye, turn) = (point(rng, 20.0).with_z(between(rng, 0.2, 3.0)), between(rng, 0.0, 6.3));
        stage.camera = Camera::looking(eye, eye + Vec3::new(turn.cos(), turn.sin(), -1.5), lens);
        let mut floor = grid(side, side);
        floor.positions.iter_mut().for_each(|position| *position *= 100.0);
        assert!(hits(stage, floor).iter().all(|&count| count == 1), "side {side}, eye {eye}");
    }
}
