//! Shades the pieces of large polygons. A *stroke* is those of a piece's spans that have one scale.
//! Its tiles come into the `window`, and `brushwork` paints it on the region.
//!
//! Each step is a short loop of its own over many strokes or lines. One long loop would be a chain of results
//! that wait for each other, of which a core can overlap too few.

use super::brushwork::{Brushwork, LINES, Subject};
use super::gradients::{Gradients, OVER_W, UV};
use super::large::{Piece, Queue, WIDE};
use super::region::{COLUMNS, xs};
use super::scale::scales;
use super::spans::Spans;
use super::window::Frame;
use super::{Shading, batch};
use crate::lanes::*;
use bytemuck::{Pod, Zeroable};
use cerium_core::Result;
use std::ops::Range;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Stroke {
    piece: u32,
    /// A bit for each of the piece's rows that it paints.
    rows: u32,
    scale: i32,
    /// The least and greatest u, then v.
    ranges: [[f32; 2]; 2],
    /// It has no tiles if the texture is missing, or too spread out for a window.
    frame: Frame,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Strokes {
    brushwork: Brushwork,
    indices: [Line; LINES],
    list: [Stroke; 40],
}

/// Shades some of the queue's pieces, in order.
#[simd]
#[inline(never)]
pub fn shade<S: Simd>(s: S, shading: &mut Shading, queue: &Queue, mut pieces: Range<usize>) -> Result {
    align_stack();
    while !pieces.is_empty() {
        let mut count = 0;
        while count + LANES <= shading.strokes.list.len()
            && let Some(piece) = pieces.next()
        {
            count += plan(s, queue, piece, shading.scale_on, &mut shading.strokes.list[count..]);
        }
        for stroke in &mut shading.strokes.list[..count] {
            let paint = &queue.polygon_of(&queue.pieces[stroke.piece as usize]).0.paint;
            stroke.frame = Frame::around(paint, stroke.scale, stroke.ranges).unwrap_or(Frame::zeroed());
        }
        let mut next = 0;
        while next < count {
            let (first, shipment) = (next, &mut *shading.shipment);
            shipment.clear();
            while next < count && shipment.has_room() {
                shipment.add(s, &shading.strokes.list[next].frame);
                next += 1;
            }
            shipment.announce(shading.tiles);
            for stroke in first..next {
                paint(s, shading, queue, stroke)?;
            }
        }
    }
    batch::shade(s, shading)
}

/// Writes a piece's strokes, without their frames, and returns how many there are.
#[inline(always)]
fn plan<S: Simd>(s: S, queue: &Queue, index: usize, scale_on: bool, strokes: &mut [Stroke]) -> usize {
    let piece = &queue.pieces[index];
    let ((brush, gradients), mut unplanned) =
        (queue.polygon_of(piece), bits(load(s, &piece.shows).simd_ne(0)));
    if unplanned == 0 || !brush.paint.is_textured() {
        (strokes[0].piece, strokes[0].rows) = (index as u32, unplanned);
        return usize::from(unplanned != 0);
    }

    // All that follows looks at what the polygon covers, not at what shows, so no other polygon changes a pixel.
    let ([first, last], y) = (each!(2, |end| widen(s, piece.extent[end])), xs(s, piece.top / LANES));
    let over_w = gradients.splat(s, OVER_W, piece.polygon);
    let uv = each!(2, |axis| gradients.splat(s, UV + axis, piece.polygon));
    let middle = [(first + last).to_float::<Floats<S>>() * 0.5, y];
    let scales = if scale_on { scales(&brush.paint.tapestry, over_w, uv, middle) } else { int(s, 0) };
    let ends = each!(2, |end| {
        let place = [[first, last][end].to_float(), y];
        let w = 1.0 / over_w.value(place);
        each!(2, |axis| bound(uv[axis].value(place) * w, -1e6, 1e6))
    });
    let [u, v] = each!(2, |axis| [ends[0][axis].min(ends[1][axis]), -ends[0][axis].max(ends[1][axis])]);

    let (covered, mut count) = (first.simd_le(last), 0);
    while unplanned != 0 {
        let scale = pick(scales, int(s, unplanned.trailing_zeros() as i32));
        let rows = scales.simd_eq(scale) & covered;
        let [u_low, u_high, v_low, v_high] = least_of_each(rows, [u[0], u[1], v[0], v[1]]);
        let (stroke, own) = (&mut strokes[count], unplanned & bits(rows));
        (stroke.piece, stroke.rows, stroke.scale) = (index as u32, own, scale[0]);
        stroke.ranges = [[u_low, -u_high], [v_low, -v_high]];
        unplanned &= !own;
        count += 1;
    }
    count
}

#[inline(always)]
fn paint<S: Simd>(s: S, shading: &mut Shading, queue: &Queue, index: usize) -> Result {
    let stroke = &shading.strokes.list[index];
    let piece = &queue.pieces[stroke.piece as usize];
    let (brush, gradients) = queue.polygon_of(piece);
    if brush.paint.has_pixel_shader() || (brush.paint.is_textured() && stroke.frame.tiles() == 0) {
        let rows = stroke.rows;
        return scatter(s, shading, queue, piece, rows);
    }
    batch::shade(s, shading)?;
    let Strokes { brushwork, indices, list } = &mut *shading.strokes;
    let stroke = &list[index];
    let strips = strips_with_any(load(s, &piece.shows) & mask(s, stroke.rows).to_vector());
    shading.shipment.deliver(stroke.frame.tiles(), shading.tiles, shading.window)?;
    shading.tiles.insight.inspect(|&insight| shading.window.mark(insight, &stroke.frame, stroke.scale));
    let (subject, mut indices) =
        (Subject { brush, gradients, piece, strips }, shading.window.indices(indices.as_flattened_mut()));
    specialise!(brush.tints, |TINTS: usize = 0 | 1 | 4| {
        brushwork.interpolate::<S, TINTS>(s, subject, &stroke.frame, &mut indices)
    });
    let texels = shading.window.read(s, indices);
    specialise!(brush.paint.taps(), |TAPS: usize = 0 | 1 | 4| {
        specialise!(brush.paint.coat() as u8, |COAT: u8 = 0 | 1 | 2| {
            brushwork.texture::<S, TAPS, COAT>(s, subject, texels, shading.region)
        })
    });
    Ok(())
}

/// Shades a stroke that has a pixel shader, or whose texels lie too far apart for a window, as though its polygon were small.
#[simd]
#[inline(never)]
fn scatter<S: Simd>(s: S, shading: &mut Shading, queue: &Queue, piece: &Piece, own: u32) -> Result {
    let ((brush, gradients), rows) = (queue.polygon_of(piece), lane_numbers(s) + piece.top as i32);
    let mut own_gradients = Gradients::zeroed();
    own_gradients.copy_polygon(0, gradients, piece.polygon, brush.gradients());
    for i in 0..WIDE {
        let column = (piece.column + i) as i32;
        let extent = each!(2, |end| (widen(s, piece.extent[end]) - column * LANES as i32).max(0).min(15));
        let spans = Spans::new(
            rows * COLUMNS as i32 + column,
            int(s, 0),
            extent,
            load(s, &piece.shows) >> (i * LANES) as u32,
        );
        let own = mask(s, own) & spans.show();
        shading.add_to_batch(
            s,
            brush,
            &own_gradients,
            &*spans.0.compress(own),
            bits(own).count_ones() as usize,
        )?;
    }
    Ok(())
}
