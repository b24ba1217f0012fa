//! What holds for every scene.

use crate::stage::Rig;
use crate::{oracle, random};
use cerium_core::Scheduler;
use cerium_render::InstructionSet;
use cerium_render::glam::Vec3;

#[test]
fn with_scale_off_the_picture_is_the_oracles() {
    for seed in 0..100 {
        let mut stage = random::stage(seed);
        stage.settings.scale = false;
        oracle::check(&stage, &stage.pixels(), &format!("seed {seed}"));
    }
}

#[test]
fn with_scale_on_the_picture_is_the_oracles() {
    for seed in 100..200 {
        let stage = random::stage(seed);
        oracle::check(&stage, &stage.pixels(), &format!("seed {seed}"));
    }
}

#[test]
fn slivers_among_other_polygons_are_the_oracles() {
    for seed in 500..540 {
        let mut stage = random::stage(seed);
        stage.settings.scale = seed % 2 == 0;
        for object in stage.objects.iter_mut().step_by(2) {
            object.mesh.positions.iter_mut().for_each(|position| *position *= Vec3::new(2.0, 0.04, 0.04));
        }
        oracle::check(&stage, &stage.pixels(), &format!("seed {seed}"));
    }
}

#[test]
fn the_bytes_are_the_same_for_all_workers_schedulers_and_instruction_sets() {
    for seed in 200..212 {
        let mut stage = random::stage(seed);
        (stage.size, stage.settings.scale) = ([333, 251], seed % 3 != 0);
        let expected = stage.pixels();
        for (workers, scheduler) in
            [(1, Scheduler::Fifo), (6, Scheduler::Parallel), (3, Scheduler::Random(seed))]
        {
            let mut rig = Rig::with_workers(&stage, workers, scheduler);
            for simd in [InstructionSet::Auto, InstructionSet::Avx2, InstructionSet::Baseline] {
                stage.settings.simd = simd;
                assert!(
                    rig.draw(&stage) == expected,
                    "seed {seed}, {workers} workers, {scheduler:?}, {simd:?}"
                );
            }
        }
    }
}

#[test]
fn a_frame_does_not_depend_on_the_frames_before_it() {
    let (mut stage, other) = (random::stage(300), random::stage(301));
    let mut rig = Rig::new(&stage);
    rig.draw(&stage);
    stage.camera = other.camera;
    assert!(rig.draw(&stage) == stage.pixels());
}

#[test]
fn a_pixel_does_not_depend_on_what_hides_its_neighbours() {
    for seed in 400..420 {
        let mut stage = random::stage(seed);
        stage.objects.iter_mut().for_each(|object| object.material.alpha = cerium_render::Alpha::Opaque);
        let together = stage.pixels();
        let alone: Vec<_> = std::mem::take(&mut stage.objects)
            .into_iter()
            .map(|object| {
                stage.objects = vec![object];
                stage.pixels()
            })
            .collect();
        let strays = (0..together.len()).filter(|&i| alone.iter().all(|alone| alone[i] != together[i]));
        assert_eq!(strays.count(), 0, "seed {seed}");
    }
}
