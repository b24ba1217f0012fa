//! A 2D game's sprites: cells of a sheet, scaled, turned, flipped and tinted.

use cerium::prelude::*;

fn main() -> Result<()> {
    let mut game = Game::new("Sprites")?;
    game.settings.background = [24, 28, 48];
    game.canvas.set_frame(Some(vec2(320.0, 180.0)));

    // Four cells side by side, in which a fish beats its tail. `Texture::from_bytes` would read a sheet from a file.
    let sheet = Sprite::new(&Texture::from_fn(64, 16, |uv| {
        let (cell, at) = ((uv.x * 4.0).floor(), vec2((uv.x * 4.0).fract(), uv.y) - 0.5);
        let is_body = ((at - vec2(0.12, 0.0)) * vec2(1.0, 1.5)).length() < 0.36;
        let is_tail = at.x > -0.45 && at.y.abs() < (-0.1 - at.x) * (0.5 + 0.2 * cell);
        let is_eye = at.distance(vec2(0.28, -0.09)) < 0.05;
        if (is_body || is_tail) && !is_eye { WHITE } else { CLEAR }
    })?);

    game.run(|game| {
        let (canvas, fish) = (&mut game.canvas, sheet.cell((game.time * 8.0) as usize, [4, 1]));
        canvas.sprite(&sheet, vec2(160.0, 30.0));
        let large =
            SpriteStyle { scale: Vec2::splat(4.0), filter: Filter::Nearest, ..SpriteStyle::default() };
        let styles = [
            SpriteStyle { tint: YELLOW, ..large },
            SpriteStyle { tint: PINK, flip_x: true, ..large },
            SpriteStyle { tint: GREEN, turn: game.time, ..large },
            SpriteStyle { tint: CYAN.with_w(0.5), filter: Filter::Bilinear, ..large },
        ];
        for (index, style) in styles.iter().enumerate() {
            canvas.sprite_with(&fish, vec2(46.0 + 76.0 * index as f32, 105.0), style);
        }
        Ok(())
    })
}
