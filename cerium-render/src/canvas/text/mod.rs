//! Text: characters are set in `lines`, and each glyph is drawn once into a `mask` and kept in the atlas.
//!
//! Glyphs come from a `font` file, or from the `strokes` of the built-in `alphabet`.

mod alphabet;
mod font;
mod kerning;
mod lines;
mod mask;
mod strokes;

pub use font::Font;

use super::atlas::Key;
use super::mark::{Image, Ink, Plate};
use super::{Align, Canvas};
use crate::Filter;
use crate::colour::WHITE;
use crate::tapestry::TILE;
use glam::{Vec2, Vec4, vec2};
use lines::Lines;
use mask::Mask;
use std::fmt::Display;

/// Larger text is drawn at this many pixels and stretched, so that a glyph takes about a megabyte at most.
const LARGEST: f32 = 512.0;
/// Sizes and places are rounded to this share of a pixel.
const QUARTERS: f32 = 4.0;
/// How far the baseline lies under the middle of its line, in sizes. It centres capitals and kanji alike.
const BASELINE: f32 = 0.36;

/// The options of [`Canvas::text_with`].
#[derive(Clone, Copy, Debug)]
pub struct TextStyle<'a> {
    /// The side of the font's em square. Capitals are about 0.7 of it high.
    pub size: f32,
    /// Its colour and alpha.
    pub colour: Vec4,
    /// Which point of the text stands at its place. The default is its top left.
    pub align: Align,
    /// Replaces [`Canvas::font`].
    pub font: Option<&'a Font>,
    /// Makes its strokes thicker.
    pub bold: bool,
    /// More room between characters, in sizes.
    pub spacing: f32,
    /// From one line to the next, in sizes.
    pub line_height: f32,
    /// Breaks lines that would be wider, at spaces or between Japanese characters.
    pub wrap: Option<f32>,
    /// The colour of a copy just under it, which keeps it clear on any picture.
    pub shadow: Option<Vec4>,
}

impl Default for TextStyle<'_> {
    fn default() -> Self {
        Self {
            size: 24.0,
            colour: WHITE,
            align: Align::TopLeft,
            font: None,
            bold: false,
            spacing: 0.0,
            line_height: 1.25,
            wrap: None,
            shadow: None,
        }
    }
}

/// Room to work in, kept so that a steady frame allocates nothing.
#[derive(Default)]
pub struct Typesetter {
    lines: Lines,
    mask: Mask,
}

/// Text. It may be anything that prints, and `format_args!` allocates nothing. `\n` starts a new line.
impl Canvas {
    /// Text, from its top left corner.
    pub fn text(&mut self, text: impl Display, at: Vec2, size: f32, colour: Vec4) {
        self.write(&text, at, &TextStyle { size, colour, ..TextStyle::default() });
    }

    /// Text that is aligned, wrapped, bold, or in another font.
    pub fn text_with(&mut self, text: impl Display, at: Vec2, style: &TextStyle) {
        self.write(&text, at, style);
    }

    /// The width and height that [`text_with`](Self::text_with) would take.
    pub fn measure(&mut self, text: impl Display, style: &TextStyle) -> Vec2 {
        self.typesetter.lines.set(&text, &TextStyle { font: style.font.or(self.font.as_ref()), ..*style })
    }

    fn write(&mut self, text: &dyn Display, at: Vec2, style: &TextStyle) {
        let font = style.font.or(self.font.as_ref()).cloned();
        let (style, mut lines) =
            (&TextStyle { font: font.as_ref(), ..*style }, std::mem::take(&mut self.typesetter.lines));
        let (shares, height) = (style.align.shares(), lines.set(text, style).y);
        let drop = vec2(0.0, (style.size * self.scale / 16.0).round().max(1.0));
        for (colour, shift) in
            style.shadow.map(|shadow| (shadow, drop)).into_iter().chain([(style.colour, Vec2::ZERO)])
        {
            let ink = Ink::new(colour, false);
            for (row, (letters, width)) in lines.iter().enumerate() {
                let baseline = ((row as f32 + 0.5) * style.line_height + BASELINE) * style.size;
                let start = at + vec2(0.0, baseline) - vec2(width, height) * shares;
                for letter in letters {
                    self.glyph(letter.glyph, (start + vec2(letter.x, 0.0)) * self.scale + shift, style, ink);
                }
            }
        }
        self.typesetter.lines = lines;
    }

    /// One glyph, whose baseline starts at the pixel `at`.
    fn glyph(&mut self, glyph: u32, at: Vec2, style: &TextStyle, ink: Ink) {
        let wanted = style.size * self.scale;
        let size = (wanted.min(LARGEST) * QUARTERS + 0.5) as u16;
        if size == 0 || self.bounds(at - mask::REACH * wanted, at + mask::REACH * wanted).is_none() {
            return;
        }
        let x = (at.x * QUARTERS).round() / QUARTERS;
        let (pixel, shift) = (vec2(x.floor(), at.y.round()), x - x.floor());
        let (font, bold, mask) = (style.font, style.bold, &mut self.typesetter.mask);
        let key = Key::Glyph { font: font.map(Font::id), glyph, size, shift: (shift * QUARTERS) as u8, bold };
        let item = self.atlas.item(key, |texels| {
            let size = f32::from(size) / QUARTERS;
            match font {
                Some(font) => font.draw(glyph, size, shift, bold, mask),
                None => strokes::draw(glyph, size, shift, bold, mask),
            }
            mask.weave(texels)
        });

        let (zoom, [width, height]) = ((wanted / LARGEST).max(1.0), item.extent.size);
        let (corner, middle) =
            (Vec2::from(item.extent.corner.map(f32::from)), vec2(width.into(), height.into()) / 2.0);
        let plate = Plate { centre: pixel + (corner + middle) * zoom, axis: Vec2::X, half: middle * zoom };
        if let Some(bounds) = self.image_bounds(&plate) {
            let image = Image {
                first_tile: item.first_tile,
                tiles_across: usize::from(width).div_ceil(TILE) as i32,
                limits: [[0; 2], [width - 1, height - 1]],
                middle,
                step: Vec2::splat(1.0 / zoom),
            };
            self.image(bounds, plate, image, Filter::Bilinear, ink);
        }
    }
}
