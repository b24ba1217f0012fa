//! One set of colours for a whole GIF, so that nothing flickers from frame to frame.
//!
//! It is cut from exact colours. A histogram would leave a grey model with 32 shades, and a neural quantiser
//! would miss the background and the flat colours of the teaching views.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use cerium_render::glam::Vec3;
use rayon::prelude::*;

/// The index that leaves a pixel as the last frame had it. The colours take the other 255.
pub const UNCHANGED: u8 = 0;
const BACKGROUND: u8 = 1;

/// The order in which the pixels of a 4x4 block tip over to the next colour.
const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

pub struct Palette {
    background: u32,
    /// Red, green and blue of each index, in planes for the search.
    planes: [[i32; 256]; 3],
    /// The nearest index to each `0x00RRGGBB` that has been asked for. Threads that race write the same.
    nearest: Vec<AtomicU8>,
}

impl Palette {
    /// Fits these pixels, and has the `background` exactly. If they have few enough colours, it has them all.
    pub fn fit(mut pixels: Vec<u32>, background: u32) -> Self {
        pixels.retain(|&pixel| pixel != background);
        pixels.par_sort_unstable();
        let weigh = |same: &[u32]| (Vec3::from(channels(same[0]).map(|c| c as f32)), same.len() as f32);
        let mut colours: Vec<(Vec3, f32)> = pixels.chunk_by(u32::eq).map(weigh).collect();

        // Halve the cluster that is worst served by its mean, until there is one for each index.
        let mut clusters = Vec::from_iter(Cluster::of(&mut colours));
        while clusters.len() < 254
            && let Some(worst) = (0..clusters.len())
                .filter(|&index| clusters[index].colours.len() > 1)
                .max_by(|&a, &b| clusters[a].error.element_sum().total_cmp(&clusters[b].error.element_sum()))
        {
            let halves = clusters.swap_remove(worst).halves();
            clusters.extend(halves.into_iter().flatten());
        }
        let mut planes = channels(background).map(|channel| [channel; 256]);
        for (index, cluster) in (usize::from(BACKGROUND) + 1..).zip(clusters) {
            (0..3).for_each(|channel| planes[channel][index] = cluster.mean[channel].round() as i32);
        }
        Self {
            background,
            planes,
            nearest: std::iter::repeat_with(AtomicU8::default).take(1 << 24).collect(),
        }
    }

    /// Red, green and blue, index after index.
    pub fn bytes(&self) -> Vec<u8> {
        (0..256).flat_map(|index| self.planes.each_ref().map(|plane| plane[index] as u8)).collect()
    }

    /// Dithers a row. The pattern is fixed to the screen, so what stands still in the scene does in the GIF.
    pub fn row(&self, y: usize, pixels: &[u32], indices: &mut [u8]) {
        // A colour a share f of the way to the next passes the midpoint if its error grows 1 / 2f times. So with
        // these gains, in sixteenths, about that share of pixels take the next. An exact colour never does.
        // More than twice could skip the next colour, and leave a speck.
        let gains = BAYER[y % 4].map(|turn| (256 / (2 * i32::from(turn) + 1)).clamp(16, 32));
        let dithered = |(&pixel, gain): (&u32, i32)| {
            let index = self.index(pixel);
            if gain == 16 {
                return index;
            }
            let (wanted, near) = (channels(pixel), self.planes.each_ref().map(|plane| plane[index as usize]));
            let pushed = |c: usize| (near[c] + (wanted[c] - near[c]) * gain / 16).clamp(0, 255) as u32;
            self.index(pushed(0) << 16 | pushed(1) << 8 | pushed(2))
        };
        for (pixels, indices) in pixels.chunks(16).zip(indices.chunks_mut(16)) {
            // Most of a picture of one model is background.
            if pixels.iter().fold(0, |others, pixel| others | (pixel ^ self.background)) == 0 {
                indices.fill(BACKGROUND);
            } else {
                let found = pixels.iter().zip(gains.into_iter().cycle()).map(dithered);
                indices.iter_mut().zip(found).for_each(|(index, found)| *index = found);
            }
        }
    }

