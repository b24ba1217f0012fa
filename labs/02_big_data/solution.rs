use cerium_core::{Result, TaskManager};
use cerium_labs::big_data::{Job, moonlit};
use cerium_labs::exam::Pixel;

/// 16 KB.
const CHUNK: usize = 4096;

pub fn by_night(manager: &mut TaskManager, job: Job) -> Result {
    let access = (job.photo.read(..).chunks(CHUNK), job.night.write(..).chunks(CHUNK));
    manager.array("night", job.len.div_ceil(CHUNK), access, |_spe, (photo, night)| {
        for (new, &old) in night.iter_mut().zip(photo) {
            *new = moonlit(old);
        }
        Ok(())
    });
    Ok(())
}

pub fn count(manager: &mut TaskManager, job: Job) -> Result {
    manager.task("count", (job.photo.reach(..), job.counts.write(..)), |spe, (photo, counts)| {
        let room = spe.alloc::<Pixel>(CHUNK)?;
        for start in (0..photo.len()).step_by(CHUNK) {
            let block = &mut room[..CHUNK.min(photo.len() - start)];
            spe.get(photo, start, block)?;
            for pixel in block {
                counts[usize::from(pixel[1])] += 1;
            }
        }
        Ok(())
    });
    Ok(())
}
