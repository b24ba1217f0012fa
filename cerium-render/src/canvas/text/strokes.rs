//! The built-in font: a round pen follows the strokes of the `alphabet`, so it is clean at any size.

use super::alphabet::{ALPHABET, CAPITAL, SMALL};
use super::lines::BOLDER;
use super::mask::Mask;
use glam::{Vec2, vec2};
use std::sync::LazyLock;

/// The alphabet's unit, in sizes.
const UNIT: f32 = 0.01;
/// Half the pen's width, in those units.
const PEN: f32 = 4.1;
/// The room on each side of a glyph's strokes.
const BEARING: f32 = 10.5;
/// All digits are this wide, so that a changing number stands still.
const DIGIT: f32 = 37.0;
const SPACE: f32 = 9.0;
/// How far a curve's handles go towards its corner. A circle's go 0.55, so these bowls are a little squarer.
const FULLNESS: f32 = 0.61;
const CURVE_STEPS: u16 = 16;
/// Kerning compares the sides of two glyphs in bands of height, from the lowest descender up.
const BANDS: usize = 12;

struct Glyph {
    segments: Vec<[Vec2; 2]>,
    width: f32,
    /// For each band, how far the strokes stay in from the left, and from the right.
    insets: [[f32; BANDS]; 2],
}

/// In the alphabet's order.
static GLYPHS: LazyLock<Vec<Glyph>> =
    LazyLock::new(|| ALPHABET.iter().map(|&(character, strokes)| Glyph::new(character, strokes)).collect());

impl Glyph {
    fn new(character: char, strokes: &str) -> Self {
        let segments: Vec<_> = strokes.split('|').flat_map(segments).collect();
        let width = match character {
            ' ' => SPACE,
            '0'..='9' => DIGIT,
            _ => segments.as_flattened().iter().fold(0.0, |width, point| point.x.max(width)),
        };
        let is_kerned = character.is_alphabetic() || matches!(character, '.' | ',' | '\'');
        let mut insets = [[if is_kerned { width + BEARING } else { 0.0 }; BANDS]; 2];
        let points =
            segments.iter().flat_map(|&[a, b]| (0..=16u8).map(move |step| a.lerp(b, f32::from(step) / 16.0)));
        for point in points {
            let band = ((point.y + 24.0) / 8.0) as usize;
            for (side, distance) in insets.iter_mut().zip([point.x, width - point.x]) {
                for inset in side.iter_mut().take(band + 2).skip(band.saturating_sub(1)) {
                    *inset = inset.min(distance);
                }
            }
        }
        Self { segments, width, insets }
    }
}

/// One stroke of the alphabet, as straight pieces.
fn segments(stroke: &str) -> Vec<[Vec2; 2]> {
    let read = |word: &str| {
        let (x, y) = word.trim_start_matches('~').split_once(',')?;
        Some((vec2(x.parse().ok()?, y.parse().ok()?), word.starts_with('~')))
    };
    let given: Vec<_> = stroke.split_whitespace().map(|word| read(word).expect("a point is x,y")).collect();
    let mut points: Vec<Vec2> = Vec::new();
    for (index, &(point, is_corner)) in given.iter().enumerate() {
        if !is_corner {
            points.push(point);
            continue;
        }
        let (from, (next, next_is_corner)) = (points[points.len() - 1], given[index + 1]);
        let to = if next_is_corner { point.midpoint(next) } else { next };
        let handles = [from.lerp(point, FULLNESS), to.lerp(point, FULLNESS)];
        points.extend((1..=CURVE_STEPS).map(|step| {
            let t = f32::from(step) / f32::from(CURVE_STEPS);
            let middle = handles[0].lerp(handles[1], t);
            from.lerp(handles[0], t).lerp(middle, t).lerp(middle.lerp(handles[1].lerp(to, t), t), t)
        }));
    }
    points.windows(2).map(|pair| [pair[0], pair[1]]).collect()
}

/// A character that the alphabet lacks gets its last glyph, a box.
pub fn glyph(character: char) -> u32 {
    let character = if character.is_whitespace() { ' ' } else { character };
    ALPHABET.binary_search_by_key(&character, |&(known, _)| known).unwrap_or(ALPHABET.len() - 1) as u32
}

pub fn advance(glyph: u32) -> f32 {
    (GLYPHS[glyph as usize].width + 2.0 * BEARING) * UNIT
}

/// Closes half of the room that two glyphs leave between them at their nearest.
pub fn kerning(left: u32, right: u32) -> f32 {
    let (left, right) = (&GLYPHS[left as usize].insets[1], &GLYPHS[right as usize].insets[0]);
    if left == &[0.0; BANDS] || right == &[0.0; BANDS] {
        return 0.0;
    }
    let room = left.iter().zip(right).fold(2.0 * BEARING, |room, (left, right)| room.min(left + right));
    -room / 2.0 * UNIT
}

/// Draws a glyph, `shift` pixels to the right.
pub fn draw(glyph: u32, size: f32, shift: f32, bold: bool, mask: &mut Mask) {
    let (unit, bolder) = (size * UNIT, if bold { BOLDER * size / 2.0 } else { 0.0 });
    let radius = PEN * unit + bolder;
    // The baseline and the tops of small letters and capitals fall on the edges of pixels, which keeps them sharp.
    let [small, capital] = [SMALL, CAPITAL].map(|top| ((top + 2.0 * PEN) * unit).round() - radius);
    let height = |y: f32| match y {
        ..0.0 => radius + y * unit,
        ..SMALL => radius + (small - radius) * y / SMALL,
        _ => small + (capital - small) * (y - SMALL) / (CAPITAL - SMALL),
    };
    let pixel = |point: Vec2| vec2((point.x + BEARING) * unit + bolder + shift, -height(point.y));
    let segments = GLYPHS[glyph as usize].segments.iter().map(|segment| segment.map(pixel));
    let around = |[a, b]: [Vec2; 2]| [a.min(b) - radius - 0.5, a.max(b) + radius + 0.5];
    let bounds = segments.clone().map(around).reduce(|[a, b], [c, d]| [a.min(c), b.max(d)]);
    mask.reset(bounds.unwrap_or_default(), size);

    for segment in segments {
        let [from, to] = segment.map(|point| point - mask.corner);
        let [first, end] = around([from, to]).map(|corner| corner.round());
        let (along, [width, height]) = (to - from, mask.size);
        for y in first.y as usize..height.min(end.y as usize) {
            for x in first.x as usize..width.min(end.x as usize) {
                let place = vec2(x as f32, y as f32) + 0.5 - from;
                let nearest = along * (place.dot(along) / along.length_squared().max(1e-9)).clamp(0.0, 1.0);
                let cover = &mut mask.cover[y * width + x];
                *cover = cover.max((radius + 0.5 - place.distance(nearest)).min(2.0 * radius));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_alphabet_has_all_of_ascii_and_the_arrows_in_order() {
        assert!(ALPHABET.is_sorted_by_key(|&(character, _)| character));
        for character in ('!'..='~').chain(['←', '↑', '→', '↓']) {
            assert_eq!(ALPHABET[glyph(character) as usize].0, character);
            assert!(!GLYPHS[glyph(character) as usize].segments.is_empty());
        }
    }
}
