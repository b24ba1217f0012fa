//! Hands a batch to its material's pixel shader.

use super::probe::{Probe, read};
use super::{Shading, borrow_room};
use crate::lanes::*;
use crate::paint::Paint;
use crate::shader::pixel::Work;
use cerium_core::Result;

/// Lets the shader change the colours of a batch that is textured and lit.
#[inline(never)]
pub fn run<S: Simd>(s: S, shading: &mut Shading) -> Result {
    let Shading { batch, tile_cache, window, tiles, shot, origin, .. } = shading;
    let ((surface, colours), mut outcome) = (batch.open(), Ok(()));
    let Some(shader) = shot.pixel_shaders.get(surface.paint.pixel_shader) else { return Ok(()) };
    let read = &mut |paint: &Paint, probe: &mut Probe, texels: &mut Line| {
        if let Err(error) = read(s, (tile_cache, *tiles), paint, probe, texels) {
            outcome = Err(error);
        }
    };
    (shader.shade)(
        s.level(),
        Work { surface, colours, origin: *origin, shot, probe: borrow_room(*window), read },
    );
    outcome
}
