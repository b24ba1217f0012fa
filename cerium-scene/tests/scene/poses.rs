//! Skins and morph targets, held against glTF's formulas worked out one vertex at a time.

use cerium_render::{Alpha, Influence, InstructionSet, Light, LightKind, MorphTarget};
use fastrand::Rng;

use super::*;

const SIDE: u32 = 9;

fn vector(random: &mut Rng, reach: f32) -> Vec3 {
    (vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0) * reach
}

/// A sheet that lies far from where its joints put it, so that a box from its rest would hide it.
fn sheet(random: &mut Rng, joints: u32) -> Mesh {
    let places = (0..SIDE * SIDE).map(|index| vec3((index % SIDE) as f32, (index / SIDE) as f32, 0.0) / 2.0);
    let squares = (0..SIDE * (SIDE - 1)).filter(|index| index % SIDE < SIDE - 1);
    let mut mesh = Mesh {
        positions: places.map(|place| place + Vec3::X * 50.0).collect(),
        triangles: squares
            .flat_map(|at| [[at, at + 1, at + SIDE], [at + 1, at + SIDE + 1, at + SIDE]])
            .collect(),
        ..Mesh::default()
    };
    let count = mesh.positions.len();
    if random.bool() {
        mesh.normals = (0..count).map(|_| (Vec3::Z + vector(random, 0.6)).normalize()).collect();
    }
    let each = if joints > 0 { random.usize(1..8) } else { 0 };
    let influence = |_| Influence { joint: random.u32(..joints), weight: (random.f32() - 0.2).max(0.0) };
    mesh.influences = (0..count * each).map(influence).collect();
    for _ in 0..random.choice([0, 2, 20]).unwrap() {
        let first = random.usize(..count);
        let mut offsets = || (0..count).map(|at| vector(random, 0.1) * f32::from(at >= first)).collect();
        mesh.morph_targets.push(MorphTarget { positions: offsets(), normals: offsets() });
    }
    if joints == 0 {
        mesh.morph_targets.push(MorphTarget { positions: vec![Vec3::X * 50.0; count], normals: vec![] });
    }
    mesh
}

/// Node 0 carries node 1, which shows the sheet, and the joints. A quarter have morph targets alone.
fn posed_model(seed: u64) -> Model {
    let random = &mut Rng::with_seed(seed);
    let joints = [0, 1, 5, 300][seed as usize % 4];
    let mesh = sheet(random, joints);
    let mut weights = Vec::from_iter(mesh.morph_targets.iter().map(|_| random.i8(-1..3) as f32 * 0.4));
    if joints == 0 {
        *weights.last_mut().unwrap() = -1.04;
    }
    let stretch = |random: &mut Rng| Transform {
        scale: Vec3::ONE + vector(random, 0.3),
        ..Transform::at(vector(random, 0.2)).rotated(Quat::from_scaled_axis(vector(random, 0.2)))
    };
    let mirror = Transform { scale: vec3(random.choice([1.0, -1.0]).unwrap(), 1.0, 1.0), ..stretch(random) };
    let skin = (joints > 0).then_some(0);
    let mut nodes = vec![
        ModelNode { transform: mirror, ..ModelNode::default() },
        ModelNode {
            parent: Some(0),
            transform: stretch(random),
            primitives: 0..1,
            skin,
            weights,
            ..ModelNode::default()
        },
    ];
    nodes.extend((0..joints).map(|_| ModelNode {
        parent: Some(0),
        transform: stretch(random),
        ..ModelNode::default()
    }));
    let inverse_bind = Affine3A::from_translation(vec3(-52.0, -2.0, 0.0));
    let alpha = random.choice([Alpha::Opaque, Alpha::Blend]).unwrap();
    Model {
        skins: vec![Skin { joints: (2..nodes.len()).map(|node| Joint { node, inverse_bind }).collect() }],
        nodes,
        primitives: vec![Primitive { mesh, paint: 0 }],
        paints: vec![Paint {
            material: Material { alpha, two_sided: random.bool(), ..Material::default() },
            texture: None,
        }],
        ..Model::default()
    }
}

