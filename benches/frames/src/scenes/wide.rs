//! Scenes that push one thing to an extreme, where a renderer might fall off a cliff.

use cerium::prelude::*;
use cerium_bench_frames::images;
use cerium_bench_frames::shapes::{card, cube, ground, join, ring};

use super::usual::{chains, town, veil};
use super::{Case, Dice, Stage};

pub const WIDE: &[Case] = &[
    Case { name: "usual", about: "the town of `render`, at 1280x720", make: town },
    Case { name: "empty", about: "nothing but the background", make: || Stage::facing(1.0) },
    Case { name: "triangle", about: "one plain triangle", make: triangle },
    Case { name: "4k", about: "the town at 3840x2160", make: || Stage { size: [3840, 2160], ..town() } },
    Case { name: "six-workers", about: "the town on six SPEs", make: || Stage { workers: 6, ..town() } },
    Case { name: "objects", about: "100,000 separate cubes", make: objects },
    Case { name: "million", about: "one mesh of a million triangles", make: || one_mesh([1000, 500]) },
    Case { name: "ten-million", about: "the same in ten million", make: || one_mesh([3125, 1600]) },
    Case { name: "textures", about: "1,000 textures of 256x256, all in sight", make: textures },
    Case { name: "8k-texture", about: "a floor with one texture of 8192x8192", make: huge_texture },
    Case { name: "thin", about: "10,000 triangles, 500 pixels long and one wide", make: thin },
    Case { name: "layers", about: "50 blended layers that each fill the picture", make: layers },
    Case { name: "centre", about: "the chains of `render`, to compare with `corner`", make: chains },
    Case { name: "corner", about: "the same chains, far off in one corner", make: corner },
];

fn triangle() -> Stage {
    let mut stage = Stage::facing(3.0);
    let positions = vec![vec3(-1.0, -1.0, 0.0), vec3(1.0, -1.0, 0.0), Vec3::Y];
    let mesh = Mesh { positions, normals: vec![Vec3::Z; 3], triangles: vec![[0, 1, 2]], ..Mesh::default() };
    let paint = stage.paint(Material::default(), None);
    stage.single(mesh, paint, Transform::IDENTITY);
    stage
}

fn objects() -> Stage {
    let (mut stage, mut dice) = (Stage::orbit(170.0, 40.0), Dice::new());
    let cubes = [0, 1, 2, 3].map(|kind| {
        let paint = stage.textured(images::bricks(64, kind));
        stage.shape(cube(Vec2::ONE), paint)
    });
    for _ in 0..100_000 {
        let place = Transform::at(dice.within(vec3(80.0, 45.0, 80.0))).rotated(dice.turn());
        stage.place(dice.pick(&cubes), place.scaled(0.7));
    }
    stage
}

fn one_mesh(squares: [u32; 2]) -> Stage {
    let mut stage = Stage::orbit(2.2, 1.8);
    let paint = stage.textured(images::plaid(1024, 0));
    stage.single(ring(squares, 0.45), paint, Transform::IDENTITY);
    stage
}

fn textures() -> Stage {
    let mut stage = Stage::facing(23.0);
    for kind in 0..1000 {
        let paint = stage.textured(images::bricks(256, kind));
        let position = vec3(((kind % 40) as f32 - 19.5) * 1.1, (kind / 40) as f32 - 12.0, 0.0);
        stage.single(card(vec2(1.1, 1.0), Vec2::ONE), paint, Transform::at(position));
    }
    stage
}

fn huge_texture() -> Stage {
    let mut stage = Stage::orbit(8.0, 6.0);
    let paint = stage.textured(images::plaid(8192, 0));
    stage.single(ground(100.0, 1, 1.0, |_| 0.0), paint, Transform::IDENTITY);
    stage
}

fn thin() -> Stage {
    let (mut stage, mut dice) = (Stage::facing(66.0), Dice::new());
    let paint = stage.textured(images::plaid(256, 0));
    // At this distance a unit is ten pixels.
    let straws = (0..5000).map(|_| {
        let place = Transform::at(dice.within(vec3(50.0, 25.0, 2.0)));
        (card(vec2(50.0, 0.1), vec2(1.0, 0.01)), place.rotated(Quat::from_rotation_z(dice.between(0.0, 6.3))))
    });
    stage.single(join(straws), paint, Transform::IDENTITY);
    stage
}

fn layers() -> Stage {
    let (mut stage, mut dice) = (Stage::facing(10.0), Dice::new());
    let sheets = [0, 1, 2, 3].map(|kind| {
        let paint = stage.paint(veil(0.1), Some(images::bricks(256, kind)));
        stage.shape(card(vec2(40.0, 24.0), vec2(5.0, 3.0)), paint)
    });
    for layer in 0..50 {
        stage.place(dice.pick(&sheets), Transform::at(Vec3::Z * layer as f32 * -0.1));
    }
    stage
}

fn corner() -> Stage {
    // Looks past the scene, to its lower right.
    let flight = |part: f32| {
        let aim = vec3(410.0 + 4.0 * part, -215.0, 0.0);
        [aim + Vec3::Z * 500.0, aim]
    };
    Stage { flight: Box::new(flight), ..chains() }
}
