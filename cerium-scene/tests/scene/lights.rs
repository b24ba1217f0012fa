//! A scene's own lights, and a model's exposure.

use cerium_render::{Light, LightKind};

use super::*;

/// What a white surface shows under this much light, over the ambient.
fn shown(light: f32) -> u32 {
    (255.0 * (1.055 * (light + 0.05).min(1.0).powf(1.0 / 2.4) - 0.055)).round() as u32
}

/// Small enough that its light is the same all over, about the middle pixel.
fn speck() -> Mesh {
    let middle = vec3(1.0, -1.0, 0.0) / 24.0;
    Mesh {
        positions: triangle().positions.iter().map(|corner| middle + corner * 0.01).collect(),
        ..triangle()
    }
}

fn under(lights: &[(Light, Transform)]) -> u32 {
    let mut scene = scene();
    let shape = scene.add_shape(&speck(), Material::default()).unwrap();
    scene.spawn(Node::showing(shape)).unwrap();
    let rig = scene.spawn(Node::default()).unwrap();
    for &(light, transform) in lights {
        scene.spawn(Node { light: Some(light), transform, ..Node::default() }.under(rig)).unwrap();
    }
    picture(&mut scene);
    // The lights must follow their parent to the speck.
    scene.transform_mut(rig).unwrap().position = vec3(1.0, -1.0, 0.0) / 24.0;
    picture(&mut scene)[MIDDLE]
}

#[test]
fn each_kind_of_light_falls_off_as_gltf_says() {
    let (above, tilt) = (Transform::at(Vec3::Z * 2.0), Quat::from_rotation_x);
    let (sun, bulb) = (Light::new(LightKind::Directional, 0.6), Light::new(LightKind::Point, 2.0));
    let spot = Light { kind: LightKind::Spot { inner: 0.2, outer: 0.6 }, ..bulb };
    let in_cone = (0.4_f32.cos() - 0.6_f32.cos()) / (0.2_f32.cos() - 0.6_f32.cos());
    for (light, transform, expected) in [
        (sun, above, 0.6),
        (sun, above.rotated(tilt(PI / 3.0)).scaled(7.0), 0.3),
        (sun, above.rotated(tilt(PI)), 0.0),
        (bulb, above, 0.5),
        (bulb, Transform::at(vec3(0.0, 3.0, 4.0)), 2.0 / 25.0 * 0.8),
        (bulb, Transform::at(Vec3::Z * 0.5), 1.0),
        (Light { range: 3.0, ..bulb }, above, 0.5 * (1.0 - 16.0 / 81.0)),
        (Light { range: 1.9, ..bulb }, above, 0.0),
        (spot, above.rotated(tilt(0.1)), 0.5),
        (spot, above.rotated(tilt(0.4)), 0.5 * in_cone * in_cone),
        (spot, above.rotated(tilt(0.7)), 0.0),
    ] {
        let pixel = under(&[(light, transform)]);
        assert!(distance(pixel, shown(expected) * 0x010101) <= 1, "{light:?}, {transform:?}: {pixel:06x}");
    }
    let pixel = under(&[
        (Light { colour: Vec3::X, ..sun }, above),
        (Light { colour: vec3(0.5, 1.0, 0.0), ..bulb }, above),
    ]);
    assert!(distance(pixel, shown(0.85) << 16 | shown(0.5) << 8 | shown(0.0)) <= 1, "{pixel:06x}");
}

#[test]
fn a_model_gets_blenders_exposure_or_the_nearest_that_suits_it() {
    let watt = 683.0 * PI;
    for (lux, expected) in [(0.8 * watt, 0.8), (0.6 * watt, 0.6), (1.0, 0.5), (1e-3, 0.5), (1e5, 1.0)] {
        let lamp = ModelNode {
            light: Some(Light::new(LightKind::Point, lux * 25.0)),
            transform: Transform::at(Vec3::Z * 5.0),
            ..ModelNode::default()
        };
        let mut scene = scene();
        let model = Model {
            nodes: vec![ModelNode { primitives: 0..1, ..ModelNode::default() }, lamp],
            primitives: vec![Primitive { mesh: speck(), paint: 0 }],
            paints: vec![Paint::default()],
            ..Model::default()
        };
        scene.add(&model).unwrap();
        assert!(distance(picture(&mut scene)[MIDDLE], shown(expected) * 0x010101) <= 1, "{lux} lux");
    }
}

#[test]
fn a_lamp_leaves_a_pool_of_light_on_a_floor_of_one_triangle() {
    let floor =
        Mesh { positions: triangle().positions.iter().map(|corner| corner * 40.0).collect(), ..triangle() };
    let candela = 0.8 * 683.0 * PI * 4.0;
    for (kind, rim) in [(LightKind::Point, 99.0), (LightKind::Spot { inner: 0.78, outer: 0.79 }, 2.0)] {
        let light = Some(Light::new(kind, candela));
        let lamp = ModelNode { light, transform: Transform::at(Vec3::Z * 2.0), ..ModelNode::default() };
        let model = Model {
            nodes: vec![ModelNode { primitives: 0..1, ..ModelNode::default() }, lamp],
            primitives: vec![Primitive { mesh: floor.clone(), paint: 0 }],
            paints: vec![Paint::default()],
            ..Model::default()
        };
        let mut scene = scene();
        scene.add(&model).unwrap();
        for (index, pixel) in picture(&mut scene).into_iter().enumerate() {
            let out = vec3((index % 96) as f32 - 47.5, (index / 96) as f32 - 47.5, 0.0).length() / 12.0;
            let light = if out < rim { 0.8 * (1.0 + out * out / 4.0).powf(-1.5) } else { 0.0 };
            let is_right = distance(pixel, shown(light) * 0x010101) <= 3;
            assert!(is_right || (out - rim).abs() < 0.3 && pixel != 0, "{kind:?}, {out}: {pixel:06x}");
        }
    }
}

#[test]
fn the_most_lights_shine_and_one_more_is_refused() {
    let dim = (Light::new(LightKind::Directional, 0.5 / limits::LIGHTS as f32), Transform::IDENTITY);
    assert!(distance(under(&vec![dim; limits::LIGHTS]), shown(0.5) * 0x010101) <= 1);
    let mut scene = scene();
    let mut add = || scene.spawn(Node { light: Some(dim.0), ..Node::default() });
    assert_eq!((0..2000).position(|_| add().is_err()), Some(limits::LIGHTS));
}
