//! Span tasks: the polygon packs of one region in, its pixels out.
//!
//! Sixteen `polygons` at a time are set up as `planes` and cut into `spans`, which are tested against the
//! `region`'s depths. Then each span picks its `scale`, and is textured in one of two ways:
//!
//! | polygon | its spans are shaded | with tiles from |
//! |---|---|---|
//! | `small` | packed together in a `batch` | the `tile_cache` |
//! | `large` | in place, a `stroke` at a time | a `window` |

mod batch;
mod brushwork;
mod colour;
mod large;
mod outlet;
mod planes;
mod polygons;
mod region;
mod scale;
mod small;
mod spans;
mod stroke;
mod tile_cache;
mod tiles;
mod window;

pub use region::REGION;

use crate::Settings;
use crate::geometry::PAGE;
use crate::lanes::*;
use crate::material::{Coat, Paint};
use crate::meshlet::MAX_TRIANGLES;
use crate::polygon_pack::{HEADER_WORDS, Header, Label, PolygonPack};
use crate::view::View;
use batch::Batch;
use bytemuck::{Pod, Zeroable};
use cerium_core::{Pages, Reach, Rect, Resident, Result, Spe};
use polygons::{Pack, Polygons};
use region::Region;
use std::slice::from_mut;
use tile_cache::TileCache;
use tiles::Tiles;

/// Rounding may put a pixel a little nearer than its polygon's nearest corner.
const DEPTH_SLACK: f32 = 1.0001;

/// What a pack's polygons are painted with.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Brush {
    paint: Paint,
    material: u32,
    draw: i32,
    tints: usize,
}

impl Brush {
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
    outlet: outlet::Outlet<'a>,
    scale: bool,
}

/// What visibility works on.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Desk {
    planes: planes::Planes,
    lines: small::List,
    triangles: [i32; MAX_TRIANGLES + LANES],
    queue: large::Queue,
    brush: Brush,
}

/// What a span task declares.
pub type Sources<'a> = (Pages<'a>, Reach<'a, Paint>, Reach<'a, i32>, Rect<'a, u32>);

#[simd]
pub fn task<S: Simd>(
    s: S,
    spe: &Spe,
    view: &View,
    settings: &Settings,
    (packs, paints, texels, pixels): Sources,
) -> Result {
    let Resident { block: tile_cache, fresh } = spe.resident::<TileCache, _>(texels)?;
    let mut canvas = Canvas {
        region: spe.alloc_one_stale()?,
        batch: spe.alloc_one_stale()?,
        tile_cache,
        strokes: spe.alloc_one_stale()?,
        window: spe.alloc_one_stale()?,
        tiles: Tiles { spe, texels },
        shipment: spe.alloc_one_stale()?,
        outlet: outlet::Outlet { spe, pixels },
        scale: settings.scale,
    };
    let (desk, words) = (spe.alloc_one_stale::<Desk>()?, spe.alloc_one_stale::<PolygonPack>()?);
    let labels = spe.alloc_stale::<Label>(4 * PAGE)?;

    let [column, bin, _] = spe.position();
    let origin = [column, bin].map(|place| (place * REGION) as i32);
    let size = [0, 1].map(|axis| (view.size[axis] - origin[axis]) as usize);
    let [red, green, blue] = settings.background;
    canvas.region.clear(s, size, i32::from_le_bytes([blue, green, red, 0]), view.depth(float(s, view.far)));
    canvas.batch.clear();
    desk.queue.clear();
    desk.brush.material = u32::MAX;
    if fresh {
        canvas.tile_cache.clear();
    }

    let mut pages = packs.bin::<Label>(bin)?.peekable();
    while pages.peek().is_some() {
        // A bin has no upper bound, so it passes through the store in helpings.
        let mut count = 0;
        while let Some(page) = pages.next_if(|page| count + page.len() <= labels.len()) {
            let read = count..count + page.len();
            spe.get(page, 0, &mut labels[read.clone()])?;
            for index in read {
                let label = labels[index];
                labels[count] = label;
                count += usize::from(
                    (label.columns[0] as usize / REGION <= column)
                        & (column <= label.columns[1] as usize / REGION),
                );
            }
        }
        for (index, label) in labels[..count].iter().enumerate() {
            let columns =
                label.columns.map(|x| (i32::from(x) - origin[0]).clamp(0, REGION as i32 - 1) as usize);
            let rows = label.rows.map(usize::from);
            let cells = region::cells(columns, rows);
            if let Some(next) = labels[..count].get(index + 2) {
                spe.prefetch(packs.at::<Line>(next.address)?, ..next.lines as usize);
            }
            if !canvas.region.is_open(columns, rows, float(s, label.nearest * DEPTH_SLACK)) {
                continue;
            }
            spe.get(packs.at(label.address)?, 0, &mut words[..label.lines as usize])?;
            let words = words.as_flattened();
            let header: Header = *bytemuck::from_bytes(bytemuck::cast_slice(&words[..HEADER_WORDS]));
            if header.material != desk.brush.material {
                // Cut-outs in the batch have no depth yet, and blended pixels are tested only once.
                batch::shade(s, &mut canvas)?;
                spe.get(paints, header.material as usize, from_mut(&mut desk.brush.paint))?;
                settings.filter.inspect(|&filter| desk.brush.paint.set_filter(filter));
            }
            (desk.brush.material, desk.brush.draw) = (header.material, header.draw);
            desk.brush.tints = header.varyings.tints.into();
            draw_pack(
                s,
                &mut canvas,
                desk,
                &Pack { header, words, origin, perspective: view.perspective },
                cells,
                label.nearest * DEPTH_SLACK,
            )?;
        }
    }
    desk.queue.shade_all(s, &mut canvas)?;
    batch::shade(s, &mut canvas)?;
    canvas.outlet.put(canvas.region)
}

