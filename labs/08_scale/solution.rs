use cerium_labs::scale::{LAST_SCALE, SIDE, TILE, Tile};

pub fn first_tile(scale: usize) -> usize {
    (0..scale).map(|larger| ((SIDE >> larger) / TILE).pow(2)).sum()
}

pub fn shrink(four: &[Tile; 4], small: &mut Tile) {
    for (place, texel) in small.iter_mut().enumerate() {
        let (u, v) = (place % TILE * 2, place / TILE * 2);
        let (tile, corner) = (&four[v / TILE * 2 + u / TILE], v % TILE * TILE + u % TILE);
        for (channel, mean) in texel.iter_mut().enumerate() {
            let sum: u32 =
                [0, 1, TILE, TILE + 1].iter().map(|step| u32::from(tile[corner + step][channel])).sum();
            *mean = ((sum + 2) / 4) as u8;
        }
    }
}

pub fn scale(along: f32, between: f32) -> usize {
    (along.max(between).log2().round().max(0.0) as usize).min(LAST_SCALE)
}
