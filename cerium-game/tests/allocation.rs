//! A steady frame of a whole game allocates nothing: not in the loop, not in the scene, not in a task.
//!
//! The allocator counts for the whole process, so this file has a program to itself, and one test.

use std::alloc::System;

use cerium::prelude::*;
use cerium::render::{Influence, MorphTarget};
use cerium::scene::{Channel, Clip, Interpolation, Joint, Key, ModelNode, Paint, Primitive, Property, Skin};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Frames until the animation repeats.
const PERIOD: u64 = 30;

fn spinning_triangles() -> Result<Model> {
    let keys = vec![Key::new(0.0, Quat::IDENTITY.into()), Key::new(0.5, Quat::from_rotation_z(2.0).into())];
    let spin = |node| Channel::new(node, Property::Rotation, Interpolation::Linear, keys.clone());
    let grow = Channel::new(1, Property::Weight(0), Interpolation::Linear, keys.clone());
    let channels = (0..600).step_by(3).map(spin).chain([grow]).collect::<Result<_, _>>()?;
    let mesh = Mesh {
        positions: Vec3::AXES.into(),
        triangles: vec![[0, 1, 2]],
        lines: vec![[0, 1]],
        influences: vec![Influence::default(); 3],
        morph_targets: vec![MorphTarget { positions: Vec3::AXES.into(), normals: vec![] }],
        ..Mesh::default()
    };
    let mut nodes = vec![ModelNode { primitives: 0..1, ..ModelNode::default() }; 600];
    (nodes[1].skin, nodes[2].light) = (Some(0), Some(Light::new(LightKind::Point, 1.0)));
    Ok(Model {
        nodes,
        skins: vec![Skin { joints: vec![Joint::default()] }],
        primitives: vec![Primitive { mesh, paint: 0 }],
        paints: vec![Paint::default()],
        clips: vec![Clip { duration: 0.5, channels, ..Clip::default() }],
        ..Model::default()
    })
}

/// Nodes of every sort come and go without end, drawn between their steps, and soon need no more memory.
fn churn_allocates_nothing() -> Result<()> {
    #[derive(Clone, Copy)]
    struct Gun;
    #[derive(Clone, Copy)]
    struct Shell;
    fn fire(me: &mut Actor<Gun>) {
        me.spawn(Shell, me.position, Vec3::X);
        me.neighbours::<Shell>().for_each(|shell| me.send(shell.node, Gun));
    }
    fn fly(me: &mut Actor<Shell>) {
        me.coast();
        if me.age > 0.2 && me.messages::<Gun>().count() > 0 {
            me.remove();
        }
    }

    let mut game =
        Game::with("", Options { size: [64, 64], headless: true, step_rate: 20, ..Options::default() })?;
    let mut model = spinning_triangles()?;
    (model.nodes[0].name, model.nodes[3].lens) =
        ("nose".into(), Some(Lens::Perspective { fov_y: 1.0, near: 0.1, far: 9.0 }));
    let (model, reach) = (game.scene.hold(&model)?, Collider::sphere(1.0));
    game.scene
        .define(Kind::new().colliding(reach).on_move(fire).on_touch(|me, other| me.tell(other.node)))?;
    game.scene.define(Kind::new().colliding(reach).copying(model).on_move(fly).seen_within(1.0))?;
    game.scene.spawn_actor(Gun, Vec3::ZERO, Vec3::ZERO)?;
    game.view = Some(View::new(Vec3::Z * 90.0, Vec3::ZERO));
    let (mut counts, mut touches) = (Vec::with_capacity(60), 0);
    game.run(|game| {
        touches += std::iter::from_fn(|| game.scene.receive::<NodeId>()).count();
        counts.push((HEAP.stats().allocations + HEAP.stats().reallocations, game.scene.node_count()));
        if counts.len() == 60 {
            game.quit();
        }
        Ok(())
    })?;
    assert!(touches > 200);
    assert_eq!(counts[30], counts[59]);
    Ok(())
}

#[test]
fn a_steady_frame_allocates_nothing() -> Result<()> {
    let mut game = Game::with("", Options { size: [64, 64], headless: true, ..Options::default() })?;
    let root = game.scene.add(&spinning_triangles()?)?;
    let mut counts = Vec::with_capacity(5);
    game.run(|game| {
        game.scene.transform_mut(root)?.position.x = (game.step() % PERIOD) as f32 / 100.0;
        if game.step().is_multiple_of(PERIOD) {
            game.scene.play_with(root, 0, Play::fading(0.2))?;
            counts.push(HEAP.stats().allocations + HEAP.stats().reallocations);
        }
        if counts.len() == 5 {
            game.quit();
        }
        game.steer()
    })?;
    assert!(counts[0] < counts[1], "warming up is counted");
    assert_eq!(counts[3], counts[4]);
    assert!(game.pixels()?.iter().any(|&pixel| pixel != 0));

    // Nor does filling a scene again, as the viewer does, leave anything behind.
    let mut held = [0; 6];
    for bytes in &mut held {
        game.scene.clear()?;
        game.scene.add(&spinning_triangles()?)?;
        game.draw(0.0)?;
        *bytes = HEAP.stats().bytes_allocated - HEAP.stats().bytes_deallocated;
    }
    assert!(held[5] < held[2] + 10_000, "{held:?}");
    churn_allocates_nothing()
}
