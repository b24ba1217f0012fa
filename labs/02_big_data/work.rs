//! Lab 2: data larger than the store. README.md, beside this file, is the handout.

use cerium_core::{Result, TaskManager};
use cerium_labs::big_data::{Job, moonlit};
use cerium_labs::exam::Pixel;

pub fn by_night(manager: &mut TaskManager, job: Job) -> Result {
    // GAP 1: the body is right, but the photo does not fit. Make this an array over chunks.
    manager.task("night", (job.photo.read(..), job.night.write(..)), |_spe, (photo, night)| {
        for (new, &old) in night.iter_mut().zip(photo) {
            *new = moonlit(old);
        }
        Ok(())
    });
    Ok(())
}

pub fn count(manager: &mut TaskManager, job: Job) -> Result {
    manager.task("count", (job.photo.reach(..), job.counts.write(..)), |spe, (photo, counts)| {
        // GAP 2: get the photo block by block. For each pixel, add one to the count of its green.
        Ok(())
    });
    Ok(())
}
