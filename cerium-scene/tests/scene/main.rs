//! The scene graph and its tasks.

mod behaviours;
mod character;
mod clips;
mod collision;
mod lights;
mod looks;
mod nodes;
mod poses;
mod smooth;
mod strokes;

use std::f32::consts::{FRAC_PI_2, PI};

use cerium_core::{Config, Scheduler, Stats, TaskManager};
use cerium_render::{Bounds, Camera, Lens, Material, Mesh, Picture, Settings};
use cerium_scene::glam::{Affine3A, Mat4, Quat, Vec3, Vec4, vec3};
use cerium_scene::*;

fn scene() -> Scene {
    Scene::new(TaskManager::default())
}

fn triangle() -> Mesh {
    Mesh {
        positions: vec![vec3(-1.0, -1.0, 0.0), vec3(1.0, -1.0, 0.0), Vec3::Y],
        triangles: vec![[0, 1, 2]],
        ..Mesh::default()
    }
}

fn shape(scene: &mut Scene) -> Shape {
    scene.add_shape(&triangle(), Material { two_sided: true, ..Material::default() }).unwrap()
}

/// Sees from -4 to 4, which is twelve pixels to a unit.
fn front() -> Camera {
    Camera::looking(Vec3::Z, Vec3::ZERO, Lens::Orthographic { half_height: 4.0, near: -99.0, far: 99.0 })
}

/// The pixel just right of and below a picture's centre.
const MIDDLE: usize = 48 * 96 + 48;

fn picture(scene: &mut Scene) -> Vec<u32> {
    picture_by(scene, &front(), Settings::default())
}

fn picture_by(scene: &mut Scene, camera: &Camera, settings: Settings) -> Vec<u32> {
    let picture = Picture::new(scene.tasks(), 96, 96).unwrap();
    scene.draw(camera, &settings, &picture).unwrap();
    picture.pixels(scene.tasks()).unwrap().to_vec()
}

