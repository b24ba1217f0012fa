//! Lab 7: tiles and a segment cache. README.md, beside this file, is the handout.

use cerium_core::{Result, TaskManager};
use cerium_labs::exam::Pixel;
use cerium_labs::tiles::{Job, REGION, SIDE, SIZE, TILE, Tile};

/// The tiles in a row of the texture.
const ACROSS: usize = SIDE / TILE;

/// Which tile holds the texel in column `u` of row `v`, and at which place in that tile.
pub fn locate([u, v]: [usize; 2]) -> (usize, usize) {
    // GAP 1
    (0, 0)
}

pub fn cut(manager: &mut TaskManager, job: Job) -> Result {
    let access = (job.texture.read(..).chunks(TILE * SIDE), job.tiles.write(..).chunks(ACROSS));
    manager.array("cut", SIDE / TILE, access, |_spe, (rows, tiles)| {
        // GAP 2: move eight rows of texels into one row of tiles.
        Ok(())
    });
    Ok(())
}

pub fn draw(manager: &mut TaskManager, job: Job) -> Result {
    let regions = job.picture.grid(SIZE, [REGION, REGION]);
    manager.array("draw", regions.shape(), (job.tiles.reach(..), regions), move |spe, (tiles, region)| {
        let pixels = spe.alloc::<Pixel>(REGION * REGION)?;
        let room = spe.alloc::<Tile>(1)?;
        let [left, top] = region.origin();
        for (index, pixel) in pixels.iter_mut().enumerate() {
            let (tile, place) = locate(job.texel_at(left + index % REGION, top + index / REGION));
            // GAP 3: this gets a whole tile for every pixel. Keep the tiles that you have got.
            spe.get(tiles, tile, room)?;
            *pixel = room[0][place];
        }
        spe.put_rect(region, pixels, REGION)
    });
    Ok(())
}
