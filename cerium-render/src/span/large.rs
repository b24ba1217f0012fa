//! Large polygons. Each is cut along the cells into *pieces* of up to sixteen spans, one above another.
//!
//! Opaque pieces wait until the region's visibility is settled, so that each pixel is shaded once.

use super::piece::shade_pieces;
use super::planes::{DEPTH, Planes, TINT};
use super::polygons::Polygons;
use super::region::{self, COLUMNS, REGION, xs};
use super::{Brush, Canvas, spans};
use crate::fill_rule::{self, Edge};
use crate::lanes::*;
use crate::material::Coat;
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;

const POLYGONS: usize = 32;
const PIECES: usize = 96;

/// Pieces that passed the depth test, and their polygons.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Queue {
    pub pieces: [Piece; PIECES],
    pub planes: [Planes; POLYGONS / LANES],
    pub(super) brushes: [Brush; POLYGONS],
    pub piece_count: usize,
    polygon_count: usize,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Piece {
    /// By row: the bits of the pixels that show.
    pub shows: Line,
    /// By row: the first and last pixel of the line that the polygon covers.
    pub extent: [[i8; LANES]; 2],
    pub polygon: usize,
    pub column: usize,
    pub top: usize,
    padding: usize,
}

impl Queue {
    pub fn clear(&mut self) {
        (self.piece_count, self.polygon_count) = (0, 0);
    }
}

/// Draws the polygon in `lane`.
#[inline(always)]
pub fn draw<S: Simd>(
    s: S,
    canvas: &mut Canvas,
    queue: &mut Queue,
    brush: &Brush,
    polygons: &mut Polygons<S>,
    lane: usize,
) -> Result {
    let open = open_cells(s, canvas, polygons, lane);
    if open == 0 {
        return Ok(());
    }
    if queue.piece_count + LANES > PIECES || queue.polygon_count == POLYGONS {
        finish(s, canvas, queue)?;
    }
    let (first_piece, opaque) = (queue.piece_count, brush.paint.coat() == Coat::Opaque);
    let (depth, draw) = (polygons.planes.splat(s, DEPTH, lane), int(s, brush.draw));
    let edges = each!(3, |i| {
        let Edge { at, dx, dy } = &polygons.edges[i];
        Edge { at: int(s, at[lane]), dx: int(s, dx[lane]), dy: int(s, dy[lane]) }
    });
    for top in (0..REGION).step_by(LANES) {
        let columns = open >> (top / LANES * COLUMNS) & first_lanes(COLUMNS);
        if columns == 0 {
            continue;
        }
        let rows = lane_numbers(s) + top as i32;
        let [first, last] = fill_rule::inside(&edges, rows, [int(s, 0), int(s, REGION as i32 - 1)]);
        let starts = *depth.on_row(rows.to_float());
        for column in ones(columns) {
            let extent = [(first - (column * LANES) as i32).max(0), (last - (column * LANES) as i32).min(15)];
            let (covered, across) = (spans::pixels(extent), xs(s, column) * depth.dx);
            let (piece, mut any) = (&mut queue.pieces[queue.piece_count], 0);
            store::<S>(&mut piece.shows, covered);
            for row in ones(bits(covered.simd_ne(0))) {
                let (line, depth) = ((top + row) * COLUMNS + column, across + starts[row]);
                let shows = canvas.region.test(line, mask(s, piece.shows[row].cast_unsigned()), depth, draw);
                if opaque {
                    canvas.region.claim(line, shows, depth, draw);
                    canvas.region.waiting[column][top + row] |= bits(shows).cast_signed();
                }
                piece.shows[row] = bits(shows).cast_signed();
                any |= bits(shows);
            }
            piece.extent = each!(2, |end| extent[end].max(-1).min(16).map(|pixel| pixel as i8));
            (piece.polygon, piece.column, piece.top) = (queue.polygon_count, column, top);
            queue.piece_count += usize::from(any != 0);
        }
    }
    if queue.piece_count == first_piece {
        return Ok(());
    }

    polygons.set_up_varyings();
    let polygon = queue.polygon_count;
    queue.planes[polygon / LANES].copy_polygon(polygon, polygons.planes, lane, TINT + brush.tints);
    queue.brushes[polygon] = *brush;
    if opaque {
        queue.polygon_count += 1;
    } else {
        shade_pieces(s, canvas, queue, first_piece)?;
        queue.piece_count = first_piece;
    }
    if brush.paint.coat() != Coat::Blend {
        canvas.region.touch(open);
    }
    Ok(())
}

/// The cells in which the polygon is not known to be hidden.
#[inline(always)]
fn open_cells<S: Simd>(s: S, canvas: &mut Canvas, polygons: &Polygons<S>, lane: usize) -> u32 {
    let [columns, rows] = each!(2, |axis| each!(2, |end| polygons.bounds[axis][end][lane] as usize));
    let (depth, cell) = (polygons.planes.splat(s, DEPTH, lane), lane_numbers(s));
    let corner = each!(2, |axis| {
        let start = [cell & (COLUMNS as i32 - 1), cell >> COLUMNS.ilog2()][axis] << 4;
        [depth.dx, depth.dy][axis].simd_gt(0.0).select(start + 15, start).to_float()
    });
    let nearest = depth.value(corner).min(polygons.nearest(lane) * super::DEPTH_SLACK);
    canvas.region.open_cells(region::cells(columns, rows), nearest)
}

/// Shades what still shows of the pieces that wait, and empties the queue.
#[inline(always)]
pub fn finish<S: Simd>(s: S, canvas: &mut Canvas, queue: &mut Queue) -> Result {
    if queue.piece_count == 0 {
        return Ok(());
    }
    // A cut-out in the batch may yet take pixels away.
    super::batch::shade_batch(s, canvas)?;
    // Of the pieces that passed the depth test at a pixel, the last is the nearest.
    for piece in queue.pieces[..queue.piece_count].iter_mut().rev() {
        let waiting = &mut canvas.region.waiting[piece.column][piece.top..];
        let (passed, free) = (load(s, &piece.shows), load(s, waiting));
        store::<S>(&mut piece.shows, passed & free);
        store::<S>(waiting, free & !passed);
    }
    shade_pieces(s, canvas, queue, 0)?;
    queue.clear();
    Ok(())
}
