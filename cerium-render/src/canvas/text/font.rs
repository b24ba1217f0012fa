//! TrueType and OpenType fonts. Only the tables and glyphs that a text needs are ever read.

use super::kerning::Kerning;
use super::lines::BOLDER;
use super::mask::Mask;
use crate::canvas::atlas::Id;
use crate::{Error, Result};
use ab_glyph_rasterizer::{Point, Rasterizer, point};
use glam::{Vec2, vec2};
use skrifa::font::Blob;
use skrifa::font::glyph::outline::{ControlBoundsSink, PathElement};
use skrifa::raw::FontRef;
use skrifa::{DrawMemory, GlyphId, ScalerFont};
use std::borrow::Cow;
use std::sync::Arc;

/// A TrueType or OpenType font. Clones share its bytes.
#[derive(Clone)]
pub struct Font(Arc<Face>);

struct Face {
    id: Id,
    name: String,
    /// Draws in the font's own units.
    scaler: ScalerFont,
    /// One of those units, in sizes.
    unit: f32,
    kerning: Kerning,
}

impl Font {
    /// Reads a `.ttf` or `.otf` file that is in memory, or the first font of a `.ttc`. Errors give its `name`.
    pub fn from_bytes(name: &str, bytes: impl Into<Cow<'static, [u8]>>) -> Result<Self> {
        let blob = match bytes.into() {
            Cow::Borrowed(bytes) => Blob::from(bytes),
            Cow::Owned(bytes) => Blob::from(bytes),
        };
        let font = open(blob).map_err(|cause| Error::Font { name: name.to_owned(), cause })?;
        let (unit, kerning) = (1.0 / f32::from(font.units_per_em()), Kerning::new(&font));
        let scaler = ScalerFont::unhinted(font, None);
        Ok(Self(Arc::new(Face { id: Id::unique(), name: name.to_owned(), scaler, unit, kerning })))
    }

    /// Whether it has a glyph for the character. One that it lacks shows as the font's own sign for that.
    pub fn has(&self, character: char) -> bool {
        self.glyph(character) != 0
    }

    pub(super) fn id(&self) -> Id {
        self.0.id
    }

    pub(super) fn glyph(&self, character: char) -> u32 {
        self.0.scaler.font().charmap().map_unicode(character).map_or(0, GlyphId::to_u32)
    }

    pub(super) fn advance(&self, glyph: u32) -> f32 {
        self.0.scaler.font().glyph_metrics().h_advance(glyph.into()) * self.0.unit
    }

    pub(super) fn kerning(&self, left: u32, right: u32) -> f32 {
        self.0.kerning.between(self.0.scaler.font(), left.into(), right.into()) as f32 * self.0.unit
    }

    /// Draws a glyph, `shift` pixels to the right. One whose outline is broken comes out blank.
    pub(super) fn draw(&self, glyph: u32, size: f32, shift: f32, bold: bool, mask: &mut Mask) {
        let (outline, mut path, mut bounds) =
            (self.0.scaler.outline(glyph.into()), Vec::new(), ControlBoundsSink::new());
        let is_whole = outline.is_some_and(|outline| {
            outline
                .draw(DrawMemory::Scratch, &mut path)
                .and(outline.draw(DrawMemory::Scratch, &mut bounds))
                .is_ok()
        });
        let Some(bounds) = bounds.bounding_box().filter(|_| is_whole) else {
            return mask.reset([Vec2::ZERO; 2], size);
        };
        let pixel = |x: f32, y: f32| vec2(x, -y) * (size * self.0.unit) + vec2(shift, 0.0);
        let smear = if bold { BOLDER * size } else { 0.0 };
        mask.reset(
            [pixel(bounds.x_min, bounds.y_max), pixel(bounds.x_max, bounds.y_min) + vec2(smear, 0.0)],
            size,
        );

        let (corner, extent) = (mask.corner, Vec2::from(mask.size.map(|side| side as f32)));
        let mut rasterizer = Rasterizer::new(mask.size[0], mask.size[1]);
        trace(&path, &mut rasterizer, |x, y| {
            (pixel(x, y) - corner).clamp(Vec2::ZERO, extent).to_array().into()
        });
        rasterizer.for_each_pixel(|index, cover| mask.cover[index] = cover.min(1.0));
        mask.smear(smear);
    }
}

impl std::fmt::Debug for Font {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Font({:?})", self.0.name)
    }
}

fn open(blob: Blob) -> std::result::Result<skrifa::Font, &'static str> {
    const NOT_A_FONT: &str = "it is not a TrueType or OpenType font";
    if blob.starts_with(b"wOF") {
        return Err("it is a WOFF web font; convert it to .ttf or .otf");
    }
    let file = FontRef::from_index(&blob, 0).map_err(|_| NOT_A_FONT)?;
    let tables = file.table_directory().table_records();
    if tables.is_empty()
        || tables
            .iter()
            .any(|table| u64::from(table.offset()) + u64::from(table.length()) > blob.len() as u64)
    {
        return Err("the file is cut short");
    }
    let font = skrifa::Font::new(blob, 0).ok_or(NOT_A_FONT)?;
    if font.units_per_em() == 0 || ScalerFont::force_unhinted(font.clone(), None).outline_source().is_none() {
        return Err("it has no outlines to draw; fonts of bitmaps are not read");
    }
    if !font.charmap().has_unicode() {
        return Err("it does not say which Unicode characters its glyphs are");
    }
    Ok(font)
}

/// Draws a path, with its points moved by `place`.
fn trace(path: &[PathElement], rasterizer: &mut Rasterizer, place: impl Fn(f32, f32) -> Point) {
    let (mut start, mut last) = (point(0.0, 0.0), point(0.0, 0.0));
    for &element in path {
        let end = match element {
            PathElement::MoveTo { x, y }
            | PathElement::LineTo { x, y }
            | PathElement::QuadTo { x, y, .. }
            | PathElement::CurveTo { x, y, .. } => place(x, y),
            PathElement::Close => start,
        };
        match element {
            PathElement::MoveTo { .. } => start = end,
            PathElement::LineTo { .. } | PathElement::Close => rasterizer.draw_line(last, end),
            PathElement::QuadTo { cx0, cy0, .. } => rasterizer.draw_quad(last, place(cx0, cy0), end),
            PathElement::CurveTo { cx0, cy0, cx1, cy1, .. } => {
                rasterizer.draw_cubic(last, place(cx0, cy0), place(cx1, cy1), end);
            }
        }
        last = end;
    }
}
