//! A steady frame allocates nothing, and a task never does.
//!
//! The allocator counts for the whole process, so this file has a program to itself, and one test.
#![allow(unsafe_code, dead_code)]

#[path = "render/random.rs"]
mod random;
#[path = "render/stage.rs"]
mod stage;

use cerium_render::glam::Affine3A;
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static ALL: AtomicUsize = AtomicUsize::new(0);
static IN_TASKS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: it hands everything on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALL.fetch_add(1, Relaxed);
        IN_TASKS.fetch_add(cerium_core::in_task().into(), Relaxed);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(start, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn frames_allocate_only_while_they_warm_up_and_never_inside_a_task() {
    let mut stage = random::stage(1);
    stage.size = [640, 360];
    stage.objects.extend((2..30).flat_map(|seed| random::stage(seed).objects));
    let (mut rig, place) = (stage::Rig::new(&stage), stage.camera.place);
    let mut orbit = |start: f32| {
        let before = ALL.load(Relaxed);
        for step in 0..20 {
            stage.camera.place = Affine3A::from_rotation_y(start + step as f32 * 0.3) * place;
            stage.settings.scale = step % 2 == 0;
            rig.frame(&stage).unwrap();
        }
        ALL.load(Relaxed) - before
    };
    assert!(orbit(0.0) > 0, "the allocator counts");
    assert_eq!((orbit(0.1), IN_TASKS.load(Relaxed)), (0, 0));
}
