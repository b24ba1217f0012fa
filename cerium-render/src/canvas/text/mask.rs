//! How much of each pixel a glyph covers.

use crate::canvas::atlas::Extent;
use crate::tapestry::TILE;
use glam::Vec2;

/// A glyph is cut off this many sizes from where it starts.
pub const REACH: f32 = 4.0;

#[derive(Default)]
pub struct Mask {
    /// The first pixel, from where the glyph's baseline starts, with y down.
    pub corner: Vec2,
    pub size: [usize; 2],
    /// Row by row, from zero to one.
    pub cover: Vec<f32>,
}

impl Mask {
    /// Makes it blank, and large enough for all that lies between two corners of a glyph of `size`.
    pub fn reset(&mut self, [from, to]: [Vec2; 2], size: f32) {
        let reach = Vec2::splat(REACH * size);
        self.corner = from.max(-reach).floor();
        self.size = (to.min(reach).ceil() - self.corner).to_array().map(|side| side as usize);
        self.cover.clear();
        self.cover.resize(self.size[0] * self.size[1], 0.0);
    }

    /// Drags the ink to the right by `width` pixels.
    pub fn smear(&mut self, width: f32) {
        for row in self.cover.chunks_exact_mut(self.size[0].max(1)) {
            for x in (0..row.len()).rev() {
                let steps = 1..=(width.ceil() as usize).min(x);
                let dragged = steps.map(|step| row[x - step] * (width - (step - 1) as f32).min(1.0));
                row[x] += dragged.sum::<f32>();
            }
        }
    }

    /// Adds it to `texels` as tiles of white.
    pub fn weave(&self, texels: &mut Vec<i32>) -> Extent {
        let (start, [across, down]) = (texels.len(), self.size.map(|side| side.div_ceil(TILE)));
        texels.resize(start + across * down * TILE * TILE, 0);
        for (y, row) in self.cover.chunks_exact(self.size[0].max(1)).enumerate() {
            for (x, cover) in row.iter().enumerate() {
                let place = ((y / TILE * across + x / TILE) * TILE + y % TILE) * TILE + x % TILE;
                texels[start + place] = i32::from_le_bytes([(cover * 255.0 + 0.5) as u8; 4]);
            }
        }
        Extent {
            corner: self.corner.to_array().map(|place| place as i16),
            size: self.size.map(|side| side as u16),
        }
    }
}
