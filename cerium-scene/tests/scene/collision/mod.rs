//! Contacts, against brute force.

mod oracle;
mod picking;
mod queries;
mod sweeps;

use cerium_scene::glam::{Mat3, Vec2, vec2};
use fastrand::Rng;

use self::oracle::{Thing, solid, vector};
use super::*;

fn spawn(scene: &mut Scene, collider: Collider, transform: Transform) -> NodeId {
    scene.spawn(Node { transform, ..Node::default() }.colliding(collider)).unwrap()
}

fn spawn_solid_mesh(scene: &mut Scene, mesh: &Mesh) -> NodeId {
    let node = scene.spawn(Node::default()).unwrap();
    scene.set_mesh_collider(node, &MeshCollider::new(mesh).unwrap()).unwrap();
    node
}

fn step(scene: &mut Scene) -> Vec<Contact> {
    scene.step(1.0 / 60.0).unwrap();
    scene.contacts().to_vec()
}

/// A random solid, or one time in four a triangle.
fn target(scene: &mut Scene, random: &mut Rng) -> Thing {
    if random.u8(..4) == 0 {
        let corners = [(); 3].map(|()| vector(random) * 2.0);
        spawn_solid_mesh(scene, &Mesh { positions: corners.into(), ..triangle() });
        return Thing::Triangle(corners);
    }
    let (thing, collider, place) = solid(random, 0.9, 1.0);
    spawn(scene, collider, place);
    thing
}

fn one_worker() -> Scene {
    Scene::new(TaskManager::new(Config { workers: 1, ..Config::default() }).unwrap())
}

#[test]
fn a_contact_gives_the_shortest_way_out() {
    let (mut scene, mut random, mut verdicts) = (one_worker(), Rng::with_seed(1), [0; 2]);
    for round in 0..1500 {
        scene.remove_all().unwrap();
        let (own, collider, place) = solid(&mut random, 0.9, 1.0);
        let (node, other) = (spawn(&mut scene, collider, place), target(&mut scene, &mut random));
        let contacts = step(&mut scene);
        if let Some(touches) = own.touches(&other) {
            assert_eq!(contacts.len(), 2 * usize::from(touches), "round {round}: {own:?} {other:?}");
            verdicts[usize::from(touches)] += 1;
        }
        let &[contact, back] = &contacts[..] else { continue };
        assert_eq!(
            (contact.node, back.other, back.normal, back.depth),
            (node, node, -contact.normal, contact.depth)
        );
        assert!((own.overlap(&other, contact.normal) - contact.depth).abs() < 1e-3, "round {round}");
        for spread in [0.02, 0.2, 9.0].repeat(10) {
            let way = (contact.normal + vector(&mut random) * spread).normalize();
            assert!(own.overlap(&other, way) > contact.depth - 1e-3, "round {round}: {own:?} {other:?}");
        }
        for thing in [own, other] {
            assert!(
                thing.nearest(contact.point).distance(contact.point) < contact.depth + 0.1,
                "round {round}"
            );
        }
    }
    assert!(verdicts.iter().all(|&count| count > 400), "{verdicts:?}");
}

/// Spheres of many sizes and layers, in a cloud and a knot, with one far astray.
fn crowd(scene: &mut Scene, count: usize) -> Vec<(NodeId, Vec3, f32, [u32; 2])> {
    let mut random = Rng::with_seed(count as u64);
    Vec::from_iter((0..count).map(|index| {
        let at = vector(&mut random) * [12.0, 12.0, 3.0, if index == 7 { 1e9 } else { 30.0 }][index % 4];
        let radius = if index % 100 == 1 { 8.0 } else { 0.1 + 0.5 * random.f32() };
        let layers = [random.u32(..8), random.u32(..8)];
        let collider = Collider::sphere(radius).on(layers[0]).hitting(layers[1]);
        (spawn(scene, collider, Transform::at(at)), at, radius, layers)
    }))
}

#[test]
fn the_broad_phase_finds_what_brute_force_does_as_colliders_come_and_go() {
    for count in [1, 16, 17, 256, 257, 1100] {
        let mut scene = scene();
        let mut all = crowd(&mut scene, count);
        for _ in 0..2 {
            let mut expected = Vec::new();
            for &(node, at, radius, [_, hits]) in &all {
                let heard = all.iter().filter(|it| it.0 != node && it.3[0] & hits != 0);
                expected.extend(
                    heard.filter(|it| at.distance(it.1) <= radius + it.2).map(|it| (node, it.0, it.3[0])),
                );
            }
            assert_eq!(
                Vec::from_iter(step(&mut scene).iter().map(|it| (it.node, it.other, it.layers))),
                expected
            );
            assert_eq!(all.iter().map(|it| scene.contacts_of(it.0).len()).sum::<usize>(), expected.len());
            for (node, ..) in all.extract_if(.., |it| it.2 < 0.3) {
                if node < expected.first().map_or(node, |it| it.1) {
                    scene.remove_collider(node).unwrap();
                } else {
                    scene.remove(node).unwrap();
                }
            }
        }
    }
}

