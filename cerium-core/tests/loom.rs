//! Model checks of the wake-up and dependency protocols: the real code, on loom's atomics.
//!
//! Loom runs the threads in every order that the memory model allows. It reports a deadlock, which is what a
//! lost wake-up is, and any access to a `Data` that the protocol has not ordered.
#![allow(dead_code, reason = "the models use only part of the included files")]

#[path = "../src/scheduler/bell.rs"]
mod bell;
#[path = "../src/scheduler/countdown.rs"]
mod countdown;

mod sync {
    pub use loom::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
    pub use loom::sync::{Condvar, Mutex};
}

use std::sync::Arc;
use std::time::Duration;

use bell::Bell;
use countdown::{Countdown, Deal, Dispenser, Tally};
use sync::{AtomicUsize, Ordering};

/// Stands for a buffer: it has no ordering of its own.
type Data = loom::cell::Cell<usize>;

/// Runs `work` on `threads` threads, each with its number, over one shared state. Returns their answers.
fn together<S: 'static, R: 'static>(state: S, threads: usize, work: fn(&S, usize) -> R) -> Vec<R> {
    let state = Arc::new(state);
    let spawn = |number| {
        let state = Arc::clone(&state);
        loom::thread::spawn(move || work(&state, number))
    };
    let others: Vec<_> = (1..threads).map(spawn).collect();
    let first = work(&state, 0);
    [first].into_iter().chain(others.into_iter().map(|thread| thread.join().unwrap())).collect()
}

fn model(preemptions: Option<usize>, check: fn()) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = preemptions;
    builder.check(check);
}

/// What an idle SPE does.
fn wait_until(bell: &Bell, found: impl Fn() -> bool) {
    loop {
        let ticket = bell.ticket();
        if found() {
            return;
        }
        bell.wait(ticket, Duration::ZERO);
    }
}

#[test]
fn a_ring_wakes_every_sleeper() {
    model(Some(3), || {
        let seen = together((Bell::default(), AtomicUsize::new(0)), 3, |(bell, work), thread| {
            if thread == 0 {
                work.store(7, Ordering::Relaxed);
                bell.ring();
            }
            wait_until(bell, || work.load(Ordering::Relaxed) != 0);
            work.load(Ordering::Relaxed)
        });
        assert_eq!(seen, [7; 3]);
    });
}

#[test]
fn one_ring_does_not_swallow_the_next() {
    model(Some(3), || {
        let seen = together((Bell::default(), AtomicUsize::new(0)), 3, |(bell, work), thread| {
            if thread == 0 {
                wait_until(bell, || work.load(Ordering::Relaxed) == 2);
                return work.load(Ordering::Relaxed);
            }
            work.fetch_add(1, Ordering::Relaxed);
            bell.ring();
            0
        });
        assert_eq!(seen[0], 2);
    });
}

#[test]
fn the_last_predecessor_alone_starts_a_task_and_sees_all_their_work() {
    model(None, || {
        let state = (Countdown::new(3), [0; 3].map(Data::new));
        let sums = together(state, 3, |(countdown, data), thread| {
            data[thread].set(thread + 1);
            countdown.arrive(true).then(|| data.iter().map(Data::get).sum::<usize>())
        });
        assert_eq!(Vec::from_iter(sums.into_iter().flatten()), [6]);
    });
}

#[test]
fn a_failure_or_a_cancel_skips_a_task_and_still_releases_it() {
    model(None, || {
        let skipped = together(Countdown::new(2), 3, |countdown, thread| {
            if thread == 2 {
                countdown.skip();
                return None;
            }
            countdown.arrive(thread == 0).then(|| countdown.is_skipped())
        });
        assert_eq!(Vec::from_iter(skipped.into_iter().flatten()), [true]);
    });
}

#[test]
fn an_array_runs_each_instance_once_and_wakes_the_waiter() {
    fn check(deal: Deal) {
        let mut dispenser = Dispenser::default();
        dispenser.deal(3, 2, deal);
        let state = (dispenser, Tally::default(), Bell::default(), [0; 3].map(Data::new));
        together(state, 2, |(dispenser, tally, bell, runs), spe| {
            let (mut count, mut emptied) = (0, 0);
            while let Some((block, _)) = dispenser.take(spe, &mut emptied) {
                count += block.len();
                runs[block].iter().for_each(|runs| runs.set(runs.get() + 1));
            }
            if tally.add(count, 3) && spe != 0 {
                bell.ring();
            }
            if spe == 0 {
                wait_until(bell, || tally.has_reached(3));
                assert_eq!(runs.each_ref().map(Data::get), [1; 3]);
            }
        });
    }
    model(None, || check(Deal::Round));
    model(None, || check(Deal::Stretches));
}
