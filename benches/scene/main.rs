//! Times what surrounds the renderer: loading, the scene graph's update, and screenshots.

use std::time::Duration;

use cerium::prelude::*;
use cerium::scene::{Channel, Clip, Interpolation, Key, ModelNode, Paint, Primitive, Property};
use cerium::tasks::TaskManager;
use criterion::{BenchmarkId, Criterion};

/// Separate objects, in families of a parent and nine children. Each is named by its number.
fn crowd(count: usize) -> Model {
    let mesh = Mesh { positions: Vec3::AXES.into(), triangles: vec![[0, 1, 2]], ..Mesh::default() };
    let node = |index: usize| ModelNode {
        name: index.to_string(),
        parent: (!index.is_multiple_of(10)).then_some(index / 10 * 10),
        transform: Transform::at(Vec3::X * index as f32),
        primitives: 0..1,
        ..ModelNode::default()
    };
    let (primitives, paints) = (vec![Primitive { mesh, paint: 0 }], vec![Paint::default()]);
    Model { nodes: (0..count).map(node).collect(), primitives, paints, ..Model::default() }
}

fn scene_of(model: &Model) -> Result<(Scene, NodeId)> {
    let mut scene = Scene::new(TaskManager::default());
    let root = scene.add(model)?;
    Ok((scene, root))
}

fn update(scene: &mut Scene) {
    scene.update(0.3);
    scene.tasks().wait().unwrap();
}

fn updates(criterion: &mut Criterion, count: usize) -> Result<()> {
    let mut model = crowd(count);
    let (mut scene, root) = scene_of(&model)?;
    let nodes: Vec<NodeId> = model.nodes.iter().map(|node| scene.find(&node.name).unwrap()).collect();
    let mut group = criterion.benchmark_group("update");
    let cases =
        [("still", &[][..]), ("one moves", &nodes[..1]), ("root moves", &[root]), ("each moves", &nodes)];
    for (name, moving) in cases {
        let mut frame = || {
            moving.iter().for_each(|&node| scene.transform_mut(node).unwrap().position.y += 1.0);
            update(&mut scene);
        };
        group.bench_function(BenchmarkId::new(name, count), |timer| timer.iter(&mut frame));
    }

    let keys = vec![Key::new(0.0, Quat::IDENTITY.into()), Key::new(1.0, Quat::from_rotation_y(2.0).into())];
    let turn = |node| Channel::new(node, Property::Rotation, Interpolation::Linear, keys.clone()).unwrap();
    model.clips.push(Clip { duration: 1.0, channels: (0..count).map(turn).collect(), ..Clip::default() });
    let (mut scene, _) = scene_of(&model)?;
    group.bench_function(BenchmarkId::new("each animated", count), |timer| timer.iter(|| update(&mut scene)));
    group.finish();
    Ok(())
}

fn main() -> Result<()> {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(600))
        .configure_from_args();
    for count in [3_000, 100_000, 1_000_000] {
        updates(&mut criterion, count)?;
    }

    let universe = || Model::from_bytes("universe.xml", cerium_assets::UNIVERSE).unwrap();
    criterion.bench_function("load/universe.xml", |timer| timer.iter(universe));
    for (name, model) in [("add/universe.xml", universe()), ("add/100000 nodes", crowd(100_000))] {
        criterion.bench_function(name, |timer| timer.iter(|| scene_of(&model).unwrap()));
    }

    let file = std::env::temp_dir().join(format!("cerium-bench-{}.png", std::process::id()));
    for size @ [width, height] in [[1280, 720], [3840, 2160]] {
        let mut game = Game::with("", Options { size, ..Options::default() })?;
        game.scene.add(&universe())?;
        game.view = Some(View::new(Vec3::Z * 2.0, Vec3::ZERO));
        game.draw(0.0)?;
        let name = format!("screenshot/{width}x{height}");
        criterion.bench_function(&name, |timer| timer.iter(|| game.screenshot(&file).unwrap()));
    }
    std::fs::remove_file(file).ok();
    criterion.final_summary();
    Ok(())
}
