//! The teaching views. Each marks what the usual tasks fetch or draw, so it shows what they really do.

use super::Brush;
use super::gradients::{DEPTH, Gradients};
use super::polygons::{Pack, Polygons, Run};
use super::region::{COLUMNS, REGION, Region, xs};
use super::spans;
use crate::fill_rule::Edge;
use crate::lanes::*;
use crate::paint::Paint;
use crate::tapestry::TILE;
use crate::{Alpha, Insight, Material, fill_rule};
use cerium_core::Place;
use glam::Vec4;

const WIRE: i32 = 0x7cff9a;
const TILE_EDGE: i32 = 0xffe600;
/// To count polygons, each is a white veil with this alpha, over black.
const VEIL: f32 = 16.0 / 255.0;

/// `share` quarters of the way from a pixel or texel to a colour. Its alpha stays.
fn mix(word: i32, colour: i32, share: u16) -> i32 {
    let (mut bytes, colour) = (word.to_le_bytes(), colour.to_le_bytes());
    for (byte, &to) in bytes[..3].iter_mut().zip(&colour) {
        *byte = ((u16::from(*byte) * (4 - share) + u16::from(to) * share) / 4) as u8;
    }
    i32::from_le_bytes(bytes)
}

impl Insight {
    fn word(number: usize) -> i32 {
        let [red, green, blue] = Self::COLOURS[number.min(Self::COLOURS.len() - 1)];
        i32::from_be_bytes([0, red, green, blue])
    }

    /// Marks freshly fetched texels of one scale. They start at a tile's corner, in rows of `pitch`.
    pub(super) fn mark_texels(
        self,
        texels: &mut [i32],
        pitch: usize,
        [width, height]: [usize; 2],
        scale: i32,
    ) {
        for (y, row) in texels.chunks_mut(pitch).take(height).enumerate() {
            for (x, texel) in row[..width].iter_mut().enumerate() {
                match self {
                    Self::Scale => *texel = mix(*texel, Self::word(scale as usize), 3),
                    Self::Tiles if x % TILE == 0 || y % TILE == 0 => *texel = mix(*texel, TILE_EDGE, 3),
                    _ => {}
                }
            }
        }
    }

    pub(super) fn mark_brush(self, brush: &mut Brush) {
        if self == Self::Overdraw {
            let veil =
                Material { colour: Vec4::ONE.with_w(VEIL), alpha: Alpha::Blend, ..Material::default() };
            (brush.paint, brush.tints, brush.width) = (Paint::new(&veil, None), 0, 1);
        }
    }

    /// Marks a region that was finished at `place`.
    pub(super) fn mark_pixels(self, region: &mut Region, place: Place) {
        let spe = if let Place::Spe(number) = place { number } else { 0 };
        for (place, pixel) in region.colour.as_flattened_mut().iter_mut().enumerate() {
            *pixel = match self {
                Self::Wireframe => mix(*pixel, 0, 2),
                Self::Overdraw if *pixel == 0 => 0,
                Self::Overdraw => {
                    let veiled = |grey: &f32| Some(grey + (255.0 - grey) * VEIL);
                    let greys = std::iter::successors(Some(255.0 * VEIL), veiled).take(Self::COLOURS.len());
                    Self::word(greys.filter(|grey| grey + 4.0 < (*pixel & 0xff) as f32).count())
                }
                Self::Spe if place < REGION || place % REGION == 0 => 0,
                Self::Spe => mix(*pixel, Self::word(spe % Self::COLOURS.len()), 2),
                Self::Scale | Self::Tiles => *pixel,
            }
        }
    }
}

/// Draws the left and top edges of polygons where they show. The other edges belong to their neighbours.
#[simd]
#[inline(never)]
pub fn outline<S: Simd>(s: S, region: &mut Region, pack: &Pack, run: Run, gradients: &mut Gradients) {
    for first in 0..run.count {
        let polygons = Polygons::new(s, pack, run, first, gradients);
        if polygons.lanes & 1 == 0 {
            continue;
        }
        let (edges, depth) =
            (Edge::splat(&polygons.triangles.edges(), 0), polygons.gradients.splat(s, DEPTH, 0));
        for top in (0..REGION).step_by(LANES) {
            let [here, above] = each!(2, |up| {
                let rows = lane_numbers(s) + (top as i32 - up as i32);
                fill_rule::inside(&edges, rows, [int(s, -1), int(s, REGION as i32)])
            });
            for column in 0..COLUMNS {
                let [covered, after_left, under_top] = each!(3, |i| {
                    let ([first, last], left) =
                        ([here, [here[0] + 1, here[1]], above][i], (column * LANES) as i32);
                    spans::pixels([first - left, last - left], LANES as i32)
                });
                let wires = covered & !(after_left & under_top);
                for row in ones(bits(wires.simd_ne(0))) {
                    let (line, y) = ((top + row) * COLUMNS + column, float(s, (top + row) as f32));
                    // This draw's number wins every tie, and so the polygon's tie with itself.
                    let shows = region.test(
                        line,
                        wires[row] as u32,
                        depth.value([xs(s, column), y]),
                        int(s, -1),
                        false,
                    );
                    ones(shows).for_each(|pixel| region.dot(line * LANES + pixel, WIRE));
                }
            }
        }
    }
}
