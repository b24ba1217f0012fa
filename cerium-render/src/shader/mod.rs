//! Shaders: Rust functions that change vertices or pixels, sixteen at a time, inside the SPEs' tasks.
//!
//! A shader is a trait's method, not a closure, since only a method can be generic over the instruction set.
//! Mark it, and any function that it calls, `#[inline(always)]`: that is how it gets the CPU's widest instructions.
//!
//! ```
//! use cerium_render::shader::*;
//! use cerium_render::{Material, glam::vec3};
//!
//! struct Flag;
//!
//! impl VertexShader for Flag {
//!     #[inline(always)]
//!     fn vertex<S: Simd>(vertex: &mut Vertex<S>) {
//!         vertex.position.z += (vertex.u * 9.0 - vertex.time * 4.0).sin() * vertex.u * 0.2;
//!     }
//! }
//!
//! impl PixelShader for Flag {
//!     #[inline(always)]
//!     fn pixel<S: Simd>(pixel: &mut Pixel<S>) {
//!         let stripe = (pixel.v * 3.0).fract().step(0.5);
//!         pixel.colour = pixel.colour.mix(pixel.light * vec3(0.9, 0.1, 0.1), stripe);
//!     }
//! }
//!
//! let cloth = Material::default().with_vertex_shader::<Flag>().with_pixel_shader::<Flag>();
//! ```

mod float;
mod float3;
mod operators;
pub(crate) mod pixel;
pub(crate) mod vertex;

pub use fearless_simd::Simd;
pub use float::{Float, IntoFloat};
pub use float3::{Float3, IntoFloat3};
pub use pixel::{Pixel, PixelProgram, PixelShader};
pub use vertex::{Vertex, VertexProgram, VertexShader};

use crate::{Error, Result};
use std::any::TypeId;

/// The most vertex shaders that a renderer holds, and the most pixel shaders.
pub const MAX_SHADERS: usize = 64;

/// A shader's code for every instruction set. Shaders of one type are equal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Program<Kernel> {
    id: TypeId,
    pub kernel: Kernel,
}

impl<Kernel> PartialEq for Program<Kernel> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// Code cannot travel by DMA, so tasks carry this table, and a paint names its shader by number.
#[derive(Clone, Copy)]
pub(crate) struct Table<Kernel>([Option<Kernel>; MAX_SHADERS + 1]);

impl<Kernel: Copy> Table<Kernel> {
    /// Number zero is no shader.
    #[inline(always)]
    pub fn get(&self, number: u8) -> Option<Kernel> {
        *self.0.get(usize::from(number))?
    }
}

/// A [`Table`], and the types of the shaders in it.
pub(crate) struct Register<Kernel> {
    pub table: Table<Kernel>,
    ids: Vec<TypeId>,
}

impl<Kernel: Copy> Register<Kernel> {
    pub fn new() -> Self {
        Self { table: Table([None; MAX_SHADERS + 1]), ids: Vec::new() }
    }

    /// The program's number in the table, which takes it in if it is new.
    pub fn number(&mut self, program: Option<Program<Kernel>>) -> Result<u8> {
        let Some(Program { id, kernel }) = program else { return Ok(0) };
        let index = self.ids.iter().position(|&known| known == id).unwrap_or(self.ids.len());
        *self.table.0.get_mut(index + 1).ok_or(Error::TooManyShaders)? = Some(kernel);
        self.ids.extend((index == self.ids.len()).then_some(id));
        Ok(index as u8 + 1)
    }
}
