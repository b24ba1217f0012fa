//! A paint, with what one draw and one pass add to it.

use super::gradients;
use crate::paint::Paint;
use bytemuck::{Pod, Zeroable};

/// A cut-out's share of a shadow: that of a face which the light meets at a slant.
pub const SHEER_SHARE: i32 = 0xd0 << 24;

/// What a pack's polygons are painted with.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Brush {
    pub paint: Paint,
    pub material: u32,
    pub draw: i32,
    pub tints: usize,
    /// A cut-out needs its alpha, so all its pixels have this share of a shadow, in the top byte.
    pub share: i32,
    /// How many pixels in a row share one run of its pixel shader.
    pub width: u32,
}

impl Brush {
    /// For a paint that has no tints, shader or shadow.
    pub fn plain(paint: Paint) -> Self {
        Self { paint, material: u32::MAX, width: 1, ..Self::zeroed() }
    }

    /// How many gradients its polygons have.
    #[inline(always)]
    pub fn gradients(&self) -> usize {
        if self.paint.has_pixel_shader() { gradients::GRADIENTS } else { gradients::TINT + self.tints }
    }

    /// Mixes a light into the paint, so that it need not be interpolated.
    #[inline(always)]
    pub fn dim(&mut self, light: f32) {
        self.paint.tint[..3].iter_mut().for_each(|channel| *channel = (f32::from(*channel) * light) as i16);
        self.tints = 0;
    }
}
