use cerium_core::trace::Span;
use cerium_core::{Result, TaskManager, Trace};
use cerium_labs::amdahl::{Job, LEVELS, equalise};

pub fn serial_share(trace: &Trace) -> f64 {
    let bytes = |span: &Span| (span.get_bytes + span.put_bytes) as f64;
    let instances = |span| trace.spans().iter().filter(|other| trace.name(other) == trace.name(span)).count();
    let serial: f64 = trace.spans().iter().filter(|span| instances(span) == 1).map(bytes).sum();
    serial / trace.spans().iter().map(bytes).sum::<f64>()
}

pub fn amdahl(serial: f64, spes: f64) -> f64 {
    1.0 / (serial + (1.0 - serial) / spes)
}

/// Each part adds a histogram to the serial merge, so fewer is better, as long as every SPE has one.
const PARTS: usize = 6;

pub fn submit(manager: &mut TaskManager, job: Job) -> Result {
    let counts = manager.buffer::<u32>(PARTS * LEVELS);
    let curve = manager.buffer::<u8>(LEVELS);

    let access = (job.foggy.read(..).chunks(job.len.div_ceil(PARTS)), counts.write(..).chunks(LEVELS));
    let count = manager.array("count", PARTS, access, |_spe, (foggy, counts)| {
        foggy.iter().for_each(|&level| counts[usize::from(level)] += 1);
        Ok(())
    });
    let count = count.id();

    let plan = manager.task("curve", (counts.read(..), curve.write(..)), |spe, (parts, curve)| {
        let counts = spe.alloc::<u32>(LEVELS)?;
        parts.iter().enumerate().for_each(|(index, count)| counts[index % LEVELS] += count);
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
