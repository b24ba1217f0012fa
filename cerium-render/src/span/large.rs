//! Large polygons in; out, the *pieces* of them that show. A piece is sixteen rows of spans, on a fixed grid.
//!
//! Pieces wait in a queue, and `stroke` shades many at a time. Opaque ones wait until the region's visibility is
//! settled, so that each pixel is shaded once.

use super::gradients::{DEPTH, Gradient, Gradients};
use super::polygons::{Pack, Polygons, Run};
use super::region::{self, COLUMNS, REGION, Region, xs};
use super::{Brush, DEPTH_SLACK, Shading, Tools, batch, sliver, spans, stroke};
use crate::fill_rule::{self, Edge};
use crate::lanes::*;
use crate::paint::Coat;
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;

/// A piece is this many columns wide.
pub const WIDE: usize = 2;
const POLYGONS: usize = 32;
const PIECES: usize = 48;
const PIECES_A_POLYGON: usize = COLUMNS / WIDE * REGION / LANES;

/// By piece and row, the bits of some pixels in sixteen rows of a region.
type Band = [Line; COLUMNS / WIDE];

/// Pieces that passed the depth test, and their polygons.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Queue {
    pub pieces: [Piece; PIECES],
    /// For the polygon in hand: the first and last pixel on each row, and what shows in one band.
    extents: [[Line; 2]; REGION / LANES],
    band: Band,
    gradients: [Gradients; POLYGONS / LANES],
    brushes: [Brush; POLYGONS],
    /// How many pieces and polygons there are.
    count: [usize; 2],
    /// How many of those are opaque. They come first.
    opaque: [usize; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Piece {
    /// By row: the bits of the pixels that show. Its strips are numbered across, then down.
    pub shows: Line,
    /// By row: the first and last pixel that the polygon covers, counted within the region.
    pub extent: [[i8; LANES]; 2],
    pub polygon: usize,
    /// The first column and row.
    pub column: usize,
    pub top: usize,
    padding: usize,
}

impl Piece {
    /// One that its polygon covers whole.
    pub fn whole(shows: Line, polygon: usize, column: usize, top: usize) -> Self {
        let extent = [column * LANES, (column + WIDE) * LANES - 1].map(|end| [end as i8; LANES]);
        Self { shows, extent, polygon, column, top, padding: 0 }
    }

    /// The region's number for its first strip.
    #[inline(always)]
    pub fn first_strip<S: Simd>(&self) -> usize {
        (self.top * COLUMNS + self.column) * strips::<S>()
    }

    /// From one of its strips to how far after the first the region has it.
    #[inline(always)]
    pub fn offset<S: Simd>(strip: usize) -> usize {
        let across = WIDE * strips::<S>();
        strip + strip / across * across * (COLUMNS / WIDE - 1)
    }
}

/// Queues what shows of some large triangles, in order.
#[simd]
#[inline(never)]
pub fn draw<S: Simd>(s: S, shading: &mut Shading, tools: &mut Tools, pack: &Pack, run: Run) -> Result {
    align_stack();
    for first in run.strips::<S>() {
        let mut polygons = Polygons::new(s, pack, run, first, &mut tools.gradients);
        let edges = polygons.triangles.edges();
        let (mut lanes, slivers) =
            (polygons.lanes & !strip_bits(Edge::exclude(&edges, polygons.bounds)), sliver::among(&polygons));
        let Tools { queue, list, brush, .. } = tools;
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % strip_lanes::<S>();
            lanes &= lanes - 1;
            if slivers >> lane & 1 == 0 {
                queue.add(s, shading, brush, &mut polygons, &edges, lane)?;
                continue;
            }
            sliver::cover(s, list, &polygons, &edges, lane);
            let another_follows = lanes & lanes.wrapping_neg() & slivers != 0;
            if list.is_full() || !another_follows {
                queue.shade_sheer(s, shading)?;
                list.flush(s, shading, brush, &mut polygons)?;
                shading.region.touch(
                    if brush.paint.coat() == Coat::Blend { 0 } else { pack.cells },
                    float(s, pack.nearest),
                );
            }
        }
    }
    Ok(())
}

impl Queue {
    pub fn clear(&mut self) {
        (self.count, self.opaque) = ([0; 2], [0; 2]);
    }

    /// The gradients of the first polygons, for pieces that are [`put`](Self::put) in.
    pub fn first_gradients(&mut self) -> &mut Gradients {
        &mut self.gradients[0]
    }

