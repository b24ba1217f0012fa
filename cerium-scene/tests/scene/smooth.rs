//! Drawing between two steps.

use super::*;

fn between(scene: &mut Scene, share: f32) -> Vec<u32> {
    let picture = Picture::new(scene.tasks(), 96, 96).unwrap();
    scene.draw_between(share, &front(), &Settings::default(), &picture).unwrap();
    picture.pixels(scene.tasks()).unwrap().to_vec()
}

/// A still picture of one triangle.
fn at(x: f32) -> Vec<u32> {
    let mut scene = scene();
    let shape = shape(&mut scene);
    scene.spawn(Node::showing(shape).at(Vec3::X * x)).unwrap();
    picture(&mut scene)
}

#[test]
fn a_node_is_drawn_on_its_way_unless_it_jumped() {
    let mut scene = scene();
    let shape = shape(&mut scene);
    let parent = scene.spawn(Node::default()).unwrap();
    (0..600).for_each(|_| _ = scene.spawn(Node::default()).unwrap());
    let child = scene.spawn(Node::showing(shape).under(parent)).unwrap();
    let mut step = |change: &dyn Fn(&mut Scene) -> Result<()>, remember: bool| {
        if remember {
            scene.remember().unwrap();
        }
        change(&mut scene).unwrap();
        scene.step(0.1).unwrap();
        [0.25, 1.0].map(|share| between(&mut scene, share))
    };
    let go = |x: f32| move |scene: &mut Scene| scene.transform_mut(parent).map(|it| it.position.x = x);
    assert!(step(&go(2.0), true) == [at(0.5), at(2.0)]);
    assert!(step(&|_| Ok(()), true) == [at(2.0), at(2.0)]);
    assert!(step(&go(1.0), false) == [at(1.0), at(1.0)]);
    assert!(step(&go(-3.0), true) == [at(0.0), at(-3.0)]);
    assert!(step(&|scene| scene.teleport(parent, Vec3::X), true) == [at(1.0), at(1.0)]);
    let replace = |scene: &mut Scene| scene.remove(child).and(scene.spawn(Node::showing(shape)).map(drop));
    assert!(step(&replace, true) == [at(0.0), at(0.0)]);
}

#[test]
fn clips_and_cameras_are_smooth_too_and_a_sharp_turn_keeps_its_size() {
    let mut scene = scene();
    let ship = scene.add(&nodes::ship()).unwrap();
    scene.update(0.25);
    let expected = picture(&mut scene);
    scene.update(0.0);
    scene.step(0.5).unwrap();
    scene.remember().unwrap();
    scene.step(0.5).unwrap();
    assert!(between(&mut scene, 0.5) == expected && picture(&mut scene) != expected);

    scene.remember().unwrap();
    *scene.transform_mut(ship).unwrap() = Transform::at(Vec3::Y).rotated(Quat::from_rotation_z(PI));
    assert_eq!(scene.camera_between(0.5).unwrap().unwrap().place.translation.y, 0.5);
    assert!((scene.world_between(ship, 0.5).unwrap().matrix3.determinant() - 1.0).abs() < 1e-5);
}
