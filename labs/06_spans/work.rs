//! Lab 6: a triangle from spans. README.md, beside this file, is the handout.

use std::ops::Range;

use cerium_core::{Result, TaskManager};
use cerium_labs::spans::{HEIGHT, Job, Point, WIDTH};

/// The first column of row `y` whose centre is on the edge, or to the right of it.
/// The edge runs downwards through that row: `top[1] <= y < bottom[1]`.
pub fn crossing(top: Point, bottom: Point, y: i32) -> i32 {
    // GAP 1
    top[0]
}

/// The columns of row `y` that the triangle covers. Any empty range means none.
pub fn span(corners: [Point; 3], y: i32) -> Range<i32> {
    // GAP 2
    0..0
}

/// The rows that one instance draws.
const BAND: usize = 8;

pub fn submit(manager: &mut TaskManager, job: Job) -> Result {
    let access = (job.triangles.read(..), job.picture.write(..).chunks(BAND * WIDTH));
    manager.array("span", HEIGHT / BAND, access, |spe, (triangles, band)| {
        // GAP 3: for each row of this band, fill each triangle's span with its colour.
        Ok(())
    });
    Ok(())
}
