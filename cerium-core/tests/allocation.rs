//! A steady frame allocates nothing, and a body never does. This counts for the whole process, so it is alone.

use cerium_core::{Config, HeapGuard, Result, Scheduler, TaskManager};

#[global_allocator]
static HEAP: HeapGuard = HeapGuard;

#[test]
fn a_steady_frame_allocates_nothing() -> Result {
    for (workers, scheduler) in
        [(2, Scheduler::Parallel), (6, Scheduler::Parallel), (1, Scheduler::Fifo), (3, Scheduler::Random(1))]
    {
        let mut manager = TaskManager::new(Config { workers, scheduler, ..Config::default() })?;
        let (input, counts) = (manager.buffer::<u32>(5000), manager.buffer::<usize>(8));
        let (squares, packs) = (manager.buffer::<u32>(5000), manager.append_buffer(8));
        let mut graph =
            manager.record(|manager| manager.map("square", input, squares, |x| x * x).map(drop))?;
        let mut frame = |load: usize| -> Result<usize> {
            manager.run(&mut graph)?;
            manager.clear(packs, 8)?;
            for index in 0..100 {
                manager.task("scene", input.update(index * 7..index * 7 + 9), |_, _| Ok(()));
            }
            manager.array("geometry", 64, (input.reach(..), packs.append()), move |spe, (input, packs)| {
                let pack = spe.alloc(500)?;
                spe.get(input, 0, pack)?;
                (0..load).try_for_each(|bin| spe.append(&packs, bin % 8, pack).map(drop))
            });
            manager.array("spans", 8, (packs.pages(), counts.write(..).chunks(1)), |spe, (packs, count)| {
                count[0] = packs.bin::<u32>(spe.index())?.len();
                Ok(())
            });
            Ok(manager.read(counts)?.iter().sum())
        };
        for _ in 0..3 {
            frame(40)?;
        }
        let before = HeapGuard::allocations();
        for load in [40, 52, 30, 55, 40] {
            assert_eq!(frame(load)?, 64 * load);
        }
        assert_eq!(HeapGuard::allocations(), before, "{scheduler:?} on {workers}");
        assert_eq!(HeapGuard::allocations_in_tasks(), 0);
    }

    let mut manager = TaskManager::default();
    manager.task("allocate", (), |_, ()| {
        std::hint::black_box(Box::new(1));
        Ok(())
    });
    manager.wait()?;
    assert_eq!(HeapGuard::allocations_in_tasks(), 1, "the count would have seen it");
    Ok(())
}
