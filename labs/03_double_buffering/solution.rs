use cerium_core::{Pending, Result, Spe, TaskManager};
use cerium_labs::double_buffering::{BLOCK, Job};
use cerium_labs::exam::Pixel;

const IN: usize = 0;
const OUT: usize = 1;

pub fn submit(manager: &mut TaskManager, job: Job) -> Result {
    manager.task("develop", (job.film.reach(..), job.print.reach_mut(..)), move |spe, (film, print)| {
        let (mut spare, mut output) = (spe.alloc(BLOCK)?, spe.alloc(BLOCK)?);
        let mut arriving = spe.start_get(IN, film, 0, spe.alloc(BLOCK)?)?;
        let mut leaving = idle(spe, OUT, spe.alloc(BLOCK)?)?;
        for block in 0..job.blocks {
            let input = arriving.wait();
            arriving = match block + 1 {
                next if next < job.blocks => spe.start_get(IN, film, next * BLOCK, spare)?,
                _ => idle(spe, IN, spare)?,
            };
            job.develop(spe, input, output)?;
            let emptied = leaving.wait();
            leaving = spe.start_put(OUT, print, block * BLOCK, output)?;
            (spare, output) = (input, emptied);
        }
        Ok(())
    });
    Ok(())
}

fn idle<'a>(spe: &'a Spe, tag: usize, block: &'a mut [Pixel]) -> Result<Pending<'a, Pixel>> {
    spe.start(tag, block, |_| Ok(()))
}
