//! Faults that users of other schedulers have reported.

use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;
use std::time::Duration;

use cerium_core::{Place, Result, Scheduler, TaskManager};

use crate::{fifo, increment, manager, managers, nothing};

#[test]
#[cfg(target_os = "linux")]
fn idle_spes_sleep() -> Result {
    static THREAD: std::sync::OnceLock<std::path::PathBuf> = std::sync::OnceLock::new();
    let mut manager = manager(2, Scheduler::Parallel);
    let note_thread = |_: &cerium_core::Spe, ()| {
        THREAD.set(std::fs::canonicalize("/proc/thread-self").unwrap()).unwrap();
        Ok(())
    };
    manager.task("who am I", (), note_thread).on(Place::Spe(1));
    manager.wait()?;
    // Its state and its counts of context switches. A thread that spins or polls never keeps them still.
    let look = || {
        thread::sleep(Duration::from_millis(50));
        let status = std::fs::read_to_string(THREAD.get().unwrap().join("status")).unwrap();
        String::from_iter(status.lines().filter(|line| line.starts_with("State") || line.contains("ctxt")))
    };
    assert!(
        (0..100).any(|_| Some(look()).is_some_and(|first| first.contains("sleeping") && first == look()))
    );
    Ok(())
}

/// Each task needs another thread, which has had about the time to fall asleep.
#[test]
fn no_wake_up_is_lost() -> Result {
    let (mut manager, mut rng) = (manager(3, Scheduler::Parallel), fastrand::Rng::with_seed(1));
    let count = manager.buffer(1);
    for _ in 0..300 {
        for spe in [1, 2, 0, 1] {
            manager.task("relay", count.update(0), increment).on(Place::Spe(spe));
        }
        manager.wait()?;
        thread::sleep(Duration::from_micros(rng.u64(..400)));
    }
    assert_eq!(manager.read(count)?, [1200]);
    Ok(())
}

#[test]
fn callbacks_may_wait_and_do_not_nest() -> Result {
    for mut manager in [fifo(), TaskManager::default()] {
        let count = manager.buffer(1);
        for index in 0..20_000 {
            manager.task("outer", (), nothing).then(move |manager| {
                manager.task("inner", count.update(0), increment);
                manager.wait()?;
                assert_eq!(manager.peek(count)?, [index + 1]);
                Ok(())
            });
        }
        manager.wait()?;
        assert_eq!(manager.peek(count)?, [20_000]);
    }
    Ok(())
}

#[test]
fn a_chain_of_a_million_needs_no_stack() -> Result {
    for scheduler in [Scheduler::Parallel, Scheduler::Fifo, Scheduler::Random(1)] {
        let mut manager = manager(2, scheduler);
        let count = manager.buffer(1);
        for _ in 0..1_000_000 {
            manager.task("link", count.update(0), increment);
        }
        assert_eq!(manager.read(count)?, [1_000_000]);
    }
    Ok(())
}

#[test]
fn empty_work_ends_at_once() -> Result {
    for mut manager in managers() {
        manager.wait()?;
        manager.start()?;
        let mut graph = manager.record(|_| Ok(()))?;
        manager.run(&mut graph)?;
        let empty = manager.array("empty", 0, (), nothing).id();
        manager.task("after", (), nothing).wait_for(empty);
        manager.wait()?;
        assert_eq!(manager.stats().tasks, 1);
    }
    Ok(())
}

#[test]
fn a_panic_on_any_spe_leaves_no_waiter_hanging() {
    for mut manager in managers() {
        for spe in 0..manager.workers() {
            let odd_payload =
                manager.task("panics", (), |_, ()| std::panic::panic_any(7)).on(Place::Spe(spe)).id();
            manager.array("waits", 50, (), nothing).wait_for(odd_payload);
            assert_eq!(manager.wait().unwrap_err().to_string(), "task `panics` (#0): panicked: (no message)");
        }
        assert_eq!(manager.stats().tasks, manager.workers() as u64);
    }
}

#[test]
fn dropping_the_manager_discards_queued_work() -> Result {
    static RUNS: AtomicU32 = AtomicU32::new(0);
    let mut manager = manager(3, Scheduler::Parallel);
    let data = manager.buffer::<u32>(1000);
    manager.array("until dropped", 1000, data.write(..).chunks(1), |spe, _| {
        RUNS.fetch_add(1, Ordering::Relaxed);
        while !spe.is_cancelled() {
            thread::yield_now();
        }
        Ok(())
    });
    manager.start()?;
    manager.task("never started", (), |_, ()| panic!("it was discarded"));
    while RUNS.load(Ordering::Relaxed) < 2 {
        thread::yield_now();
    }
    drop(manager);
    assert_eq!(RUNS.load(Ordering::Relaxed), 2);
    Ok(())
}

fn count_in_rounds(manager: &mut TaskManager, rounds: u32) -> Result {
    let counts = manager.buffer::<u32>(500);
    for _ in 0..rounds {
        manager.array("count", 500, counts.update(..).chunks(1), |spe, count| increment(spe, &mut count[0]));
        manager.start()?;
    }
    assert_eq!(manager.read(counts)?, [rounds; 500]);
    Ok(())
}

#[test]
fn far_more_workers_than_cores() -> Result {
    count_in_rounds(&mut manager(200, Scheduler::Parallel), 20)
}

#[test]
fn two_managers_at_once() -> Result {
    let other = thread::spawn(|| count_in_rounds(&mut TaskManager::default(), 100));
    count_in_rounds(&mut TaskManager::default(), 100)?;
    other.join().unwrap()
}

#[test]
fn a_manager_inside_a_task() -> Result {
    let mut manager = TaskManager::default();
    manager.array("outer", 3, (), |_, ()| count_in_rounds(&mut TaskManager::default(), 2));
    manager.wait()
}