/// The same picture from a rigid mesh in the world's space.
fn baked(model: &Model) -> Model {
    let world = |node: usize| model.nodes[0].transform.matrix() * model.nodes[node].transform.matrix();
    let from = &model.primitives[0].mesh;
    let mut mesh = Mesh { influences: vec![], morph_targets: vec![], ..from.clone() };
    for vertex in 0..mesh.positions.len() {
        let (mut position, mut normal) =
            (from.positions[vertex], from.normals.get(vertex).copied().unwrap_or_default());
        for (target, &weight) in from.morph_targets.iter().zip(&model.nodes[1].weights) {
            position += target.positions[vertex] * weight;
            normal += target.normals.get(vertex).copied().unwrap_or_default() * weight;
        }
        let pulls = from.pulls(vertex).map(|Influence { joint, weight }| {
            let joint = model.skins[0].joints[joint as usize];
            Mat4::from(world(joint.node) * joint.inverse_bind) * weight
        });
        let matrix = Affine3A::from_mat4(pulls.reduce(|a, b| a + b).unwrap_or(world(1).into()));
        mesh.positions[vertex] = matrix.transform_point3(position);
        if let Some(turned) = mesh.normals.get_mut(vertex) {
            *turned = matrix.matrix3.inverse().transpose() * normal;
        }
    }
    if world(1).matrix3.determinant() < 0.0 {
        mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    Model {
        nodes: vec![ModelNode { primitives: 0..1, ..ModelNode::default() }],
        primitives: vec![Primitive { mesh, paint: 0 }],
        paints: model.paints.clone(),
        ..Model::default()
    }
}

fn stage(model: &Model, config: Config, lamp: bool) -> Scene {
    let mut scene = Scene::new(TaskManager::new(config).unwrap());
    scene.add(model).unwrap();
    let light = Light { colour: vec3(1.0, 0.6, 0.3), ..Light::new(LightKind::Point, 9.0) };
    scene.spawn(Node { light: lamp.then_some(light), ..Node::default() }.at(vec3(1.0, 1.0, 3.0))).unwrap();
    scene
}

#[test]
fn a_posed_mesh_draws_as_its_vertices_would_and_stays_in_its_box() {
    for seed in 0..60 {
        let (model, lamp) = (posed_model(seed), seed % 3 == 0);
        let [mut posed, mut rigid] =
            [&model, &baked(&model)].map(|model| stage(model, Config::default(), lamp));
        let (ours, theirs) = (picture(&mut posed), picture(&mut rigid));
        assert!(theirs.iter().filter(|&&pixel| pixel != 0).count() > 500, "seed {seed}");
        // Rounding may tip a sample on an edge, or where two faces cross.
        let differences = ours.iter().zip(theirs).filter(|&(&a, b)| distance(a, b) > 2).count();
        assert!(differences <= 12, "seed {seed}: {differences}");

        let (outer, inner) = (posed.bounds().unwrap(), rigid.bounds().unwrap());
        assert!(
            (outer.min - 1e-3).cmple(inner.min).all() && (outer.max + 1e-3).cmpge(inner.max).all(),
            "seed {seed}"
        );
        assert!(outer.reach().length() < 2.5 * inner.reach().length(), "seed {seed}");
    }
}

#[test]
fn poses_lamps_and_lines_give_the_same_bytes_everywhere() {
    for seed in 100..112 {
        let mut model = posed_model(seed);
        let mesh = &mut model.primitives[0].mesh;
        mesh.lines = mesh.triangles.drain(..40).map(|[a, b, _]| [a, b]).collect();
        mesh.points = (0..SIDE).collect();
        let expected = picture(&mut stage(&model, Config::default(), seed % 2 == 0));
        for (workers, scheduler, simd) in [
            (1, Scheduler::Fifo, InstructionSet::Baseline),
            (5, Scheduler::Random(seed), InstructionSet::Avx2),
        ] {
            let scene = &mut stage(&model, Config { workers, scheduler, ..Config::default() }, seed % 2 == 0);
            assert!(
                picture_by(scene, &front(), Settings { simd, ..Settings::default() }) == expected,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_blended_pose_takes_its_turn_from_where_it_is_now() {
    let mut scene = scene();
    let glass = |colour| Material { colour, alpha: Alpha::Blend, unlit: true, ..Material::default() };
    let forwards = MorphTarget { positions: vec![Vec3::Z * 4.0; 3], normals: vec![] };
    let red = scene
        .add_shape(&Mesh { morph_targets: vec![forwards], ..triangle() }, glass(Vec4::X + Vec4::W))
        .unwrap();
    let blue = scene.add_shape(&triangle(), glass(Vec4::Z + Vec4::W)).unwrap();
    let red = scene.spawn(Node::showing(red).at(Vec3::NEG_Z)).unwrap();
    scene.spawn(Node::showing(blue)).unwrap();
    assert_eq!(picture(&mut scene)[MIDDLE], 0x0000ff);
    scene.weights_mut(red).unwrap()[0] = 0.5;
    assert_eq!(picture(&mut scene)[MIDDLE], 0xff0000);
}

#[test]
fn a_skin_that_lacks_a_joint_is_refused() {
    let mut model = posed_model(2);
    model.skins[0].joints.pop();
    let message = scene().add(&model).unwrap_err().to_string();
    assert_eq!(message, "node 1 of the model: a vertex uses joint 4, but its skin has only 4");
}
