//! The last steps of a geometry task: a lit meshlet in, polygon packs in their bins out.
//!
//! Most meshlets go straight to [`Packer::send`]. Some are first made into others, by [`clip`] or [`widen`].

use super::bins::Bins;
use super::clip::Clipper;
use super::cull::{self, Facing, Survivors};
use super::vertices::Vertices;
use super::{hairlines, pack, particles};
use crate::lanes::*;
use crate::meshlet::MAX_VERTICES;
use crate::polygon_pack::{Header, PolygonPack, Varyings};
use crate::view::View;
use cerium_core::{Appender, Result, Spe};

/// Turns a meshlet's triangles into packs.
pub struct Packer<'a> {
    view: View,
    survivors: &'a mut Survivors,
    pack: &'a mut PolygonPack,
    pub bins: Bins<'a>,
    /// Whether the meshlet in hand is the quads of particles, uncut.
    pub scattered: bool,
}

impl<'a> Packer<'a> {
    #[inline(always)]
    pub fn new(spe: &'a Spe, packs: Appender<'a>, view: &View) -> Result<Self> {
        let bins = Bins::new(spe, packs, view.size)?;
        let (survivors, pack) = (spe.alloc_one_stale()?, spe.alloc_one_stale()?);
        Ok(Self { view: *view, survivors, pack, bins, scattered: false })
    }

    /// Projects a meshlet, culls its triangles, packs those that are left, and sends them to main memory.
    #[inline(always)]
    pub fn send<S: Simd>(
        &mut self,
        s: S,
        header: Header,
        facing: Facing,
        (vertices, lines, triangles): (&mut Vertices, usize, &[Line]),
    ) -> Result {
        let square = vertices.project(s, &self.view, lines);
        let counts = cull::cull(s, &self.view, facing, (vertices, square), triangles, self.survivors);
        let sides = if facing.backs_apart { 1 } else { header.varyings.sides };
        for (side, (words, count)) in self.survivors.words.iter().zip(counts).enumerate() {
            if count > 0 {
                let tints = side.min(usize::from(header.varyings.sides) - 1);
                let header = Header {
                    triangles: count as u16,
                    square,
                    varyings: Varyings { sides, ..header.varyings },
                    ..header
                };
                let extent = pack::fill(s, self.pack, header, vertices, words, tints);
                if self.scattered {
                    self.bins.add_scattered(self.pack, extent, particles::bounds(s, vertices))?;
                } else {
                    self.bins.add(self.pack, extent, side == 1)?;
                }
            }
        }
        Ok(())
    }
}

/// Sends a meshlet that crosses the near plane or the guard band, in as many packs as it takes.
#[simd]
#[inline(never)]
pub fn clip<S: Simd>(
    s: S,
    packer: &mut Packer,
    clipper: &mut Clipper,
    header: Header,
    facing: Facing,
    vertices: &Vertices,
    triangles: &[Line],
) -> Result {
    let mut triangles = triangles.as_flattened().iter().filter(|&&triangle| triangle != 0).peekable();
    while triangles.peek().is_some() {
        clipper.clear();
        while let Some(&triangle) = triangles.next_if(|_| !clipper.is_full()) {
            clipper.add(&packer.view, vertices, header.varyings, triangle);
        }
        packer.send(s, header, facing, clipper.meshlet())?;
    }
    Ok(())
}

/// Sends a meshlet of lines and points, in a pack for each sixteen.
#[simd]
#[inline(never)]
pub fn widen<S: Simd>(
    s: S,
    packer: &mut Packer,
    quads: &mut Vertices,
    mut header: Header,
    vertices: &Vertices,
    hairlines: &[Line],
) -> Result {
    // A quad shows whichever way its corners run, and always with the front's light.
    let facing = Facing { mirrored: false, two_sided: true, backs_apart: false };
    header.varyings.sides = 1;
    for hairlines in hairlines {
        let triangles = hairlines::widen(s, &packer.view, header.varyings, vertices, hairlines, quads);
        packer.send(s, header, facing, (quads, MAX_VERTICES / LANES, &triangles))?;
    }
    Ok(())
}
