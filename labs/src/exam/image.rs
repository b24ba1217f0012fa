//! Pictures, to compare and to show.

use std::path::Path;
use std::{fs, io};

/// Red, green, blue, and a spare byte that no check looks at.
pub type Pixel = [u8; 4];

/// What lies between and behind the parts of a picture.
pub(crate) const PAPER: Pixel = [24, 26, 34, 0];
const GAP: usize = 8;

/// A picture in the PPE's own memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// In pixels.
    pub width: usize,
    /// In pixels.
    pub height: usize,
    /// Row by row from the top.
    pub pixels: Vec<Pixel>,
}

impl Image {
    /// A copy of whole rows of pixels.
    pub fn new(width: usize, pixels: &[Pixel]) -> Self {
        Self { width, height: pixels.len() / width, pixels: pixels.to_vec() }
    }

    /// The picture whose pixels `colour` gives, by column and row.
    pub fn from_fn(width: usize, height: usize, mut colour: impl FnMut(usize, usize) -> Pixel) -> Self {
        let pixels = (0..width * height).map(|index| colour(index % width, index / width)).collect();
        Self { width, height, pixels }
    }

    /// The pixel in column `x` of row `y`.
    pub fn at(&self, x: usize, y: usize) -> Pixel {
        self.pixels[y * self.width + x]
    }

    /// The picture with each pixel changed.
    pub fn map(&self, change: impl FnMut(Pixel) -> Pixel) -> Self {
        Self { pixels: self.pixels.iter().copied().map(change).collect(), ..*self }
    }

    /// The picture with each pixel as a square of this side.
    pub fn zoomed(&self, zoom: usize) -> Self {
        Self::from_fn(self.width * zoom, self.height * zoom, |x, y| self.at(x / zoom, y / zoom))
    }

    /// Pictures side by side.
    pub fn row(parts: &[Self]) -> Self {
        Self::lay_out(parts, |part| [part.width + GAP, 0])
    }

    /// Pictures one under another.
    pub fn column(parts: &[Self]) -> Self {
        Self::lay_out(parts, |part| [0, part.height + GAP])
    }

    fn lay_out(parts: &[Self], advance: fn(&Self) -> [usize; 2]) -> Self {
        let (mut corners, [mut x, mut y], [mut width, mut height]) = (Vec::new(), [0; 2], [0; 2]);
        for part in parts {
            corners.push([x, y]);
            (width, height) = (width.max(x + part.width), height.max(y + part.height));
            (x, y) = (x + advance(part)[0], y + advance(part)[1]);
        }
        let mut whole = Self { width, height, pixels: vec![PAPER; width * height] };
        for (part, [left, top]) in parts.iter().zip(corners) {
            for (y, row) in part.pixels.chunks(part.width).enumerate() {
                whole.pixels[(top + y) * width + left..][..part.width].copy_from_slice(row);
            }
        }
        whole
    }

    pub(super) fn save(&self, file: &Path) -> io::Result<()> {
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let rgb = Vec::from_iter(self.pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]));
        encoder.write_header()?.write_image_data(&rgb)?;
        fs::write(file, png).map_err(|error| io::Error::other(format!("{}: {error}", file.display())))
    }
}