    /// Lays a piece in an empty queue, without counting it. The caller shades it.
    pub(super) fn put(&mut self, index: usize, piece: Piece, brush: Brush) {
        (self.pieces[index], self.brushes[piece.polygon]) = (piece, brush);
    }

    /// What a piece is painted with, and the gradients among which its polygon's are.
    #[inline(always)]
    pub(super) fn polygon_of(&self, piece: &Piece) -> (&Brush, &Gradients) {
        (&self.brushes[piece.polygon], &self.gradients[piece.polygon / LANES])
    }

    /// Adds the pieces of the polygon in `lane` that pass the depth test.
    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        s: S,
        shading: &mut Shading,
        brush: &Brush,
        polygons: &mut Polygons<S>,
        edges: &[Edge<S>; 3],
        lane: usize,
    ) -> Result {
        let [columns, rows] =
            each!(2, |axis| each!(2, |end| polygons.bounds[axis][end][lane % strip_lanes::<S>()] as usize));
        let [farthest, nearest] = depth_range(s, polygons, lane);
        let (edges, corner) = (Edge::splat(edges, lane), cell_corners(s));
        let missed = bits(Edge::exclude(&edges, each!(2, |axis| [corner[axis], corner[axis] + 15])));
        let open = shading.region.open_cells(region::cells(columns, rows) & !missed, nearest);
        if open == 0 {
            return Ok(());
        }
        if self.count[0] + PIECES_A_POLYGON > PIECES || self.count[1] == POLYGONS {
            self.shade_all(s, shading)?;
        }
        let ([mut count, polygon], opaque) = (self.count, brush.paint.coat() == Coat::Opaque);
        let (depth, region) = (polygons.gradients.splat(s, DEPTH, lane), &mut *shading.region);
        let clear = region.clear_cells(farthest);
        let bands = open.trailing_zeros() as usize / COLUMNS..open.ilog2() as usize / COLUMNS + 1;
        for band in bands.clone() {
            let rows = lane_numbers(s) + (band * LANES) as i32;
            let extent = fill_rule::inside(&edges, rows, [int(s, 0), int(s, REGION as i32 - 1)]);
            self.extents[band] = [*extent[0], *extent[1]];
        }

        for band in bands {
            let ([first, last], top) = (each!(2, |end| load(s, &self.extents[band][end])), band * LANES);
            let mut lines = 0;
            for (piece, shows) in self.band.iter_mut().enumerate() {
                let left = (piece * WIDE * LANES) as i32;
                store::<S>(
                    shows,
                    spans::pixels([first - left, last - left], (WIDE * LANES) as i32)
                        & open_pixels(open, band, piece),
                );
                lines |=
                    load(s, shows).bitcast::<Pairs<S>>().simd_ne(0).to_bitmask() << (piece * WIDE * LANES);
            }
            lines = test(region, &mut self.band, top, lines, clear >> (band * COLUMNS), depth, brush);

            for (column, shows) in (0..).step_by(WIDE).zip(&self.band) {
                let (left, right) = ((column * LANES) as i32, ((column + WIDE) * LANES) as i32 - 1);
                let extent = [narrow(first.max(left)), narrow(last.min(right))];
                self.pieces[count] = Piece { shows: *shows, extent, polygon, column, top, padding: 0 };
                count += usize::from((lines >> (column * LANES)) as u32 != 0);
            }
            if opaque {
                for (shows, waiting) in self.band.iter().zip(&mut region.waiting) {
                    let both = load(s, shows) | load(s, &waiting[top..]);
                    store::<S>(&mut waiting[top..], both);
                }
            }
        }

        if shading.shot.is_bare(&brush.paint) {
            region.touch(open, nearest);
        } else if count > self.count[0] {
            polygons.set_up_varyings();
            self.brushes[polygon] = *brush;
            if let Some(light) = polygons.even_light(lane) {
                self.brushes[polygon].dim(light);
            }
            self.gradients[polygon / LANES].copy_polygon(
                polygon,
                polygons.gradients,
                lane,
                brush.gradients(),
            );
            self.count = [count, polygon + 1];
            if opaque {
                self.opaque = self.count;
                region.touch(open, nearest);
                region.set_awaited(true);
            }
        }
        Ok(())
    }

    /// Shades the cut-out or blended pieces, in order.
    #[inline(always)]
    pub(super) fn shade_sheer<S: Simd>(&mut self, s: S, shading: &mut Shading) -> Result {
        if self.count[0] > self.opaque[0] {
            stroke::shade(s, shading, self, self.opaque[0]..self.count[0])?;
            self.count = self.opaque;
        }
        Ok(())
    }

    /// Shades what still shows of the opaque pieces. The others must be shaded first.
    #[inline(always)]
    pub(super) fn shade_opaque<S: Simd>(&mut self, s: S, shading: &mut Shading) -> Result {
        if self.opaque[0] == 0 {
            return Ok(());
        }
        // A cut-out in the batch may yet take pixels away.
        batch::shade(s, shading)?;
        // Of the pieces that passed the depth test at a pixel, the last is the nearest.
        for piece in self.pieces[..self.opaque[0]].iter_mut().rev() {
            let waiting = &mut shading.region.waiting[piece.column / WIDE][piece.top..];
            let (passed, free) = (load(s, &piece.shows), load(s, waiting));
            store::<S>(&mut piece.shows, passed & free);
            store::<S>(waiting, free & !passed);
        }
        stroke::shade(s, shading, self, 0..self.opaque[0])?;
        self.clear();
        shading.region.set_awaited(false);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn shade_all<S: Simd>(&mut self, s: S, shading: &mut Shading) -> Result {
        self.shade_sheer(s, shading)?;
        self.shade_opaque(s, shading)
    }
}

