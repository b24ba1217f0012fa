//! Lab 5: reading a trace, and Amdahl's law. README.md, beside this file, is the handout.

use cerium_core::{Result, TaskManager, Trace};
use cerium_labs::amdahl::{Job, LEVELS, equalise};

/// The share of all bytes, in and out, that was moved by tasks with only one instance. Each task has its own name.
pub fn serial_share(trace: &Trace) -> f64 {
    // GAP 1
    0.0
}

/// How many times faster `spes` SPEs can be than one, if this share of the work is serial.
pub fn amdahl(serial: f64, spes: f64) -> f64 {
    // GAP 2
    spes
}

pub fn submit(manager: &mut TaskManager, job: Job) -> Result {
    let counts = manager.buffer::<u32>(LEVELS);
    let curve = manager.buffer::<u8>(LEVELS);

    // GAP 3: five SPEs stand idle while this runs.
    let count = manager.task("count", (job.foggy.reach(..), counts.write(..)), |spe, (foggy, counts)| {
        let mut stream = spe.stream(foggy, 4096)?;
        while let Some(block) = stream.next_block() {
            block.iter().for_each(|&level| counts[usize::from(level)] += 1);
        }
        Ok(())
    });
    let count = count.id();

    let plan = manager.task("curve", (counts.read(..), curve.write(..)), |_spe, (counts, curve)| {
        equalise(counts, curve);
        Ok(())
    });
    let plan = plan.wait_for(count).id();

    let chunk = job.len.div_ceil(24);
    let access = (curve.read(..), job.foggy.read(..).chunks(chunk), job.clear.write(..).chunks(chunk));
    let apply = manager.array("apply", 24, access, |_spe, (curve, foggy, clear)| {
        clear.iter_mut().zip(foggy).for_each(|(new, &old)| *new = curve[usize::from(old)]);
        Ok(())
    });
    apply.wait_for(plan);
    Ok(())
}
