//! A renderer of one endless floor, whose tasks call the student's functions.

use cerium_core::{Buffer, Config, Result, TaskManager};

use super::{LAST_SCALE, SIDE, TILE, Tile};
use crate::exam::photo::mix;
use crate::exam::{Image, Pixel};

const REGION: [usize; 2] = [32, 16];
const SLOTS: usize = 32;
/// How far the eye is above the floor, in texels.
const EYE: f32 = 150.0;
/// The way that it looks, as a cosine and a sine.
const HEADING: [f32; 2] = [0.96, 0.28];

#[derive(Clone, Copy)]
pub struct Work {
    pub first_tile: fn(usize) -> usize,
    pub shrink: fn(&[Tile; 4], &mut Tile),
    pub scale: fn(f32, f32) -> usize,
}

pub struct Floor {
    manager: TaskManager,
    tapestry: Buffer<Tile>,
    picture: Buffer<Pixel>,
    size: [usize; 2],
    work: Work,
}

/// The tiles in a row of the copy at a scale.
fn across(scale: usize) -> usize {
    (SIDE / TILE) >> scale
}

impl Floor {
    /// Weaves the tapestry: the PPE cuts up the texture, and an array of tasks makes each smaller copy.
    pub fn new(config: Config, size: [usize; 2], texture: &Image, work: Work) -> Result<Self> {
        let mut manager = TaskManager::new(config)?;
        let tapestry = manager.buffer::<Tile>((work.first_tile)(LAST_SCALE) + 1);
        for (index, tile) in manager.write(tapestry)?[..across(0).pow(2)].iter_mut().enumerate() {
            let (left, top) = (index % across(0) * TILE, index / across(0) * TILE);
            *tile = std::array::from_fn(|place| texture.at(left + place % TILE, top + place / TILE));
        }
        for scale in 1..=LAST_SCALE {
            let ([old, new], side) = ([scale - 1, scale].map(work.first_tile), across(scale));
            let access = (tapestry.reach(old..new), tapestry.write(new..new + side * side).chunks(1));
            manager.array("shrink", [side, side], access, move |spe, (larger, small)| {
                let ([column, row, _], four) = (spe.position(), spe.alloc_one::<[Tile; 4]>()?);
                for (half, pair) in four.chunks_mut(2).enumerate() {
                    spe.get(larger, (2 * row + half) * 2 * side + 2 * column, pair)?;
                }
                (work.shrink)(four, &mut small[0]);
                Ok(())
            });
        }
        manager.wait()?;
        Ok(Self { picture: manager.buffer(size[0] * size[1]), manager, tapestry, size, work })
    }

    /// One copy of the tapestry, as a picture.
    pub fn copy(&mut self, scale: usize) -> Result<Image> {
        let tiles = &self.manager.read(self.tapestry)?[(self.work.first_tile)(scale)..];
        let rows = tiles.chunks(across(scale)).take(across(scale)).flat_map(|tiles| {
            (0..TILE).flat_map(move |row| tiles.iter().flat_map(move |tile| tile.as_chunks::<TILE>().0[row]))
        });
        Ok(Image::new(SIDE >> scale, &Vec::from_iter(rows)))
    }

    /// A frame, and the bytes of tiles that it got.
    pub fn picture(&mut self, scaled: bool) -> Result<(Image, u64)> {
        self.manager.reset_stats();
        self.draw(scaled, 0.0)?;
        Ok((Image::new(self.size[0], self.manager.read(self.picture)?), self.manager.stats().get_bytes))
    }

    /// Draws the floor from `walked` texels along it. Each row of a region is one span.
    pub fn draw(&mut self, scaled: bool, walked: f32) -> Result {
        let (work, regions) = (self.work, self.picture.grid(self.size, REGION));
        let [width, height] = self.size.map(|side| side as f32);
        let access = (self.tapestry.reach(..), regions);
        self.manager.array("span", regions.shape(), access, move |spe, (tapestry, region)| {
            let (pixels, mut cache) =
                (spe.alloc::<Pixel>(REGION[0] * REGION[1])?, spe.segments(tapestry, 1, SLOTS)?);
            let [left, top] = region.origin();
            for (span, y) in pixels.chunks_mut(REGION[0]).zip(top..) {
                let below = y as f32 + 0.5 - height / 8.0;
                if below < 1.0 {
                    span.fill(mix([255, 190, 130, 0], [70, 110, 180, 0], -8.0 * below / height));
                    continue;
                }
                let (along, first) = (EYE / below, left as f32 + 0.5 - width / 2.0);
                let (aside, ahead) = (first + REGION[0] as f32 / 2.0, height);
                let between = along / below * (aside * aside + ahead * ahead).sqrt();
                let scale = if scaled { (work.scale)(along, between).min(LAST_SCALE) } else { 0 };
                let (first_tile, ahead) = ((work.first_tile)(scale), ahead * along + walked);
                let (mut held, mut texels) = (usize::MAX, &[[0; 4]; TILE * TILE]);
                for (x, pixel) in span.iter_mut().enumerate() {
                    let (aside, [cos, sin]) = ((first + x as f32) * along, HEADING);
                    let place = [aside * cos + ahead * sin, ahead * cos - aside * sin];
                    // Far from zero, so that the cast rounds down.
                    let [u, v] = place.map(|place| ((place + 1_048_576.0) as usize % SIDE) >> scale);
                    let tile = first_tile + v / TILE * across(scale) + u / TILE;
                    if tile != held {
                        (held, texels) = (tile, &cache.get(tile)?[0]);
                    }
                    *pixel = texels[v % TILE * TILE + u % TILE];
                }
            }
            spe.put_rect(region, pixels, REGION[0])
        });
        self.manager.wait()
    }
}
