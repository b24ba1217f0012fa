//! Fits a picture into a screen of another size.

use cerium_render::glam::Vec2;

/// Where a picture lies on a screen: as large as fits, in the middle, between black bars.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Letterbox {
    // All are whole numbers of pixels.
    picture: Vec2,
    screen: Vec2,
    corner: Vec2,
    size: Vec2,
}

/// A width and a height, as a vector.
pub fn extent(size: [u32; 2]) -> Vec2 {
    size.map(|side| side as f32).into()
}

impl Letterbox {
    /// Both are a width and a height.
    pub fn new(picture: [u32; 2], screen: [u32; 2]) -> Self {
        let (picture, screen) = (extent(picture).max(Vec2::ONE), extent(screen));
        let size = (picture * (screen / picture).min_element()).round().max(Vec2::ONE).min(screen);
        Self { picture, screen, corner: ((screen - size) / 2.0).floor(), size }
    }

    /// The place in the picture that shows at a pixel of the screen.
    pub fn to_picture(&self, pixel: Vec2) -> Vec2 {
        (pixel - self.corner) * (self.picture / self.size)
    }

    /// Fills the screen. Each of its pixels takes the nearest of the picture's, so pixel art stays sharp.
    pub(crate) fn fill(&self, picture: &[u32], screen: &mut [u32]) {
        if self.picture == self.screen {
            return screen.copy_from_slice(picture);
        }
        let [[width, height], [left, top], [across, _], [stride, _]] =
            [self.size, self.corner, self.picture, self.screen]
                .map(|pair| pair.to_array().map(|n| n as usize));
        // In 32.32 fixed point, from the middle of the first pixel.
        let sources = |from: f32, to: usize| {
            let step = ((from as u64) << 32).div_ceil(to.max(1) as u64);
            (0..to as u64).map(move |index| ((index * step + step / 2) >> 32) as usize)
        };
        screen[..top * stride].fill(0);
        screen[(top + height) * stride..].fill(0);
        let mut last = None;
        for (y, source) in (top..).zip(sources(self.picture.y, height)) {
            if last.replace(source) == Some(source) {
                screen.copy_within((y - 1) * stride..y * stride, y * stride);
                continue;
            }
            let (row, from) = (&mut screen[y * stride..][..stride], &picture[source * across..][..across]);
            row[..left].fill(0);
            row[left + width..].fill(0);
            for (pixel, x) in row[left..].iter_mut().zip(sources(self.picture.x, width)) {
                *pixel = from[x];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pixel_of_the_screen_shows_what_the_pointer_finds_there() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let [picture, screen] = [1, 0].map(|least| [(); 2].map(|()| random.u32(least..40)));
            let (letterbox, pixels) =
                (Letterbox::new(picture, screen), Vec::from_iter(1..=picture[0] * picture[1]));
            let mut shown = vec![u32::MAX; (screen[0] * screen[1]) as usize];
            letterbox.fill(&pixels, &mut shown);
            for (index, shown) in (0..).zip(shown) {
                let middle = extent([index % screen[0], index / screen[0]]) + 0.5;
                let at = (letterbox.to_picture(middle) + 1e-4).floor();
                let inside = at.cmpge(Vec2::ZERO).all() && at.cmplt(extent(picture)).all();
                assert_eq!(shown, if inside { 1 + at.y as u32 * picture[0] + at.x as u32 } else { 0 });
            }
            assert!(letterbox.size.cmpeq(extent(screen)).any(), "it is as large as fits");
        }
    }
}
