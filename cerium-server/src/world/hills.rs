//! The world's ground. It is made of integers and plain arithmetic, so every node makes the same.

use cerium_net::world::Ground;

const SIDE: usize = 129;
const SPACING: f32 = 3.0;

/// A meadow to start in, hills and shallow lakes around it, and mountains at the edge. Water stands at height 0.
pub fn ground() -> Ground {
    let mut ground = Ground { side: SIDE, spacing: SPACING, heights: vec![0; SIDE * SIDE] };
    for index in 0..SIDE * SIDE {
        let [x, _, z] = ground.point(index % SIDE, index / SIDE);
        let out = (x * x + z * z).sqrt();
        let octave = |width: f32, seed| noise(x / width, z / width, seed);
        let hills = 2.5 + 9.0 * octave(47.0, 11) + 3.5 * octave(21.0, 2) + 0.7 * octave(8.0, 3);
        let rim = ease((out / ground.reach() - 0.7) / 0.35) * (30.0 + 16.0 * octave(29.0, 4));
        let meadow = 2.5 + 0.5 * octave(12.0, 5);
        let height = meadow + (hills - meadow) * ease((out - 6.0) / 30.0) + rim;
        ground.heights[index] = (height.max(-0.5) * 100.0) as i16;
    }
    ground
}

fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Smooth, from -1 to 1, with about one bump to a unit.
fn noise(x: f32, z: f32, seed: u32) -> f32 {
    let corner = |across: i32, down: i32| {
        let [column, row] = [x.floor() as i32 + across, z.floor() as i32 + down].map(i32::cast_unsigned);
        let mixed =
            column.wrapping_mul(0x9e37_79b1) ^ row.wrapping_mul(0x85eb_ca6b) ^ seed.wrapping_mul(0x27d4_eb2f);
        ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 16) as f32 / 32768.0 - 1.0
    };
    let edge = |down| corner(0, down) + (corner(1, down) - corner(0, down)) * ease(x - x.floor());
    edge(0) + (edge(1) - edge(0)) * ease(z - z.floor())
}
