//! Cell-rules mode.

use std::collections::BTreeSet;
use std::hint::black_box;

use cerium_core::{Config, Fault, Place, Reach, Result, Rows, Scheduler, Spe, TaskManager, Violation};

use crate::{fault, fifo, increment};

fn strict(scheduler: Scheduler) -> TaskManager {
    TaskManager::new(Config { workers: 2, scheduler, cell_rules: true }).unwrap()
}

/// The rule that `body` breaks. Outside the mode, it must be fine.
fn broken(body: impl Fn(&Spe, Reach<u8>) -> Result + Copy + Send + Sync + 'static) -> Option<Violation> {
    let [lax, strict] = [fifo(), strict(Scheduler::Parallel)].map(|mut manager| {
        let data = manager.buffer::<u8>(100_000);
        manager.task("lab", data.reach(..), move |spe, data| body(spe, data));
        manager.wait()
    });
    assert_eq!(lax, Ok(()));
    strict.err().map(|error| match error.fault() {
        Fault::CellRule(violation) => *violation,
        _ => panic!("{error}"),
    })
}

#[test]
fn sizes_and_alignments() {
    let get = |main, local: usize, bytes| {
        broken(move |spe, data| spe.get(data, main, &mut spe.alloc(local + bytes)?[local..]))
    };
    for (main, bytes) in [(3, 1), (2, 2), (12, 4), (8, 8), (16, 16), (48, 16_384), (5, 0)] {
        assert_eq!(get(main, 0, bytes), None);
    }
    assert_eq!(get(0, 0, 3), Some(Violation::Size { bytes: 3 }));
    assert_eq!(get(0, 0, 24), Some(Violation::Size { bytes: 24 }));
    assert_eq!(get(0, 0, 16_400), Some(Violation::TooLarge { bytes: 16_400 }));
    assert_eq!(get(6, 0, 4), Some(Violation::Alignment { bytes: 4, align: 4, side: "main memory", past: 2 }));
    assert_eq!(
        get(0, 8, 32),
        Some(Violation::Alignment { bytes: 32, align: 16, side: "the local store", past: 8 })
    );
}

#[test]
fn lists_and_rows() {
    let list = |pieces| {
        broken(move |spe, data| {
            spe.get_list(data, std::iter::repeat_n(0..16, pieces), spe.alloc(40_000)?).map(drop)
        })
    };
    assert_eq!([list(2048), list(2049)], [None, Some(Violation::ListTooLong)]);
    let rows = |main_stride| {
        let rows = Rows { width: 16, height: 2, main_stride, local_stride: 16 };
        broken(move |spe, data| spe.get_2d(data, 0, spe.alloc(32)?, rows))
    };
    assert!(matches!([rows(32), rows(20)], [None, Some(Violation::Alignment { past: 4, .. })]));
}

#[test]
fn the_queue_holds_sixteen_commands() {
    fn start(spe: &Spe, data: Reach<u8>, commands: usize) -> Result {
        let _pending = spe.start_get(commands % 3, data, 0, spe.alloc(16)?)?;
        if commands > 1 { start(spe, data, commands - 1) } else { Ok(()) }
    }
    assert_eq!(broken(|spe, data| (0..3).try_for_each(|_| start(spe, data, 16))), None);
    assert_eq!(broken(|spe, data| start(spe, data, 17)), Some(Violation::QueueFull));
}

#[test]
fn the_heap_is_out_of_bounds_but_printing_is_not() -> Result {
    fn uses<T>(value: T) -> Result {
        black_box(value);
        Ok(())
    }
    assert_eq!(broken(|_, _| uses(vec![1u8; 100])), Some(Violation::Heap { bytes: 100 }));
    assert_eq!(broken(|_, _| uses(Box::leak(Box::new(1u64)))), Some(Violation::Heap { bytes: 8 }));
    let mut manager = strict(Scheduler::Parallel);
    for spe in 0..2 {
        let print = |spe: &Spe, ()| {
            println!("hello from {:?}{:2000}", spe.place(), "");
            Ok(())
        };
        manager.task("print", (), print).on(Place::Spe(spe));
    }
    manager.task("the PPE has a heap", (), |_, ()| uses(vec![1])).on(Place::Ppe);
    manager.wait()
}

#[test]
fn the_library_splits_and_pads_for_itself() -> Result {
    let mut manager = strict(Scheduler::Parallel);
    let (input, output) = (manager.buffer::<[u8; 3]>(30_001), manager.buffer::<u8>(30_001));
    manager.task("staged", input.update(1..), |_, _| Ok(()));
    manager.map("map", input, output, |_| 7)?;
    assert_eq!(manager.read(output)?, [7; 30_001]);
    Ok(())
}

#[test]
fn only_wait_for_orders_tasks() -> Result {
    for scheduler in [Scheduler::Parallel, Scheduler::Fifo, Scheduler::Random(3)] {
        let mut manager = strict(scheduler);
        let mut results = |ordered| {
            let results = (0..20).map(|_| {
                let x = manager.buffer_from(&[1u32]);
                let first = manager.task("add one", x.update(0), increment).id();
                let second = manager.task("times ten", x.update(0), |_, x| {
                    *x *= 10;
                    Ok(())
                });
                if ordered {
                    second.wait_for(first);
                }
                manager.read(x).map(|x| x[0])
            });
            results.collect::<Result<BTreeSet<u32>>>()
        };
        assert_eq!(results(false)?, [11, 20].into());
        assert_eq!(results(true)?, [20].into());
    }
    Ok(())
}

#[test]
fn tasks_that_conflict_still_never_overlap() -> Result {
    let mut manager = strict(Scheduler::Parallel);
    let count = manager.buffer(1);
    let ids = Vec::from_iter((0..5000).map(|_| manager.task("count", count.update(0), increment).id()));
    // Against submission order, which would be a cycle outside this mode.
    manager.wait_for(ids[0], ids[1]);
    assert_eq!(manager.read(count)?, [5000]);
    let task = manager.task("count", count.update(0), increment).id();
    manager.wait_for(task, task);
    assert!(matches!(fault(manager.wait()), Fault::Cycle(_)));
    Ok(())
}
