//! Span tasks: the polygon packs of one region in, its pixels out.
//!
//! The region's `bin` says which packs to fetch. A strip of their `polygons` at a time is set up as `gradients`
//! and cut into `spans`, which are tested against the `region`'s depths. Then each span that shows picks its
//! `scale`, and is textured in one of two ways:
//!
//! | polygon | its spans are tested | and shaded | with `tiles` from |
//! |---|---|---|---|
//! | `small`, or a `sliver` | in a `span_list` | packed together in a `batch` | the `tile_cache` |
//! | `large` | a piece at a time | in place, a `stroke` at a time, by `brushwork` | a `window` |
//!
//! A pixel `shader` works on a batch. Between the solid polygons and the blended ones comes the `air`: `shadow`,
//! fog and `sky`. `store` lists all that the task keeps. Read `spans` first, and then `small`.

mod air;
mod batch;
mod bin;
mod brush;
mod brushwork;
pub mod colour;
mod gradients;
mod insight;
mod large;
mod polygons;
mod probe;
mod region;
mod scale;
mod shader;
mod shadow;
mod sieve;
mod sky;
mod sliver;
mod small;
mod span_list;
mod spans;
mod store;
mod stroke;
mod tile_cache;
mod tiles;
mod window;

pub use batch::Surface;
pub use gradients::{DEPTH, NORMAL, OVER_W, TINT, UV};
pub use probe::{Probe, Reader};
pub use region::REGION;

use crate::Insight;
use crate::lanes::*;
use crate::paint::{Coat, Paint};
use crate::polygon_pack::{HEADER_WORDS, Header, LARGE, Label, TriangleList};
use crate::shot::Shot;
use bin::Bin;
use brush::{Brush, SHEER_SHARE};
use cerium_core::{Pages, Reach, Rect, Result, Spe};
use polygons::{Pack, Run};
use std::slice::from_mut;
use store::{Shading, Tools, Visibility, borrow_room};
use tiles::Tiles;

/// Rounding may put a pixel a little nearer than its polygon's nearest corner.
const DEPTH_SLACK: f32 = 1.0001;

/// What a span task declares: the packs, the paints, the tapestries' texels, the shadow map, and its region.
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
    let (mut shading, visibility) = (Shading::new(tiles, shadow_map, shot, origin)?, Visibility::new(spe)?);
    shading.region.clear(s, pixels.size(), background, view.depth(float(s, view.far)));
    let mut supply = Supply { packs: &packs, paints, outlines: false };
    draw_bin(s, &mut shading, visibility, &mut bin, &supply)?;
    if shot.casting {
        return spe.put_rect(pixels, bytemuck::cast_slice(shading.region.depths()), REGION);
    }
    if let Some(insight) = settings.insight {
        insight.mark_pixels(shading.region, spe.place());
        if insight == Insight::Wireframe {
            supply.outlines = true;
            bin.start_again(packs.bin(row)?)?;
            draw_bin(s, &mut shading, visibility, &mut bin, &supply)?;
        }
    }
    spe.stream_rect(pixels, bytemuck::cast_slice(&shading.region.colour), REGION)
}

/// Where the packs and their paints come from.
struct Supply<'a> {
    packs: &'a Pages<'a>,
    paints: Reach<'a, Paint>,
    /// Whether it only adds wires to a finished picture.
    outlines: bool,
}

/// Fetches and draws each pack that may show in the region, and then shades whatever still waits.
#[simd]
#[inline(never)]
fn draw_bin<'a, S: Simd>(
    s: S,
    shading: &mut Shading,
    Visibility { pack: lines, triangles, tools }: &mut Visibility,
    bin: &mut Bin<'a, impl Iterator<Item = Reach<'a, Label>>>,
    &Supply { packs, paints, outlines }: &Supply,
) -> Result {
    let (spe, shot, origin) = (shading.tiles.spe, shading.shot, shading.origin);
    let (settings, perspective) = (&shot.settings, shot.view.perspective);
    while let labels @ [_, ..] = bin.helping() {
        for (index, label) in labels.iter().enumerate() {
            if let Some(ahead) = labels.get(index + 2) {
                spe.prefetch(packs.at::<Line>(ahead.address)?, ..ahead.lines as usize);
            }
            let columns =
                label.columns.map(|x| (i32::from(x) - origin[0]).clamp(0, REGION as i32 - 1) as usize);
            let (rows, nearest) = (label.rows.map(usize::from), label.nearest * DEPTH_SLACK);
            if !shading.region.is_open(columns, rows, float(s, nearest)) {
                continue;
            }
            spe.get(packs.at(label.address)?, 0, &mut lines[..label.lines as usize])?;
            let (words, cells) = (lines.as_flattened(), region::cells(columns, rows));
            let header: Header = *bytemuck::from_bytes(bytemuck::cast_slice(&words[..HEADER_WORDS]));
            let brush = &mut tools.brush;
            if header.material != brush.material {
                // Cut-outs in the batch have no depth yet, and blended pixels are tested only once.
                batch::shade(s, shading)?;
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
            draw_pack(s, shading, tools, triangles, &pack, outlines)?;
        }
        bin.next_helping()?;
    }
    tools.queue.shade_all(s, shading)?;
    batch::shade(s, shading)?;
    shading.add_air(s, &mut tools.queue)
}

/// Hands each of a pack's polygons to `small` or to `large`.
#[inline(always)]
fn draw_pack<S: Simd>(
    s: S,
    shading: &mut Shading,
    tools: &mut Tools,
    lists: &mut [TriangleList; 2],
    pack: &Pack,
    outlines: bool,
) -> Result {
    let coat = tools.brush.paint.coat();
    if coat == Coat::Blend {
        tools.queue.shade_opaque(s, shading)?;
        shading.add_air(s, &mut tools.queue)?;
    }
    // Only blending cares about the order, and so lets a large polygon part the small ones.
    let [small, large] = pack.sift(s, lists, coat != Coat::Blend && !outlines);
    if outlines {
        insight::outline(s, shading.region, pack, small, &mut tools.gradients);
    } else if coat == Coat::Blend {
        let mut words = small.words;
        for alike in small.words[..small.count].chunk_by(|a, b| a & LARGE == b & LARGE) {
            let draw = if alike[0] & LARGE == 0 { small::draw } else { large::draw };
            draw(s, shading, tools, pack, Run { words, count: alike.len() })?;
            words = &words[alike.len()..];
        }
    } else {
        if small.count > 0 {
            small::draw(s, shading, tools, pack, small)?;
        }
        if large.count > 0 {
            large::draw(s, shading, tools, pack, large)?;
        }
    }
    if coat == Coat::CutOut {
        // The sooner it has claimed its pixels, the more it hides.
        tools.queue.shade_sheer(s, shading)?;
        shading.region.touch(pack.cells, float(s, pack.nearest));
    }
    Ok(())
}
