//! Shades the pieces of large polygons: picks the spans' scales, fetches the tiles under them, and paints.

use super::Canvas;
use super::batch::shade_batch;
use super::colour::{Texels, Tint};
use super::large::{Piece, Queue};
use super::planes::{DEPTH, OVER_W, Plane, TINT, UV};
use super::region::{COLUMNS, xs};
use super::scale::scales;
use super::spans::Spans;
use super::window::Frame;
use crate::lanes::*;
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;

/// The spans of one piece that have one scale, and so share a window.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Stroke {
    piece: u32,
    rows: u32,
    frame: Frame,
}

/// Strokes are planned ahead, so that the next one's tiles are on their way while this one is painted.
pub type Strokes = [Stroke; 48];

/// Shades the queue's pieces from `first` on. No two of them show at one pixel.
#[simd]
#[inline(never)]
pub fn shade_pieces<S: Simd>(s: S, canvas: &mut Canvas, queue: &Queue, first: usize) -> Result {
    shade_batch(s, canvas)?;
    let mut count = 0;
    for index in first..queue.piece_count {
        count = plan(s, canvas, queue, index, count)?;
        if count + LANES > canvas.strokes.len() || index + 1 == queue.piece_count {
            paint_strokes(s, canvas, queue, std::mem::take(&mut count))?;
        }
    }
    Ok(())
}

/// Adds a piece's strokes after the first `count`, and returns the new count.
#[inline(always)]
fn plan<S: Simd>(s: S, canvas: &mut Canvas, queue: &Queue, index: usize, mut count: usize) -> Result<usize> {
    let piece = &queue.pieces[index];
    let (brush, planes) = (&queue.brushes[piece.polygon], &queue.planes[piece.polygon / LANES]);
    let shows = load(s, &piece.shows);
    let mut rows = bits(shows.simd_ne(0));
    if rows == 0 || !brush.paint.is_textured() {
        canvas.strokes[count] = Stroke { piece: index as u32, rows, frame: Frame::zeroed() };
        return Ok(count + usize::from(rows != 0));
    }

    // All that follows looks at what the polygon covers, not at what shows, so no other polygon changes a pixel.
    let extent = each!(2, |end| Ints::load_array(s, piece.extent[end].map(i32::from)));
    let line = (lane_numbers(s) + piece.top as i32) * COLUMNS as i32 + piece.column as i32;
    let spans = Spans::new(line, int(s, (piece.polygon % LANES) as i32), extent, shows);
    let (over_w, uv) =
        (planes.splat(s, OVER_W, piece.polygon), each!(2, |axis| planes.splat(s, UV + axis, piece.polygon)));
    let scales =
        if canvas.scale { scales(&brush.paint.tapestry, over_w, uv, spans.middle()) } else { int(s, 0) };
    let ends = each!(2, |end| {
        let place = spans.place(extent[end]);
        let w = 1.0 / over_w.value(place);
        each!(2, |axis| bound(uv[axis].value(place) * w, -1e6, 1e6))
    });

    while rows != 0 {
        let scale = scales[rows.trailing_zeros() as usize % LANES];
        let alike = scales.simd_eq(scale) & extent[0].simd_le(extent[1]);
        let ranges = each!(2, |axis| {
            let low = alike.select(ends[0][axis].min(ends[1][axis]), float(s, f32::MAX));
            let high = alike.select(ends[0][axis].max(ends[1][axis]), float(s, f32::MIN));
            [low.reduce_min(), high.reduce_max()]
        });
        let stroke = rows & bits(alike);
        if let Some(frame) = Frame::around(&brush.paint, scale, ranges) {
            canvas.strokes[count] = Stroke { piece: index as u32, rows: stroke, frame };
            count += 1;
        } else {
            scatter(
                s,
                canvas,
                queue,
                piece,
                Spans(spans.0.compress(mask(s, stroke))),
                stroke.count_ones() as usize,
            )?;
        }
        rows &= !stroke;
    }
    Ok(count)
}

/// Hands over spans whose texels lie too far apart for a window.
#[simd]
#[inline(never)]
fn scatter<S: Simd>(
    _: S,
    canvas: &mut Canvas,
    queue: &Queue,
    piece: &Piece,
    spans: Spans<S>,
    count: usize,
) -> Result {
    canvas.add_to_batch(&queue.brushes[piece.polygon], &queue.planes[piece.polygon / LANES], spans, count)
}

/// A plane over one piece, split so that a row costs one addition.
struct Ramp<S: Simd> {
    rows: [f32; LANES],
    across: Floats<S>,
}

impl<S: Simd> Ramp<S> {
    #[inline(always)]
    fn new(plane: Plane<S>, piece: &Piece) -> Self {
        let s = plane.at.simd;
        Self { rows: *plane.on_row(xs(s, piece.top / LANES)), across: plane.dx * xs(s, piece.column) }
    }

    #[inline(always)]
    fn on(&self, row: usize) -> Floats<S> {
        self.across + self.rows[row % LANES]
    }
}

#[inline(always)]
fn paint_strokes<S: Simd>(s: S, canvas: &mut Canvas, queue: &Queue, count: usize) -> Result {
    let Canvas { strokes, region, window, tiles, .. } = canvas;
    for (i, Stroke { piece, rows, frame }) in strokes[..count].iter().enumerate() {
        frame.fetch(*tiles, window)?;
        if let Some(next) = strokes[..count].get(i + 1) {
            next.frame.prefetch(*tiles)?;
        }
        let piece = &queue.pieces[*piece as usize];
        let (brush, planes) = (&queue.brushes[piece.polygon], &queue.planes[piece.polygon / LANES]);
        let over_w = planes.splat(s, OVER_W, piece.polygon);
        let in_window = each!(2, |axis| {
            let (uv, to) = (planes.splat(s, UV + axis, piece.polygon), frame.axes[axis]);
            let [at, dx, dy] = each!(3, |i| {
                let (uv, over_w) = ([uv.at, uv.dx, uv.dy][i], [over_w.at, over_w.dx, over_w.dy][i]);
                (uv - over_w * to.start) * to.gain + over_w * to.offset
            });
            Ramp::new(Plane { at, dx, dy }, piece)
        });
        let (over_w, depth) =
            (Ramp::new(over_w, piece), Ramp::new(planes.splat(s, DEPTH, piece.polygon), piece));
        let tints = each!(4, |i| Ramp::new(planes.splat(s, TINT + i, piece.polygon), piece));

        let (paint, draw) = (&brush.paint, int(s, brush.draw));
        let (base, textured, bilinear) = (Tint::of(s, paint), paint.is_textured(), paint.is_bilinear());
        for row in ones(*rows) {
            let w = 1.0 / over_w.on(row);
            let texels = if textured {
                frame.read(window, each!(2, |axis| in_window[axis].on(row) * w), bilinear)
            } else {
                Texels::white(s)
            };
            let colours = texels.tinted(base.varied(
                brush.tints,
                #[inline(always)]
                |i| tints[i].on(row) * w,
            ));
            let (line, shows) = ((piece.top + row) * COLUMNS + piece.column, piece.shows[row % LANES]);
            region.paint(line, mask(s, shows.cast_unsigned()), colours, paint, depth.on(row), draw);
        }
    }
    Ok(())
}