#[simd]
#[inline(never)]
fn draw_pack<S: Simd>(
    s: S,
    canvas: &mut Canvas,
    desk: &mut Desk,
    pack: &Pack,
    cells: u32,
    nearest: f32,
) -> Result {
    align_stack();
    let Desk { planes, lines, triangles, queue, brush } = desk;
    let blended = brush.paint.coat() == Coat::Blend;
    if blended {
        queue.shade_opaque(s, canvas)?;
    }

    let (mut words, mut count) =
        (&pack.words[pack.header.first_triangle()..], pack.header.triangles as usize);
    if count > LANES {
        // Leaving out the triangles of other regions fills the lanes of all that follows.
        let all = std::mem::take(&mut count);
        for first in (0..all).step_by(LANES) {
            let words = load(s, &words[first..]);
            let here = bits(pack.touches(words)) & first_lanes(all - first);
            store::<S>(&mut triangles[count..], words.compress(mask(s, here)));
            count += here.count_ones() as usize;
        }
        words = triangles;
    }

    for first in (0..count).step_by(LANES) {
        let mut polygons = Polygons::new(pack, load(s, &words[first..]), first_lanes(count - first), planes);
        let (mut small, mut large) = (polygons.small, polygons.large);
        while small | large != 0 {
            // Only blending cares about the order, and so lets a large polygon part the small ones.
            let next = large.trailing_zeros() as usize;
            let before = if blended { small & first_lanes(next) } else { small };
            if before != 0 {
                queue.shade_sheer(s, canvas)?;
                small::draw(s, canvas, lines, brush, &mut polygons, before)?;
                canvas.region.touch(if blended { 0 } else { cells }, float(s, nearest));
            }
            if large != 0 {
                queue.add(s, canvas, brush, &mut polygons, next)?;
            }
            (small, large) = (small & !before, large & large.wrapping_sub(1));
        }
    }
    if brush.paint.coat() == Coat::CutOut {
        // The sooner it has claimed its pixels, the more it hides.
        queue.shade_sheer(s, canvas)?;
        canvas.region.touch(cells, float(s, nearest));
    }
    Ok(())
}
