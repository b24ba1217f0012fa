//! Work that is nearly right, or right by the wrong means, fails and is told why.

use cerium_core::{Place, Result, TaskManager};
use cerium_labs::exam::{Exam, Outcome, Pixel};
use cerium_labs::{amdahl, big_data, double_buffering, first_task, spans, tiles};

use crate::{proofs, sit};

fn failure(check: impl FnOnce(&mut Exam) -> Outcome) -> String {
    sit(7, check).0.failure.expect("it passed")
}

fn by_night(work: fn(&mut TaskManager, big_data::Job) -> Result) -> String {
    failure(|exam| big_data::check(exam, work, proofs::big_data::solution::count))
}

/// The right picture, made on the PPE, with tasks that only move the right number of bytes.
fn on_the_ppe(manager: &mut TaskManager, job: big_data::Job) -> Result {
    let night = Vec::from_iter(manager.read(job.photo)?.iter().copied().map(big_data::moonlit));
    manager.write(job.night)?.copy_from_slice(&night);
    let instances = job.len.div_ceil(4096);
    let access = (job.photo.read(..).chunks(4096), manager.buffer::<Pixel>(job.len).write(..).chunks(4096));
    manager.array("sham", instances, access, |_, _| Ok(()));
    Ok(())
}

#[test]
fn the_ppe_cannot_do_the_work() {
    assert!(by_night(on_the_ppe).contains("pixels differ"));
    let in_a_callback = by_night(|manager, job| {
        manager.task("nothing", (), |_, ()| Ok(())).then(move |manager| on_the_ppe(manager, job));
        Ok(())
    });
    assert!(in_a_callback.contains("pixels differ"));
    let placed = by_night(|manager, job| {
        manager.task("placed", job.photo.read(0), |_, _| Ok(())).on(Place::Ppe);
        Ok(())
    });
    assert!(placed.contains("`placed`") && placed.contains("on the PPE"), "{placed}");
    assert!(by_night(|manager, _| manager.wait()).contains("Only submit tasks"));
    let replaced = by_night(|manager, _| {
        *manager = TaskManager::default();
        Ok(())
    });
    assert!(replaced.contains("another manager"), "{replaced}");
}

#[test]
fn a_body_has_no_heap_and_a_panic_is_a_failure() {
    let heap = by_night(|manager, _| {
        manager.task("greedy", (), |_, ()| {
            std::hint::black_box(vec![0u32; 9]);
            Ok(())
        });
        Ok(())
    });
    assert!(heap.contains("no heap"), "{heap}");
    assert!(by_night(|_, _| todo!()).contains("panicked: not yet implemented"));
}

#[test]
fn a_wrong_picture_leaves_a_difference_until_it_is_right() {
    use proofs::first_task::{solution, work};
    let (verdict, folder) = sit(7, |exam| first_task::check(exam, work::submit));
    let failure = verdict.failure.unwrap();
    assert!(
        failure.contains("x = 0, y = 0\n  expected: [") && failure.contains("came:     [0, 0, 0]"),
        "{failure}"
    );
    assert!(folder.path().join("difference.png").exists());
    Exam::new(7, folder.path()).sit(|exam| first_task::check(exam, solution::submit));
    assert!(!folder.path().join("difference.png").exists());
}

#[test]
fn transfers_that_start_early_but_overlap_nothing_do_not_count() {
    use double_buffering::{BLOCK, check};
    let said = failure(|exam| {
        check(exam, |manager, job| {
            manager.task(
                "tagged",
                (job.film.reach(..), job.print.reach_mut(..)),
                move |spe, (film, print)| {
                    let (input, output) = (spe.alloc(BLOCK)?, spe.alloc(BLOCK)?);
                    let _never_waited_for = spe.start_get(5, film, 0, &mut [])?;
                    for block in 0..job.blocks {
                        job.develop(spe, spe.start_get(0, film, block * BLOCK, input)?.wait(), output)?;
                        spe.start_put(1, print, block * BLOCK, output)?.wait();
                    }
                    Ok(())
                },
            );
            Ok(())
        })
    });
    assert!(said.contains("came:     50"), "{said}");
}

#[test]
fn the_random_orders_find_any_one_missing_wait() {
    use cerium_labs::dependencies::{BANDS, Job, STEPS, check};
    use proofs::dependencies::solution::{submit_band, submit_snapshot};

    /// The solution, but for the wait of one band for the one below, or for the snapshot.
    fn lacking<const STEP: usize, const BAND: usize>(manager: &mut TaskManager, job: Job) -> Result {
        let (mut before, mut snapshot) = (Vec::new(), None);
        for step in 0..STEPS {
            let tasks = Vec::from_iter((0..BANDS).map(|band| submit_band(manager, job, step, band)));
            for (band, &task) in tasks.iter().enumerate() {
                let near = (0..before.len()).filter(|&other| other.abs_diff(band) <= 1);
                for other in near.filter(|&other| (step, band, other) != (STEP, BAND, BAND + 1)) {
                    manager.wait_for(task, before[other]);
                }
                if let Some(snapshot) = snapshot.filter(|_| step == 3 && (STEP, BAND) != (STEPS, band)) {
                    manager.wait_for(task, snapshot);
                }
            }
            if step == 1 {
                let copy = *snapshot.insert(submit_snapshot(manager, job));
                tasks.iter().for_each(|&task| manager.wait_for(copy, task));
            }
            before = tasks;
        }
        Ok(())
    }
    assert!(sit(7, |exam| check(exam, lacking::<9, 9>)).0.is_pass());
    for work in [lacking::<1, 0>, lacking::<2, 2>, lacking::<4, 4>, lacking::<STEPS, 0>, lacking::<STEPS, 2>]
    {
        let said = failure(|exam| check(exam, work));
        println!("{}", said.lines().rev().nth(1).unwrap());
        assert!(said.contains("That was random order"), "{said}");
    }
}

#[test]
fn later_gaps_are_judged_too() {
    use proofs::amdahl::{solution as law, work as serial};
    let slow = failure(|exam| amdahl::check(exam, law::serial_share, law::amdahl, serial::submit));
    assert!(slow.contains("gap 3") && slow.contains("came:     2.2"), "{slow}");

    use proofs::spans::solution::{crossing, span, submit};
    let wide = |corners, y| span(corners, y).start..span(corners, y).end + 1;
    assert!(failure(|exam| spans::check(exam, crossing, wide, submit)).contains("gap 2"));

    use proofs::tiles::{solution, work};
    let uncached = failure(|exam| tiles::check(exam, solution::locate, solution::cut, work::draw));
    assert!(uncached.contains("gap 3"), "{uncached}");
}
