//! Rays and overlaps.

use super::*;

fn point(at: Vec3) -> Thing {
    Thing::Solid { place: Transform::at(at), half: Vec3::ZERO, radius: 0.0 }
}

#[test]
fn a_ray_ends_on_the_first_surface() {
    let (mut scene, mut random, mut struck) = (one_worker(), Rng::with_seed(4), 0);
    for round in 0..600 {
        scene.remove_all().unwrap();
        let thing = target(&mut scene, &mut random);
        let from = vector(&mut random).normalize() * [5.0, 300.0][round % 2];
        let ray = Ray::new(from, vector(&mut random) - from);
        let hit = scene.cast(ray, Collider::ALL).unwrap();
        // Stepping by the distance to the shape never passes it.
        let room = |distance: f32| thing.nearest(ray.at(distance)).distance(ray.at(distance));
        let marched =
            std::iter::successors(Some(0.0), |&distance| Some(distance + room(distance).min(400.0)));
        let reached = marched.take(60).find(|&distance| room(distance) < 1e-4);
        let Some(hit) = hit else {
            assert_eq!(reached, None, "round {round}");
            continue;
        };
        let distance = reached.unwrap_or(hit.distance);
        assert!(thing.nearest(hit.point).distance(hit.point) < 1e-3, "round {round}");
        assert!(point(hit.point).overlap(&thing, hit.normal).abs() < 2e-3, "round {round}");
        assert!(
            hit.normal.dot(ray.direction) < 0.05 && (hit.distance - distance).abs() < 0.01,
            "round {round}"
        );
        struck += 1;
    }
    assert!((120..480).contains(&struck), "{struck}");
}

#[test]
fn queries_agree_with_brute_force_whatever_has_moved_since_the_step() {
    let (mut scene, mut random, mut found) = (scene(), Rng::with_seed(5), [0; 2]);
    let mut all = crowd(&mut scene, 400);
    for round in 0..300 {
        let index = random.usize(..all.len());
        let (node, _, radius, layers) = all[index];
        all[index].1 = vector(&mut random) * 5.0;
        if round % 3 == 0 {
            scene.remove(node).unwrap();
            let collider = Collider::sphere(radius).on(layers[0]);
            all[index].0 = spawn(&mut scene, collider, Transform::at(all[index].1));
        } else {
            scene.transform_mut(node).unwrap().position = all[index].1;
        }
        if round % 100 == 99 {
            step(&mut scene);
        }

        let (from, layers) = (vector(&mut random) * 6.0, random.u32(1..8));
        let wanted = all.iter().filter(|it| it.3[0] & layers != 0);
        let mut near =
            Vec::from_iter(wanted.clone().filter(|it| it.1.distance(from) <= it.2 + 1.5).map(|it| it.0));
        near.sort();
        assert_eq!(
            scene.overlapping(Collider::sphere(1.5).hitting(layers), Transform::at(from)).unwrap(),
            near
        );

        let ray = Ray::between(from, vector(&mut random) * 6.0);
        let entries = wanted.map(|&(node, at, radius, _)| {
            let along = (at - from).dot(ray.direction);
            (along - (radius * radius - ray.at(along).distance_squared(at)).sqrt(), node)
        });
        let first =
            entries.filter(|it| (0.0..=ray.length).contains(&it.0)).min_by(|a, b| a.0.total_cmp(&b.0));
        assert_eq!(
            scene.cast(ray, layers).unwrap().map(|hit| hit.node),
            first.map(|it| it.1),
            "round {round}"
        );
        found = [found[0] + near.len(), found[1] + first.iter().len()];
    }
    assert!(found[0] > 300 && found[1] > 80, "{found:?}");
}

#[test]
fn no_ray_leaks_out_of_a_closed_mesh_however_it_is_placed() {
    let (mut scene, ball) = (scene(), Mesh::sphere(1.0));
    let parent = scene.spawn(Node::default()).unwrap();
    let node = spawn_solid_mesh(&mut scene, &ball);
    step(&mut scene);
    scene.set_parent(node, Some(parent)).unwrap();
    let place = Transform::at(vec3(30.0, 2.0, 1.0)).rotated(Quat::from_rotation_x(1.0));
    let place = Transform { scale: vec3(1.0, -3.0, 2.0), ..place };
    *scene.transform_mut(parent).unwrap() = place;
    for corner in ball.transformed(place).positions {
        let hit =
            scene.cast(Ray::new(place.position, corner - place.position), Collider::ALL).unwrap().unwrap();
        assert!(hit.node == node && hit.point.abs_diff_eq(corner, 1e-4));
    }
}

#[test]
fn a_cast_collider_stops_short_by_its_size() {
    let mut scene = scene();
    let floor = spawn_solid_mesh(&mut scene, &Mesh::plane(Vec2::splat(10.0)));
    let mut cast = |from: f32, way: Vec3| {
        let hit = scene.cast_collider(Ray::new(Vec3::Y * from, way), Collider::capsule(0.5, 2.0)).unwrap();
        hit.map(|hit| (hit.node, hit.distance, hit.normal))
    };
    assert_eq!(cast(5.0, Vec3::NEG_Y), Some((floor, 4.0, Vec3::Y)));
    assert_eq!(
        [cast(1.0, Vec3::Y), cast(5.0, Vec3::X), cast(5.0, Vec3::ZERO), cast(f32::NAN, Vec3::Y)],
        [None; 4]
    );
}

#[test]
fn a_model_collides_as_its_nodes_stand() {
    let shown = ModelNode {
        parent: Some(0),
        primitives: 0..1,
        transform: Transform::at(Vec3::X),
        ..ModelNode::default()
    };
    let model = Model {
        nodes: vec![ModelNode { transform: Transform::IDENTITY.scaled(2.0), ..ModelNode::default() }, shown],
        primitives: vec![Primitive { mesh: Mesh::cube(1.0), paint: 0 }],
        paints: vec![Paint::default()],
        ..Model::default()
    };
    let mut scene = scene();
    let root = scene.add(&model).unwrap();
    scene.set_mesh_collider(root, &MeshCollider::from_model(&model).unwrap().on(4)).unwrap();
    let ray = Ray::new(Vec3::X * 9.0, Vec3::NEG_X);
    assert_eq!(scene.cast(ray, 4).unwrap().map(|hit| (hit.node, hit.distance)), Some((root, 6.0)));
    assert_eq!(scene.cast(ray, 3).unwrap(), None);
}

#[test]
fn a_ray_through_a_pixel_runs_from_the_near_plane_to_the_far() {
    let lens = Lens::Perspective { fov_y: FRAC_PI_2, near: 1.0, far: 3.0 };
    let ray = Ray::through(&Camera::looking(Vec3::Z, Vec3::ZERO, lens), vec2(200.0, 0.0), [200, 100]);
    assert!(ray.origin.abs_diff_eq(vec3(2.0, 1.0, 0.0), 1e-5));
    assert!(ray.at(ray.length).abs_diff_eq(vec3(6.0, 3.0, -2.0), 1e-5));
    assert!(ray.on_plane(Vec3::Y * 2.0, Vec3::Y).unwrap().abs_diff_eq(vec3(4.0, 2.0, -1.0), 1e-5));
    assert_eq!(ray.on_plane(Vec3::ZERO, Vec3::Y), None);
}
