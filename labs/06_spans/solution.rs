use std::ops::Range;

use cerium_core::{Result, TaskManager};
use cerium_labs::spans::{HEIGHT, Job, Point, WIDTH};

pub fn crossing(top: Point, bottom: Point, y: i32) -> i32 {
    let (dx, dy) = (bottom[0] - top[0], bottom[1] - top[1]);
    let (above, below) = (dx * (2 * (y - top[1]) + 1) - dy, 2 * dy);
    top[0] + (above + below - 1).div_euclid(below)
}

pub fn span(mut corners: [Point; 3], y: i32) -> Range<i32> {
    corners.sort_unstable_by_key(|corner| corner[1]);
    let [top, middle, bottom] = corners;
    if y < top[1] || y >= bottom[1] {
        return 0..0;
    }
    let long = crossing(top, bottom, y);
    let short = if y < middle[1] { crossing(top, middle, y) } else { crossing(middle, bottom, y) };
    long.min(short)..long.max(short)
}

const BAND: usize = 8;

pub fn submit(manager: &mut TaskManager, job: Job) -> Result {
    let access = (job.triangles.read(..), job.picture.write(..).chunks(BAND * WIDTH));
    manager.array("span", HEIGHT / BAND, access, |spe, (triangles, band)| {
        for (row, y) in band.chunks_mut(WIDTH).zip(spe.index() * BAND..) {
            for triangle in triangles {
                let span = span(triangle.corners, y as i32);
                let [start, end] = [span.start, span.end].map(|x| x.clamp(0, WIDTH as i32) as usize);
                row[start..end].fill(triangle.colour);
            }
        }
        Ok(())
    });
    Ok(())
}