/// Takes the hidden pixels from the `lines` of a band of sixteen rows, and returns the lines that still show.
/// In the `clear` columns, nothing can be hidden.
#[inline(always)]
fn test<S: Simd>(
    region: &mut Region,
    band: &mut Band,
    top: usize,
    mut lines: u64,
    clear: u32,
    depth: Gradient<S>,
    brush: &Brush,
) -> u64 {
    let (s, opaque) = (depth.at.simd, brush.paint.coat() == Coat::Opaque);
    let shows: &mut [u16; COLUMNS * LANES] = bytemuck::must_cast_mut(band);
    let (starts, draw) = (*depth.on_row(xs(s, top / LANES)), int(s, brush.draw));
    let clear = (0..COLUMNS).fold(0, |lines, column| {
        lines
            | (u64::from(clear >> column & 1) * 0x5555_5555) << (column / WIDE * WIDE * LANES + column % WIDE)
    });
    // A band's lines count across a piece, then down it, then on to the next.
    let place = |i: usize| (i / (WIDE * LANES) * WIDE + i % WIDE, i / WIDE % LANES);
    for i in ones(if opaque { lines & clear } else { 0 }) {
        let (column, row) = place(i);
        let depth = xs(s, column) * depth.dx + starts[row];
        region.claim((top + row) * COLUMNS + column, mask(s, shows[i].into()), depth, draw);
    }
    for i in ones(lines & !clear) {
        let (column, row) = place(i);
        let depth = xs(s, column) * depth.dx + starts[row];
        let passed = region.test((top + row) * COLUMNS + column, shows[i].into(), depth, draw, opaque);
        shows[i] = passed as u16;
        lines ^= u64::from(passed == 0) << i;
    }
    lines
}

/// The pixels on each row of a piece that lie in open `cells`.
#[inline(always)]
fn open_pixels(cells: u32, band: usize, piece: usize) -> i32 {
    [0, 0xffff, !0xffff, !0][(cells >> (band * COLUMNS + piece * WIDE)) as usize % 4]
}

/// The x and y of each cell's first pixel.
#[inline(always)]
fn cell_corners<S: Simd>(s: S) -> [Ints<S>; 2] {
    [(lane_numbers(s) & (COLUMNS as i32 - 1)) << 4, lane_numbers(s) >> COLUMNS.ilog2() << 4]
}

/// For each cell, limits to the polygon's depth there: the farthest, and the nearest.
#[inline(always)]
fn depth_range<S: Simd>(s: S, polygons: &Polygons<S>, lane: usize) -> [Floats<S>; 2] {
    let depth = polygons.gradients.splat(s, DEPTH, lane);
    let [left, top] = each!(2, |axis| cell_corners(s)[axis].to_float::<Floats<S>>());
    let [rows, columns] =
        [[depth.on_row(top), depth.on_row(top + 15.0)], [depth.dx * left, depth.dx * (left + 15.0)]];
    let [farthest, nearest] =
        each!(2, |end| pick_in_strip(polygons.depth_ranges()[end], int(s, lane as i32)));
    [
        (rows[0].min(rows[1]) + columns[0].min(columns[1])).max(farthest * (1.0 / DEPTH_SLACK)),
        (rows[0].max(rows[1]) + columns[0].max(columns[1])).min(nearest * DEPTH_SLACK),
    ]
}
