//! How a surface looks, as its maker says. Tasks get it as a `paint`.

use crate::TapestryId;
use crate::shader::pixel::Mirror;
use crate::shader::{PixelProgram, PixelShader, VertexProgram, VertexShader};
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
    /// One plain colour. It blends if its alpha is under one.
    pub fn coloured(colour: Vec4) -> Self {
        Self { colour, alpha: if colour.w < 1.0 { Alpha::Blend } else { Alpha::Opaque }, ..Self::default() }
    }

    /// A texture, as it is.
    pub fn textured(texture: TapestryId) -> Self {
        Self { tapestry: Some(texture), ..Self::default() }
    }

    /// The same material, at full brightness in any light.
    #[must_use]
    pub fn unlit(self) -> Self {
        Self { unlit: true, ..self }
    }

    /// The same material, seen from behind too.
    #[must_use]
    pub fn two_sided(self) -> Self {
        Self { two_sided: true, ..self }
    }

    /// The same material, mixed by its alpha with what is behind.
    #[must_use]
    pub fn blended(self) -> Self {
        Self { alpha: Alpha::Blend, ..self }
    }

    /// The same material, unlit and added to what is behind, as a flame is.
    #[must_use]
    pub fn glowing(self) -> Self {
        Self { alpha: Alpha::Add, unlit: true, ..self }
    }

    /// The same material, with holes where its alpha is under a half.
    #[must_use]
    pub fn cut_out(self) -> Self {
        Self { alpha: Alpha::CutOut(0.5), ..self }
    }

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

impl From<Vec4> for Material {
    fn from(colour: Vec4) -> Self {
        Self::coloured(colour)
    }
}

impl From<TapestryId> for Material {
    fn from(texture: TapestryId) -> Self {
        Self::textured(texture)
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
