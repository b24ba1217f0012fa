//! How a surface looks.

use crate::TapestryId;
use crate::tapestry::Layout;
use bytemuck::{Pod, Zeroable};
use glam::Vec4;

/// A pixel is its texel, times the sRGB encoding of `colour` and the vertex colour, times the light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// The base colour and alpha, linear, from 0 to 1.
    pub colour: Vec4,
    /// The texture, if any.
    pub tapestry: Option<TapestryId>,
    /// How the texture is read between texels.
    pub filter: Filter,
    /// How the texture goes on past its edges, across and down.
    pub wrap: [Wrap; 2],
    /// What alpha means.
    pub alpha: Alpha,
    /// Whether the back of a face is drawn too.
    pub two_sided: bool,
    /// Whether it ignores the light.
    pub unlit: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            colour: Vec4::ONE,
            tapestry: None,
            filter: Filter::default(),
            wrap: Default::default(),
            alpha: Alpha::default(),
            two_sided: false,
            unlit: false,
        }
    }
}

/// How a texture is read between texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The nearest texel.
    Nearest,
    /// A mix of the nearest four.
    #[default]
    Bilinear,
}

/// How a texture goes on outside 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// It starts again.
    #[default]
    Repeat,
    /// Its edge goes on for ever.
    Clamp,
    /// Every other copy is flipped.
    Mirror,
}

/// What a material does with alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Alpha {
    /// Ignores it.
    #[default]
    Opaque,
    /// Drops the pixels whose alpha is under this cutoff.
    CutOut(f32),
    /// Mixes with what is behind. Drawn last, far to near, and hides nothing.
    Blend,
}

/// A material as plain data, for DMA.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Paint {
    /// All zeros for no texture.
    pub tapestry: Layout,
    pub colour: [f32; 4],
    /// The encoded base colour, where 32767 is full.
    pub tint: [i16; 4],
    /// The least alpha, out of 255, that a cut-out keeps.
    pub cutoff: i32,
    wrap: [u8; 2],
    filter: u8,
    coat: u8,
    two_sided: u8,
    unlit: u8,
    padding: [u8; 22],
}

/// [`Alpha`] without its cutoff.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coat {
    Opaque,
    CutOut,
    Blend,
}

impl Paint {
    pub fn new(material: &Material, tapestry: Option<Layout>) -> Self {
        let colour =
            material.colour.to_array().map(|channel| if channel > 0.0 { channel.min(1.0) } else { 0.0 });
        let [red, green, blue, alpha] = colour;
        let (coat, cutoff) = match material.alpha {
            Alpha::Opaque => (Coat::Opaque, 0.0),
            Alpha::CutOut(cutoff) => (Coat::CutOut, cutoff),
            Alpha::Blend => (Coat::Blend, 0.0),
        };
        let mut paint = Self {
            tapestry: tapestry.unwrap_or(Layout::zeroed()),
            colour,
            tint: [encode(red), encode(green), encode(blue), alpha]
                .map(|full| (full * f32::from(i16::MAX) + 0.5) as i16),
            cutoff: (cutoff * 255.0).ceil() as i32,
            wrap: material.wrap.map(|wrap| wrap as u8),
            coat: coat as u8,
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

/// From linear light to sRGB.
pub(crate) fn encode(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055 }
}
