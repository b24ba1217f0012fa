//! Images, and parts of them.

use super::atlas::{Extent, Id, Key};
use super::mark::{Image, Ink, Kind, Mark, Plate};
use super::{Align, Canvas};
use crate::colour::WHITE;
use crate::{Filter, Tapestry};
use bytemuck::{Zeroable, must_cast};
use glam::{BVec2, IVec2, Vec2, Vec4};
use std::f32::consts::SQRT_2;
use std::sync::Arc;

/// A texture, or a part of one, to draw on any [`Canvas`]. Clones and parts share their texels.
#[derive(Clone, Debug)]
pub struct Sprite {
    sheet: Arc<Sheet>,
    corner: IVec2,
    size: IVec2,
}

#[derive(Debug)]
struct Sheet {
    id: Id,
    /// With each colour multiplied by its alpha, so that filtering brings in nothing from clear texels.
    tapestry: Tapestry,
}

impl Sprite {
    /// The whole of a texture.
    pub fn new(texture: &impl AsRef<Tapestry>) -> Self {
        Self::whole(texture.as_ref())
    }

    fn whole(texture: &Tapestry) -> Self {
        let (size, mut rgba) = (IVec2::from(texture.layout.size), texture.to_rgba());
        for [colour @ .., alpha] in rgba.as_chunks_mut::<4>().0 {
            *colour = colour.map(|channel| ((u16::from(channel) * u16::from(*alpha) + 127) / 255) as u8);
        }
        let tapestry =
            Tapestry::new(texture.width(), texture.height(), &rgba).expect("the size is a tapestry's");
        Self { sheet: Arc::new(Sheet { id: Id::unique(), tapestry }), corner: IVec2::ZERO, size }
    }

    /// A rectangle of it, in texels from its top left. What lies outside it is cut off.
    #[must_use]
    pub fn part(&self, corner: [u32; 2], size: [u32; 2]) -> Self {
        let [corner, size] =
            [corner, size].map(|pair| IVec2::from(pair.map(|n| n.min(Tapestry::MAX_SIDE) as i32)));
        let corner = corner.min(self.size);
        Self { sheet: self.sheet.clone(), corner: self.corner + corner, size: (self.size - corner).min(size) }
    }

    /// One cell of a sheet of equal ones, counted row by row. After the last comes the first again.
    #[must_use]
    pub fn cell(&self, index: usize, columns_and_rows: [u32; 2]) -> Self {
        let [columns, rows] = columns_and_rows.map(|count| count.max(1));
        let [width, height] = [self.size.x as u32 / columns, self.size.y as u32 / rows];
        let (column, row) = (index % columns as usize, index / columns as usize % rows as usize);
        self.part([column as u32 * width, row as u32 * height], [width, height])
    }

    /// Its width and height in texels. At a scale of one, a texel is a unit of the canvas.
    pub fn size(&self) -> Vec2 {
        self.size.as_vec2()
    }
}

impl AsRef<Self> for Tapestry {
    fn as_ref(&self) -> &Self {
        self
    }
}

/// The options of [`Canvas::sprite_with`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpriteStyle {
    /// Units to a texel, across and down. A negative one flips.
    pub scale: Vec2,
    /// Turns it clockwise about its place, in radians.
    pub turn: f32,
    /// Swaps left and right.
    pub flip_x: bool,
    /// Swaps top and bottom.
    pub flip_y: bool,
    /// Multiplies its colour and alpha.
    pub tint: Vec4,
    /// [`Filter::Nearest`] keeps pixel art sharp.
    pub filter: Filter,
    /// Which of its points stands at its place. The default is its centre.
    pub align: Align,
    /// Adds its light to what is behind, and hides nothing.
    pub glow: bool,
}

impl Default for SpriteStyle {
    fn default() -> Self {
        Self {
            scale: Vec2::ONE,
            turn: 0.0,
            flip_x: false,
            flip_y: false,
            tint: WHITE,
            filter: Filter::Bilinear,
            align: Align::Centre,
            glow: false,
        }
    }
}

/// Sprites.
impl Canvas {
    /// A sprite as it is.
    pub fn sprite(&mut self, sprite: &Sprite, centre: Vec2) {
        self.sprite_with(sprite, centre, &SpriteStyle::default());
    }

    /// A sprite that is scaled, turned, flipped or tinted.
    pub fn sprite_with(&mut self, sprite: &Sprite, at: Vec2, style: &SpriteStyle) {
        let Sheet { id, tapestry } = &*sprite.sheet;
        let (axis, zoom) = (Plate::axis(style.turn), style.scale * self.scale);
        let size = sprite.size() * zoom.abs();
        let centre = at * self.scale + axis.rotate((0.5 - style.align.shares()) * size);
        let plate = Plate { centre, axis, half: size / 2.0 };
        let Some(bounds) = self.image_bounds(&plate) else { return };

        // The scale nearest log2 of the texels that a pixel crosses is the exponent of a float.
        let crossed = SQRT_2 / zoom.abs().min_element();
        let scale = ((crossed.to_bits() >> 23) as i32 - 127).clamp(0, tapestry.layout.last_scale());
        let copy = tapestry.layout.copy(scale);
        let shrink = IVec2::from(copy.size).as_vec2() / IVec2::from(tapestry.layout.size).as_vec2();
        let [from, to] = [sprite.corner, sprite.corner + sprite.size].map(|corner| corner.as_vec2() * shrink);
        let last = ((to + 0.5).as_ivec2() - 1).max(IVec2::ZERO);
        let flip = Vec2::select(BVec2::new(style.flip_x, style.flip_y), Vec2::NEG_ONE, Vec2::ONE);

        let item = self.atlas.item(Key::Sprite(*id), |texels| {
            texels.extend_from_slice(&tapestry.texels);
            Extent::default()
        });
        let image = Image {
            first_tile: item.first_tile + copy.tile(0, 0),
            tiles_across: copy.tiles[0],
            limits: [(from + 0.5).as_ivec2().min(last), last].map(|texel| [texel.x as u16, texel.y as u16]),
            middle: from.midpoint(to),
            step: shrink * flip / zoom,
        };
        self.image(bounds, plate, image, style.filter, Ink::new(style.tint, style.glow));
    }

    /// An upright image ends on whole pixels, so that tiles meet without a seam. A turned one is anti-aliased.
    pub(super) fn image_bounds(&self, plate: &Plate) -> Option<[[u16; 2]; 2]> {
        let reach = plate.reach(plate.half) + if plate.axis == Vec2::X { 0.0 } else { 0.5 };
        self.bounds(plate.centre - reach, plate.centre + reach).filter(|_| plate.half.min_element() > 1e-4)
    }

    pub(super) fn image(
        &mut self,
        bounds: [[u16; 2]; 2],
        plate: Plate,
        image: Image,
        filter: Filter,
        ink: Ink,
    ) {
        let offset = image.middle - plate.centre;
        let lies_on_pixels = plate.axis == Vec2::X && image.step == Vec2::ONE && {
            let [first, end] = bounds.map(|pixel| Vec2::from(pixel.map(f32::from)) + offset);
            let [least, most] = image.corners().map(|texel| texel.as_vec2());
            offset == offset.as_ivec2().as_vec2() && (first.cmpge(least) & end.cmple(most + 1.0)).all()
        };
        let kind = match filter {
            _ if lies_on_pixels => Kind::STAMP,
            Filter::Nearest => Kind::NEAREST,
            Filter::Bilinear => Kind::BILINEAR,
        };
        self.marks.push(Mark { bounds, kind, ink, place: must_cast(plate), image, ..Mark::zeroed() });
    }
}
