//! Lab 1: a first task and its DMA. README.md, beside this file, is the handout.

use cerium_core::{Result, TaskManager};
use cerium_labs::first_task::{Job, WIDTH};

pub fn submit(manager: &mut TaskManager, job: Job) -> Result {
    // A whole task, to copy from: a name, what it touches, and its body.
    manager.task("negative", (job.photo.read(..), job.negative.write(..)), |_spe, (photo, negative)| {
        for (new, &[red, green, blue, _]) in negative.iter_mut().zip(photo) {
            *new = [255 - red, 255 - green, 255 - blue, 0];
        }
        Ok(())
    });

    manager.task("grey", (job.photo.read(..), job.grey.write(..)), |_spe, (photo, grey)| {
        // GAP 1: set each pixel's red, green and blue to the mean of the three, rounded down.
        Ok(())
    });

    // GAP 2: submit a task that mirrors `job.slide` from left to right, in place.

    // GAP 3: submit a task that adds up the red in row `job.row` of the photo, into `job.red`.

    Ok(())
}