    #[inline]
    fn index(&self, pixel: u32) -> u8 {
        let known = &self.nearest[pixel as usize & 0xff_ffff];
        match known.load(Relaxed) {
            UNCHANGED => {
                let index = self.search(pixel);
                known.store(index, Relaxed);
                index
            }
            index => index,
        }
    }

    #[cold]
    fn search(&self, pixel: u32) -> u8 {
        let wanted = channels(pixel);
        // With the index in its low byte, the least distance names its colour.
        let distance = |index: usize| (0..3).map(|c| (self.planes[c][index] - wanted[c]).pow(2)).sum::<i32>();
        (1..256).map(|index| distance(index) << 8 | index as i32).fold(i32::MAX, i32::min) as u8
    }
}

fn channels(pixel: u32) -> [i32; 3] {
    [16, 8, 0].map(|shift| (pixel >> shift & 0xff) as i32)
}

/// Colours that will share an index, each with its number of pixels.
struct Cluster<'a> {
    colours: &'a mut [(Vec3, f32)],
    mean: Vec3,
    /// The sum of the pixels' squared distances from the mean, by channel.
    error: Vec3,
}

impl<'a> Cluster<'a> {
    fn of(colours: &'a mut [(Vec3, f32)]) -> Option<Self> {
        // Measured from one of their own, the sums stay small enough to be exact.
        let origin = colours.first()?.0;
        let pixels: f32 = colours.iter().map(|&(_, pixels)| pixels).sum();
        let mean = origin
            + colours.iter().map(|&(colour, pixels)| (colour - origin) * pixels).sum::<Vec3>() / pixels;
        let error = colours.iter().map(|&(colour, pixels)| (colour - mean) * (colour - mean) * pixels).sum();
        Some(Self { colours, mean, error })
    }

    /// Parts them at the mean of the channel in which they differ most.
    fn halves(self) -> [Option<Self>; 2] {
        let (channel, mut below) = (self.error.max_position(), 0);
        for index in 0..self.colours.len() {
            if self.colours[index].0[channel] < self.mean[channel] {
                self.colours.swap(below, index);
                below += 1;
            }
        }
        // Rounding may put the mean on the outermost colour.
        let (low, high) = self.colours.split_at_mut(below.clamp(1, self.colours.len() - 1));
        [low, high].map(Self::of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn through_a_palette(pixels: &[u32], y: usize) -> Vec<[i32; 3]> {
        let (palette, mut indices) = (Palette::fit(pixels.to_vec(), 0x20_3040), vec![0; pixels.len()]);
        palette.row(y, pixels, &mut indices);
        assert!(!indices.contains(&UNCHANGED));
        indices.iter().map(|&index| palette.planes.map(|plane| plane[index as usize])).collect()
    }

    #[test]
    fn few_colours_are_kept_exactly() {
        let mut random = fastrand::Rng::with_seed(1);
        let colours: Vec<u32> = (0..254).map(|_| random.u32(..1 << 24)).chain([0x20_3040]).collect();
        let pixels: Vec<u32> =
            (0..20_000).map(|_| colours[random.usize(..255).min(random.usize(..400))]).collect();
        assert_eq!(through_a_palette(&pixels, 0), Vec::from_iter(pixels.iter().copied().map(channels)));
    }

    #[test]
    fn many_colours_stay_close() {
        let pixels: Vec<u32> = (0..1 << 16).collect();
        for (shown, &pixel) in through_a_palette(&pixels, 2).iter().zip(&pixels) {
            assert!(shown.iter().zip(channels(pixel)).all(|(&shown, wanted)| shown.abs_diff(wanted) <= 24));
        }
    }
}
