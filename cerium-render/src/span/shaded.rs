//! Hands a batch to its material's pixel shader, and reads textures for that and for the sky.

use super::colour::Colours;
use super::tile_cache::TileCache;
use super::tiles::Tiles;
use super::{Canvas, borrow_room};
use crate::lanes::*;
use crate::material::Paint;
use crate::shader::pixel::Work;
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;

/// The most pixels that one [`Probe`] reads.
pub const PROBE: usize = 8 * LANES;

/// Places in a texture, to be read wherever they lie.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Probe {
    uv: [[i32; PROBE]; 2],
    /// Only their scales count.
    names: [i32; PROBE],
}

impl Probe {
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, line: usize, uv: [Floats<S>; 2], scales: Ints<S>) {
        each!(2, |axis| store::<S>(&mut self.uv[axis][line * LANES..], uv[axis]));
        store::<S>(&mut self.names[line * LANES..], scales << 12);
    }
}

/// Fills `texels` from the probe's first places.
#[simd]
#[inline(never)]
pub fn read<S: Simd>(
    s: S,
    (cache, tiles): (&mut TileCache, Tiles),
    paint: &Paint,
    Probe { uv, names }: &mut Probe,
    texels: &mut [i32],
) -> Result {
    let mut first = 0;
    while first < texels.len() {
        for squares in cache.fetch(s, tiles, paint, (uv, names), first..texels.len())? {
            let colours = Colours::read(paint.taps(), squares, load_strip(s, &uv[1][first..]).bitcast());
            store_strip::<S>(&mut texels[first..], colours.pack());
            first += strip_lanes::<S>();
        }
    }
    Ok(())
}

/// Reads a paint's texture at the first line of a probe. It is called, not inlined, so that a game does not
/// compile the tile cache again for each of its shaders.
pub type Reader<'a> = dyn FnMut(&Paint, &mut Probe, &mut Line) + 'a;

/// Lets the shader change the colours of a batch that is textured and lit.
#[inline(never)]
pub fn run<S: Simd>(s: S, canvas: &mut Canvas) -> Result {
    let Canvas { batch, tile_cache, window, tiles, shot, origin, .. } = canvas;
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
