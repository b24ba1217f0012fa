//! Span tasks: the polygon packs of one region in, its pixels out.
//!
//! A strip of `polygons` at a time is set up as `planes` and cut into `spans`, which are tested against the
//! `region`'s depths. Then each span picks its `scale`, and is textured in one of two ways:
//!
//! | polygon | its spans are shaded | with tiles from |
//! |---|---|---|
//! | `small`, or a `sliver` | packed together in a `batch` | the `tile_cache` |
//! | `large` | in place, a `stroke` at a time | a `window` |
//!
//! Pixel shaders work on a batch (`shaded`). Between the solid polygons and the blended ones comes the `air`.

mod air;
mod batch;
mod bin;
mod brushwork;
pub mod colour;
mod insight;
mod large;
mod planes;
mod polygons;
mod region;
mod scale;
mod shaded;
mod shadow;
mod sieve;
mod sky;
mod sliver;
mod small;
mod spans;
mod stroke;
mod tile_cache;
mod tiles;
mod window;

pub use batch::Surface;
pub use planes::{DEPTH, NORMAL, OVER_W, TINT, UV};
pub use region::REGION;
pub use shaded::{Probe, Reader};

use crate::Insight;
use crate::lanes::*;
use crate::material::{Coat, Paint};
use crate::polygon_pack::{HEADER_WORDS, Header, LARGE, Label, List, PolygonPack};
use crate::shot::Shot;
use batch::Batch;
use bin::Bin;
use bytemuck::{Pod, Zeroable};
use cerium_core::{Pages, Reach, Rect, Resident, Result, Spe};
use polygons::{Pack, Run};
use region::Region;
use std::slice::from_mut;
use tile_cache::TileCache;
use tiles::Tiles;

/// Rounding may put a pixel a little nearer than its polygon's nearest corner.
const DEPTH_SLACK: f32 = 1.0001;

/// A cut-out's share of a shadow: that of a face which the light meets at a slant.
const SHEER_SHARE: i32 = 0xd0 << 24;

/// What a pack's polygons are painted with.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Brush {
    paint: Paint,
    material: u32,
    draw: i32,
    tints: usize,
    /// A cut-out needs its alpha, so all its pixels have this share of a shadow, in the top byte.
    share: i32,
    /// How many pixels in a row share one run of its pixel shader.
    width: u32,
}

impl Brush {
    /// For a paint that has no tints, shader or shadow.
    fn plain(paint: Paint) -> Self {
        Self { paint, material: u32::MAX, width: 1, ..Self::zeroed() }
    }

    /// How many planes its polygons have.
    #[inline(always)]
    fn planes(&self) -> usize {
        if self.paint.is_shaded() { planes::PLANES } else { planes::TINT + self.tints }
    }

    /// Mixes a light into the paint, so that it need not be interpolated.
    #[inline(always)]
    fn dim(&mut self, light: f32) {
        self.paint.tint[..3].iter_mut().for_each(|channel| *channel = (f32::from(*channel) * light) as i16);
        self.tints = 0;
    }
}

/// What shading works on.
struct Canvas<'a> {
    region: &'a mut Region,
    batch: &'a mut Batch,
    tile_cache: &'a mut TileCache,
    strokes: &'a mut stroke::Strokes,
    shipment: &'a mut window::Shipment,
    window: &'a mut window::Window,
    tiles: Tiles<'a>,
    shadow_map: Reach<'a, u32>,
    shot: &'a Shot,
    /// The region's top left pixel.
    origin: [i32; 2],
    scale: bool,
    /// Whether the region still waits for its [`air`].
    airless: bool,
}

/// Lends the start of something idle as room for something else. The store has none to spare.
#[inline(always)]
fn borrow_room<T: Pod>(idle: &mut impl Pod) -> &mut T {
    bytemuck::from_bytes_mut(&mut bytemuck::bytes_of_mut(idle)[..size_of::<T>()])
}

