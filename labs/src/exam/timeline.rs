//! Timelines of counted costs. Unlike those of a trace, they are the same on every machine.

use std::ops::Range;

use super::image::PAPER;
use super::{Image, Pixel};

pub const EMPTY: Pixel = [44, 48, 60, 0];
pub const BLUE: Pixel = [70, 140, 240, 0];
pub const GREEN: Pixel = [80, 200, 120, 0];
pub const ORANGE: Pixel = [245, 160, 60, 0];

const LANE: usize = 12;

/// Something that occupies a lane for a time.
pub struct Bar {
    pub lane: usize,
    pub time: Range<u64>,
    pub colour: Pixel,
}

/// When the last bar ends.
pub fn end(bars: &[Bar]) -> u64 {
    bars.iter().map(|bar| bar.time.end).max().unwrap_or(0)
}

/// Draws the time from zero to `until` across `width` pixels.
pub fn draw(bars: &[Bar], lanes: usize, until: u64, width: usize) -> Image {
    let height = lanes * LANE;
    let mut image = Image::from_fn(width, height, |_, y| if y % LANE < LANE - 2 { EMPTY } else { PAPER });
    let column = |time: u64| (time.min(until) * (width as u64 - 1) / until) as usize;
    for Bar { lane, time, colour } in bars {
        let (left, right) = (column(time.start), column(time.end));
        for y in lane * LANE..(lane + 1) * LANE - 2 {
            // A column is left out, to part a bar from the next.
            image.pixels[y * width..][left..right.saturating_sub(1).max(left + 1)].fill(*colour);
        }
    }
    image
}
