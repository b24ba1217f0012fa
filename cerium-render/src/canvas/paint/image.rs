//! Sprites and glyphs, painted from a window of texels.

use super::shape::on_plate;
use super::window::Window;
use super::*;
use crate::canvas::mark::Plate;
use crate::span::colour::{FRACTION_BITS, TEXEL};

/// What painting images works on.
pub struct Easel<'a> {
    window: Window<'a>,
    /// For each pixel of a column: where its texels are in the window, its place among them, and its cover.
    lists: &'a mut [Column; 3],
}

impl<'a> Easel<'a> {
    pub fn new(spe: &'a Spe, atlas: Reach<'a, i32>) -> Result<Self> {
        Ok(Self { lists: spe.alloc_one_stale()?, window: Window::new(spe, atlas)? })
    }
}

#[simd]
#[inline(never)]
pub fn paint<S: Simd>(s: S, region: &mut Region, easel: &mut Easel, mark: &Mark, patch: Patch) -> Result {
    align_stack();
    let (plate, image): (Plate, _) = (bytemuck::must_cast(mark.place), &mark.image);
    let from_centre = patch.centre() - plate.centre;
    let middle = image.middle + Vec2::new(plate.axis.x, -plate.axis.y).rotate(from_centre) * image.step;
    let reach = plate.reach(patch.size().as_vec2() / 2.0) * image.step.abs() + 1.0;
    let [first, last] = image.corners();
    let needed = [middle - reach, middle + reach].map(|corner| corner.as_ivec2().max(first).min(last));
    easel.window.show(image, needed)?;
    region.open()?;
    match (mark.kind, plate.axis != Vec2::X) {
        (Kind::STAMP, _) => {
            stamp(s, region, &easel.window, mark, patch, (image.middle - plate.centre).as_ivec2())
        }
        (Kind::NEAREST, false) => sample::<S, 1, false>(s, region, easel, mark, patch, needed),
        (Kind::NEAREST, true) => sample::<S, 1, true>(s, region, easel, mark, patch, needed),
        (_, false) => sample::<S, 4, false>(s, region, easel, mark, patch, needed),
        (_, true) => sample::<S, 4, true>(s, region, easel, mark, patch, needed),
    }
    Ok(())
}

/// Each pixel takes the texel that lies `offset` from it.
#[inline(always)]
fn stamp<S: Simd>(s: S, region: &mut Region, window: &Window, mark: &Mark, patch: Patch, offset: IVec2) {
    for column in patch.columns::<S>() {
        let (tint, texel) = (patch.strip(s, column, mark.ink).1, IVec2::new(column, patch.first.y) + offset);
        let mut index = (window.origin() + texel.y * window.pitch() + texel.x) as usize;
        for pixels in region.rows(patch, column) {
            lay(s, pixels, Colours::unpack(load_strip(s, &window.texels[index..])).tinted(tint));
            index += window.pitch() as usize;
        }
    }
}

/// Each pixel mixes `TAPS` texels, from between the corners of `needed`.
#[inline(always)]
fn sample<S: Simd, const TAPS: usize, const TURNED: bool>(
    s: S,
    region: &mut Region,
    Easel { window, lists: [indices, places, covers] }: &mut Easel,
    mark: &Mark,
    patch: Patch,
    needed: [IVec2; 2],
) {
    let plate: Plate = bytemuck::must_cast(mark.place);
    let (pitch, origin, lanes) = (window.pitch(), window.origin(), strip_lanes::<S>());
    let first_tap = mark.image.middle - if TAPS == 1 { 0.0 } else { 0.5 };
    let (middle, step) = (first_tap * TEXEL, mark.image.step * TEXEL);
    let [low, high] = needed.map(|corner| corner.as_vec2() * TEXEL);
    for column in patch.columns::<S>() {
        let patch = if TURNED { rows_on(&plate, patch, column, lanes) } else { patch };
        let (x, tint) = patch.strip(s, column, mark.ink);
        let mut list = Indices::new(indices, window.texels, pitch as usize);
        let notes = places.chunks_exact_mut(lanes).zip(covers.chunks_exact_mut(lanes));
        for ((places, covers), row) in notes.zip(patch.first.y..patch.end.y) {
            let y = row as f32 + 0.5;
            let on = if TURNED {
                on_plate(&plate, x, y)
            } else {
                [x - plate.centre.x, float(s, y - plate.centre.y)]
            };
            let [u, v] =
                each!(2, |axis| nearest(bound(on[axis] * step[axis] + middle[axis], low[axis], high[axis])));
            list.push((v >> FRACTION_BITS) * pitch + ((u >> FRACTION_BITS) + origin));
            if TAPS > 1 {
                store_strip::<S>(places, (u & 0xffff) | v << 16);
            }
            if TURNED {
                let [across, down] = each!(2, |axis| share(-on[axis].abs() + (plate.half[axis] + 0.5)));
                store_strip::<S>(covers, fraction(across * down));
            }
        }
        let notes = places.chunks_exact(lanes).zip(covers.chunks_exact(lanes));
        let squares = list.into_table(s, window.texels, pitch as usize);
        for ((pixels, texels), (places, covers)) in region.rows(patch, column).zip(squares).zip(notes) {
            let tint = if TURNED { thinned(tint, load_strip(s, covers).bitcast()) } else { tint };
            lay(s, pixels, Colours::read(TAPS, texels, load_strip(s, places).bitcast()).tinted(tint));
        }
    }
}

/// The rows of a patch in which the strip at `column` may touch a turned plate.
#[inline(always)]
fn rows_on(plate: &Plate, patch: Patch, column: i32, lanes: usize) -> Patch {
    let half_strip = lanes as f32 / 2.0;
    let (x, mut top, mut bottom) = (column as f32 + half_strip - plate.centre.x, f32::MIN, f32::MAX);
    for (axis, half) in [(plate.axis, plate.half.x), (plate.axis.perp(), plate.half.y)] {
        // The slack for rounding matters only to a plate that is far larger than any picture.
        let reach = half + 0.6 + half_strip * axis.x.abs() + 1e-5 * plate.centre.abs().element_sum();
        let [a, b] = [-reach, reach].map(|side| (side - x * axis.x) / axis.y + plate.centre.y);
        (top, bottom) = (top.max(a.min(b)), bottom.min(a.max(b)));
    }
    let first = (top as i32).max(patch.first.y).min(patch.end.y);
    let end = ((bottom + 1.0) as i32).max(first).min(patch.end.y);
    Patch { first: patch.first.with_y(first), end: patch.end.with_y(end) }
}
