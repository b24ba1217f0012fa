//! Drops tiny polygons that are hidden, before they are cut into spans. That pays only where most of them are.

use super::DEPTH_SLACK;
use super::gradients::Gradients;
use super::polygons::{Pack, Polygons, Run};
use super::region::{REGION, Region};
use crate::lanes::*;
use crate::polygon_pack::TriangleList;

/// The most pixels across and down that it looks at.
const PATCH: [usize; 2] = [8, 4];

/// Lists those of a run that may show.
#[inline(always)]
pub fn unhidden<'a, S: Simd>(
    s: S,
    region: &Region,
    pack: &Pack,
    run: Run,
    gradients: &mut Gradients,
    list: &'a mut TriangleList,
) -> Run<'a> {
    let mut count = 0;
    for first in run.strips::<S>() {
        let polygons = Polygons::new(s, pack, run, first, gradients);
        let ([[left, right], [top, bottom]], nearest) =
            (polygons.bounds, polygons.depth_ranges()[1] * DEPTH_SLACK);
        let fits =
            strip_bits((right - left).simd_lt(PATCH[0] as i32) & (bottom - top).simd_lt(PATCH[1] as i32));
        let mut facts = [[0; LANES]; PATCH[1] + 2];
        each!(4, |row| store_strip::<S>(
            &mut facts[row],
            (top + row as i32).min(bottom) * REGION as i32 + left
        ));
        store_strip::<S>(&mut facts[4], nearest);
        store_strip::<S>(&mut facts[5], (int(s, 2) << ((right - left) & 7)) - 1);

        let (mut hidden, [starts @ .., nearest, columns]) = (0, std::hint::black_box(&facts));
        for lane in 0..strip_lanes::<S>() {
            let [a, b, c, d] = each!(4, |row| region.eight_depths(s, starts[row][lane] as usize));
            let open = a.min(b).min(c.min(d)).simd_le(nearest[lane]).to_bitmask() as i32 & columns[lane];
            hidden |= u32::from(open == 0) << lane;
        }
        let shows = polygons.lanes & !(hidden & fits);
        store_strip::<S>(&mut list[count..], squeeze(load_strip(s, &run.words[first..]), shows));
        count += shows.count_ones() as usize;
    }
    store_strip::<S>(&mut list[count..], int(s, run.words[0]));
    Run { words: list, count }
}
