//! Runs one case of `benches/run game` in bevy, and prints its milliseconds and its digest.
//!
//! usage: cerium-bench-bevy CASE NODES STEPS THREADS

#[path = "../../src/rules.rs"]
mod rules;

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy_transform::prelude::*;
use bevy_transform::systems::{
    StaticTransformOptimizations, propagate_parent_transforms, sync_simple_transforms,
};

#[derive(Component)]
struct Velocity(Vec3);

#[derive(Component)]
struct Mortal {
    number: u32,
    steps_left: u32,
}

fn mover(number: u32) -> (Transform, Velocity) {
    let (position, velocity) = rules::start(number);
    (Transform::from_translation(position), Velocity(velocity))
}

fn fly(mut movers: Query<(&mut Transform, &mut Velocity)>) {
    movers.par_iter_mut().for_each(|(mut transform, mut velocity)| {
        let Transform { translation, rotation, .. } = &mut *transform;
        rules::fly(translation, rotation, &mut velocity.0);
    });
}

fn die(mut movers: Query<(Entity, &mut Mortal)>, mut commands: Commands) {
    for (entity, mut mortal) in &mut movers {
        mortal.steps_left -= 1;
        if mortal.steps_left == 0 {
            commands.entity(entity).despawn();
            commands.spawn((mover(mortal.number), Mortal { steps_left: rules::LIFE, ..*mortal }));
        }
    }
}

fn main() {
    let arguments = Vec::from_iter(std::env::args());
    let [nodes, steps, threads] = [2, 3, 4].map(|at| arguments[at].parse::<usize>().expect("a number"));
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
    let (mut world, mut schedule) = (World::new(), Schedule::default());
    // Everything moves, so looking for trees that stand still would only cost time.
    world.insert_resource(StaticTransformOptimizations::Disabled);
    let place = (propagate_parent_transforms, sync_simple_transforms).chain();
    match arguments[1].as_str() {
        "movers" => {
            world.spawn_batch((0..nodes as u32).map(mover));
            schedule.add_systems((fly, place).chain());
        }
        "families" => {
            for number in 0..nodes / rules::FAMILY {
                world.spawn(mover(number as u32)).with_children(|parent| {
                    (1..rules::FAMILY)
                        .for_each(|child| _ = parent.spawn(Transform::from_translation(rules::seat(child))));
                });
            }
            schedule.add_systems((fly, place).chain());
        }
        "churn" => {
            let mortal = |number| (mover(number), Mortal { number, steps_left: 1 + number % rules::LIFE });
            world.spawn_batch((0..nodes as u32).map(mortal));
            schedule.add_systems((fly, die, place).chain());
        }
        other => panic!("there is no case {other}"),
    }
    let time = rules::time(steps, || {
        schedule.run(&mut world);
        world.clear_trackers();
    });
    let digest =
        rules::digest(world.query::<&GlobalTransform>().iter(&world).map(GlobalTransform::translation));
    println!("{time} {digest}");
}
