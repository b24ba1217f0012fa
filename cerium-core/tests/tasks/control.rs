//! Arrays, placement, priorities, cancelling, callbacks and graphs.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use cerium_core::{Buffer, Fault, Place, Priority, Result, Scheduler, Spe, TaskManager};

use crate::{fault, fifo, increment, manager, managers, nothing};

#[test]
fn an_array_visits_each_position_once() -> Result {
    for mut manager in managers() {
        for shape @ [width, height, depth] in [[0, 3, 1], [1, 1, 1], [7, 1, 1], [4, 3, 2], [50, 41, 3]] {
            let seen = manager.buffer::<[usize; 4]>(width * height * depth);
            manager.array("visit", shape, seen.update(..).chunks(1), |spe, seen| {
                let [x, y, z] = spe.position();
                seen[0] = [x, y, z, seen[0][3] + 1];
                Ok(())
            });
            let expected =
                (0..depth).flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z, 1])));
            assert_eq!(manager.read(seen)?, Vec::from_iter(expected));
        }
    }
    Ok(())
}

#[test]
fn tasks_run_where_they_are_placed() -> Result {
    let ppe = std::thread::current().id();
    for mut manager in managers() {
        let places = Vec::from_iter((0..manager.workers()).map(Place::Spe).chain([Place::Ppe]));
        let count = manager.buffer::<u32>(3);
        for &place in &places {
            let check = move |spe: &Spe, count: &mut [u32]| {
                assert_eq!(spe.place(), place);
                assert!(place != Place::Ppe || std::thread::current().id() == ppe);
                increment(spe, &mut count[0])
            };
            manager.array("placed", 3, count.update(..).chunks(1), check).on(place);
        }
        assert_eq!(manager.read(count)?, [places.len() as u32; 3]);
    }
    Ok(())
}

#[test]
fn priority_and_wait_for_set_the_order() -> Result {
    static LOG: Mutex<String> = Mutex::new(String::new());
    let log = |letter| {
        move |_: &Spe, ()| {
            LOG.lock().unwrap().push(letter);
            Ok(())
        }
    };
    for mut manager in [fifo(), manager(1, Scheduler::Parallel)] {
        manager.task("low", (), log('e')).priority(Priority::Low);
        let late = manager.task("late", (), log('c')).priority(Priority::High).id();
        let first = manager.task("normal", (), log('b')).id();
        manager.task("normal", (), log('d'));
        manager.task("high", (), log('a')).priority(Priority::High);
        manager.wait_for(late, first);
        manager.wait()?;
        assert_eq!(std::mem::take(&mut *LOG.lock().unwrap()), "abcde");
    }
    Ok(())
}

#[test]
fn a_cancel_skips_the_task_and_those_that_wait_for_it() -> Result {
    for mut manager in managers() {
        let counts = manager.buffer::<u32>(3);
        manager.task("before", counts.update(0), increment);
        let doomed =
            manager.task("doomed", counts.update(0), increment).then(|_| panic!("it never ran")).id();
        manager.array("after", 9, counts.read(0), |_, _| panic!("it waits for a cancelled task"));
        manager.task("apart", counts.update(1), increment);
        manager.cancel(doomed);
        let victim = manager.task("victim", counts.update(2), increment).id();
        let cancel = move |spe: &Spe, ()| {
            spe.cancel(victim);
            Ok(())
        };
        let killer = manager.task("killer", (), cancel).id();
        manager.wait_for(victim, killer);
        assert_eq!(manager.read(counts)?, [1, 1, 0]);
    }
    Ok(())
}

#[test]
fn an_array_can_stop_itself() -> Result {
    let mut manager = fifo();
    manager.array("search", 1000, (), |spe, ()| {
        if spe.index() == 9 {
            spe.cancel(spe.id());
        }
        Ok(())
    });
    manager.wait()?;
    assert_eq!(manager.stats().tasks, 10);
    Ok(())
}

#[test]
fn a_started_task_runs_beside_the_ppe_and_sees_a_cancel() -> Result {
    static RUNNING: AtomicBool = AtomicBool::new(false);
    let mut manager = manager(2, Scheduler::Parallel);
    let (busy, free) = (manager.buffer::<u32>(1), manager.buffer::<u32>(1));
    let endless = |spe: &Spe, count: &mut u32| {
        RUNNING.store(true, Ordering::Relaxed);
        while !spe.is_cancelled() {
            std::thread::yield_now();
        }
        increment(spe, count)
    };
    let task = manager.task("endless", busy.update(0), endless).id();
    manager.start()?;
    while !RUNNING.load(Ordering::Relaxed) {
        std::thread::yield_now();
    }
    manager.write(free)?[0] = 5;
    assert_eq!(fault(manager.peek(busy)), Fault::Busy);
    manager.cancel(task);
    assert_eq!(manager.read(busy)?, [1]);
    Ok(())
}

#[test]
fn a_callback_may_read_and_submit_more() -> Result {
    fn count_to_five(manager: &mut TaskManager, count: Buffer<u32>) {
        manager.task("count", count.update(0), increment).then(move |manager| {
            if manager.read(count)?[0] < 5 {
                count_to_five(manager, count);
            }
            Ok(())
        });
    }
    for mut manager in managers() {
        let count = manager.buffer(1);
        count_to_five(&mut manager, count);
        manager.wait()?;
        assert_eq!(manager.peek(count)?, [5]);
    }
    Ok(())
}

#[test]
fn a_graph_runs_again_with_its_callbacks() -> Result {
    for mut manager in managers() {
        let counts = manager.buffer::<u32>(2);
        let mut graph = manager.record(|manager| {
            manager.task("count", counts.update(0), increment).then(move |manager| {
                manager.task("echo", counts.update(1), increment);
                Ok(())
            });
            Ok(())
        })?;
        assert_eq!(manager.read(counts)?, [0, 0]);
        (0..4).try_for_each(|_| manager.run(&mut graph))?;
        assert_eq!(manager.peek(counts)?, [4, 4]);
    }
    Ok(())
}

#[test]
fn a_graph_refuses_what_would_make_it_wrong() -> Result {
    let mut manager = manager(4, Scheduler::Parallel);
    let count = manager.buffer::<u32>(1);
    let mut graph = manager.record(|manager| {
        manager.task("count", count.update(0), increment);
        assert_eq!(fault(manager.read(count)), Fault::Recording);
        Ok(())
    })?;
    manager.resize(count, 100_000)?;
    assert_eq!(fault(manager.run(&mut graph)), Fault::StaleGraph);
    let mut placed = manager.record(|manager| {
        manager.task("placed", (), nothing).on(Place::Spe(3));
        Ok(())
    })?;
    assert_eq!(fault(fifo().run(&mut placed)), Fault::StaleGraph);
    manager.run(&mut placed)
}
