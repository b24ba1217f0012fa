//! The words and gauges over the arena. Places count from the middle of the picture, where the arena's is.

use std::fmt::Display;

use cerium::prelude::*;

use super::ARENA;
use super::art::{Hue, ICE};
use super::rules::{CHAIN_SECONDS, Ending, GEMS_A_POWER, Round};
use super::ship::MOST_POWER;
use super::waves::WAVES;

const PALE: Vec4 = hex(0xa9b8dc);
const GOLD: Vec4 = hex(0xffd36b);
const ROSE: Vec4 = Hue::Rose.colour();
const TRACK: Vec4 = hexa(0xffffff28);

pub fn title(canvas: &mut Canvas, age: f32, best: u32) {
    let shown = ramp(0.0, 0.8, age);
    heading(canvas, "PERIHELION", -170.0, 112.0, ICE, shown);
    write(
        canvas,
        "THREE WAVES STAND BETWEEN YOU AND THE CROWN",
        vec2(0.0, -78.0),
        18.0,
        PALE.with_w(shown),
        Align::Centre,
    );
    prompt(canvas, "PRESS SPACE", 230.0, age);
    if best > 0 {
        write(canvas, format_args!("BEST {best}"), vec2(0.0, 272.0), 18.0, GOLD, Align::Centre);
    }
    crop(canvas);
}

pub fn status(canvas: &mut Canvas, round: &Round, is_paused: bool) {
    let middle = canvas.size() / 2.0;
    let shade = Pen { fade_to: Some(CLEAR), ..Pen::new(BLACK.with_w(0.7)) };
    canvas.rect(middle - Canvas::FRAME / 2.0, vec2(Canvas::FRAME.x, 110.0), shade);
    write(canvas, format_args!("{:07}", round.score), vec2(-612.0, -322.0), 34.0, WHITE, Align::Left);
    write(
        canvas,
        format_args!("BEST {:07}", round.best.max(round.score)),
        vec2(-610.0, -291.0),
        13.0,
        PALE,
        Align::Left,
    );
    if round.multiplier() > 1 {
        write(canvas, format_args!("×{}", round.multiplier()), vec2(-400.0, -326.0), 26.0, GOLD, Align::Left);
        gauge(canvas, vec2(-399.0, -308.0), vec2(40.0, 3.0), round.chain.1 / CHAIN_SECONDS, GOLD);
    }

    for (label, y) in [("SHIPS", -330.0), ("NOVAS", -305.0), ("GUNS", -281.0)] {
        write(canvas, label, vec2(612.0, y), 13.0, PALE, Align::Right);
    }
    for place in 0..round.ships {
        let at = middle + vec2(536.0 - 24.0 * place as f32, -330.0);
        for wing in [-8.0, 8.0] {
            canvas.triangle(
                [at + vec2(10.0, 0.0), at + vec2(-9.0, wing), at - vec2(4.0, 0.0)],
                if wing < 0.0 { WHITE } else { ICE },
            );
        }
    }
    for place in 0..round.novas {
        canvas.circle(
            middle + vec2(537.0 - 24.0 * place as f32, -305.0),
            8.0,
            Pen { outline: 2.5, ..Pen::new(ICE) },
        );
    }
    for level in 0..MOST_POWER {
        let share = round.gems as f32 / GEMS_A_POWER as f32 - level as f32;
        gauge(canvas, vec2(456.0 + 31.0 * level as f32, -284.0), vec2(27.0, 6.0), share, hex(0x3cf0c0));
    }

    if let Some(health) = round.boss_health {
        write(canvas, "THE CROWN", vec2(0.0, -334.0), 14.0, WHITE, Align::Centre);
        gauge(canvas, vec2(-260.0, -319.0), vec2(520.0, 8.0), health * ramp(1.5, 4.0, round.wave_time), ROSE);
    }
    if is_paused {
        heading(canvas, "PAUSED", -20.0, 64.0, ICE, 1.0);
    } else {
        banner(canvas, round);
    }
    crop(canvas);
}

/// Names each wave as it begins.
fn banner(canvas: &mut Canvas, round: &Round) {
    let shown = ramp(0.0, 0.3, round.wave_time) * ramp(2.4, 1.9, round.wave_time);
    if shown == 0.0 {
        return;
    }
    let wave = WAVES.get(round.wave);
    match wave {
        Some(_) => heading(canvas, format_args!("WAVE {}", round.wave + 1), -150.0, 56.0, ICE, shown),
        None => heading(canvas, "WARNING", -150.0, 56.0, ROSE, shown),
    }
    let name = wave.map_or("The Crown is here", |wave| wave.name);
    write(canvas, name, vec2(0.0, -92.0), 22.0, PALE.with_w(shown), Align::Centre);
}