/// The most that two pixels differ in any channel.
fn distance(a: u32, b: u32) -> u8 {
    a.to_le_bytes().into_iter().zip(b.to_le_bytes()).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

/// The work of one update.
fn update(scene: &mut Scene, seconds: f64) -> Stats {
    scene.tasks().reset_stats();
    scene.update(seconds);
    scene.tasks().wait().unwrap();
    scene.tasks().stats()
}

fn random_transform(random: &mut fastrand::Rng) -> Transform {
    let mut vector = || vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
    Transform::at(vector() * 4.0)
        .rotated(Quat::from_scaled_axis(vector() * 3.0))
        .scaled(0.15 + vector().x * 0.1)
}

#[test]
fn a_child_moves_with_its_parent() {
    let mut scene = scene();
    let shape = shape(&mut scene);
    let orbit = scene.spawn(Node { name: "orbit", ..Node::default() }.at(Vec3::Y)).unwrap();
    let moon = scene.spawn(Node::showing(shape).under(orbit).at(Vec3::X * 3.0)).unwrap();
    assert_eq!((scene.find("orbit").unwrap(), scene.parent(moon).unwrap()), (orbit, Some(orbit)));
    assert_eq!(scene.bounds().unwrap().centre(), vec3(3.0, 1.0, 0.0));

    scene.transform_mut(orbit).unwrap().rotation = Quat::from_rotation_y(FRAC_PI_2);
    assert!(scene.bounds().unwrap().centre().abs_diff_eq(vec3(0.0, 1.0, -3.0), 1e-5));
    assert_eq!(scene.find("mars").unwrap_err().to_string(), "the scene has no node named \"mars\"");
    assert!(matches!(self::scene().transform(moon), Err(Error::StaleNode(_))));
}

/// A graph that changes bit by bit must draw like a new, flat one with every node in its final place.
#[test]
fn any_graph_is_placed_as_the_ppe_would_place_it() {
    for (seed, scheduler) in [(1, Scheduler::Parallel), (2, Scheduler::Fifo), (3, Scheduler::Random(3))] {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut scene =
            Scene::new(TaskManager::new(Config { workers: 3, scheduler, ..Config::default() }).unwrap());
        let shape = shape(&mut scene);
        let mut nodes: Vec<(NodeId, bool)> = Vec::new();
        for _ in 0..12 {
            for _ in 0..random.usize(1..300) {
                let back = random.choice([2, 20, 5000]).unwrap();
                let parent = nodes.len().checked_sub(random.usize(1..=back)).map(|index| nodes[index].0);
                let mut transform = random_transform(&mut random);
                transform.scale = if parent.is_some() { Vec3::ONE } else { transform.scale };
                let node =
                    Node { parent, transform, shape: random.bool().then_some(shape), ..Node::default() };
                nodes.push((scene.spawn(node).unwrap(), node.shape.is_some()));
            }
            update(&mut scene, 0.0);
            for _ in 0..random.usize(1..4) {
                let node = nodes[random.usize(..nodes.len())].0;
                scene.transform_mut(node).unwrap().position = random_transform(&mut random).position;
            }

            let (mut flat, mut bounds) = (self::scene(), Bounds::EMPTY);
            let shape = self::shape(&mut flat);
            for &(node, _) in nodes.iter().filter(|(_, shown)| *shown) {
                let world = scene.world(node).unwrap();
                bounds = bounds.union(Bounds::around(triangle().positions).transformed(&world));
                flat.spawn(Node { transform: Transform::from_matrix(world), ..Node::showing(shape) })
                    .unwrap();
            }
            assert_eq!(scene.bounds().unwrap(), bounds);
            let (ours, theirs) = (picture(&mut scene), picture(&mut flat));
            let differ = |(a, b): &(&u32, u32)| (**a & 255).abs_diff(b & 255) > 1;
            assert!(ours.iter().any(|&pixel| pixel != 0));
            // Taking a matrix apart rounds, which may tip a sample on an edge.
            assert!(ours.iter().zip(theirs).filter(differ).count() <= 1);
        }
    }
}

#[test]
fn only_what_moves_costs_anything() {
    let mut scene = scene();
    let shape = shape(&mut scene);
    let root = scene.spawn(Node::default()).unwrap();
    let camera = scene.spawn(Node::default().under(root)).unwrap();
    let nodes: Vec<NodeId> =
        (0..20_000).map(|_| scene.spawn(Node::showing(shape).under(root)).unwrap()).collect();
    let all = update(&mut scene, 0.0).tasks;
    assert_eq!((all, update(&mut scene, 1.0)), (79, Stats::default()));

    let mut tasks_to_move = |moved: &[NodeId]| {
        moved.iter().for_each(|&node| scene.transform_mut(node).unwrap().position.x += 1.0);
        update(&mut scene, 0.0).tasks
    };
    assert_eq!(tasks_to_move(&[camera]), 1);
    assert_eq!(tasks_to_move(&[nodes[0], nodes[9000], nodes[9001]]), 2);
    assert_eq!(tasks_to_move(&[root]), all);
}

#[test]
fn the_deepest_graph_fits_a_local_store() {
    let mut scene = scene();
    let shape = shape(&mut scene);
    let mut node = scene.spawn(Node::default()).unwrap();
    for _ in 0..limits::DEPTH {
        node = scene.spawn(Node::showing(shape).under(node).at(Vec3::Z)).unwrap();
    }
    assert_eq!(scene.bounds().unwrap().max.z, limits::DEPTH as f32);
    assert!(scene.spawn(Node::default().under(node)).unwrap_err().to_string().contains("1024 ancestors"));
}

#[test]
fn a_camera_follows_its_parents_but_not_their_scale() {
    let mut scene = scene();
    let lens = Lens::Perspective { fov_y: 1.0, near: 0.1, far: 9.0 };
    let turn = Quat::from_rotation_y(FRAC_PI_2);
    let rig = scene
        .spawn(Node { transform: Transform::IDENTITY.rotated(turn).scaled(0.01), ..Node::default() })
        .unwrap();
    assert_eq!(scene.camera().unwrap(), None);
    scene.spawn(Node { lens: Some(lens), ..Node::default() }.under(rig).at(Vec3::Z * 500.0)).unwrap();
    scene.spawn(Node { lens: Some(lens), ..Node::default() }).unwrap();
    let place = scene.camera().unwrap().unwrap().place;
    assert!(place.abs_diff_eq(Affine3A::from_rotation_translation(turn, Vec3::X * 5.0), 1e-5));
}

#[test]
fn at_equal_depth_the_files_first_primitive_wins() {
    let paint =
        |colour| Paint { material: Material { colour, unlit: true, ..Material::default() }, texture: None };
    let model = Model {
        nodes: vec![
            ModelNode { primitives: 0..2, transform: Transform::at(Vec3::X), ..ModelNode::default() },
            ModelNode { primitives: 1..2, parent: Some(0), ..ModelNode::default() },
        ],
        primitives: [0, 1].map(|paint| Primitive { mesh: triangle(), paint }).into(),
        paints: vec![paint(Vec4::X + Vec4::W), paint(Vec4::ONE)],
        ..Model::default()
    };
    let mut scene = scene();
    scene.add(&model).unwrap();
    let mut colours = picture(&mut scene);
    colours.sort_unstable();
    colours.dedup();
    assert_eq!(colours, [0, 0xff0000]);

    let broken = Model { paints: Vec::new(), ..model };
    assert!(scene.add(&broken).unwrap_err().to_string().contains("primitive 0"));
}

/// A scene of one triangle, "it", with one channel in a clip of `duration`. Gives its transform at any time.
fn animated(
    property: Property,
    how: Interpolation,
    keys: Vec<Key>,
    duration: f32,
) -> impl FnMut(f64) -> Transform {
    let channels = vec![Channel::new(0, property, how, keys).unwrap()];
    let mut scene = scene();
    let nodes = vec![ModelNode { name: "it".into(), ..ModelNode::default() }];
    scene
        .add(&Model {
            nodes,
            clips: vec![Clip { duration, channels, ..Clip::default() }],
            ..Model::default()
        })
        .unwrap();
    move |seconds| {
        scene.update(seconds);
        scene.transform(scene.find("it").unwrap()).unwrap()
    }
}

#[test]
fn each_interpolation_follows_its_curve_holds_its_ends_and_loops() {
    let key = |time, x, before, after| Key {
        time,
        value: Vec4::X * x,
        slopes: [Vec4::X * before, Vec4::X * after],
    };
    let keys = vec![key(1.0, 10.0, 9.0, 4.0), key(3.0, 20.0, -4.0, 9.0)];
    for (how, quarter, half) in [
        (Interpolation::Step, 10.0, 10.0),
        (Interpolation::Linear, 12.5, 15.0),
        (Interpolation::Cubic, 13.0625, 17.0),
    ] {
        let mut at = animated(Property::Position, how, keys.clone(), 4.0);
        let xs = [0.5, 1.5, 2.0, 3.0, 3.5, 4.0, 6.0, -2.0].map(|seconds| at(seconds).position.x);
        assert_eq!(xs, [10.0, quarter, half, 20.0, 20.0, 10.0, half, half], "{how:?}");
    }
    let mut still =
        animated(Property::Scale, Interpolation::Linear, vec![Key::new(0.0, Vec4::splat(2.0))], 0.0);
    assert_eq!(still(5.0).scale, Vec3::splat(2.0));
    assert!(Channel::new(0, Property::Scale, Interpolation::Step, vec![keys[1], keys[0]]).is_err());
}

#[test]
fn a_rotation_goes_the_short_way_at_a_steady_speed() {
    let keys =
        vec![Key::new(0.0, Quat::IDENTITY.into()), Key::new(1.0, Quat::from_rotation_y(1.5 * PI).into())];
    let rotation = animated(Property::Rotation, Interpolation::Linear, keys, 1.0)(0.25).rotation;
    assert!((rotation * Vec3::X).abs_diff_eq(Quat::from_rotation_y(-PI / 8.0) * Vec3::X, 1e-5));
}

#[test]
fn every_frame_hits_its_key_in_a_track_larger_than_a_store() {
    let time = |frame: u16| f64::from(frame) / 60.0;
    let keys = (0..=9000).map(|frame| Key::new(time(frame) as f32, Vec4::splat(frame.into()))).collect();
    let mut at = animated(Property::Position, Interpolation::Step, keys, 150.0);
    assert!((0..18_000).step_by(7).all(|frame| at(time(frame)).position.x == f32::from(frame % 9000)));
}

#[test]
fn many_animated_nodes_are_posed_and_placed_by_tasks() {
    let slide = |node: usize| {
        let keys = vec![Key::new(0.0, Vec4::ZERO), Key::new(2.0, Vec4::Z * node as f32)];
        Channel::new(node, Property::Position, Interpolation::Linear, keys).unwrap()
    };
    let model = Model {
        nodes: (0..1000)
            .map(|index| ModelNode { name: index.to_string(), primitives: 0..1, ..ModelNode::default() })
            .collect(),
        primitives: vec![Primitive { mesh: triangle(), paint: 0 }],
        paints: vec![Paint::default()],
        clips: vec![Clip {
            duration: 2.0,
            channels: (0..1000).rev().map(slide).collect(),
            ..Clip::default()
        }],
        ..Model::default()
    };
    let mut scene = scene();
    scene.add(&model).unwrap();
    assert_eq!(update(&mut scene, 1.0).tasks, 4 + 4);
    for index in 0..1000_u16 {
        let node = scene.find(&index.to_string()).unwrap();
        assert_eq!(scene.world(node).unwrap().translation.z, f32::from(index) / 2.0);
    }
    assert_eq!(scene.bounds().unwrap().max.z, 499.5);
    assert!(scene.animated_bounds().unwrap().max.z > 950.0);
}
