//! Frames to a looping GIF.

mod palette;

use std::f32::consts::TAU;
use std::io;
use std::path::Path;

use cerium_render::glam::vec2;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use rayon::prelude::*;

use self::palette::{Palette, UNCHANGED};
use crate::{Error, Game, Result};

/// The palette is fitted to about this many pixels from each of this many frames.
const SAMPLED_PIXELS: usize = 1 << 16;
const SAMPLED_FRAMES: u32 = 16;

/// What [`Game::gif`] shows.
#[derive(Clone, Copy, Debug)]
pub struct Film {
    /// The time of the first frame.
    pub start: f64,
    /// How long it lasts before it starts again.
    pub seconds: f64,
    /// Frames a second. Browsers slow down a GIF of more than 50.
    pub rate: u32,
    /// Whether the view goes once round its target meanwhile.
    pub turntable: bool,
}

impl Film {
    /// The most frames that a film has. A longer one has fewer a second.
    pub const MAX_FRAMES: u32 = 10_000;

    /// How many frames it has.
    pub fn frames(&self) -> u32 {
        ((self.seconds * f64::from(self.rate)).round() as u32).clamp(1, Self::MAX_FRAMES)
    }

    /// How far through it a frame is. The frames fill it evenly, so that a loop has no seam.
    fn share(&self, frame: u32) -> f64 {
        f64::from(frame) / f64::from(self.frames())
    }

    /// How long a frame shows, in GIF's hundredths of a second. What rounding takes from one, the next gets.
    fn delay(&self, frame: u32) -> u16 {
        let start = |frame| (self.share(frame) * self.seconds * 100.0).round();
        ((start(frame + 1) - start(frame)) as u16).max(2)
    }
}

impl Game {
    /// Draws a film, and writes it as a GIF that loops. Calls `progress` after each frame.
    pub fn gif(&mut self, file: impl AsRef<Path>, film: Film, mut progress: impl FnMut()) -> Result<()> {
        let failed = |cause| Error::Write { file: file.as_ref().to_owned(), cause };
        let (frames, size @ [width, height]) = (film.frames(), self.size().map(|side| side as usize));
        self.camera()?;
        let (own_view, [red, green, blue]) = (self.view, self.settings.background);
        let turning = film.turntable.then(|| self.orbiting_view()).transpose()?;
        let draw = |game: &mut Self, frame| {
            if let Some(mut view) = turning {
                view.orbit(vec2(-TAU * film.share(frame) as f32, 0.0));
                game.view = Some(view);
            }
            let drawn = game.draw(film.start + film.seconds * film.share(frame));
            game.view = own_view;
            drawn
        };

        let (mut samples, background) = (Vec::new(), u32::from_be_bytes([0, red, green, blue]));
        for frame in (0..frames).step_by(frames.div_ceil(SAMPLED_FRAMES) as usize) {
            draw(self, frame)?;
            let shown = self.pixels()?.iter().filter(|&&pixel| pixel != background);
            samples.extend(shown.clone().step_by(shown.count() / SAMPLED_PIXELS + 1));
        }
        let palette = Palette::fit(samples, background);

        // Compressing a frame is one thread's work, so there is a frame at hand for each, and the one before.
        let batch = rayon::current_num_threads().min(8) * 2;
        let mut pictures = vec![vec![UNCHANGED; width * height]; 1 + batch];
        let mut packed = Vec::new();
        for first in (0..frames).step_by(batch) {
            let count = batch.min((frames - first) as usize);
            for (frame, picture) in (first..).zip(&mut pictures[1..=count]) {
                draw(self, frame)?;
                let rows = self.pixels()?.par_chunks(width).zip(picture.par_chunks_mut(width));
                rows.enumerate().for_each(|(y, (pixels, indices))| palette.row(y, pixels, indices));
                progress();
            }
            packed.par_extend(pictures[..=count].par_windows(2).map(|pair| change(&pair[0], &pair[1], size)));
            pictures.swap(0, count);
        }

        let write = |file: &mut dyn io::Write| {
            let mut encoder = Encoder::new(file, width as u16, height as u16, &palette.bytes())?;
            encoder.set_repeat(Repeat::Infinite)?;
            for (number, frame) in (0..).zip(packed) {
                encoder.write_lzw_pre_encoded_frame(&Frame { delay: film.delay(number), ..frame })?;
            }
            encoder.into_inner().map(drop)
        };
        cerium_scene::write_whole(file.as_ref(), |file| write(file).map_err(io::Error::other)).map_err(failed)
    }
}

/// The least rectangle that turns one picture into the next, compressed.
fn change(before: &[u8], after: &[u8], [width, height]: [usize; 2]) -> Frame<'static> {
    let row = |y: usize| (&before[y * width..][..width], &after[y * width..][..width]);
    let changed: Vec<usize> = (0..height).filter(|&y| row(y).0 != row(y).1).collect();
    let pairs = |y: usize| row(y).0.iter().zip(row(y).1);
    let left = changed.iter().filter_map(|&y| pairs(y).position(|(old, new)| old != new)).min().unwrap_or(0);
    let right =
        changed.iter().filter_map(|&y| pairs(y).rposition(|(old, new)| old != new)).max().unwrap_or(0);
    let (top, bottom) = (*changed.first().unwrap_or(&0), *changed.last().unwrap_or(&0));

    let mut indices = Vec::with_capacity((right + 1 - left) * (bottom + 1 - top));
    for (old, new) in (top..=bottom).map(row) {
        // A few pixels that happen to stay, among many that change, compress better as they are.
        for (old, new) in old[left..=right].chunks(32).zip(new[left..=right].chunks(32)) {
            indices.extend_from_slice(if old == new { &[UNCHANGED; 32][..new.len()] } else { new });
        }
    }
    let mut frame = Frame {
        left: left as u16,
        top: top as u16,
        width: (right + 1 - left) as u16,
        height: (bottom + 1 - top) as u16,
        dispose: DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        buffer: indices.into(),
        ..Frame::default()
    };
    frame.make_lzw_pre_encoded();
    frame
}
