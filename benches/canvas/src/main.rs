//! Times whole frames of a 2D game, beside tiny-skia. Start it with `benches/run canvas`.

use std::time::{Duration, Instant};

use cerium::prelude::*;
use cerium::tasks::Config;
use tiny_skia::{FillRule, FilterQuality, PathBuilder, Pixmap, PixmapPaint};

const SIZE: [u32; 2] = [1920, 1080];
/// The side of a sprite, and the width of a circle.
const SIDE: u32 = 32;
const HALF: f32 = SIDE as f32 / 2.0;
const TINTS: [Vec4; 4] = [RED, GREEN, CYAN, YELLOW];

#[derive(Clone, Copy, Debug)]
enum Case {
    /// On whole pixels.
    Sprites,
    /// Between pixels, and so filtered.
    Sliding,
    Turned,
    Circles,
    /// In lines of ten, at size 20.
    Letters,
}

/// Where each mark is, and how it is turned.
fn places(count: usize) -> Vec<(Vec2, f32)> {
    let (random, [width, height]) = (&mut Random::new(1), SIZE.map(|side| side as f32));
    Vec::from_iter(
        (0..count)
            .map(|_| (vec2(random.range(0.0..width), random.range(0.0..height)), random.range(0.1..6.0))),
    )
}

fn median_ms(rounds: usize, mut frame: impl FnMut()) -> f64 {
    let mut times = Vec::from_iter((0..rounds).map(|_| {
        let start = Instant::now();
        frame();
        start.elapsed()
    }));
    times.sort();
    times[rounds / 2].as_secs_f64() * 1e3
}

/// A frame's time, and its mean brightness.
fn in_cerium(case: Case, textures: &[Texture], places: &[(Vec2, f32)], workers: usize) -> Result<(f64, f64)> {
    let tasks = Config { workers, ..Config::default() };
    let mut game = Game::with("", Options { size: SIZE, headless: true, tasks, ..Options::default() })?;
    game.canvas.set_frame(None);
    let sprites = Vec::from_iter(textures.iter().map(Sprite::new));
    let mut step = |game: &mut Game| {
        for (index, &(at, turn)) in places.iter().enumerate() {
            let (canvas, sprite) = (&mut game.canvas, &sprites[index % 4]);
            match case {
                Case::Sprites => canvas.sprite(sprite, at.floor()),
                Case::Sliding => canvas.sprite(sprite, at),
                Case::Turned => {
                    canvas.sprite_with(sprite, at, &SpriteStyle { turn, ..SpriteStyle::default() })
                }
                Case::Circles => canvas.circle(at, HALF, TINTS[index % 4]),
                Case::Letters if index % 10 == 0 => {
                    canvas.text(format_args!("Score{index:05}"), at, 20.0, WHITE)
                }
                Case::Letters => {}
            }
        }
        Ok(())
    };
    let time = median_ms(31, || game.advance(Duration::from_nanos(16_666_667), &mut step).expect("a frame"));
    Ok((time, mean(game.pixels()?.iter().map(|pixel| (pixel >> 8) as u8))))
}

/// It has no text.
fn in_tiny_skia(case: Case, textures: &[Texture], places: &[(Vec2, f32)]) -> Option<(f64, f64)> {
    let sprites = Vec::from_iter(textures.iter().flat_map(|texture| {
        let (mut sprite, rgba) = (Pixmap::new(SIDE, SIDE)?, texture.tapestry.to_rgba());
        for (texel, &[red, green, blue, alpha]) in sprite.pixels_mut().iter_mut().zip(rgba.as_chunks().0) {
            *texel = tiny_skia::ColorU8::from_rgba(red, green, blue, alpha).premultiply();
        }
        Some(sprite)
    }));
    let (mut picture, circle) = (Pixmap::new(SIZE[0], SIZE[1])?, PathBuilder::from_circle(0.0, 0.0, HALF)?);
    let (bilinear, corner) =
        (PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() }, -HALF as i32);
    let time = (!matches!(case, Case::Letters)).then(|| {
        median_ms(3, || {
            picture.fill(tiny_skia::Color::BLACK);
            for (index, &(at, turn)) in places.iter().enumerate() {
                let (sprite, moved) =
                    (sprites[index % 4].as_ref(), tiny_skia::Transform::from_translate(at.x, at.y));
                match case {
                    Case::Sprites => {
                        let [x, y] = at.to_array().map(|place| place as i32 + corner);
                        picture.draw_pixmap(x, y, sprite, &PixmapPaint::default(), Default::default(), None);
                    }
                    Case::Sliding => picture.draw_pixmap(corner, corner, sprite, &bilinear, moved, None),
                    Case::Turned => picture.draw_pixmap(
                        corner,
                        corner,
                        sprite,
                        &bilinear,
                        moved.pre_rotate(turn.to_degrees()),
                        None,
                    ),
                    _ => {
                        let ([red, green, blue, alpha], mut paint) =
                            (cerium::render::colour::to_bytes(TINTS[index % 4]), tiny_skia::Paint::default());
                        paint.set_color_rgba8(red, green, blue, alpha);
                        picture.fill_path(&circle, &paint, FillRule::Winding, moved, None);
                    }
                }
            }
        })
    })?;
    Some((time, mean(picture.pixels().iter().map(|pixel| pixel.green()))))
}

fn mean(greens: impl Iterator<Item = u8>) -> f64 {
    greens.map(f64::from).sum::<f64>() / f64::from(SIZE[0] * SIZE[1])
}

fn main() -> Result<()> {
    let count = std::env::args().nth(1).map_or(Ok(10_000), |count| count.parse());
    let places =
        places(count.map_err(|_| cerium::Error::Option("usage: benches/run canvas [MARKS]".into()))?);
    let ball = |tint: Vec4| {
        Texture::from_fn(SIDE, SIDE, |uv| WHITE.lerp(tint, uv.y).with_w(ramp(0.48, 0.3, (uv - 0.5).length())))
    };
    let (textures, cores) =
        (TINTS.into_iter().map(ball).collect::<Result<Vec<_>, _>>()?, Config::default().workers);
    println!("{} marks at 1920x1080, in ms a frame", places.len());
    println!("{:<9}{:>9}{:>9}{:>11}", "case", format!("{cores} SPEs"), "1 SPE", "tiny-skia");
    for case in [Case::Sprites, Case::Sliding, Case::Turned, Case::Circles, Case::Letters] {
        let ((all, ours), (one, _)) =
            (in_cerium(case, &textures, &places, cores)?, in_cerium(case, &textures, &places, 1)?);
        print!("{:<9}{all:>9.2}{one:>9.2}", format!("{case:?}").to_lowercase());
        if let Some((time, theirs)) = in_tiny_skia(case, &textures, &places) {
            assert!((ours - theirs).abs() < 1.5, "the mean green is {ours} here, and {theirs} in tiny-skia");
            print!("{time:>11.2}");
        }
        println!();
    }
    Ok(())
}
