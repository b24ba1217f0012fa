//! A steady frame allocates nothing, and a task never does.
//!
//! The allocator counts for the whole process, so this file has a program to itself, and one test.
#![allow(dead_code)]

#[path = "render/random.rs"]
mod random;
#[path = "render/stage.rs"]
mod stage;

use cerium_core::{HeapGuard, TaskManager};
use cerium_render::glam::{Affine3A, Vec2};
use cerium_render::{Canvas, Picture, Settings, Sprite, Tapestry, colour::WHITE};

#[global_allocator]
static HEAP: HeapGuard = HeapGuard;

#[test]
fn frames_allocate_only_while_they_warm_up_and_never_inside_a_task() {
    let mut stage = random::dressed(1);
    stage.size = [640, 360];
    stage.objects.extend((2..30).flat_map(|seed| random::stage(seed).objects));
    let (mut rig, place) = (stage::Rig::new(&stage), stage.camera.place);
    let mut orbit = |start: f32| {
        let before = HeapGuard::allocations();
        for step in 0..20 {
            stage.camera.place = Affine3A::from_rotation_y(start + step as f32 * 0.3) * place;
            stage.settings.scale = step % 2 == 0;
            rig.frame(&stage).unwrap();
        }
        HeapGuard::allocations() - before
    };
    assert!(orbit(0.0) > 0, "the allocator counts");
    assert_eq!((orbit(0.1), HeapGuard::allocations_in_tasks()), (0, 0));
    a_steady_canvas_allocates_nothing();
}

fn a_steady_canvas_allocates_nothing() {
    let tasks = &mut TaskManager::default();
    let (picture, mut canvas) = (Picture::new(tasks, 640, 360).unwrap(), Canvas::new([640, 360]));
    let sprite = Sprite::new(&Tapestry::new(16, 16, &[200; 1024]).unwrap());
    let mut play = || {
        let before = HeapGuard::allocations();
        for frame in 0..20 {
            let at = Vec2::splat(frame as f32 * 30.3);
            canvas.clear();
            canvas.circle(at, 90.0, WHITE);
            canvas.sprite(&sprite.cell(frame, [2, 2]), at);
            canvas.text(format_args!("Frame\n{frame}"), at, 30.0, WHITE);
            canvas.draw(tasks, &Settings::default(), &picture).unwrap();
        }
        HeapGuard::allocations() - before
    };
    play();
    assert_eq!((play(), HeapGuard::allocations_in_tasks()), (0, 0));
}
