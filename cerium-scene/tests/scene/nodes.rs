//! Removing nodes, and changing their parents and what they show.

use cerium_render::{Light, LightKind};

use super::*;

/// A skeleton of one joint that slides, a morphed sail beside it, a lamp and a camera.
pub fn ship() -> Model {
    let named = |name: &str| ModelNode { name: name.into(), ..ModelNode::default() };
    let lens = Some(Lens::Perspective { fov_y: 1.0, near: 0.1, far: 9.0 });
    let keys = vec![Key::new(0.0, Vec4::ZERO), Key::new(1.0, Vec4::X)];
    let slide = Channel::new(0, Property::Position, Interpolation::Linear, keys).unwrap();
    let mut mesh = triangle();
    mesh.morph_targets.push(cerium_render::MorphTarget { positions: vec![Vec3::Y; 3], ..Default::default() });
    Model {
        nodes: vec![
            named("mast"),
            ModelNode { primitives: 0..1, skin: Some(0), ..named("hull") },
            ModelNode { primitives: 0..1, parent: Some(0), weights: vec![0.5], ..named("sail") },
            ModelNode { light: Some(Light::new(LightKind::Directional, 1.0)), lens, ..named("lamp") },
        ],
        primitives: vec![Primitive { mesh, paint: 0 }],
        paints: vec![Paint::default()],
        skins: vec![Skin { joints: vec![Joint::default()] }],
        clips: vec![Clip { duration: 1.0, channels: vec![slide], ..Clip::default() }],
        ..Model::default()
    }
}

fn is_blank(scene: &mut Scene) -> bool {
    picture(scene).iter().all(|&pixel| pixel == 0)
}

#[test]
fn a_stale_handle_is_never_another_node() {
    let mut scene = scene();
    let mut stale = vec![NodeId::default()];
    for round in 0..9 {
        let parent = scene.spawn(Node::default()).unwrap();
        let child = scene.spawn(Node::default().under(parent)).unwrap();
        for &node in &stale {
            assert!(matches!(scene.transform_mut(node), Err(Error::StaleNode(_))));
            assert!(scene.remove(node).is_err() && scene.spawn(Node::default().under(node)).is_err());
        }
        assert_eq!(scene.node_count(), 2);
        [
            |scene: &mut Scene, node| scene.remove(node),
            |scene: &mut Scene, _| scene.remove_all(),
            |scene: &mut Scene, _| scene.clear(),
        ][round % 3](&mut scene, parent)
        .unwrap();
        stale.extend([parent, child]);
    }
}

#[test]
fn shapes_and_models_outlive_the_nodes_but_not_a_clear() {
    let mut scene = scene();
    let (old, model) = (shape(&mut scene), scene.hold(&ship()).unwrap());
    scene.add_copy(model).unwrap();
    let first = picture(&mut scene);
    scene.remove_all().unwrap();
    assert!(is_blank(&mut scene) && !scene.has_camera());
    scene.add_copy(model).unwrap();
    assert_eq!(picture(&mut scene), first);
    scene.spawn(Node::showing(old)).unwrap();

    scene.clear().unwrap();
    shape(&mut scene);
    scene.hold(&ship()).unwrap();
    assert!(scene.spawn(Node::showing(old)).unwrap_err().to_string().contains("before `clear`"));
    assert!(scene.add_copy(model).unwrap_err().to_string().contains("before `clear`"));
    assert_eq!(scene.node_count(), 0);
}

#[test]
fn a_copy_takes_its_names_lights_and_cameras_with_it() {
    let mut scene = scene();
    let model = scene.hold(&ship()).unwrap();
    let [first, second] = [(); 2].map(|()| scene.add_copy(model).unwrap());
    let sail = scene.find_in(second, "sail").unwrap();
    scene.remove(first).unwrap();
    assert_eq!((scene.find("sail").unwrap(), scene.cameras().len()), (sail, 1));
    let mut alone = self::scene();
    alone.add(&ship()).unwrap();
    [&mut scene, &mut alone].into_iter().for_each(|scene| scene.update(0.5));
    assert_eq!(picture(&mut scene), picture(&mut alone));

    let mast = scene.find("mast").unwrap();
    assert!(scene.remove(mast).unwrap_err().to_string().contains("skeleton"));
    // A part that has left its model keeps its room when the rest goes.
    scene.set_parent(sail, None).unwrap();
    scene.remove(second).unwrap();
    let third = scene.add_copy(model).unwrap();
    scene.weights_mut(scene.find_in(third, "sail").unwrap()).unwrap()[0] = 1.0;
    assert_eq!(scene.weights_mut(sail).unwrap(), [0.5]);
    scene.remove(third).unwrap();
    assert!(scene.find("mast").is_err() && !scene.has_camera());
    assert_eq!((scene.find("sail").unwrap(), scene.node_count()), (sail, 1));
}

