//! Fast colliders.

use super::*;

#[test]
fn a_fast_collider_meets_whatever_lies_on_its_way() {
    let (mut scene, mut random, mut met) = (one_worker(), Rng::with_seed(2), 0);
    for round in 0..400 {
        scene.remove_all().unwrap();
        let (own, collider, place) = solid(&mut random, 1.2, 0.5);
        let motion = vector(&mut random).normalize() * 12.0;
        let start = Transform { position: place.position - motion / 2.0, ..place };
        let (node, other) = (spawn(&mut scene, collider.fast(), start), target(&mut scene, &mut random));
        step(&mut scene);
        scene.transform_mut(node).unwrap().position += motion;
        let at = |time: f32| own.moved(motion * (time - 0.5));
        let contact = step(&mut scene).first().copied();
        let end = contact.map_or(1.0, |contact| contact.time - 1e-3);
        for time in (10..30).map(|sample| sample as f32 / 40.0).filter(|&time| time < end) {
            assert_ne!(at(time).touches(&other), Some(true), "round {round} passed through at {time}");
        }
        if let Some(Contact { time, normal, depth, .. }) = contact {
            assert!(at(time).overlap(&other, normal).abs() < 1e-3, "round {round}");
            assert!((at(1.0).overlap(&other, normal) - depth).abs() < 1e-3, "round {round}");
            assert_ne!(at(time).touches(&other), Some(false), "round {round}");
            met += 1;
        }
    }
    assert!((100..300).contains(&met), "{met}");
}

/// Thin walls across X at 3, 2 and 1, and a ball at the origin.
fn range(ball: Collider) -> (Scene, NodeId, [NodeId; 3]) {
    let mut scene = scene();
    let wall = Collider::cuboid(vec3(0.01, 9.0, 9.0)).hitting(0);
    let walls = [3.0, 2.0, 1.0].map(|x| spawn(&mut scene, wall, Transform::at(Vec3::X * x)));
    let ball = spawn(&mut scene, ball, Transform::IDENTITY);
    step(&mut scene);
    (scene, ball, walls)
}

fn others(scene: &mut Scene) -> Vec<NodeId> {
    step(scene).iter().map(|contact| contact.other).collect()
}

#[test]
fn a_bullet_hears_of_walls_in_the_order_that_it_meets_them() {
    for (ball, heard) in [(Collider::sphere(0.01).fast(), 3), (Collider::sphere(0.01), 0)] {
        let (mut scene, ball, [far, middle, near]) = range(ball);
        scene.transform_mut(ball).unwrap().position.x = 1000.0;
        assert_eq!(others(&mut scene), [near, middle, far][..heard]);
        assert_eq!(others(&mut scene), []);
    }
}

#[test]
fn a_teleport_is_not_swept_and_a_bounce_is_heard_once() {
    let (mut scene, ball, [far, ..]) = range(Collider::sphere(0.1).fast());
    scene.teleport(ball, Vec3::X * 2.5).unwrap();
    assert_eq!(others(&mut scene), []);
    scene.transform_mut(ball).unwrap().position.x = 9.0;
    let &[Contact { other, normal, depth, .. }] = &step(&mut scene)[..] else { panic!() };
    assert_eq!(other, far);
    scene.transform_mut(ball).unwrap().position += normal * (depth + 0.2);
    assert_eq!(others(&mut scene), []);
}

#[test]
fn two_fast_colliders_meet_only_if_they_are_there_together() {
    for (late, count) in [(0.0, 2), (3.0, 0)] {
        let mut scene = scene();
        let starts = [vec3(-5.0, 0.0, 0.0), vec3(0.0, -5.0 - late, 0.0)];
        let balls = starts.map(|at| spawn(&mut scene, Collider::sphere(0.1).fast(), Transform::at(at)));
        step(&mut scene);
        for (ball, way) in balls.into_iter().zip([Vec3::X, Vec3::Y]) {
            scene.transform_mut(ball).unwrap().position += way * 10.0;
        }
        let contacts = step(&mut scene);
        assert!(contacts.len() == count && contacts.iter().all(|contact| contact.point.length() < 0.11));
    }
}

#[test]
fn a_floor_does_not_hide_a_wall_of_the_same_mesh() {
    let mut scene = scene();
    let ball = spawn(&mut scene, Collider::sphere(0.5).fast(), Transform::at(Vec3::Y * -4.501));
    spawn_solid_mesh(&mut scene, &Mesh::cube(10.0));
    step(&mut scene);
    scene.transform_mut(ball).unwrap().position += vec3(20.0, -0.01, 0.0);
    assert!(step(&mut scene)[0].normal.abs_diff_eq(Vec3::NEG_X, 1e-4));
}
