//! 2D shapes and text, and a row of controls.

use cerium::prelude::*;

fn main() -> Result<()> {
    let mut game = Game::new("Canvas")?;
    let mut sun = vec2(900.0, 220.0);
    game.run(|game| {
        sun += game.input.arrows() * vec2(400.0, -400.0) * game.dt;

        let canvas = &mut game.canvas;
        let size = canvas.size();
        canvas.rect(Vec2::ZERO, size, Pen { fade_to: Some(hex(0xf29e6b)), ..Pen::new(hex(0x27356e)) });
        canvas.circle(sun, 120.0, Pen { blur: 70.0, glow: true, ..Pen::new(ORANGE) });
        canvas.circle(sun, 80.0, YELLOW);
        canvas.triangle([vec2(500.0, size.y), vec2(850.0, 330.0), vec2(1300.0, size.y)], hex(0x3a2d55));
        canvas.line(vec2(850.0, 330.0), vec2(850.0, 260.0), 8.0, WHITE);

        canvas.text(format_args!("{:.1} seconds", game.time), vec2(40.0, 30.0), 56.0, WHITE);
        let style = TextStyle { size: 48.0, align: Align::Centre, wrap: Some(400.0), ..TextStyle::default() };
        let (words, middle) = ("A panel that fits the words in it", vec2(290.0, 330.0));
        let panel = canvas.measure(words, &style) + 60.0;
        canvas.rect(middle - panel / 2.0, panel, Pen { round: 24.0, ..Pen::new(BLACK.with_w(0.4)) });
        canvas.rect(middle - panel / 2.0, panel, Pen { round: 24.0, outline: 4.0, ..Pen::new(WHITE) });
        canvas.text_with(words, middle, &style);

        game.show_controls(&[("←↑↓→", "move the sun"), ("F3", "frame time")]);
        Ok(())
    })
}
