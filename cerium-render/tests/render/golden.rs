//! Tiny pictures that must come out to the byte, on every machine.
//!
//! After a change that is meant, run with `CERIUM_BLESS=1`, and look at the new files.

use crate::random;
use image::{Rgb, RgbImage};

#[test]
fn the_golden_pictures_are_drawn_exactly() {
    for (name, seed, scale) in [("perspective", 7, true), ("scale-off", 7, false), ("orthographic", 12, true)]
    {
        let mut stage = random::stage(seed);
        (stage.size, stage.settings.scale) = ([96, 72], scale);
        let pixels = stage.pixels();
        let found = RgbImage::from_fn(96, 72, |x, y| {
            let [blue, green, red, _] = pixels[(y * 96 + x) as usize].to_le_bytes();
            Rgb([red, green, blue])
        });
        let golden = format!("{}/tests/golden/{name}.png", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("CERIUM_BLESS").is_some() {
            found.save(&golden).unwrap();
        }
        if found != image::open(&golden).unwrap().into_rgb8() {
            let kept = format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"));
            found.save(&kept).unwrap();
            panic!("{kept} differs from {golden}");
        }
    }
}
