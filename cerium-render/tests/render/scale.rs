//! Which tiles a frame fetches, counted by DMA.

use crate::stage::{Image, Object, Rig, Stage, grid, plain};
use cerium_core::{LOCAL_STORE_BYTES, Scheduler};
use cerium_render::glam::{Affine3A, Vec3};
use cerium_render::{Camera, Filter, Lens};
use image::Rgba;

const TILE_BYTES: u64 = 8 * 8 * 4;

/// A square with a texture of 256x256, which just fills a picture of 256x256 from a distance of 1.
fn square_at(distance: f32, scale: bool, image: Image) -> Stage {
    let mut stage = Stage::new(256, 256);
    let lens = Lens::Perspective { fov_y: std::f32::consts::FRAC_PI_2, near: 0.1, far: 1000.0 };
    stage.camera = Camera::looking(Vec3::Z * distance, Vec3::ZERO, lens);
    (stage.settings.scale, stage.settings.filter, stage.images) = (scale, Some(Filter::Nearest), vec![image]);
    stage.objects.push(Object {
        mesh: grid(1, 1),
        world: Affine3A::IDENTITY,
        material: plain(0xff_ffff),
        image: Some(0),
    });
    stage
}

/// The tiles fetched: what a frame gets beyond the same frame without its texture, in whole tiles.
fn tiles_fetched(distance: f32, scale: bool) -> u64 {
    let mut stage = square_at(distance, scale, Image::new(256, 256));
    let [with, without] = [Some(0), None].map(|image| {
        stage.objects[0].image = image;
        let mut rig = Rig::with_workers(&stage, 1, Scheduler::Fifo);
        rig.frame(&stage).unwrap();
        assert!(rig.tasks.stats().local_store_peak <= LOCAL_STORE_BYTES);
        rig.tasks.stats().get_bytes
    });
    // The texture coordinates in the packs come to a few tiles' worth at most.
    (with - without) / TILE_BYTES
}

#[test]
fn with_scale_on_each_doubling_of_distance_fetches_a_quarter_of_the_tiles() {
    for scale in 0..=5 {
        let (side, found) = (32 >> scale, tiles_fetched((1 << scale) as f32, true));
        // Each tile once, and those by the diagonal again for the other triangle.
        assert!((side * side..=side * side + 2 * side + 4).contains(&found), "scale {scale}: {found} tiles");
    }
}

#[test]
fn with_scale_off_every_full_size_tile_is_fetched_until_pixels_skip_them() {
    for distance in [1.0, 2.0, 4.0, 8.0] {
        let found = tiles_fetched(distance, false);
        assert!((1024..=1024 + 260).contains(&found), "distance {distance}: {found} tiles");
    }
    assert!((64..=65).contains(&tiles_fetched(32.0, false)), "one tile for each of 8x8 pixels");
}

#[test]
fn the_scale_is_the_nearest_to_the_logarithm_of_the_distance() {
    // Red has stripes of one texel, green of two and blue of four. Each reduction greys one more.
    let stripes =
        Image::from_fn(256, 256, |x, _| Rgba([1, 2, 4, 0].map(|bit| if x & bit == 0 { 0 } else { 254 })));
    for (distance, scale) in
        [(0.5, 0), (1.4, 0), (1.43, 1), (2.8, 1), (2.86, 2), (5.6, 2), (5.7, 3), (100.0, 3)]
    {
        let centre = square_at(distance, true, stripes.clone()).pixels()[128 * 256 + 128];
        assert_eq!(
            centre.to_le_bytes().iter().filter(|&&channel| channel == 127).count(),
            scale,
            "at {distance}"
        );
    }
}

#[test]
fn the_spans_of_one_floor_take_coarser_scales_towards_the_horizon() {
    let stripes =
        Image::from_fn(256, 256, |x, _| Rgba([1, 2, 4, 0].map(|bit| if x & bit == 0 { 0 } else { 254 })));
    let mut stage = square_at(1.0, true, stripes);
    stage.camera = Camera::looking(Vec3::new(0.0, -1.0, 0.3), Vec3::new(0.0, -0.3, 0.0), stage.camera.lens);
    let column = stage.pixels().into_iter().skip(128).step_by(256).rev();
    let mut scales: Vec<_> =
        column.map(|pixel| pixel.to_le_bytes().iter().filter(|&&c| c == 127).count()).collect();
    scales.dedup();
    assert_eq!(scales, [0, 1, 2, 3, 0], "from the bottom up, ending in the sky");
}
