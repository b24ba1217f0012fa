use cerium_core::{Result, TaskManager};
use cerium_labs::first_task::{Job, WIDTH};

pub fn submit(manager: &mut TaskManager, job: Job) -> Result {
    manager.task("negative", (job.photo.read(..), job.negative.write(..)), |_spe, (photo, negative)| {
        for (new, &[red, green, blue, _]) in negative.iter_mut().zip(photo) {
            *new = [255 - red, 255 - green, 255 - blue, 0];
        }
        Ok(())
    });

    manager.task("grey", (job.photo.read(..), job.grey.write(..)), |_spe, (photo, grey)| {
        for (new, &[red, green, blue, _]) in grey.iter_mut().zip(photo) {
            let mean = ((u32::from(red) + u32::from(green) + u32::from(blue)) / 3) as u8;
            *new = [mean, mean, mean, 0];
        }
        Ok(())
    });

    manager.task("mirror", job.slide.update(..), |_spe, slide| {
        slide.chunks_mut(WIDTH).for_each(<[_]>::reverse);
        Ok(())
    });

    let row = job.photo.read(job.row * WIDTH..(job.row + 1) * WIDTH);
    manager.task("red", (row, job.red.write(0)), |_spe, (row, red)| {
        *red = row.iter().map(|pixel| u32::from(pixel[0])).sum();
        Ok(())
    });
    Ok(())
}
