//! How a surface looks.

use crate::TapestryId;
use crate::shader::pixel::Mirror;
use crate::shader::{PixelProgram, PixelShader, VertexProgram, VertexShader};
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
    /// Whether a mesh turns with the camera, so that its +Z always faces the picture.
    pub billboard: bool,
    /// How much of the sky it mirrors when seen head on, from 0 to 1. A pixel shader takes the place of this.
    pub reflect: f32,
    /// See [`with_vertex_shader`](Self::with_vertex_shader).
    pub vertex_shader: Option<VertexProgram>,
    /// See [`with_pixel_shader`](Self::with_pixel_shader).
    pub pixel_shader: Option<PixelProgram>,
    /// Four numbers that mean whatever its shaders take them to.
    pub knobs: Vec4,
}

impl Material {
    /// The same, with its vertices changed by `T`.
    #[must_use]
    pub fn with_vertex_shader<T: VertexShader>(self) -> Self {
        Self { vertex_shader: Some(VertexProgram::of::<T>()), ..self }
    }

    /// The same, with its pixels changed by `T`.
    #[must_use]
    pub fn with_pixel_shader<T: PixelShader>(self) -> Self {
        Self { pixel_shader: Some(PixelProgram::of::<T>()), ..self }
    }

    pub(crate) fn pixel_program(&self) -> Option<PixelProgram> {
        self.pixel_shader.or((self.reflect > 0.0).then(PixelProgram::of::<Mirror>))
    }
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
            billboard: false,
            reflect: 0.0,
            vertex_shader: None,
            pixel_shader: None,
            knobs: Vec4::ZERO,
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
    /// Adds its colour, times alpha, to what is behind, as a flame does. Drawn among the blended.
    Add,
}

impl Alpha {
    /// Whether what is behind shows through, so that order matters.
    pub fn blends(self) -> bool {
        matches!(self, Self::Blend | Self::Add)
    }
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

    /// Whether it has a pixel shader.
    #[inline(always)]
    pub fn is_shaded(&self) -> bool {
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

/// From linear light to sRGB.
pub(crate) fn encode(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055 }
}
