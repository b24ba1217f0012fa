//! The cases with colliders. Each has a tenth of the nodes, all of which move, and hear of each other.

use cerium::prelude::*;

use crate::rules;

/// How near the middle it stays, as a share of the box.
#[derive(Clone, Copy)]
struct Body(f32);

fn fly(me: &mut Actor<Body>) {
    let mut position = me.position / me.data.0;
    rules::fly(&mut position, &mut me.rotation, &mut me.velocity);
    me.position = position * me.data.0;
}

/// `choose` gives each its collider and its share of the box. It is told the radius at which spheres that fill the
/// box touch one other each, on average.
fn fill(scene: &mut Scene, nodes: usize, choose: fn(u32, f32) -> (Collider, f32)) -> Result<Vec<NodeId>> {
    let (count, random) = (nodes / 10, &mut Random::new(1));
    let radius = (1e6 / 4.189 / count as f32).cbrt() / 2.0;
    scene.define(Kind::<Body>::new().on_move(fly))?;
    let spawn = |number: u32| {
        let (collider, share) = choose(number, radius);
        let position = Vec3::from([(); 3].map(|()| random.range(-50.0..50.0))) * share;
        let turn = Quat::from_scaled_axis(random.direction() * 2.0);
        let node = scene.spawn_with(
            Spawn::new(Body(share)).at(position).rotated(turn).moving(random.direction() * 9.0),
        )?;
        scene.set_collider(node, collider)?;
        Ok(node)
    };
    (0..count as u32).map(spawn).collect()
}

/// Spheres, capsules and boxes in turn, of about equal bulk.
fn any_shape(number: u32, radius: f32) -> Collider {
    [Collider::sphere(radius), Collider::capsule(0.7 * radius, 3.0 * radius), Collider::cube(1.5 * radius)]
        [number as usize % 3]
}

pub fn spheres(scene: &mut Scene, nodes: usize) -> Result<Vec<NodeId>> {
    fill(scene, nodes, |_, radius| (Collider::sphere(radius), 1.0))
}

pub fn shapes(scene: &mut Scene, nodes: usize) -> Result<Vec<NodeId>> {
    fill(scene, nodes, |number, radius| (any_shape(number, radius), 1.0))
}

/// Nine in ten crowd into a millionth of the box, and a few stray a thousand times as far.
pub fn cluster(scene: &mut Scene, nodes: usize) -> Result<Vec<NodeId>> {
    fill(scene, nodes, |number, radius| {
        let share = if number % 1000 == 0 {
            1000.0
        } else if number % 10 == 0 {
            1.0
        } else {
            0.01
        };
        (Collider::sphere(radius / 100.0), share)
    })
}

/// One in a hundred is ten times as wide as the others, and one in five thousand a hundred times.
pub fn sizes(scene: &mut Scene, nodes: usize) -> Result<Vec<NodeId>> {
    fill(scene, nodes, |number, radius| {
        let size = if number % 5000 == 0 {
            30.0
        } else if number % 100 == 0 {
            3.0
        } else {
            0.3
        };
        (Collider::sphere(radius * size), 1.0)
    })
}

/// Fast shots that hear only of the one in fifty that is a target, of any shape.
pub fn bullets(scene: &mut Scene, nodes: usize) -> Result<Vec<NodeId>> {
    fill(scene, nodes, |number, radius| match number % 50 {
        0 => (any_shape(number, 2.0 * radius).on(2).hitting(1), 1.0),
        _ => (Collider::sphere(radius / 5.0).hitting(2).fast(), 1.0),
    })
}
