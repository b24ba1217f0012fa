//! A material as the SPEs want it: plain numbers, with the place of its tapestry's tiles.

use crate::colour::encode;
use crate::tapestry::Layout;
use crate::{Alpha, Filter, Material, Wrap};
use bytemuck::{Pod, Zeroable};

/// A material as plain data, for DMA.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Paint {
    /// All zeros for no texture.
    pub tapestry: Layout,
    pub colour: [f32; 4],
    /// The encoded base colour, where 32767 is full.
    pub tint: [i16; 4],
    pub knobs: [f32; 4],
    /// How far its vertex shader may move a vertex.
    pub reach: f32,
    /// The least alpha, out of 255, that a cut-out keeps.
    cutoff: i16,
    wrap: [u8; 2],
    filter: u8,
    coat: u8,
    two_sided: u8,
    unlit: u8,
    billboard: u8,
    reflect: u8,
    /// Their numbers in the renderer's tables.
    pub vertex_shader: u8,
    pub pixel_shader: u8,
}

/// The code of [`Alpha::Add`], which is a kind of [`Coat::Blend`].
const GLOW: u8 = 3;
/// Further than anything, but small enough to multiply.
const UNBOUNDED: f32 = 1e12;

/// [`Alpha`] without its cutoff.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coat {
    Opaque,
    CutOut,
    Blend,
}

impl Paint {
    pub fn new(material: &Material, tapestry: Option<Layout>) -> Self {
        let mut colour =
            material.colour.to_array().map(|channel| if channel > 0.0 { channel.min(1.0) } else { 0.0 });
        let (coat, cutoff) = match material.alpha {
            Alpha::Opaque => (Coat::Opaque as u8, 0.0),
            Alpha::CutOut(cutoff) => (Coat::CutOut as u8, cutoff),
            Alpha::Blend => (Coat::Blend as u8, 0.0),
            Alpha::Add => (GLOW, 0.0),
        };
        if material.alpha == Alpha::Opaque {
            // Its alpha reaches the picture's top byte, where only a shadow's share belongs.
            colour[3] = 0.0;
        }
        let [red, green, blue, alpha] = colour;
        let mut paint = Self {
            tapestry: tapestry.unwrap_or(Layout::zeroed()),
            colour,
            tint: [encode(red), encode(green), encode(blue), alpha]
                .map(|full| (full * f32::from(i16::MAX) + 0.5) as i16),
            cutoff: (cutoff * 255.0).ceil() as i16,
            wrap: material.wrap.map(|wrap| wrap as u8),
            coat,
            knobs: material.knobs.into(),
            reach: material.vertex_shader.map_or(0.0, |shader| shader.reach.abs().min(UNBOUNDED)),
            billboard: material.billboard.into(),
            reflect: (material.reflect * 255.0 + 0.5) as u8,
            two_sided: material.two_sided.into(),
            unlit: material.unlit.into(),
            ..Self::zeroed()
        };
        paint.set_filter(material.filter);
        paint
    }

    #[inline(always)]
    pub fn set_filter(&mut self, filter: Filter) {
        self.filter = filter as u8;
    }

    /// Drops all that does not decide the shape of its shadow.
    #[inline(always)]
    pub fn keep_outline(&mut self) {
        self.unlit = 1;
        if self.coat() == Coat::Opaque {
            (self.tapestry.size, self.pixel_shader) = ([0; 2], 0);
        }
    }

    #[inline(always)]
    pub fn casts_shadow(&self) -> bool {
        self.is_lit() && self.coat() != Coat::Blend
    }

    #[inline(always)]
    pub fn has_pixel_shader(&self) -> bool {
        self.pixel_shader != 0
    }

    #[inline(always)]
    pub fn is_billboard(&self) -> bool {
        self.billboard != 0
    }

    /// Whether it takes a mesh out of its box.
    #[inline(always)]
    pub fn reshapes(&self) -> bool {
        self.billboard | self.vertex_shader != 0
    }

    #[inline(always)]
    pub fn glows(&self) -> bool {
        self.coat == GLOW
    }

    #[inline(always)]
    pub fn cutoff(&self) -> i32 {
        self.cutoff.into()
    }

    #[inline(always)]
    pub fn reflect(&self) -> f32 {
        f32::from(self.reflect) / 255.0
    }

    #[inline(always)]
    pub fn is_textured(&self) -> bool {
        self.tapestry.size[0] != 0
    }

    #[inline(always)]
    pub fn is_bilinear(&self) -> bool {
        self.filter == Filter::Bilinear as u8
    }

    #[inline(always)]
    pub fn is_two_sided(&self) -> bool {
        self.two_sided != 0
    }

    #[inline(always)]
    pub fn is_lit(&self) -> bool {
        self.unlit == 0
    }

    #[inline(always)]
    pub fn wrap(&self, axis: usize) -> Wrap {
        match self.wrap[axis] {
            0 => Wrap::Repeat,
            1 => Wrap::Clamp,
            _ => Wrap::Mirror,
        }
    }

    #[inline(always)]
    pub fn coat(&self) -> Coat {
        Coat::from_code(self.coat)
    }

    /// How many texels a pixel reads.
    #[inline(always)]
    pub fn taps(&self) -> usize {
        usize::from(self.is_textured()) * if self.is_bilinear() { 4 } else { 1 }
    }
}

impl Coat {
    #[inline(always)]
    pub fn from_code(code: u8) -> Self {
        match code {
            0 => Self::Opaque,
            1 => Self::CutOut,
            _ => Self::Blend,
        }
    }
}