impl<'a> Canvas<'a> {
    fn new(
        tiles @ Tiles { spe, texels, insight }: Tiles<'a>,
        shadow_map: Reach<'a, u32>,
        shot: &'a Shot,
        origin: [i32; 2],
    ) -> Result<Self> {
        let Resident { block: tile_cache, fresh } = spe.resident::<TileCache, _>(texels)?;
        if fresh || insight.is_some() || tile_cache.marked != 0 {
            tile_cache.clear();
        }
        tile_cache.marked = insight.is_some().into();
        let (region, batch) = (spe.alloc_one_stale()?, spe.alloc_one_stale::<Batch>()?);
        let (strokes, shipment, window) =
            (spe.alloc_one_stale()?, spe.alloc_one_stale()?, spe.alloc_one_stale()?);
        batch.clear();
        let (scale, airless) = (shot.settings.scale, shot.has_air());
        Ok(Self {
            region,
            batch,
            tile_cache,
            strokes,
            shipment,
            window,
            tiles,
            shadow_map,
            shot,
            origin,
            scale,
            airless,
        })
    }

    /// Call it once all that is solid is shaded.
    #[inline(always)]
    fn add_air<S: Simd>(&mut self, s: S, queue: &mut large::Queue) -> Result {
        if std::mem::take(&mut self.airless) { air::add(s, self, queue) } else { Ok(()) }
    }
}

/// What visibility works on.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Desk {
    pack: PolygonPack,
    triangles: [List; 2],
    tools: Tools,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Tools {
    planes: planes::Planes,
    unhidden: List,
    list: small::List,
    queue: large::Queue,
    brush: Brush,
}

impl Desk {
    fn new<'a>(spe: &'a Spe) -> Result<&'a mut Self> {
        let desk = spe.alloc_one_stale::<Self>()?;
        desk.tools.queue.clear();
        (desk.tools.list.count, desk.tools.brush.material) = (0, u32::MAX);
        Ok(desk)
    }
}

/// What a span task declares.
pub type Sources<'a> = (Pages<'a>, Reach<'a, Paint>, Reach<'a, i32>, Reach<'a, u32>, Rect<'a, u32>);

#[simd]
pub fn task<S: Simd>(
    s: S,
    spe: &Spe,
    shot: &Shot,
    (packs, paints, texels, shadow_map, pixels): Sources,
) -> Result {
    let ([column, row, _], Shot { view, settings, .. }) = (spe.position(), shot);
    if shot.casting && !shot.shadow.as_ref().is_some_and(|shadow| shadow.wants(column, row)) {
        return Ok(());
    }
    let [red, green, blue] = settings.background;
    let background = i32::from_be_bytes([0, red, green, blue]);
    let mut bin = Bin::new(spe, packs.bin(row)?, column)?;
    if bin.helping().is_empty() && settings.insight.is_none() && shot.sky.is_none() {
        let row = spe.alloc_stale(REGION)?;
        row.fill(background.cast_unsigned());
        return spe.stream_rect(pixels, row, 0);
    }

    let tiles = Tiles { spe, texels, insight: settings.insight };
    let origin = pixels.origin().map(|pixel| pixel as i32);
    let (mut canvas, desk) = (Canvas::new(tiles, shadow_map, shot, origin)?, Desk::new(spe)?);
    canvas.region.clear(s, pixels.size(), background, view.depth(float(s, view.far)));
    let mut pass = Pass { packs: &packs, paints, outlines: false };
    draw_bin(s, &mut canvas, desk, &mut bin, &pass)?;
    if shot.casting {
        return spe.put_rect(pixels, bytemuck::cast_slice(canvas.region.depths()), REGION);
    }
    if let Some(insight) = settings.insight {
        insight.mark_pixels(canvas.region, spe.place());
        if insight == Insight::Wireframe {
            pass.outlines = true;
            bin.start_again(packs.bin(row)?)?;
            draw_bin(s, &mut canvas, desk, &mut bin, &pass)?;
        }
    }
    spe.stream_rect(pixels, bytemuck::cast_slice(&canvas.region.colour), REGION)
}

/// What holds for all packs of a region.
struct Pass<'a> {
    packs: &'a Pages<'a>,
    paints: Reach<'a, Paint>,
    /// Whether it only adds wires to a finished picture.
    outlines: bool,
}

