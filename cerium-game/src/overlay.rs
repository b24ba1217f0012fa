//! The panel of frame time and SPE load. It has a canvas of its own, so a game's marks and font never meet it.

use std::time::{Duration, Instant};

use cerium_core::TaskManager;
use cerium_render::colour::{CYAN, GREEN, RED, WHITE, hex, hexa};
use cerium_render::glam::{Vec2, vec2};
use cerium_render::{Align, Canvas, Pen, Picture, Settings, TextStyle};

use crate::{FRAME_RATE, Result};

/// How often its figures change.
const PERIOD: Duration = Duration::from_millis(250);
/// The frames in its graph, each of which is two units wide.
const FRAMES: usize = 120;
const WIDTH: f32 = 2.0 * FRAMES as f32;
const MARGIN: f32 = 12.0;
const GRAPH_HEIGHT: f32 = 44.0;
const ROW: f32 = 17.0;
/// More SPEs than this get thin bars, without words.
const MOST_ROWS: usize = 16;

pub struct Overlay {
    canvas: Canvas,
    /// The work of the latest frames, in seconds, oldest first.
    history: [f32; FRAMES],
    /// When this period began, and its frames so far.
    period: (Instant, usize),
    /// For each SPE: its busy time when this period began, and its share of the period before.
    spes: Vec<(Duration, f32)>,
    /// Frames a second, and seconds of work for each, in the period before.
    pace: (f32, f32),
}

impl Overlay {
    pub fn new(tasks: &TaskManager) -> Self {
        Self {
            canvas: Canvas::new([1, 1]),
            history: [0.0; FRAMES],
            period: (Instant::now(), 0),
            spes: tasks.busy_times().map(|busy| (busy, 0.0)).collect(),
            pace: (0.0, 0.0),
        }
    }

    /// Notes a frame's `work`, and draws the panel at the top right.
    pub fn draw(
        &mut self,
        tasks: &mut TaskManager,
        settings: &Settings,
        picture: &Picture,
        work: Duration,
    ) -> Result<()> {
        self.note(tasks, work);
        self.canvas.resize([picture.width(), picture.height()]);
        self.canvas.clear();
        self.mark();
        Ok(self.canvas.draw(tasks, settings, picture)?)
    }

    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        Ok(self.canvas.free(tasks)?)
    }

    fn note(&mut self, tasks: &TaskManager, work: Duration) {
        self.history.rotate_left(1);
        self.history[FRAMES - 1] = work.as_secs_f32();
        self.period.1 += 1;
        let (elapsed, frames) = (self.period.0.elapsed(), self.period.1);
        if elapsed >= PERIOD {
            let latest = &self.history[FRAMES.saturating_sub(frames)..];
            self.pace =
                (frames as f32 / elapsed.as_secs_f32(), latest.iter().sum::<f32>() / latest.len() as f32);
            for (spe, busy) in self.spes.iter_mut().zip(tasks.busy_times()) {
                *spe = (busy, (busy - spe.0).div_duration_f32(elapsed).min(1.0));
            }
            self.period = (Instant::now(), 0);
        }
    }

    fn mark(&mut self) {
        let Self { canvas, history, spes, pace: (rate, work), .. } = self;
        let rows_height = ROW * spes.len().min(MOST_ROWS) as f32;
        let corner = vec2(canvas.size().x - WIDTH - 2.0 * MARGIN, 2.0 * MARGIN);
        let panel = vec2(WIDTH, 34.0 + GRAPH_HEIGHT + rows_height) + 2.0 * MARGIN;
        canvas.rect(corner - MARGIN, panel, Pen { round: 8.0, ..Pen::new(hexa(0x0b0e16e0)) });

        let small =
            TextStyle { size: 13.0, colour: hex(0xb8c2d6), align: Align::Left, ..TextStyle::default() };
        let (large, right) =
            (TextStyle { size: 20.0, colour: WHITE, ..small }, TextStyle { align: Align::Right, ..small });
        canvas.text_with(format_args!("{:.2} ms", *work * 1e3), corner + vec2(0.0, 9.0), &large);
        canvas.text_with(format_args!("{rate:.0} frames a second"), corner + vec2(WIDTH, 11.0), &right);

        // The graph's top is all the time that a frame has.
        let graph = corner + vec2(0.0, 26.0);
        canvas.rect(graph, vec2(WIDTH, GRAPH_HEIGHT), hexa(0xffffff14));
        for (index, seconds) in history.iter().enumerate() {
            let share = seconds * FRAME_RATE as f32;
            let bar = vec2(2.0, -GRAPH_HEIGHT * share.min(1.0));
            canvas.rect(
                graph + vec2(2.0 * index as f32, GRAPH_HEIGHT),
                bar,
                if share > 1.0 { RED } else { GREEN },
            );
        }

        let pitch = rows_height / spes.len() as f32;
        for (index, &(_, load)) in spes.iter().enumerate() {
            let row = graph + vec2(0.0, GRAPH_HEIGHT + 8.0 + (index as f32 + 0.5) * pitch);
            let (start, bar) = (row + vec2(52.0, -pitch / 4.0), vec2(WIDTH - 92.0, pitch / 2.0));
            canvas.rect(start, bar, hexa(0xffffff14));
            canvas.rect(start, bar * Vec2::new(load, 1.0), CYAN);
            if spes.len() <= MOST_ROWS {
                canvas.text_with(format_args!("SPE {index}"), row, &small);
                canvas.text_with(format_args!("{:.0}%", load * 100.0), row + vec2(WIDTH, 0.0), &right);
            }
        }
    }
}
