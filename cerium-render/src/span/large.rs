//! Large polygons. Each is cut along a fixed grid into *pieces*: up to sixteen spans, one above another.
//!
//! Pieces are shaded many at a time. Opaque ones wait until the region's visibility is settled, so that each
//! pixel is shaded once.

use super::planes::{DEPTH, Planes, TINT};
use super::polygons::Polygons;
use super::region::{self, COLUMNS, REGION, xs};
use super::{Brush, Canvas, DEPTH_SLACK, batch, spans, stroke};
use crate::fill_rule::{self, Edge};
use crate::lanes::*;
use crate::material::Coat;
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;

/// A piece is this many columns wide.
pub const WIDE: usize = 2;
const POLYGONS: usize = 32;
const PIECES: usize = 48;
const PIECES_A_POLYGON: usize = COLUMNS / WIDE * REGION / LANES;

/// Pieces that passed the depth test, and their polygons.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Queue {
    pub pieces: [Piece; PIECES],
    planes: [Planes; POLYGONS / LANES],
    brushes: [Brush; POLYGONS],
    /// How many pieces and polygons there are.
    count: [usize; 2],
    /// How many of those are opaque. They come first.
    opaque: [usize; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Piece {
    /// By column and row: the bits of the pixels that show. Its lines are numbered in this order too.
    pub shows: [Line; WIDE],
    /// By row: the first and last pixel that the polygon covers, counted within the region.
    pub extent: [[i8; LANES]; 2],
    pub polygon: usize,
    /// The first column and row.
    pub column: usize,
    pub top: usize,
    padding: usize,
}

impl Piece {
    /// The region's number for one of its lines.
    #[inline(always)]
    pub fn line(&self, line: usize) -> usize {
        (self.top + line % LANES) * COLUMNS + self.column + line / LANES
    }

    /// A bit for each of its lines on which something shows.
    #[inline(always)]
    pub fn lines<S: Simd>(&self, s: S) -> u32 {
        bits(load(s, &self.shows[0]).simd_ne(0)) | bits(load(s, &self.shows[1]).simd_ne(0)) << LANES
    }
}

impl Queue {
    pub fn clear(&mut self) {
        (self.count, self.opaque) = ([0; 2], [0; 2]);
    }

    /// What a piece is painted with, and the planes among which its polygon's are.
    #[inline(always)]
    pub(super) fn polygon_of(&self, piece: &Piece) -> (&Brush, &Planes) {
        (&self.brushes[piece.polygon], &self.planes[piece.polygon / LANES])
    }

    /// Adds the pieces of the polygon in `lane` that pass the depth test.
    #[inline(always)]
    pub(super) fn add<S: Simd>(
        &mut self,
        s: S,
        canvas: &mut Canvas,
        brush: &Brush,
        polygons: &mut Polygons<S>,
        lane: usize,
    ) -> Result {
        let [columns, rows] = each!(2, |axis| each!(2, |end| polygons.bounds[axis][end][lane] as usize));
        let [farthest, nearest] = depth_range(s, polygons, lane);
        let open = canvas.region.open_cells(region::cells(columns, rows), nearest);
        if open == 0 {
            return Ok(());
        }
        if self.count[0] + PIECES_A_POLYGON > PIECES || self.count[1] == POLYGONS {
            self.shade_all(s, canvas)?;
        }
        let ([mut count, polygon], opaque) = (self.count, brush.paint.coat() == Coat::Opaque);
        let (depth, draw) = (polygons.planes.splat(s, DEPTH, lane), int(s, brush.draw));
        let region = &mut *canvas.region;
        let clear = region.clear_cells(farthest);
        let edges = polygons.edges();
        let edges = each!(3, |i| {
            let (Edge { at, dx, dy }, lane) = (edges[i], int(s, lane as i32));
            Edge { at: pick(at, lane), dx: pick(dx, lane), dy: pick(dy, lane) }
        });
        for top in (0..REGION).step_by(LANES) {
            let open = open >> (top / LANES * COLUMNS) & first_lanes(COLUMNS);
            if open == 0 {
                continue;
            }
            let rows = lane_numbers(s) + top as i32;
            let [first, last] = fill_rule::inside(&edges, rows, [int(s, 0), int(s, REGION as i32 - 1)]);
            let starts = depth.on_row(rows.to_float());
            for column in (0..COLUMNS).step_by(WIDE) {
                let (piece, mut any) = (&mut self.pieces[count], 0);
                for (column, shows) in (column..).zip(&mut piece.shows) {
                    let left = (column * LANES) as i32;
                    let covered = spans::pixels([first - left, last - left]) & -((open >> column & 1) as i32);
                    let across = xs(s, column) * depth.dx;
                    store::<S>(shows, covered);
                    let rows = bits(covered.simd_ne(0));
                    if clear >> (top / LANES * COLUMNS + column) & 1 != 0 {
                        if opaque {
                            for row in ones(rows) {
                                let pixels = mask(s, shows[row].cast_unsigned());
                                region.claim(
                                    (top + row) * COLUMNS + column,
                                    pixels,
                                    across + starts[row],
                                    draw,
                                );
                            }
                            let waiting = &mut region.waiting[column][top..];
                            store::<S>(waiting, covered | load(s, waiting));
                        }
                        any |= rows;
                        continue;
                    }
                    for row in ones(rows) {
                        let (line, depth) = ((top + row) * COLUMNS + column, across + starts[row]);
                        let pixels = mask(s, shows[row].cast_unsigned());
                        let passed = if opaque {
                            region.settle(line, pixels, depth, draw)
                        } else {
                            region.test(line, pixels, depth, draw)
                        };
                        if opaque {
                            region.waiting[column][top + row] |= bits(passed).cast_signed();
                        }
                        shows[row] = bits(passed).cast_signed();
                        any |= bits(passed);
                    }
                }
                let (left, right) = ((column * LANES) as i32, ((column + WIDE) * LANES) as i32 - 1);
                piece.extent = [narrow(first.max(left)), narrow(last.min(right))];
                (piece.polygon, piece.column, piece.top) = (polygon, column, top);
                count += usize::from(any != 0);
            }
        }

        if count > self.count[0] {
            polygons.set_up_varyings();
            self.planes[polygon / LANES].copy_polygon(polygon, polygons.planes, lane, TINT + brush.tints);
            self.brushes[polygon] = *brush;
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
    pub(super) fn shade_sheer<S: Simd>(&mut self, s: S, canvas: &mut Canvas) -> Result {
        if self.count[0] > self.opaque[0] {
            stroke::shade(s, canvas, self, self.opaque[0]..self.count[0])?;
            self.count = self.opaque;
        }
        Ok(())
    }

    /// Shades what still shows of the opaque pieces. The others must be shaded first.
    #[inline(always)]
    pub(super) fn shade_opaque<S: Simd>(&mut self, s: S, canvas: &mut Canvas) -> Result {
        if self.opaque[0] == 0 {
            return Ok(());
        }
        // A cut-out in the batch may yet take pixels away.
        batch::shade(s, canvas)?;
        // Of the pieces that passed the depth test at a pixel, the last is the nearest.
        for piece in self.pieces[..self.opaque[0]].iter_mut().rev() {
            for (shows, waiting) in piece.shows.iter_mut().zip(&mut canvas.region.waiting[piece.column..]) {
                let (passed, free) = (load(s, shows), load(s, &waiting[piece.top..]));
                store::<S>(shows, passed & free);
                store::<S>(&mut waiting[piece.top..], free & !passed);
            }
        }
        stroke::shade(s, canvas, self, 0..self.opaque[0])?;
        self.clear();
        canvas.region.set_awaited(false);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn shade_all<S: Simd>(&mut self, s: S, canvas: &mut Canvas) -> Result {
        self.shade_sheer(s, canvas)?;
        self.shade_opaque(s, canvas)
    }
}

/// For each cell, limits to the polygon's depth there: the farthest, and the nearest.
#[inline(always)]
fn depth_range<S: Simd>(s: S, polygons: &Polygons<S>, lane: usize) -> [Floats<S>; 2] {
    let (depth, cell) = (polygons.planes.splat(s, DEPTH, lane), lane_numbers(s));
    let [left, top] = each!(2, |axis| ([cell & (COLUMNS as i32 - 1), cell >> COLUMNS.ilog2()][axis] << 4)
        .to_float::<Floats<S>>());
    let [rows, columns] =
        [[depth.on_row(top), depth.on_row(top + 15.0)], [depth.dx * left, depth.dx * (left + 15.0)]];
    let [farthest, nearest] = polygons.depth_range(lane);
    [
        (rows[0].min(rows[1]) + columns[0].min(columns[1])).max(farthest * (1.0 / DEPTH_SLACK)),
        (rows[0].max(rows[1]) + columns[0].max(columns[1])).min(nearest * DEPTH_SLACK),
    ]
}
