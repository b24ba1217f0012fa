//! What texture scale gains: the work in a frame with it and without, side by side.

use cerium::prelude::*;

const PANEL: Vec2 = vec2(330.0, 128.0);

#[derive(Default)]
pub struct Gain {
    /// Milliseconds with scale off, and with it on.
    work: [Option<f32>; 2],
    /// The next figure is partly from before the switch.
    is_mixed: bool,
    is_shown: bool,
}

impl Gain {
    /// Figures from different places do not compare.
    pub fn forget(&mut self) {
        self.work = [None; 2];
    }

    /// Keeps measuring, and shows the figures from the first switch on.
    pub fn show(&mut self, game: &mut Game) {
        if let Some(work) = game.input.work().filter(|_| !game.input.pressed(Key::S))
            && !std::mem::take(&mut self.is_mixed)
        {
            self.work[usize::from(game.settings.scale)] = Some(work);
        }
        if game.input.pressed(Key::S) {
            (self.is_shown, self.is_mixed) = (true, true);
        }
        if self.is_shown {
            self.draw(&mut game.canvas, game.settings.scale);
        }
    }

    fn draw(&self, canvas: &mut Canvas, scale: bool) {
        let corner = vec2(canvas.size().x - PANEL.x - 32.0, 32.0);
        canvas.rect(corner, PANEL, Pen { round: 12.0, ..Pen::new(hexa(0x0b0e16d0)) });
        let longest = self.work.iter().flatten().fold(0.01, |longest, &work| work.max(longest));
        for (on, name, colour, y) in
            [(true, "scale on", hex(0x5cd890), 30.0), (false, "scale off", hex(0xff9850), 62.0)]
        {
            let colour = colour.with_w(if on == scale { 1.0 } else { 0.45 });
            let style = TextStyle { size: 16.0, colour, align: Align::Left, ..TextStyle::default() };
            canvas.text_with(name, corner + vec2(18.0, y), &style);
            if let Some(work) = self.work[usize::from(on)] {
                let bar = vec2(130.0 * work / longest, 12.0);
                canvas.rect(corner + vec2(102.0, y - 6.0), bar, Pen { round: 4.0, ..Pen::new(colour) });
                let right = TextStyle { align: Align::Right, ..style };
                canvas.text_with(format_args!("{work:.1} ms"), corner + vec2(PANEL.x - 18.0, y), &right);
            }
        }
        let (at, style) = (
            corner + vec2(PANEL.x / 2.0, 100.0),
            TextStyle { size: 19.0, align: Align::Centre, ..TextStyle::default() },
        );
        match self.work {
            [Some(off), Some(on)] => {
                canvas.text_with(format_args!("{:.2} times as fast with scale", off / on), at, &style)
            }
            _ => canvas.text_with("Press S to compare", at, &style),
        };
    }
}
