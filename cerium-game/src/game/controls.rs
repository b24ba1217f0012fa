//! A game's controls, shown to the player.

use cerium_render::colour::{WHITE, hex, hexa};
use cerium_render::glam::vec2;
use cerium_render::{Align, Canvas, Pen, TextStyle};

use crate::Game;

/// Lengths, in sizes of the text.
const PADDING: f32 = 0.45;
const GAP: f32 = 1.3;
const HEIGHT: f32 = 2.3;
const KEY_HEIGHT: f32 = 1.5;

impl Game {
    /// Draws a row of keys, and what each does, along the bottom of the canvas. Call it in each step.
    ///
    /// ```no_run
    /// # let mut game = cerium::Game::new("")?;
    /// game.show_controls(&[("←→", "steer"), ("Space", "jump")]);
    /// # cerium::Result::<()>::Ok(())
    /// ```
    pub fn show_controls(&mut self, controls: &[(&str, &str)]) {
        if controls.is_empty() {
            return;
        }
        let (room, canvas) = (self.canvas.size(), &mut self.canvas);
        let width = |canvas: &mut Canvas, text: &str| {
            canvas.measure(text, &TextStyle { size: 1.0, ..TextStyle::default() }).x
        };
        let items = controls
            .iter()
            .map(|(key, action)| width(canvas, key) + width(canvas, action) + 3.0 * PADDING + GAP);
        let whole = items.sum::<f32>();
        // It keeps its share of the picture whatever the canvas's unit, and shrinks if the row is long.
        let size = (16.0 * (room / Canvas::FRAME).min_element()).min(room.x / (whole + GAP));
        let style = TextStyle { size, colour: hex(0xdde3ee), align: Align::Left, ..TextStyle::default() };

        let mut at = vec2((room.x - whole * size) / 2.0, room.y - 0.75 * HEIGHT * size);
        let band = Pen { round: 0.7 * size, ..Pen::new(hexa(0x0b0e16a8)) };
        canvas.rect(at - vec2(0.0, HEIGHT / 2.0) * size, vec2(whole, HEIGHT) * size, band);
        at.x += GAP / 2.0 * size;
        for (key, action) in controls {
            let (corner, cap) = (
                at - vec2(0.0, KEY_HEIGHT / 2.0) * size,
                vec2(width(canvas, key) + 2.0 * PADDING, KEY_HEIGHT) * size,
            );
            canvas.rect(corner, cap, Pen { round: 0.3 * size, colour: hexa(0xffffff38), ..band });
            canvas.text_with(key, at + vec2(PADDING * size, 0.0), &TextStyle { colour: WHITE, ..style });
            at.x += cap.x + PADDING * size;
            canvas.text_with(action, at, &style);
            at.x += (width(canvas, action) + GAP) * size;
        }
    }
}
