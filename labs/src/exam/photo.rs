//! A landscape to work on, different for each seed.

use fastrand::Rng;

use super::{Image, Pixel};

/// From the farthest to the nearest: how far down each ridge lies, how many hills it has, and its colour.
const RIDGES: [(f32, usize, Pixel); 4] = [
    (0.50, 9, [168, 112, 150, 0]),
    (0.62, 6, [104, 84, 140, 0]),
    (0.75, 5, [48, 78, 112, 0]),
    (0.90, 3, [20, 62, 66, 0]),
];

/// A low sun over ridges of hills.
pub fn photo(random: &mut Rng, width: usize, height: usize) -> Image {
    let sun = [0.18 + 0.17 * random.f32(), 0.22 + 0.1 * random.f32()];
    let zenith = [random.u8(30..60), random.u8(70..110), random.u8(150..200), 0];
    let peaks = RIDGES.map(|(_, hills, _)| Vec::from_iter((0..=hills).map(|_| random.f32() - 0.5)));
    Image::from_fn(width, height, |x, y| {
        let (across, down) = (x as f32 / width as f32, y as f32 / height as f32);
        for (&(level, hills, colour), peaks) in RIDGES.iter().zip(&peaks).rev() {
            let (hill, along) = ((across * hills as f32) as usize, (across * hills as f32).fract());
            let eased = along * along * (3.0 - 2.0 * along);
            let below = down - level - 0.18 * (peaks[hill] + (peaks[hill + 1] - peaks[hill]) * eased);
            if below > 0.0 {
                return mix(colour, [210, 170, 170, 0], below * 0.9);
            }
        }
        let offset = [(across - sun[0]) * width as f32 / height as f32, down - sun[1]];
        let distance = (offset[0] * offset[0] + offset[1] * offset[1]).sqrt();
        let sky = mix(zenith, [255, 176, 110, 0], down * 1.9);
        mix(sky, [255, 246, 205, 0], if distance < 0.1 { 1.0 } else { 0.75 - 2.2 * distance })
    })
}

/// The colour that lies `share` of the way from one to the other.
pub fn mix(from: Pixel, to: Pixel, share: f32) -> Pixel {
    let share = share.clamp(0.0, 1.0);
    std::array::from_fn(|i| (f32::from(from[i]) + (f32::from(to[i]) - f32::from(from[i])) * share) as u8)
}
