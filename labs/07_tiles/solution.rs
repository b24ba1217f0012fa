use cerium_core::{Result, TaskManager};
use cerium_labs::exam::Pixel;
use cerium_labs::tiles::{Job, REGION, SIDE, SIZE, TILE, Tile};

const ACROSS: usize = SIDE / TILE;

pub fn locate([u, v]: [usize; 2]) -> (usize, usize) {
    (v / TILE * ACROSS + u / TILE, v % TILE * TILE + u % TILE)
}

pub fn cut(manager: &mut TaskManager, job: Job) -> Result {
    let access = (job.texture.read(..).chunks(TILE * SIDE), job.tiles.write(..).chunks(ACROSS));
    manager.array("cut", SIDE / TILE, access, |_spe, (rows, tiles)| {
        for (index, &texel) in rows.iter().enumerate() {
            let (tile, place) = locate([index % SIDE, index / SIDE]);
            tiles[tile][place] = texel;
        }
        Ok(())
    });
    Ok(())
}

/// The slots form a square of this side, so that no two tiles under one region share a slot.
const SLOTS: usize = 8;

pub fn draw(manager: &mut TaskManager, job: Job) -> Result {
    let regions = job.picture.grid(SIZE, [REGION, REGION]);
    manager.array("draw", regions.shape(), (job.tiles.reach(..), regions), move |spe, (tiles, region)| {
        let pixels = spe.alloc::<Pixel>(REGION * REGION)?;
        let (slots, tags) = (spe.alloc::<Tile>(SLOTS * SLOTS)?, spe.alloc::<usize>(SLOTS * SLOTS)?);
        tags.fill(usize::MAX);
        let [left, top] = region.origin();
        for (index, pixel) in pixels.iter_mut().enumerate() {
            let (tile, place) = locate(job.texel_at(left + index % REGION, top + index / REGION));
            let slot = tile / ACROSS % SLOTS * SLOTS + tile % SLOTS;
            if tags[slot] != tile {
                spe.get(tiles, tile, &mut slots[slot..=slot])?;
                tags[slot] = tile;
            }
            *pixel = slots[slot][place];
        }
        spe.put_rect(region, pixels, REGION)
    });
    Ok(())
}
