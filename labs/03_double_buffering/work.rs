//! Lab 3: double buffering. README.md, beside this file, is the handout.

use cerium_core::{Pending, Result, Spe, TaskManager};
use cerium_labs::double_buffering::{BLOCK, Job};
use cerium_labs::exam::Pixel;

pub fn submit(manager: &mut TaskManager, job: Job) -> Result {
    manager.task("develop", (job.film.reach(..), job.print.reach_mut(..)), move |spe, (film, print)| {
        let input = spe.alloc::<Pixel>(BLOCK)?;
        let output = spe.alloc::<Pixel>(BLOCK)?;
        for block in 0..job.blocks {
            // GAP 1: let the next block arrive while this one is developed.
            spe.get(film, block * BLOCK, input)?;
            job.develop(spe, input, output)?;
            // GAP 2: let this block leave while the next one is developed.
            spe.put(print, block * BLOCK, output)?;
        }
        Ok(())
    });
    Ok(())
}

/// A transfer of nothing, for the turns in which there is nothing to get or put.
fn idle<'a>(spe: &'a Spe, tag: usize, block: &'a mut [Pixel]) -> Result<Pending<'a, Pixel>> {
    spe.start(tag, block, |_| Ok(()))
}
