//! Scenes such as games have. Each loads another part of a renderer.

use cerium::prelude::*;
use cerium_bench_frames::images;
use cerium_bench_frames::shapes::{around, card, cube, ground, join, ring};

use super::{Case, Dice, Stage};

pub const USUAL: &[Case] = &[
    Case { name: "town", about: "large triangles, many walls deep", make: town },
    Case { name: "sculptures", about: "curved surfaces with 2048x2048 textures", make: sculptures },
    Case { name: "meadow", about: "hills under 6,000 tufts of cut-out grass", make: meadow },
    Case { name: "chains", about: "a million triangles of about a pixel", make: chains },
    Case { name: "lanterns", about: "600 blended discs before a wall", make: lanterns },
];

/// The places of a square grid about the origin, a unit apart.
fn grid(side: u32) -> impl Iterator<Item = Vec2> {
    (0..side * side).map(move |at| vec2((at % side) as f32, (at / side) as f32) - (side - 1) as f32 / 2.0)
}

pub fn town() -> Stage {
    let mut stage = Stage::new(|part| {
        let eye = vec3(0.0, 4.0, 60.0 - 120.0 * part);
        [eye, eye + around(0.45 + part)]
    });
    let (mut dice, paving) = (Dice::new(), stage.textured(images::plaid(512, 0)));
    stage.single(ground(400.0, 8, 50.0, |_| 0.0), paving, Transform::IDENTITY);
    let houses = [1, 2, 3, 4, 5, 6, 7, 8].map(|kind| {
        let paint = stage.textured(images::bricks(512, kind));
        stage.shape(cube(vec2(2.0, 3.0)), paint)
    });
    for plot in grid(24) {
        let scale = vec3(dice.between(6.0, 10.0), dice.between(6.0, 24.0), dice.between(6.0, 10.0));
        let position = vec3(plot.x * 16.0, scale.y / 2.0, plot.y * 16.0);
        stage.place(dice.pick(&houses), Transform { scale, ..Transform::at(position) });
    }
    stage
}

fn sculptures() -> Stage {
    let (mut stage, mut dice) = (Stage::orbit(11.0, 4.0), Dice::new());
    let floor = stage.textured(images::bricks(2048, 0));
    stage.single(ground(80.0, 4, 4.0, |_| -3.0), floor, Transform::IDENTITY);
    for (plot, kind) in grid(3).zip(1..) {
        let paint = stage.textured(images::plaid(2048, kind));
        let place = Transform::at(vec3(plot.x, 0.0, plot.y) * 5.0).rotated(dice.turn()).scaled(1.6);
        stage.single(ring([64, 32], 0.45), paint, place);
    }
    stage
}

fn meadow() -> Stage {
    let height =
        |at: Vec2| 1.5 * (at.x * 0.13).sin() * (at.y * 0.17).cos() + 0.3 * (at.x * 0.6 + at.y * 0.5).sin();
    let (mut stage, mut dice) = (Stage::orbit(30.0, 6.0), Dice::new());
    let soil = stage.textured(images::plaid(512, 2));
    // In fields, so that a renderer that culls whole objects has some to cull.
    for field in grid(6).map(|field| field * 20.0) {
        let mut land = ground(20.0, 32, 3.0, |at| height(field + at));
        land.colours = land.positions.iter().map(|point| vec4(0.5 + point.y / 5.0, 0.8, 0.3, 1.0)).collect();
        stage.single(land, soil, Transform::at(vec3(field.x, 0.0, field.y)));
    }
    let tufts = [2, 7, 10].map(|kind| {
        let material = Material { alpha: Alpha::CutOut(0.5), two_sided: true, ..Material::default() };
        let paint = stage.paint(material, Some(images::blades(256, kind)));
        let turns =
            [0.0, 1.05, 2.1].map(|angle| Transform::at(Vec3::Y * 0.45).rotated(Quat::from_rotation_y(angle)));
        stage.shape(join(turns.map(|turn| (card(Vec2::ONE, Vec2::ONE), turn))), paint)
    });
    for _ in 0..6000 {
        let at = dice.within(Vec3::splat(58.0)).truncate();
        let place = Transform::at(vec3(at.x, height(at), at.y)).scaled(dice.between(1.0, 2.0));
        stage.place(dice.pick(&tufts), place.rotated(Quat::from_rotation_y(dice.between(0.0, 6.0))));
    }
    stage
}

pub fn chains() -> Stage {
    let (mut stage, mut dice) = (Stage::orbit(62.0, 12.0), Dice::new());
    let links = [0, 1, 2, 3].map(|kind| {
        let paint = stage.textured(images::plaid(128, kind));
        stage.shape(ring([32, 12], 0.25), paint)
    });
    for hook in grid(6) {
        let (link, sway) = (dice.pick(&links), dice.within(vec3(3.0, 0.0, 3.0)));
        for step in 0..36 {
            let turn = Quat::from_rotation_y(step as f32 * 1.5) * Quat::from_rotation_x(1.57);
            let position = vec3(hook.x * 11.0, (step as f32 - 18.0) * 1.5, hook.y * 11.0) + sway;
            stage.place(link, Transform::at(position).rotated(turn));
        }
    }
    stage
}

fn lanterns() -> Stage {
    let (mut stage, mut dice) = (Stage::facing(30.0), Dice::new());
    let wall = stage.textured(images::bricks(512, 0));
    stage.single(card(vec2(100.0, 60.0), vec2(5.0, 3.0)), wall, Transform::at(Vec3::Z * -12.0));
    let discs = [1, 2, 3, 4].map(|kind| {
        let paint = stage.paint(veil(0.6), Some(images::haze(128, kind)));
        stage.shape(card(Vec2::ONE, Vec2::ONE), paint)
    });
    for _ in 0..600 {
        let place = Transform::at(dice.within(vec3(28.0, 16.0, 10.0))).scaled(dice.between(2.0, 6.0));
        stage.place(dice.pick(&discs), place);
    }
    stage
}

/// Blended and unlit.
pub fn veil(alpha: f32) -> Material {
    Material { colour: Vec3::ONE.extend(alpha), alpha: Alpha::Blend, unlit: true, ..Material::default() }
}