#[test]
fn a_hidden_light_is_dark_and_a_removed_one_gives_the_default_back() {
    let mut scene = scene();
    let shape = shape(&mut scene);
    scene.spawn(Node::showing(shape)).unwrap();
    let by_default = picture(&mut scene)[MIDDLE];
    let sun = scene.spawn(Node::default()).unwrap();
    scene.set_light(sun, Some(Light::new(LightKind::Directional, 1.0))).unwrap();
    assert_eq!(picture(&mut scene)[MIDDLE], 0xffffff);
    scene.hide(sun).unwrap();
    assert!(picture(&mut scene)[MIDDLE] < by_default);
    scene.show(sun).unwrap();
    assert_eq!(picture(&mut scene)[MIDDLE], 0xffffff);
    scene.remove(sun).unwrap();
    assert_eq!(picture(&mut scene)[MIDDLE], by_default);
}

#[test]
fn no_parent_makes_a_cycle_or_passes_the_depth_limit() {
    let mut scene = scene();
    let mut chain = || {
        let top = scene.spawn(Node::default()).unwrap();
        (top, (0..600).fold(top, |parent, _| scene.spawn(Node::default().under(parent)).unwrap()))
    };
    let ((top, end), (other, _)) = (chain(), chain());
    let child = scene.children(top).unwrap().first().copied();
    assert!(scene.set_parent(top, child).unwrap_err().to_string().contains("descendant"));
    assert!(scene.set_parent(other, Some(end)).unwrap_err().to_string().contains("1024 ancestors"));
    scene.set_parent(other, child).unwrap();
    scene.remove(top).unwrap();
    assert_eq!(scene.node_count(), 0);
}

/// What a node should be, by a plain list.
#[derive(Clone, Copy)]
struct Plan {
    id: NodeId,
    parent: Option<NodeId>,
    name: u8,
    shows: bool,
    hidden: bool,
}

fn line(plans: &[Plan], node: NodeId) -> impl Iterator<Item = Plan> {
    let plan = |id| plans.iter().find(|plan| plan.id == id).copied();
    std::iter::successors(plan(node), move |it| plan(it.parent?))
}

#[test]
fn any_changes_leave_what_a_plain_list_would() {
    for seed in 0..3 {
        let mut random = fastrand::Rng::with_seed(seed);
        let config = Config { workers: 3, scheduler: Scheduler::Random(seed), ..Config::default() };
        let mut scene = Scene::new(TaskManager::new(config).unwrap());
        let (shape, mut plans) = (shape(&mut scene), Vec::<Plan>::new());
        for turn in 0..900 {
            let mut pick = || (!plans.is_empty()).then(|| random.usize(..plans.len()));
            let (at, parent) = (pick(), pick().map(|at| plans[at].id).filter(|_| random.u8(..3) > 0));
            match (at, random.u8(..12)) {
                (Some(at), 0) => {
                    let (gone, all) = (plans[at].id, plans.clone());
                    scene.remove(gone).unwrap();
                    plans.retain(|plan| line(&all, plan.id).all(|it| it.id != gone));
                }
                (Some(at), 1 | 2) => {
                    let cycle =
                        parent.is_some_and(|parent| line(&plans, parent).any(|it| it.id == plans[at].id));
                    assert_eq!(scene.set_parent(plans[at].id, parent).is_err(), cycle);
                    plans[at].parent = if cycle { plans[at].parent } else { parent };
                }
                (Some(at), 3) => {
                    plans[at].hidden ^= true;
                    (if plans[at].hidden { Scene::hide } else { Scene::show })(&mut scene, plans[at].id)
                        .unwrap();
                }
                (Some(at), 4) => {
                    plans[at].shows ^= true;
                    scene.set_shape(plans[at].id, plans[at].shows.then_some(shape)).unwrap();
                }
                (Some(at), 5 | 6) => scene.transform_mut(plans[at].id).unwrap().position *= 3.0,
                _ => {
                    let (name, transform) = (random.u8(..9), random_transform(&mut random).scaled(1.0));
                    let node = Node { name: &name.to_string(), parent, transform, ..Node::showing(shape) };
                    plans.push(Plan {
                        id: scene.spawn(node).unwrap(),
                        parent,
                        name,
                        shows: true,
                        hidden: false,
                    });
                    // These spread the others over many batches.
                    (0..5).for_each(|_| _ = scene.spawn(Node::default()).unwrap());
                }
            }
            update(&mut scene, 0.0);
            if turn % 30 == 0 {
                compare(&mut scene, &plans);
            }
        }
    }
}

fn compare(scene: &mut Scene, plans: &[Plan]) {
    let mut bounds = Bounds::EMPTY;
    for plan in plans {
        let is_shown = line(plans, plan.id).all(|it| !it.hidden);
        assert_eq!(
            (scene.parent(plan.id).unwrap(), scene.is_shown(plan.id).unwrap()),
            (plan.parent, is_shown)
        );
        let children = plans.iter().filter(|it| it.parent == Some(plan.id));
        assert_eq!(scene.children(plan.id).unwrap().len(), children.count());
        if is_shown && plan.shows {
            bounds = bounds
                .union(Bounds::around(triangle().positions).transformed(&scene.world(plan.id).unwrap()));
        }
    }
    assert_eq!(scene.bounds().unwrap(), bounds);
    for name in 0..9 {
        assert_eq!(
            scene.find(&name.to_string()).ok(),
            plans.iter().find(|it| it.name == name).map(|it| it.id)
        );
    }
}
