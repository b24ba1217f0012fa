//! A skinned figure with three clips, about as heavy as a game's character.

use std::f32::consts::{PI, TAU};

use cerium::prelude::*;
use cerium::render::{Influence, Tapestry};
use cerium::scene::{
    self, Channel, Clip, Interpolation, Joint, Key, ModelNode, Paint, Primitive, Property, Skin,
};

const JOINTS_A_LIMB: usize = 6;
const RINGS: u32 = 30;
const SPOKES: u32 = 20;
const KEYS: u16 = 30;

/// Where each limb starts, where it ends, and how thick it is. The first is the trunk, and carries the others.
const LIMBS: [(Vec3, Vec3, f32); 6] = [
    (vec3(0.0, 0.75, 0.0), vec3(0.0, 1.6, 0.0), 0.27),
    (vec3(0.0, 1.5, 0.0), vec3(0.0, 2.0, 0.0), 0.22),
    (vec3(0.18, 1.45, 0.0), vec3(0.7, 0.8, 0.0), 0.09),
    (vec3(-0.18, 1.45, 0.0), vec3(-0.7, 0.8, 0.0), 0.09),
    (vec3(-0.1, 0.95, 0.0), vec3(-0.2, 0.0, 0.0), 0.12),
    (vec3(0.1, 0.95, 0.0), vec3(0.2, 0.0, 0.0), 0.12),
];

pub fn figure() -> scene::Result<Model> {
    let mut model = Model::default();
    let (mut mesh, mut skin) = (Mesh::default(), Skin::default());
    for (limb, &(start, end, _)) in LIMBS.iter().enumerate() {
        add_limb(&mut mesh, limb);
        for link in 0..JOINTS_A_LIMB {
            let node = model.nodes.len();
            let on_trunk = if start.y > 1.0 { JOINTS_A_LIMB - 1 } else { 0 };
            let parent = if link > 0 { Some(node - 1) } else { (limb > 0).then_some(on_trunk) };
            let at = Transform::at(start.lerp(end, link as f32 / JOINTS_A_LIMB as f32)).matrix();
            let within = parent.map_or(at, |parent| skin.joints[parent].inverse_bind * at);
            model.nodes.push(ModelNode {
                parent,
                transform: Transform::from_matrix(within),
                ..ModelNode::default()
            });
            skin.joints.push(Joint { node, inverse_bind: at.inverse() });
        }
    }
    let stripes = Tapestry::from_rows(256, 256, |y| {
        (0..=255)
            .map(move |x| if y / 16 % 2 == 0 { [240, 90 + x / 2, 60, 255] } else { [250, 240, 220, 255] })
    })?;
    model.nodes.push(ModelNode { primitives: 0..1, skin: Some(0), ..ModelNode::default() });
    Ok(Model {
        primitives: vec![Primitive { mesh, paint: 0 }],
        paints: vec![Paint { texture: Some(0), ..Paint::default() }],
        textures: vec![Texture { name: "stripes".into(), file: Vec::new(), tapestry: stripes }],
        skins: vec![skin],
        clips: vec![swing("Walk", Vec3::X)?, swing("Wave", Vec3::Z)?, swing("Twist", Vec3::ONE.normalize())?],
        ..model
    })
}

/// A spindle, whose every vertex follows the three nearest joints.
fn add_limb(mesh: &mut Mesh, limb: usize) {
    let (start, end, radius) = LIMBS[limb];
    let (axis, length) = (end - start).normalize_and_length();
    for (ring, spoke) in (0..=RINGS).flat_map(|ring| (0..=SPOKES).map(move |spoke| (ring, spoke))) {
        let uv = vec2(spoke as f32 / SPOKES as f32, ring as f32 / RINGS as f32);
        let out = Quat::from_axis_angle(axis, uv.x * TAU) * Vec3::Z;
        let (sine, cosine) = (uv.y * PI).sin_cos();
        let along = 0.5 - 0.5 * cosine;
        if ring < RINGS && spoke < SPOKES {
            let here = mesh.positions.len() as u32;
            let next = here + SPOKES + 1;
            mesh.triangles.extend([[here, here + 1, next + 1], [here, next + 1, next]]);
        }
        mesh.positions.push(start.lerp(end, along) + out * radius * sine);
        mesh.normals.push((out * sine / radius - axis * 2.0 * cosine / length).normalize());
        mesh.uvs.push(uv);

        let place = along * JOINTS_A_LIMB as f32 - 0.5;
        let nearest = (place.round() as usize).clamp(1, JOINTS_A_LIMB - 2);
        mesh.influences.extend((nearest - 1..=nearest + 1).map(|link| Influence {
            joint: (limb * JOINTS_A_LIMB + link) as u32,
            weight: (1.5 - (place - link as f32).abs()).max(0.0),
        }));
    }
}

/// Every joint swings about one axis, each a little after its parent.
fn swing(name: &str, axis: Vec3) -> scene::Result<Clip> {
    let channel = |node: usize| {
        let (limb, link) = (node / JOINTS_A_LIMB, node % JOINTS_A_LIMB);
        let key = |key: u16| {
            let time = f32::from(key) / f32::from(KEYS);
            let wave = (time * TAU + limb as f32 * PI - link as f32 * 0.3).sin();
            Key::new(time, Quat::from_axis_angle(axis, wave * if limb < 2 { 0.04 } else { 0.22 }).into())
        };
        Channel::new(node, Property::Rotation, Interpolation::Linear, (0..=KEYS).map(key).collect())
    };
    let channels = (0..LIMBS.len() * JOINTS_A_LIMB).map(channel).collect::<scene::Result<_>>()?;
    Ok(Clip { name: name.into(), duration: 1.0, channels })
}