#[test]
fn contacts_are_the_same_on_any_workers_and_scheduler() {
    let play = |workers, scheduler| {
        let mut scene =
            Scene::new(TaskManager::new(Config { workers, scheduler, ..Config::default() }).unwrap());
        let mut random = Rng::with_seed(3);
        spawn_solid_mesh(&mut scene, &Mesh::terrain(Vec2::splat(30.0), [8, 8], |at| at.x * at.y / 50.0));
        let nodes = Vec::from_iter((0..2200).map(|index| {
            let (_, collider, place) = solid(&mut random, 20.0, 1.0);
            spawn(&mut scene, if index % 5 == 0 { collider.fast() } else { collider }, place)
        }));
        step(&mut scene);
        nodes.iter().for_each(|&node| scene.transform_mut(node).unwrap().position += vector(&mut random));
        step(&mut scene)
    };
    let first = play(1, Scheduler::Fifo);
    assert!(first.len() > 500 && first.iter().any(|contact| contact.time > 0.0 && contact.time < 1.0));
    assert!(first.is_sorted_by_key(|contact| (contact.node, contact.time, contact.other)));
    assert_eq!(play(6, Scheduler::Parallel), first);
    assert_eq!(play(3, Scheduler::Random(9)), first);
}

#[test]
fn a_heap_gives_every_contact_until_there_are_too_many() {
    let mut scene = scene();
    let add = |scene: &mut Scene, count: u16, apart: f32| {
        for index in 1..=count {
            spawn(scene, Collider::sphere(1.0), Transform::at(Vec3::X * apart * f32::from(index)));
        }
    };
    // One task then finds more than its even share of the limit.
    add(&mut scene, 6000, 3.0);
    add(&mut scene, 350, 0.0);
    assert_eq!(step(&mut scene).len(), 350 * 349);
    add(&mut scene, 1100, 0.0);
    assert!(scene.step(0.1).unwrap_err().to_string().contains("more than 2097152 contacts"));
}

#[test]
fn a_collider_follows_its_node_and_its_parents() {
    let mut scene = scene();
    let arm = Transform::at(Vec3::X).rotated(Quat::from_rotation_z(FRAC_PI_2)).scaled(2.0);
    let parent = scene.spawn(Node { transform: arm, ..Node::default() }).unwrap();
    let collider = Collider::cuboid(vec3(2.0, 1.0, 1.0)).at(Vec3::X);
    scene.spawn(Node::default().under(parent).at(Vec3::X).colliding(collider)).unwrap();
    let ball = spawn(&mut scene, Collider::sphere(1.0), Transform::at(vec3(1.0, 6.75, 0.0)));
    step(&mut scene);
    let &[contact] = scene.contacts_of(ball) else { panic!() };
    assert!(contact.normal.abs_diff_eq(Vec3::Y, 1e-5) && (contact.depth - 0.25).abs() < 1e-5);
    scene.remove(parent).unwrap();
    assert!(step(&mut scene).is_empty());
}

#[test]
fn a_scene_without_colliders_runs_no_tasks_for_them() {
    let mut scene = scene();
    let node = spawn(&mut scene, Collider::cube(1.0), Transform::IDENTITY);
    step(&mut scene);
    scene.remove_collider(node).unwrap();
    scene.tasks().reset_stats();
    step(&mut scene);
    scene.tasks().wait().unwrap();
    assert_eq!(scene.tasks().stats().dma_bytes(), 0);
}

#[test]
fn bad_colliders_are_refused_and_lost_nodes_touch_nothing() {
    let mut scene = scene();
    for bad in [Collider::sphere(-1.0), Collider::cube(f32::NAN), Collider::cube(1.0).at(Vec3::INFINITY)] {
        assert!(scene.spawn(Node::default().colliding(bad)).unwrap_err().to_string().contains("collider"));
    }
    assert_eq!(scene.node_count(), 0);
    assert!(MeshCollider::new(&Mesh { triangles: vec![[0, 1, 9]], ..triangle() }).is_err());
    spawn_solid_mesh(&mut scene, &Mesh::default());
    for index in 0..40 {
        let at = [Vec3::NAN, Vec3::INFINITY, vec3(0.0, f32::NAN, 0.0), Vec3::NEG_INFINITY][index % 4];
        spawn(&mut scene, Collider::sphere(1.0).fast(), Transform::at(at));
    }
    spawn(&mut scene, Collider::sphere(1.0), Transform::IDENTITY);
    spawn(&mut scene, Collider::cube(1.0), Transform::IDENTITY.scaled(0.0));
    for _ in 0..2 {
        assert_eq!(Vec::from_iter(step(&mut scene).iter().map(|contact| contact.depth)), [1.0; 2]);
    }
}