#[simd]
#[inline(never)]
fn draw_bin<'a, S: Simd>(
    s: S,
    canvas: &mut Canvas,
    Desk { pack: lines, triangles, tools }: &mut Desk,
    bin: &mut Bin<'a, impl Iterator<Item = Reach<'a, Label>>>,
    &Pass { packs, paints, outlines }: &Pass,
) -> Result {
    let (spe, shot, origin) = (canvas.tiles.spe, canvas.shot, canvas.origin);
    let (settings, perspective) = (&shot.settings, shot.view.perspective);
    while let labels @ [_, ..] = bin.helping() {
        for (index, label) in labels.iter().enumerate() {
            if let Some(ahead) = labels.get(index + 2) {
                spe.prefetch(packs.at::<Line>(ahead.address)?, ..ahead.lines as usize);
            }
            let columns =
                label.columns.map(|x| (i32::from(x) - origin[0]).clamp(0, REGION as i32 - 1) as usize);
            let (rows, nearest) = (label.rows.map(usize::from), label.nearest * DEPTH_SLACK);
            if !canvas.region.is_open(columns, rows, float(s, nearest)) {
                continue;
            }
            spe.get(packs.at(label.address)?, 0, &mut lines[..label.lines as usize])?;
            let (words, cells) = (lines.as_flattened(), region::cells(columns, rows));
            let header: Header = *bytemuck::from_bytes(bytemuck::cast_slice(&words[..HEADER_WORDS]));
            let brush = &mut tools.brush;
            if header.material != brush.material {
                // Cut-outs in the batch have no depth yet, and blended pixels are tested only once.
                batch::shade(s, canvas)?;
                spe.get(paints, header.material as usize, from_mut(&mut brush.paint))?;
                settings.filter.inspect(|&filter| brush.paint.set_filter(filter));
                brush.share = if shot.shadow_on(&brush.paint).is_some() { SHEER_SHARE } else { 0 };
                if shot.casting {
                    brush.paint.keep_outline();
                }
                brush.width =
                    shot.pixel_shaders.get(brush.paint.pixel_shader).map_or(1, |shader| shader.width);
            }
            (brush.material, brush.draw, brush.tints) =
                (header.material, header.draw, header.varyings.tints.into());
            settings.insight.inspect(|insight| insight.mark_brush(brush));
            let pack = Pack { header, words, origin, perspective, cells, nearest };
            draw_pack(s, canvas, tools, triangles, &pack, outlines)?;
        }
        bin.next_helping()?;
    }
    tools.queue.shade_all(s, canvas)?;
    batch::shade(s, canvas)?;
    canvas.add_air(s, &mut tools.queue)
}

#[inline(always)]
fn draw_pack<S: Simd>(
    s: S,
    canvas: &mut Canvas,
    tools: &mut Tools,
    lists: &mut [List; 2],
    pack: &Pack,
    outlines: bool,
) -> Result {
    let coat = tools.brush.paint.coat();
    if coat == Coat::Blend {
        tools.queue.shade_opaque(s, canvas)?;
        canvas.add_air(s, &mut tools.queue)?;
    }
    // Only blending cares about the order, and so lets a large polygon part the small ones.
    let [small, large] = pack.sift(s, lists, coat != Coat::Blend && !outlines);
    if outlines {
        insight::outline(s, canvas.region, pack, small, &mut tools.planes);
    } else if coat == Coat::Blend {
        let mut words = small.words;
        for alike in small.words[..small.count].chunk_by(|a, b| a & LARGE == b & LARGE) {
            let draw = if alike[0] & LARGE == 0 { small::draw } else { large::draw };
            draw(s, canvas, tools, pack, Run { words, count: alike.len() })?;
            words = &words[alike.len()..];
        }
    } else {
        if small.count > 0 {
            small::draw(s, canvas, tools, pack, small)?;
        }
        if large.count > 0 {
            large::draw(s, canvas, tools, pack, large)?;
        }
    }
    if coat == Coat::CutOut {
        // The sooner it has claimed its pixels, the more it hides.
        tools.queue.shade_sheer(s, canvas)?;
        canvas.region.touch(pack.cells, float(s, pack.nearest));
    }
    Ok(())
}
