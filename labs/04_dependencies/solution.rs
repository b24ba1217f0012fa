use cerium_core::{Result, TaskId, TaskManager};
use cerium_labs::dependencies::{BANDS, Job, ROWS, STEPS, WIDTH, name, spread};

pub fn submit(manager: &mut TaskManager, job: Job) -> Result {
    let mut tasks: Vec<Vec<TaskId>> = Vec::new();
    let mut snapshot = None;
    for step in 0..STEPS {
        tasks.push((0..BANDS).map(|band| submit_band(manager, job, step, band)).collect());
        if step == 1 {
            snapshot = Some(submit_snapshot(manager, job));
        }
    }
    let snapshot = snapshot.expect("there is a step 1");

    for band in 0..BANDS {
        for step in 1..STEPS {
            for &neighbour in &tasks[step - 1][band.saturating_sub(1)..BANDS.min(band + 2)] {
                manager.wait_for(tasks[step][band], neighbour);
            }
        }
        manager.wait_for(snapshot, tasks[1][band]);
        // Step 3 overwrites what the snapshot reads.
        manager.wait_for(tasks[3][band], snapshot);
    }
    Ok(())
}

/// Submits one step of one band. It reads the band's rows, and one more row above and below.
pub fn submit_band(manager: &mut TaskManager, job: Job, step: usize, band: usize) -> TaskId {
    let (top, bottom) = (1 + band * ROWS, 1 + (band + 1) * ROWS);
    let old = job.plates[step % 2].read((top - 1) * WIDTH..(bottom + 1) * WIDTH);
    let new = job.plates[(step + 1) % 2].write(top * WIDTH..bottom * WIDTH);
    let task = manager.task(name(step, band), (old, new), |_spe, (old, new)| {
        spread(old, new);
        Ok(())
    });
    task.id()
}

/// Submits a copy of the whole of the first plate.
pub fn submit_snapshot(manager: &mut TaskManager, job: Job) -> TaskId {
    let task =
        manager.task("snapshot", (job.plates[0].read(..), job.snapshot.write(..)), |_spe, (plate, copy)| {
            copy.copy_from_slice(plate);
            Ok(())
        });
    task.id()
}
