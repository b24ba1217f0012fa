//! Which marks touch each region.

use super::mark::Mark;
use crate::Result;
use crate::span::REGION;
use cerium_core::{Buffer, TaskManager};

#[derive(Default)]
pub struct Bins {
    /// For each region, its number of marks, and then where its next one goes.
    cursors: Vec<u32>,
}

impl Bins {
    /// Fills `bins` with the places in it where each region's list starts and the last ends, and then the lists.
    pub fn sort(
        &mut self,
        tasks: &mut TaskManager,
        marks: &[Mark],
        shape: [usize; 2],
        bins: Buffer<u32>,
    ) -> Result<()> {
        let (cursors, regions) = (&mut self.cursors, shape[0] * shape[1]);
        cursors.clear();
        cursors.resize(regions + 1, 0);
        marks.iter().for_each(|mark| for_each_region(mark, shape, |region| cursors[region] += 1));

        let mut end = regions + 1;
        for cursor in cursors.iter_mut() {
            end += std::mem::replace(cursor, end as u32) as usize;
        }
        if end > MOST_ENTRIES {
            return Err(crate::Error::CanvasFull { limit: MOST_ENTRIES });
        }
        tasks.resize(bins, end)?;
        let bins = tasks.write(bins)?;
        bins[..=regions].copy_from_slice(cursors);
        for (index, mark) in (0..).zip(marks) {
            for_each_region(mark, shape, |region| {
                bins[cursors[region] as usize] = index;
                cursors[region] += 1;
            });
        }
        Ok(())
    }
}

/// A gigabyte of lists, which would take many seconds to paint.
const MOST_ENTRIES: usize = 1 << 28;

#[inline(always)]
fn for_each_region(mark: &Mark, shape: [usize; 2], mut visit: impl FnMut(usize)) {
    let [first, end] = mark.bounds.map(|corner| corner.map(usize::from));
    let regions = |axis: usize| first[axis] / REGION..end[axis].div_ceil(REGION).min(shape[axis]);
    for row in regions(1) {
        regions(0).for_each(|column| visit(row * shape[0] + column));
    }
}
