//! The teaching views tell the truth, and leave no trace.

use crate::stage::{Image, Object, Rig, Stage, grid, plain};
use cerium_core::Scheduler;
use cerium_render::glam::{Affine3A, Vec3};
use cerium_render::{Filter, Insight, Material};

/// A 128x128 picture filled by a black texture of `side` texels, on `cells` squared quads.
fn textured(side: u32, cells: u32, insight: Insight) -> Stage {
    let mut stage = Stage::new(128, 128);
    stage.settings.insight = Some(insight);
    stage.images.push(Image::from_pixel(side, side, [0, 0, 0, 255].into()));
    let material = Material { filter: Filter::Nearest, ..plain(0xffffff) };
    stage.objects.push(Object { mesh: grid(cells, cells), world: stage.filling(), material, image: Some(0) });
    stage
}

fn colour(number: usize, quarters: u32) -> u32 {
    Insight::COLOURS[number].iter().fold(0, |word, &channel| word << 8 | (u32::from(channel) * quarters / 4))
}

#[test]
fn spans_of_large_and_small_polygons_show_their_scale() {
    for (cells, scale) in [(1, 0), (1, 2), (16, 1), (16, 3)] {
        let pixels = textured(128 << scale, cells, Insight::Scale).pixels();
        assert!(pixels.iter().all(|&pixel| pixel == colour(scale, 3)), "scale {scale} on {cells} cells");
    }
}

#[test]
fn tile_borders_lie_eight_texels_apart() {
    for cells in [1, 16] {
        for (place, pixel) in textured(256, cells, Insight::Tiles).pixels().into_iter().enumerate() {
            assert_eq!(pixel != 0, place % 8 == 0 || place / 128 % 8 == 0, "pixel {place} on {cells} cells");
        }
    }
}

#[test]
fn overdraw_counts_hidden_polygons_too() {
    let mut stage = textured(8, 1, Insight::Overdraw);
    stage.settings.background = [90; 3];
    for layer in 1..12 {
        let world = Affine3A::from_translation(Vec3::new(10.0 * layer as f32, 0.0, -(layer as f32)));
        stage.objects.push(Object {
            mesh: grid(layer, layer),
            world: world * stage.filling(),
            material: plain(0),
            image: None,
        });
    }
    stage.objects.remove(0);
    for (x, &pixel) in stage.pixels()[..128].iter().enumerate() {
        assert_eq!(pixel, if x < 10 { 0 } else { colour((x / 10 - 1).min(7), 4) }, "column {x}");
    }
}

#[test]
fn wires_follow_edges_and_hide_behind_nearer_polygons() {
    let mut stage = textured(8, 2, Insight::Wireframe);
    let alone = stage.pixels();
    for (place, &pixel) in alone.iter().enumerate() {
        let [x, y] = [place % 64, place / 128 % 64];
        assert_eq!(pixel != 0, x == 0 || y == 0 || x + y == 63, "pixel {place}");
    }
    let world = Affine3A::from_translation(Vec3::NEG_Z) * stage.filling();
    stage.objects.insert(0, Object { mesh: grid(9, 9), world, material: plain(0), image: None });
    assert!(stage.pixels() == alone);
}

#[test]
fn one_spe_draws_every_region_under_fifo() {
    let stage = textured(8, 1, Insight::Spe);
    let pixels = Rig::with_workers(&stage, 1, Scheduler::Fifo).draw(&stage);
    assert!(pixels.iter().all(|&pixel| [0, colour(0, 2)].contains(&pixel)));
    assert_eq!(pixels.iter().filter(|&&pixel| pixel != 0).count(), 126 * 126);
}

#[test]
fn marked_tiles_do_not_outlast_their_view() {
    let mut stage = textured(128, 16, Insight::Scale);
    let mut rig = Rig::new(&stage);
    assert!(rig.draw(&stage).iter().all(|&pixel| pixel != 0));
    stage.settings.insight = None;
    assert!(rig.draw(&stage).iter().all(|&pixel| pixel == 0));
}