pub fn results(canvas: &mut Canvas, round: &Round, ending: Ending, age: f32) {
    let shown = ramp(0.6, 1.4, age);
    let (words, colour) = if ending == Ending::Victory { ("VICTORY", GOLD) } else { ("GAME OVER", ROSE) };
    let size = vec2(canvas.size().x, 350.0 * shown);
    canvas.rect((canvas.size() - size) / 2.0, size, hex(0x04050e).with_w(0.72 * shown));
    heading(canvas, words, -85.0, 88.0, colour, shown);
    let counted = (round.score as f32 * ramp(1.0, 2.2, age)) as u32;
    write(canvas, format_args!("{counted:07}"), vec2(0.0, 20.0), 48.0, WHITE.with_w(shown), Align::Centre);
    if age > 2.2 {
        if round.score > round.best {
            write(canvas, "A NEW BEST", vec2(0.0, 66.0), 18.0, GOLD, Align::Centre);
        }
        prompt(canvas, "PRESS SPACE", 128.0, age - 2.2);
    }
    crop(canvas);
}

/// Points, at a place in the arena.
pub fn points(canvas: &mut Canvas, at: Vec2, points: u32, shown: f32) {
    let at = at / ARENA * vec2(0.5, -0.5) * Canvas::FRAME;
    write(canvas, points, at, if points < 2000 { 15.0 } else { 24.0 }, GOLD.with_w(shown), Align::Centre);
}

/// Whitens the whole picture.
pub fn glare(canvas: &mut Canvas, strength: f32) {
    if strength > 0.02 {
        canvas.rect(
            Vec2::ZERO,
            canvas.size(),
            Pen { glow: true, ..Pen::new(hex(0xffe8e0).with_w(strength)) },
        );
    }
}

/// Hides what lies beyond the arena, in a picture of another shape.
fn crop(canvas: &mut Canvas) {
    let (size, spare) = (canvas.size(), (canvas.size() - Canvas::FRAME) / 2.0);
    for bar in
        [vec2(spare.x, size.y), vec2(size.x, spare.y)].into_iter().filter(|bar| bar.min_element() > 0.5)
    {
        canvas.rect(Vec2::ZERO, bar, BLACK);
        canvas.rect(size, -bar, BLACK);
    }
}

fn write(canvas: &mut Canvas, text: impl Display, at: Vec2, size: f32, colour: Vec4, align: Align) {
    let shadow = Some(BLACK.with_w(0.6 * colour.w));
    let style =
        TextStyle { size, colour, align, spacing: 0.1, shadow, bold: size < 30.0, ..TextStyle::default() };
    canvas.text_with(text, canvas.size() / 2.0 + at, &style);
}

/// Large white words in a glow, over a rule.
fn heading(canvas: &mut Canvas, text: impl Display + Copy, y: f32, size: f32, colour: Vec4, shown: f32) {
    let style = TextStyle {
        size,
        colour: WHITE.with_w(shown),
        align: Align::Centre,
        spacing: 0.22,
        ..TextStyle::default()
    };
    let (at, half) = (canvas.size() / 2.0 + vec2(0.0, y), canvas.measure(text, &style) * vec2(0.5, 0.25));
    let haze = Pen { blur: 0.5 * size, round: size, glow: true, ..Pen::new(colour.with_w(0.22 * shown)) };
    canvas.rect(at - half, 2.0 * half, haze);
    canvas.text_with(text, at, &TextStyle { shadow: Some(colour.with_w(shown)), ..style });
    let (under, rule) = (
        at + vec2(0.0, 0.6 * size),
        Pen { fade_to: Some(CLEAR), glow: true, ..Pen::new(colour.with_w(shown)) },
    );
    for side in [-1.2, 1.2] {
        canvas.line(under + vec2(side, 0.0), under + vec2(side * half.x * shown, 0.0), 2.0, rule);
    }
}

fn prompt(canvas: &mut Canvas, text: &str, y: f32, age: f32) {
    write(canvas, text, vec2(0.0, y), 22.0, WHITE.with_w(0.8 - 0.2 * libm::cosf(age * 4.0)), Align::Centre);
}

fn gauge(canvas: &mut Canvas, corner: Vec2, size: Vec2, share: f32, colour: Vec4) {
    let (corner, pen) = (canvas.size() / 2.0 + corner, Pen { round: size.y, ..Pen::new(colour) });
    canvas.rect(corner, size, Pen { colour: TRACK, ..pen });
    canvas.rect(corner, size * vec2(share.clamp(0.0, 1.0), 1.0), pen);
}
