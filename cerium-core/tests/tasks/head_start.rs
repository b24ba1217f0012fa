//! Long rows of tiny tasks, which may run before their order is worked out.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use cerium_core::{Fault, Result, Scheduler};

use crate::{fault, manager, managers};

const TASKS: usize = 3000;

#[test]
fn a_row_gives_the_result_of_submission_order_wherever_it_turns_slow() -> Result {
    for (seed, mut manager) in (0..).zip(managers()) {
        for slow in [0, 1, 40, TASKS - 1, TASKS] {
            let (mut rng, mut expected) = (fastrand::Rng::with_seed(seed), Vec::from_iter(0..50_u64));
            let cells = manager.buffer_from(&expected);
            let mix = |a: u64, b: u64| a.wrapping_mul(31).wrapping_add(b);
            for task in 0..TASKS {
                let [from, to] = [(); 2].map(|()| rng.usize(..50));
                expected[to] = mix(expected[to], expected[from]);
                manager.task("mix", (cells.read(from), cells.update(to)), move |_, (from, to)| {
                    if task == slow {
                        std::thread::sleep(Duration::from_millis(1));
                    }
                    *to = mix(*to, *from);
                    Ok(())
                });
            }
            manager.reset_stats();
            assert_eq!(manager.read(cells)?, expected);
            assert_eq!(manager.stats().tasks, TASKS as u64);
        }
    }
    Ok(())
}

#[test]
fn a_failure_in_a_row_stops_only_the_tasks_that_wait_for_it() -> Result {
    for (mut manager, failing) in managers().zip([0, 2, 4, 100, TASKS - 2, 6].into_iter().cycle()) {
        let counts = manager.buffer::<usize>(2);
        for task in 0..TASKS {
            manager.task("count", counts.update(task % 2), move |spe, count| {
                *count += 1;
                spe.alloc::<u8>(if task == failing { 1 << 20 } else { 0 }).map(drop)
            });
        }
        assert!(matches!(fault(manager.wait()), Fault::StoreOverflow { .. }));
        assert_eq!(manager.read(counts)?, [failing / 2, TASKS / 2]);
    }
    Ok(())
}

#[test]
fn a_row_of_slow_tasks_is_shared() -> Result {
    static MET: AtomicUsize = AtomicUsize::new(0);
    let mut manager = manager(2, Scheduler::Parallel);
    let chains = manager.buffer::<u32>(2);
    for task in 0..TASKS {
        manager.task("meet", chains.update(task % 2), move |_, _| {
            if task == 0 {
                std::thread::sleep(Duration::from_millis(1));
            } else if task >= TASKS - 2 {
                // The last of each chain waits for the other, which only a second SPE can run.
                let give_up = Instant::now() + Duration::from_secs(20);
                MET.fetch_add(1, Ordering::SeqCst);
                while MET.load(Ordering::SeqCst) < 2 {
                    assert!(Instant::now() < give_up, "the chains ran on one SPE");
                    std::thread::yield_now();
                }
            }
            Ok(())
        });
    }
    manager.wait()
}
