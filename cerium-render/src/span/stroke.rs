//! Shades the pieces of large polygons. A *stroke* is those of a piece's spans that have one scale.
//!
//! Each step is a short loop of its own over many strokes or lines. One long loop would be a chain of results
//! that wait for each other, of which a core can overlap too few.

use super::colour::Tint;
use super::large::{Piece, Queue, WIDE};
use super::planes::{DEPTH, OVER_W, Plane, TINT, UV};
use super::region::{COLUMNS, xs};
use super::scale::scales;
use super::spans::Spans;
use super::window::Frame;
use super::{Canvas, batch};
use crate::lanes::*;
use crate::material::Coat;
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;
use std::ops::Range;

const LINES: usize = WIDE * LANES;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Stroke {
    piece: u32,
    /// A bit for each of the piece's lines that it paints.
    lines: u32,
    scale: i32,
    /// The least and greatest u, then v.
    ranges: [[f32; 2]; 2],
    /// It has no tiles if the texture is missing, or too spread out for a window.
    frame: Frame,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Strokes {
    /// By line of the stroke in hand: each pixel's place in the window, and its tint.
    places: [Line; LINES],
    tints: [[Line; 2]; LINES],
    list: [Stroke; 40],
}

/// Shades some of the queue's pieces, in order.
#[simd]
#[inline(never)]
pub fn shade<S: Simd>(s: S, canvas: &mut Canvas, queue: &Queue, mut pieces: Range<usize>) -> Result {
    align_stack();
    batch::shade(s, canvas)?;
    while !pieces.is_empty() {
        let mut count = 0;
        while count + LANES <= canvas.strokes.list.len()
            && let Some(piece) = pieces.next()
        {
            count += plan(s, queue, piece, canvas.scale, &mut canvas.strokes.list[count..]);
        }
        for stroke in &mut canvas.strokes.list[..count] {
            let paint = &queue.polygon_of(&queue.pieces[stroke.piece as usize]).0.paint;
            stroke.frame = Frame::around(paint, stroke.scale, stroke.ranges).unwrap_or(Frame::zeroed());
        }
        let mut next = 0;
        while next < count {
            let (first, shipment) = (next, &mut *canvas.shipment);
            shipment.clear();
            while next < count && shipment.has_room() {
                shipment.add(s, &canvas.strokes.list[next].frame);
                next += 1;
            }
            shipment.announce(canvas.tiles);
            for stroke in first..next {
                paint(s, canvas, queue, stroke)?;
            }
        }
    }
    Ok(())
}

/// Writes a piece's strokes, without their frames, and returns how many there are.
#[inline(always)]
fn plan<S: Simd>(s: S, queue: &Queue, index: usize, scale_on: bool, strokes: &mut [Stroke]) -> usize {
    let piece = &queue.pieces[index];
    let ((brush, planes), mut lines) = (queue.polygon_of(piece), piece.lines(s));
    if lines == 0 || !brush.paint.is_textured() {
        (strokes[0].piece, strokes[0].lines) = (index as u32, lines);
        return usize::from(lines != 0);
    }

    // All that follows looks at what the polygon covers, not at what shows, so no other polygon changes a pixel.
    let ([first, last], y) = (each!(2, |end| widen(s, piece.extent[end])), xs(s, piece.top / LANES));
    let over_w = planes.splat(s, OVER_W, piece.polygon);
    let uv = each!(2, |axis| planes.splat(s, UV + axis, piece.polygon));
    let middle = [(first + last).to_float::<Floats<S>>() * 0.5, y];
    let scales = if scale_on { scales(&brush.paint.tapestry, over_w, uv, middle) } else { int(s, 0) };
    let ends = each!(2, |end| {
        let place = [[first, last][end].to_float(), y];
        let w = 1.0 / over_w.value(place);
        each!(2, |axis| bound(uv[axis].value(place) * w, -1e6, 1e6))
    });
    let [u, v] = each!(2, |axis| [ends[0][axis].min(ends[1][axis]), -ends[0][axis].max(ends[1][axis])]);

    let (covered, mut count) = (first.simd_le(last), 0);
    while lines != 0 {
        let scale = pick(scales, int(s, lines.trailing_zeros() as i32));
        let rows = scales.simd_eq(scale) & covered;
        let [u_low, u_high, v_low, v_high] = least_of_each(rows, [u[0], u[1], v[0], v[1]]);
        let (stroke, own) = (&mut strokes[count], lines & (bits(rows) << LANES | bits(rows)));
        (stroke.piece, stroke.lines, stroke.scale) = (index as u32, own, scale[0]);
        stroke.ranges = [[u_low, -u_high], [v_low, -v_high]];
        lines &= !own;
        count += 1;
    }
    count
}

/// A plane over one piece, split so that a line costs one addition.
struct Ramp<S: Simd> {
    starts: [Floats<S>; WIDE],
    across: Floats<S>,
}

impl<S: Simd> Ramp<S> {
    #[inline(always)]
    fn new(plane: Plane<S>, piece: &Piece) -> Self {
        let s = plane.at.simd;
        let left = plane.value([float(s, (piece.column * LANES) as i32 as f32), xs(s, piece.top / LANES)]);
        Self { starts: [left, left + plane.dx * LANES as f32], across: plane.dx * xs(s, 0) }
    }

    #[inline(always)]
    fn on(&self, line: usize) -> Floats<S> {
        self.across + self.starts[line / LANES % WIDE][line % LANES]
    }
}

#[inline(always)]
fn paint<S: Simd>(s: S, canvas: &mut Canvas, queue: &Queue, index: usize) -> Result {
    let Stroke { piece, lines, ref frame, .. } = canvas.strokes.list[index];
    let piece = &queue.pieces[piece as usize];
    let brush = queue.polygon_of(piece).0;
    if brush.paint.is_textured() && frame.tiles() == 0 {
        return scatter(s, canvas, queue, piece, lines);
    }
    canvas.shipment.deliver(frame.tiles(), canvas.tiles, canvas.window)?;
    specialise!(brush.tints, |TINTS: usize = 0 | 1 | 4| interpolate::<S, TINTS>(s, canvas.strokes, queue, index));
    specialise!(brush.paint.taps(), |TAPS: usize = 0 | 1 | 4| {
        specialise!(brush.paint.coat() as u8, |COAT: u8 = 0 | 1 | 2| texture::<S, TAPS, COAT>(s, canvas, queue, piece, lines))
    });
    Ok(())
}

/// Works out where each pixel of a stroke lies in the window, and its tint.
#[inline(always)]
fn interpolate<S: Simd, const TINTS: usize>(s: S, strokes: &mut Strokes, queue: &Queue, index: usize) {
    let Stroke { piece, lines, frame, .. } = strokes.list[index];
    let piece = &queue.pieces[piece as usize];
    let (brush, planes) = queue.polygon_of(piece);
    let over_w = planes.splat(s, OVER_W, piece.polygon);
    let places = each!(2, |axis| Ramp::new(
        frame.place(axis, planes.splat(s, UV + axis, piece.polygon), over_w),
        piece
    ));
    let tints = each!(4, |i| Ramp::new(planes.splat(s, TINT + i, piece.polygon), piece));
    let (over_w, base, textured) =
        (Ramp::new(over_w, piece), Tint::of(s, &brush.paint), brush.paint.is_textured());
    for line in ones(lines) {
        let w = 1.0 / over_w.on(line);
        if textured {
            store::<S>(&mut strokes.places[line], frame.fix(each!(2, |axis| places[axis].on(line) * w)));
        }
        let tint = base.varied(
            TINTS,
            #[inline(always)]
            |i| tints[i].on(line) * w,
        );
        each!(2, |half| store::<S>(&mut strokes.tints[line][half], tint.0[half]));
    }
}

/// Reads the texels of an interpolated stroke, and paints them.
#[inline(always)]
fn texture<S: Simd, const TAPS: usize, const COAT: u8>(
    s: S,
    canvas: &mut Canvas,
    queue: &Queue,
    piece: &Piece,
    lines: u32,
) {
    let (brush, planes) = queue.polygon_of(piece);
    let (strokes, region, window, outlet) =
        (&*canvas.strokes, &mut *canvas.region, &*canvas.window, canvas.outlet);
    let (depth, cutoff, draw) =
        (planes.splat(s, DEPTH, piece.polygon), int(s, brush.paint.cutoff), int(s, brush.draw));
    let (starts, piece) = (depth.on_row(xs(s, piece.top / LANES)), *piece);
    for line in ones(lines) {
        let texels = window.read(TAPS, load(s, &strokes.places[line]).bitcast());
        let colours = texels.tinted(Tint(each!(2, |half| load(s, &strokes.tints[line][half]).bitcast())));
        let (shows, to) = (mask(s, piece.shows.as_flattened()[line].cast_unsigned()), piece.line(line));
        match Coat::from_code(COAT) {
            Coat::Opaque => region.cover(to, shows, colours),
            Coat::CutOut => {
                let depth = xs(s, to) * depth.dx + starts[line % LANES];
                region.cut_out(to, shows & colours.alpha().simd_ge(cutoff), colours, depth, draw);
            }
            Coat::Blend => region.blend(to, shows, colours),
        }
        outlet.warm(to);
    }
}

/// Shades a stroke whose texels lie too far apart for a window, as though its polygon were small.
#[simd]
#[inline(never)]
fn scatter<S: Simd>(s: S, canvas: &mut Canvas, queue: &Queue, piece: &Piece, lines: u32) -> Result {
    let ((brush, planes), rows) = (queue.polygon_of(piece), lane_numbers(s) + piece.top as i32);
    for (i, shows) in piece.shows.iter().enumerate() {
        let (column, own) = ((piece.column + i) as i32, lines >> (i * LANES) & first_lanes(LANES));
        let extent = each!(2, |end| (widen(s, piece.extent[end]) - column * LANES as i32).max(0).min(15));
        let spans = Spans::new(
            rows * COLUMNS as i32 + column,
            int(s, (piece.polygon % LANES) as i32),
            extent,
            load(s, shows),
        );
        canvas.add_to_batch(s, brush, planes, &*spans.0.compress(mask(s, own)), own.count_ones() as usize)?;
    }
    batch::shade(s, canvas)
}
