//! Each mistake gives an error that names its task, and leaves the manager usable.

use cerium_core::{Buffer, Config, Error, Fault, LOCAL_STORE_BYTES, Place, Result, TaskManager};

use crate::{fault, fifo, increment, managers, nothing};

type Mistake = fn(&mut TaskManager, Buffer<u32>);

#[test]
fn mistakes_name_their_task() -> Result {
    let cases: [(Mistake, &str); 13] = [
        (
            |m, b| _ = m.task("t", b.read(..), |_, _| Ok(())),
            "stages 400000 bytes, but a local store holds 262144",
        ),
        (|m, b| _ = m.task("t", (b.read(..40_000), b.read(..40_000)), |_, _| Ok(())), "stages 320000 bytes"),
        (
            |m, b| _ = m.task("t", b.read(100_000), |_, _| Ok(())),
            "100000..100001 is outside a buffer of 100000",
        ),
        (
            |m, b| _ = m.array("t", 2, b.write(..9), |_, _| Ok(())),
            "every instance would write the same range",
        ),
        (
            |m, b| _ = m.array("t", 2, b.reach_mut(..), |_, _| Ok(())),
            "every instance would write the same range",
        ),
        (|m, b| _ = m.array("t", 2, (b.read(..4), b.write(..).chunks(2)), |_, _| Ok(())), "accesses overlap"),
        (
            |m, b| _ = m.array("t", 2, (b.read(1..).chunks(2), b.write(..).chunks(2)), |_, _| Ok(())),
            "overlap",
        ),
        (
            |m, b| _ = m.array("t", 2, b.read(..).chunks(0), |_, _| Ok(())),
            "a chunk's length must not be zero",
        ),
        (|m, _| _ = m.task("t", (), nothing).on(Place::Spe(99)), "there is no SPE 99"),
        (
            |m, b| _ = m.task("t", b.read(..16), |spe, _| spe.alloc::<u8>(LOCAL_STORE_BYTES).map(drop)),
            "asked for 262144 bytes of local store, with 64 of 262144 in use",
        ),
        (
            |m, b| _ = m.task("t", b.reach(10..20), |spe, from| spe.get(from, 8, spe.alloc(3)?)),
            "reached for 8..11, outside the 10 elements",
        ),
        (
            |m, b| _ = m.task("t", b.reach(..), |spe, from| spe.get(from, 0, &mut [0; 4])),
            "not in the local store",
        ),
        (|m, _| _ = m.task("t", (), |spe, ()| panic!("at {}", spe.index())), "panicked: at 0"),
    ];
    for mut manager in managers() {
        let buffer = manager.buffer(100_000);
        for (done, (mistake, expected)) in (1..).zip(cases) {
            mistake(&mut manager, buffer);
            let message = manager.wait().unwrap_err().to_string();
            assert!(message.starts_with("task `t` (#0") && message.contains(expected), "{message}");
            manager.task("next", buffer.update(0), increment);
            assert_eq!(manager.read(buffer)?[0], done);
        }
    }
    Ok(())
}

#[test]
fn a_cycle_names_its_tasks_and_no_others() {
    let mut manager = fifo();
    let buffer = manager.buffer::<u32>(1);
    manager.task("bystander", buffer.update(0), increment);
    let hen = manager.task("hen", buffer.update(0), increment).id();
    let egg = manager.task("egg", buffer.update(0), increment).id();
    manager.task("omelette", buffer.update(0), increment);
    manager.wait_for(hen, egg);
    let message = manager.wait().unwrap_err().to_string();
    assert_eq!(message, "tasks wait for each other in a cycle: `hen` (#1), `egg` (#2)");
    assert_eq!(manager.stats().tasks, 0);

    let lonely = manager.task("lonely", (), nothing).id();
    manager.wait_for(lonely, lonely);
    assert!(matches!(fault(manager.wait()), Fault::Cycle(tasks) if tasks.len() == 1));
    manager.wait_for(hen, egg);
    assert_eq!(fault(manager.wait()), Fault::StaleTask);
}

#[test]
fn every_scheduler_reports_the_same_failure_and_leaves_the_same_memory() -> Result {
    for mut manager in managers() {
        let (data, apart) = (manager.buffer::<u32>(6), manager.buffer::<u32>(1));
        manager.array("odd ones fail", 6, data.update(..).chunks(1), |spe, x| {
            x[0] = 1;
            if spe.index() % 2 == 1 { Err(Error::other("odd")) } else { Ok(()) }
        });
        manager.task("skipped", data.update(0), increment);
        manager.task("fails too", (), |_, ()| Err(Error::other("later")));
        manager.task("apart", apart.update(0), increment);
        assert_eq!(manager.wait().unwrap_err().to_string(), "task `odd ones fail` (#0, instance 1): odd");
        assert_eq!((manager.peek(data)?, manager.peek(apart)?), (&[1, 0, 1, 0, 1, 0][..], &[1][..]));
    }
    Ok(())
}

#[test]
fn a_manager_needs_a_sensible_number_of_workers() {
    for workers in [0, 1025, usize::MAX] {
        assert_eq!(fault(TaskManager::new(Config { workers, ..Config::default() })), Fault::Workers(workers));
    }
}
