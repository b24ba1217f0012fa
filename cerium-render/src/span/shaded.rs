//! Hands a batch to its material's pixel shader, and reads textures for that and for the sky.

use super::batch::Batch;
use super::colour::Colours;
use super::tile_cache::TileCache;
use super::tiles::Tiles;
use super::{Canvas, borrow_room};
use crate::lanes::*;
use crate::material::Paint;
use crate::shader::pixel::Work;
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;

/// What a shader knows of sixteen pixels, besides their colours.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Surface {
    /// As in a batch.
    pub names: Line,
    pub depth: Line,
    pub uv: [Line; 2],
    pub normal: [Line; 3],
    pub light: Line,
}

/// A shader works through a batch in helpings of this many lines.
const HELPING: usize = 16;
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

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Room {
    surfaces: [Surface; HELPING],
    probe: Probe,
}

/// Lets the shader change the colours of a batch that is textured and lit.
#[simd]
#[inline(never)]
pub fn run<S: Simd>(s: S, canvas: &mut Canvas) -> Result {
    let Canvas { batch, tile_cache, window, tiles, shot, origin, .. } = canvas;
    let (batch, Room { surfaces, probe }): (&mut Batch, _) = (batch, borrow_room(*window));
    let (paint, mut outcome) = (batch.paint(), Ok(()));
    let Some(shader) = shot.pixel_shaders.get(paint.pixel_shader) else { return Ok(()) };
    for first in (0..batch.lines()).step_by(HELPING) {
        let surface = &mut surfaces[..HELPING.min(batch.lines() - first)];
        batch.describe(s, first, surface);
        let read = &mut |paint: &Paint, [u, v, scales]: &[Line; 3], texels: &mut Line| {
            let places = [u, v, &scales.map(|scale| scale << 12)];
            let Probe { uv: [u, v], names } = probe;
            [u, v, names].into_iter().zip(places).for_each(|(to, line)| to[..LANES].copy_from_slice(line));
            if outcome.is_ok() {
                outcome = read(s, (tile_cache, *tiles), paint, probe, texels);
            }
        };
        let colours = &mut batch.colours()[first..];
        shader(s.level(), Work { surface, colours, origin: *origin, paint: &paint, shot, read });
    }
    outcome
}
