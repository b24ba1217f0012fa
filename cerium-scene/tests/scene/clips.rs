//! Copies of a model, and playing its clips.

use cerium_render::MorphTarget;

use super::*;

/// "Slide" takes "it" along x at one unit a second. "Lift" holds it at y = 8, doubled, with its second weight at 1.
fn model() -> Model {
    let channel = |property, from: Vec4, to: Vec4| {
        Channel::new(0, property, Interpolation::Linear, vec![Key::new(0.0, from), Key::new(4.0, to)])
            .unwrap()
    };
    let slide = vec![channel(Property::Position, Vec4::ZERO, Vec4::X * 4.0)];
    let held = [
        (Property::Position, Vec4::Y * 8.0),
        (Property::Scale, Vec4::ONE * 2.0),
        (Property::Weight(1), Vec4::X),
    ];
    let lift = held.map(|(property, value)| channel(property, value, value)).into();
    let clip = |(name, channels): (&str, _)| Clip { name: name.into(), duration: 4.0, channels };
    let mesh = Mesh { morph_targets: vec![MorphTarget::default(); 2], ..triangle() };
    let transform = Transform::at(Vec3::Z);
    Model {
        nodes: vec![ModelNode {
            name: "it".into(),
            transform,
            primitives: 0..1,
            weights: vec![0.25, 0.5],
            ..ModelNode::default()
        }],
        primitives: vec![Primitive { mesh, paint: 0 }],
        paints: vec![Paint::default()],
        clips: [("Slide", slide), ("Lift", lift)].map(clip).into(),
        ..Model::default()
    }
}

/// The position, the scale and the second weight.
fn pose(scene: &mut Scene, root: NodeId, seconds: f64) -> (Vec3, f32, f32) {
    scene.update(seconds);
    let node = scene.find_in(root, "it").unwrap();
    let Transform { position, scale, .. } = scene.transform(node).unwrap();
    (position, scale.x, scene.weights_mut(node).unwrap()[1])
}

#[test]
fn copies_play_their_own_clips() {
    let mut scene = scene();
    let held = scene.hold(&model()).unwrap();
    assert!(scene.bounds().unwrap().is_empty());
    let [first, lifted, fast, once] = [(); 4].map(|()| scene.add_copy(held).unwrap());
    scene.update(10.0);
    scene.play(lifted, "Lift").unwrap();
    scene.play_with(fast, 0, Play { speed: 2.0, from: 1.0, ..Play::default() }).unwrap();
    scene.play_with(once, "Slide", Play { looping: false, ..Play::default() }).unwrap();
    assert_eq!(pose(&mut scene, first, 15.0), (Vec3::X * 3.0, 1.0, 0.5));
    assert_eq!(pose(&mut scene, lifted, 15.0), (Vec3::Y * 8.0, 2.0, 1.0));
    assert_eq!(pose(&mut scene, fast, 12.5), (Vec3::X * 2.0, 1.0, 0.5));
    assert_eq!(pose(&mut scene, once, 15.0), (Vec3::X * 4.0, 1.0, 0.5));
    assert_eq!((scene.playing(lifted).unwrap(), scene.clip_time(once).unwrap()), (Some(1), Some(4.0)));

    let message = scene.play(first, "Run").unwrap_err().to_string();
    assert_eq!(message, r#"the model has no clip "Run"; it has 0 "Slide", 1 "Lift""#);
    let inner = scene.find("it").unwrap();
    assert!(matches!(scene.play(inner, 0), Err(Error::NotARoot(_))));
}

#[test]
fn a_cross_fade_mixes_two_clips_and_what_one_lacks_is_at_rest() {
    let mut scene = scene();
    let root = scene.add(&model()).unwrap();
    scene.play_with(root, "Lift", Play::fading(2.0)).unwrap();
    assert_eq!(pose(&mut scene, root, 1.0), (vec3(0.5, 4.0, 0.0), 1.5, 0.75));
    assert_eq!(pose(&mut scene, root, 3.0), (Vec3::Y * 8.0, 2.0, 1.0));
    scene.play_with(root, "Slide", Play::fading(4.0)).unwrap();
    assert_eq!(pose(&mut scene, root, 4.0), (vec3(0.25, 6.0, 0.0), 1.75, 0.875));
    assert_eq!(pose(&mut scene, root, 9.0), (Vec3::X * 2.0, 1.0, 0.5));

    // What the clips have let go of is the game's again.
    let node = scene.find("it").unwrap();
    scene.transform_mut(node).unwrap().scale.x = 5.0;
    assert_eq!(pose(&mut scene, root, 10.0), (Vec3::X * 3.0, 5.0, 0.5));
    scene.stop(root).unwrap();
    scene.transform_mut(node).unwrap().position.y = 1.0;
    assert_eq!(pose(&mut scene, root, 11.0), (vec3(0.0, 1.0, 1.0), 5.0, 0.5));
    scene.tasks().wait().unwrap();
    assert_eq!((scene.playing(root).unwrap(), update(&mut scene, 12.0)), (None, Stats::default()));
}

#[test]
fn a_fade_that_interrupts_another_makes_no_jump() {
    let mut scene = scene();
    let root = scene.add(&model()).unwrap();
    for step in 1..20_u8 {
        let before = pose(&mut scene, root, f64::from(step) * 0.4);
        scene.play_with(root, usize::from(step % 2), Play::fading(1.0)).unwrap();
        assert_eq!(pose(&mut scene, root, f64::from(step) * 0.4), before);
    }
    // More fades than can show at once still end in the last clip alone.
    (0..50).for_each(|turn| scene.play_with(root, turn % 2, Play::fading(1.0)).unwrap());
    scene.play_with(root, "Slide", Play { speed: 0.0, ..Play::fading(1.0) }).unwrap();
    assert_eq!(pose(&mut scene, root, 20.0), (Vec3::ZERO, 1.0, 0.5));
}

#[test]
fn unevenly_spaced_keys_are_found() {
    let keys = (0..200_u16).map(|key| Key::new(f32::from(key).powi(2), Vec4::splat(key.into()))).collect();
    let mut at = animated(Property::Position, Interpolation::Step, keys, 50_000.0);
    assert!(
        (0..45_000_u32).step_by(131).all(|time| at(time.into()).position.x == time.isqrt().min(199) as f32)
    );
}

#[test]
fn a_model_shows_its_chosen_scene_and_any_camera_may_be_used() {
    let mut model = model();
    let lens = |fov_y| Some(Lens::Perspective { fov_y, near: 0.1, far: 9.0 });
    model.nodes.extend([1.0, 2.0].map(|fov| ModelNode { lens: lens(fov), ..ModelNode::default() }));
    model.scenes = [vec![0], vec![1, 2]].map(|roots| ModelScene { name: String::new(), roots }).into();
    let mut scene = scene();
    scene.add(&model).unwrap();
    assert!(model.triangles() == 1 && !scene.has_camera() && !scene.bounds().unwrap().is_empty());

    model.scene = 1;
    scene.clear().unwrap();
    let root = scene.add(&model).unwrap();
    assert!(model.triangles() == 0 && scene.find("it").is_err() && scene.bounds().unwrap().is_empty());
    assert_eq!(scene.camera().unwrap().map(|camera| camera.lens), lens(1.0));
    scene.use_camera(scene.cameras().last().unwrap()).unwrap();
    assert_eq!(scene.camera().unwrap().map(|camera| camera.lens), lens(2.0));
    assert!(scene.use_camera(root).is_err());
}
