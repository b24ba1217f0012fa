//! Picking, against what the renderer draws.

use cerium_render::colour::{CLEAR, WHITE, hex};
use cerium_render::{Filter, Influence, MorphTarget, Spokes, Wrap};

use super::*;

/// A tube whose top is carried by a bent joint, and swollen by a morph target.
fn posed(material: Material) -> Model {
    let mut mesh = Spokes(12).capsule(0.4, 3.0);
    let pulls = |at: &Vec3| {
        [0, 1].map(|joint| Influence { joint, weight: ramp(-1.0, 1.0, at.y * (2.0 * joint as f32 - 1.0)) })
    };
    mesh.influences = mesh.positions.iter().flat_map(pulls).collect();
    mesh.morph_targets = vec![MorphTarget { positions: mesh.normals.clone(), normals: Vec::new() }];
    let joint = |turn| ModelNode {
        transform: Transform::at(Vec3::X * -2.0).rotated(Quat::from_rotation_z(turn)),
        ..ModelNode::default()
    };
    let shown = ModelNode {
        name: "Tube".into(),
        primitives: 0..1,
        skin: Some(0),
        weights: vec![0.3],
        ..ModelNode::default()
    };
    Model {
        nodes: vec![joint(0.0), joint(1.2), shown],
        skins: vec![Skin { joints: (0..2).map(|node| Joint { node, ..Joint::default() }).collect() }],
        primitives: vec![Primitive { mesh, paint: 0 }],
        paints: vec![Paint { material, texture: None }],
        ..Model::default()
    }
}

#[test]
fn picking_finds_the_node_that_each_pixel_shows() {
    let mut scene = scene();
    let paint = |number: u32| Material::coloured(hex(40 * number)).unlit();
    let holes = scene.add_texture(&Texture::checker(2, WHITE, CLEAR).unwrap()).unwrap();
    let wrap = [Wrap::Mirror, Wrap::Repeat];
    let sprite = Material {
        tapestry: Some(holes),
        filter: Filter::Nearest,
        wrap,
        billboard: true,
        ..paint(4).cut_out()
    };
    let things = [
        (Mesh::cube(30.0).inside_out().moved(Vec3::Z * -12.0), paint(1)),
        (Mesh::torus(1.5, 0.4).rotated(Quat::from_rotation_x(1.0)), paint(2)),
        (Mesh::quad(vec2(6.0, 1.0)).inside_out().moved(vec3(0.0, -2.0, 1.0)), paint(3).two_sided()),
        (Mesh::quad(Vec2::splat(3.0)).tiled(Vec2::splat(2.0)).moved(vec3(2.0, 1.5, 0.0)), sprite),
    ];
    let mut nodes = Vec::from(things.map(|(mesh, material)| scene.spawn_mesh(&mesh, material).unwrap()));
    scene.transform_mut(nodes[1]).unwrap().scale.x = -1.3;
    scene.add(&posed(paint(5))).unwrap();
    nodes.push(scene.find("Tube").unwrap());
    let hidden = scene.spawn_mesh(&Mesh::cube(4.0), paint(6)).unwrap();
    scene.hide(hidden).unwrap();

    for lens in [front().lens, Lens::Perspective { fov_y: 0.9, near: 0.1, far: f32::INFINITY }] {
        let camera = Camera::looking(vec3(2.0, 1.0, 8.0), Vec3::ZERO, lens);
        let pixels = picture_by(&mut scene, &camera, Settings { scale: false, ..Settings::default() });
        let (mut right, mut wrong) = ([0; 5], 0);
        for (index, pixel) in pixels.into_iter().enumerate().step_by(7) {
            let at = vec2((index % 96) as f32, (index / 96) as f32) + 0.5;
            let shown = (pixel as usize + 20) / 40 - 1;
            match scene.pick(&camera, at, [96, 96]).unwrap() {
                Some(hit) if hit.node == nodes[shown] => right[shown] += 1,
                _ => wrong += 1,
            }
        }
        // The renderer snaps corners to a grid, so a pixel on an outline may go either way.
        assert!(wrong <= 4 && right.iter().all(|&count| count > 40), "{right:?}, and {wrong} wrong");
    }
}
