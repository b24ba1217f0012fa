//! The scene that `cerium bench` draws when it is given no file.

use std::f32::consts::TAU;

use cerium::prelude::*;
use cerium::scene::{Channel, Clip, Interpolation, Key, ModelNode, Property};

const BODIES: usize = 150;

/// Seconds for the belt to turn once.
const PERIOD: f32 = 8.0;

/// An Earth inside a turning belt of smaller Earths and Moons: large textures, near and far.
pub fn belt() -> Result<Model> {
    let mut model = Model::from_bytes("universe.xml", cerium_assets::UNIVERSE)?;
    let mut globes: Vec<ModelNode> =
        model.nodes.drain(..).filter(|node| !node.primitives.is_empty()).collect();
    globes.sort_by_key(|globe| globe.name != "Earth");
    let lens = Lens::Perspective { fov_y: 0.8, near: 0.1, far: 100.0 };
    let transform = Transform::from_matrix(View::new(vec3(0.0, 4.0, 13.0), Vec3::NEG_Y).camera().place);
    model.nodes.push(ModelNode { name: "Belt".into(), ..ModelNode::default() });
    model.nodes.push(ModelNode {
        name: "Camera".into(),
        transform,
        lens: Some(lens),
        ..ModelNode::default()
    });

    let mut random = fastrand::Rng::with_seed(2009);
    for index in 0..BODIES {
        let around = Quat::from_rotation_y(TAU * random.f32());
        let (position, size) = match index {
            0 => (Vec3::ZERO, 3.0),
            _ => (vec3(4.5 + 5.5 * random.f32(), 3.0 * random.f32() - 1.5, 0.0), 0.3 + 0.6 * random.f32()),
        };
        let transform = Transform::at(around * position).rotated(around).scaled(size);
        model.nodes.push(ModelNode { parent: Some(0), transform, ..globes[index % globes.len()].clone() });
    }

    let key = |share: f32| Key::new(PERIOD * share, Quat::from_rotation_y(TAU * share).into());
    let turn = Channel::new(
        0,
        Property::Rotation,
        Interpolation::Linear,
        [0.0, 0.25, 0.5, 0.75, 1.0].map(key).into(),
    )?;
    model.clips.push(Clip { name: "Turn".into(), duration: PERIOD, channels: vec![turn] });
    Ok(model)
}
