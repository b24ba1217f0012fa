//! A texture: a tapestry, with the image file that it came from, if any.

use std::path::Path;

use cerium_render::{Tapestry, colour};
use glam::{Vec2, Vec4, vec2};

use crate::Result;
use crate::formats::image_file::decode;

/// A decoded image, cut into tiles at every scale.
pub struct Texture {
    /// The name under which a file first gave it.
    pub name: String,
    /// The image file, byte for byte as it came. Empty for a texture made in code.
    pub file: Vec<u8>,
    /// The texels.
    pub tapestry: Tapestry,
}

impl Texture {
    /// Decodes a PNG, JPEG, BMP or TGA file that is in memory.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        let tapestry = decode(name, bytes).map_err(|fault| fault.in_file(Path::new(name)))?;
        Ok(Self { name: name.to_owned(), file: bytes.to_owned(), tapestry })
    }

    /// Paints each texel with the colour that a function gives for its centre, from (0, 0) at the top left
    /// to (1, 1).
    ///
    /// ```
    /// # use cerium_render::colour::*;
    /// let dusk = cerium_scene::Texture::from_fn(1, 64, |uv| BLUE.lerp(ORANGE, uv.y))?;
    /// # cerium_scene::Result::<()>::Ok(())
    /// ```
    pub fn from_fn(width: u32, height: u32, paint: impl Fn(Vec2) -> Vec4 + Sync) -> Result<Self> {
        let size = vec2(width as f32, height as f32);
        let texel = &|x: u32, y: usize| colour::to_bytes(paint((vec2(x as f32, y as f32) + 0.5) / size));
        let tapestry = Tapestry::from_rows(width, height, |y| (0..width).map(move |x| texel(x, y)))?;
        Ok(Self { name: String::new(), file: Vec::new(), tapestry })
    }

    /// A chessboard with so many squares along a side. The top left one has the first colour.
    pub fn checker(squares: u32, first: Vec4, second: Vec4) -> Result<Self> {
        let side = squares.saturating_mul((512 / squares.max(1)).max(4));
        Self::from_fn(side, side, |uv| {
            if (uv * squares as f32).floor().element_sum() % 2.0 == 0.0 { first } else { second }
        })
    }
}

impl AsRef<Tapestry> for Texture {
    fn as_ref(&self) -> &Tapestry {
        &self.tapestry
    }
}
