//! What tracing costs, and how well a trace from one number of SPEs foretells another.

use crate::{Case, Role, interleave, manager};

pub fn check((case, entries): Case, workers: usize, rounds: Option<u16>) {
    let [mut one, mut all] = [1, workers].map(|workers| {
        let mut manager = manager(workers);
        let ours =
            entries(&mut manager).into_iter().find(|entry| entry.role == Role::Ours).expect("our entry");
        (manager, ours.attempt)
    });
    // For each measurement: whether it runs on all SPEs, whether it traces, and for how many SPEs it estimates.
    let plans = [
        (false, false, None),
        (true, false, None),
        (true, true, None),
        (true, true, Some(1)),
        (false, true, Some(workers)),
    ];
    let times = interleave(plans.len(), rounds, |index| {
        let (on_all, traced, estimate) = plans[index];
        let (manager, attempt) = if on_all { &mut all } else { &mut one };
        if traced {
            manager.start_trace();
        }
        let time = attempt(manager).0;
        let trace = manager.take_trace();
        // The trace also covers the attempt's untimed set-up and check.
        estimate.map_or(time, |spes| (trace.estimate(spes).time + time).saturating_sub(trace.duration()))
    });
    // An estimate assumes cores of one speed, and the best rounds are the least disturbed.
    let times = Vec::from_iter(times.iter().map(|times| times[0]));
    let percent = |index: usize, real: usize| 100.0 * (times[index] / times[real] - 1.0);
    println!("{case}: {:.2} ms on 1 SPE, {:.2} ms on {workers}", times[0] * 1e3, times[1] * 1e3);
    println!("  tracing costs {:+.1}%", percent(2, 1));
    println!("  estimates are off by {:+.1}% for 1, and {:+.1}% for {workers}", percent(3, 0), percent(4, 1));
}
