use cerium_render::{Alpha, Filter, Lens, Light, LightKind, Wrap};
use cerium_scene::glam::{Vec3, vec2, vec3, vec4};
use cerium_scene::{Interpolation, Property};
use serde_json::{Value, json};

use super::*;

/// A square's four positions and texture coordinates, interleaved; its six indices; two times.
fn buffer() -> Vec<u8> {
    let corners: [[f32; 5]; 4] =
        [[0., 0., 0., 0., 1.], [2., 0., 0., 1., 1.], [2., 2., 0., 1., 0.], [0., 2., 0., 0., 0.]];
    let (indices, times): ([u16; 6], [f32; 2]) = ([0, 1, 2, 0, 2, 3], [0.0, 1.5]);
    [bytemuck::bytes_of(&corners), bytemuck::bytes_of(&indices), bytemuck::bytes_of(&times)].concat()
}

fn data_uri(base64: &str) -> String {
    format!("data:application/octet-stream;base64,{base64}")
}

fn sample() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [2, 1] }],
        "nodes": [
            { "name": "child", "mesh": 0, "matrix": [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, -1, 0, 5, 6, 7, 1] },
            { "name": "eye", "camera": 0 },
            { "name": "parent", "mesh": 0, "children": [0], "translation": [1, 2, 3] },
            { "name": "in no scene", "mesh": 0 },
        ],
        "cameras": [{ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.5 } }],
        "meshes": [{ "name": "square", "primitives": [
            { "attributes": { "POSITION": 0, "TEXCOORD_0": 1, "_CUSTOM": 0 }, "indices": 2, "material": 0 },
        ] }],
        "materials": [{
            "pbrMetallicRoughness": { "baseColorFactor": [1, 0.5, 0.25, 1], "baseColorTexture": { "index": 0 } },
            "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
            "extensions": { "KHR_materials_unlit": {} },
        }],
        "textures": [{ "source": 1, "sampler": 0 }],
        "samplers": [{ "magFilter": 9728, "wrapS": 33071, "wrapT": 33648 }],
        "images": [{ "uri": "unused.png" }, { "uri": data_uri(&png(3)) }],
        "animations": [{
            "samplers": [{ "input": 3, "output": 4 }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
        }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2" },
            { "bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR" },
            { "bufferView": 1, "byteOffset": 12, "componentType": 5126, "count": 2, "type": "SCALAR" },
            { "bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3" },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 80, "byteStride": 20 },
            { "buffer": 0, "byteOffset": 80, "byteLength": 20 },
        ],
        "buffers": [{ "byteLength": 100, "uri": data_uri(&BASE64_STANDARD.encode(buffer())) }],
    })
}

/// The sample with values set at JSON pointers. Null removes a field.
fn changed(changes: &[(&str, Value)]) -> String {
    edited(sample(), changes)
}

fn edited(mut file: Value, changes: &[(&str, Value)]) -> String {
    for (pointer, value) in changes {
        let (owner, field) = pointer.rsplit_once('/').unwrap();
        let owner = file.pointer_mut(owner).unwrap().as_object_mut().unwrap();
        match value {
            Value::Null => owner.remove(field),
            _ => owner.insert(field.into(), value.clone()),
        };
    }
    file.to_string()
}

fn glb() -> Vec<u8> {
    let chunk = |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
    let mut json = changed(&[("/buffers/0/uri", Value::Null)]).into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let chunks = [chunk(b"JSON", &json), chunk(b"BIN\0", &buffer())].concat();
    [&b"glTF\x02\0\0\0"[..], &(12 + chunks.len() as u32).to_le_bytes(), &chunks].concat()
}

#[track_caller]
fn assert_is_sample(model: &Model) {
    assert_eq!(family(model), [("parent", ""), ("child", "parent"), ("eye", "")]);
    assert_eq!(model.nodes[0].transform.position, vec3(1.0, 2.0, 3.0));
    assert_eq!(model.nodes[1].transform.matrix().transform_point3(Vec3::ONE), vec3(7.0, 7.0, 6.0));
    assert_eq!(model.nodes[2].lens, Some(Lens::Perspective { fov_y: 1.0, near: 0.5, far: f32::INFINITY }));
    assert_eq!((model.primitives.len(), model.triangles(), widths(model)), (1, 4, vec![Some(3)]));

    let (mesh, material) = (&model.primitives[0].mesh, model.paints[0].material);
    assert_eq!(mesh.triangles, [[0, 1, 2], [0, 2, 3]]);
    assert_eq!((mesh.positions[2], mesh.uvs[2]), (vec3(2.0, 2.0, 0.0), vec2(1.0, 0.0)));
    assert_eq!((material.colour, material.alpha), (vec4(1.0, 0.5, 0.25, 1.0), Alpha::CutOut(0.25)));
    assert_eq!((material.filter, material.wrap), (Filter::Nearest, [Wrap::Clamp, Wrap::Mirror]));
    assert!(material.two_sided && material.unlit && model.omissions.is_empty());

    let (clip, channel) = (&model.clips[0], &model.clips[0].channels[0]);
    assert_eq!((clip.duration, channel.node(), channel.keys()[1].value.x), (1.5, 1, 2.0));
}

#[test]
fn text_and_binary_give_the_same_model() {
    assert_is_sample(&load(sample().to_string()));
    assert_is_sample(&load(format!("\u{feff}\r\n{:#}", sample())));
    assert_is_sample(&load(glb()));
}

#[test]
fn an_integer_may_have_a_point() {
    assert_is_sample(&load(changed(&[("/nodes/0/mesh", json!(0.0)), ("/accessors/2/count", json!(6.0))])));
    assert_refused(changed(&[("/accessors/2/count", json!(6.5))]), &["accessors[2].count", "6.5"]);
}

#[test]
fn files_beside_the_model_are_found_by_escaped_names() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("a.gltf");
    std::fs::write(&model, changed(&[("/buffers/0/uri", json!("data\\Stra%C3%9Fe%201.bin"))])).unwrap();
    let message = Model::load(&model).err().unwrap().to_string();
    assert!(message.contains("a.gltf: buffers[0]: ") && message.contains("Straße 1.bin"), "{message}");

    std::fs::create_dir(folder.path().join("data")).unwrap();
    std::fs::write(folder.path().join("data/Straße 1.bin"), buffer()).unwrap();
    assert_is_sample(&Model::load(&model).unwrap());
}

#[test]
fn empty_scenes_and_channels_without_nodes_are_allowed() {
    let channels =
        json!([sample()["animations"][0]["channels"][0], { "sampler": 0, "target": { "path": "pointer" } }]);
    let scenes = json!([{}, { "nodes": [2, 1] }]);
    assert_is_sample(&load(changed(&[
        ("/scenes", scenes),
        ("/scene", json!(1)),
        ("/animations/0/channels", channels),
    ])));
}

#[test]
fn every_mode_joins_its_corners_and_keeps_its_faces_forward() {
    let mode = |mode: u32| {
        load(changed(&[
            ("/meshes/0/primitives/0/mode", json!(mode)),
            ("/meshes/0/primitives/0/indices", Value::Null),
        ]))
    };
    assert_eq!(mode(5).primitives[0].mesh.triangles, [[0, 1, 2], [1, 3, 2]]);
    assert_eq!(mode(6).primitives[0].mesh.triangles, [[1, 2, 0], [2, 3, 0]]);
    assert_eq!(mode(0).primitives[0].mesh.points, [0, 1, 2, 3]);
    assert_eq!(mode(1).primitives[0].mesh.lines, [[0, 1], [2, 3]]);
    assert_eq!(mode(2).primitives[0].mesh.lines, [[0, 1], [1, 2], [2, 3], [3, 0]]);
    assert_eq!(mode(3).primitives[0].mesh.lines, [[0, 1], [1, 2], [2, 3]]);
    assert_eq!(mode(3).triangles(), 0);
}

#[test]
fn a_primitive_takes_only_its_own_share_of_a_long_list() {
    let model = load(changed(&[("/accessors/2/byteOffset", json!(6)), ("/accessors/2/count", json!(3))]));
    let mesh = &model.primitives[0].mesh;
    assert_eq!(mesh.triangles, [[0, 1, 2]]);
    assert_eq!(mesh.positions, [Vec3::ZERO, vec3(2.0, 2.0, 0.0), vec3(0.0, 2.0, 0.0)]);
}

#[test]
fn sparse_and_quantised_rows_are_read() {
    // Row 3 of an accessor of zeros becomes the second corner.
    let sparse = json!({ "count": 1, "indices": { "bufferView": 1, "byteOffset": 10, "componentType": 5123 },
                         "values": { "bufferView": 0, "byteOffset": 20 } });
    let model = load(changed(&[("/accessors/0/bufferView", Value::Null), ("/accessors/0/sparse", sparse)]));
    assert_eq!(model.primitives[0].mesh.positions, [Vec3::ZERO, Vec3::ZERO, Vec3::ZERO, vec3(2.0, 0.0, 0.0)]);

    // The first bytes of the indices, 0 0 1, as a colour without alpha.
    let mut file = sample();
    file["accessors"][1] =
        json!({ "bufferView": 1, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3" });
    file["meshes"][0]["primitives"][0]["attributes"] = json!({ "POSITION": 0, "COLOR_0": 1 });
    assert_eq!(load(file.to_string()).primitives[0].mesh.colours[0], vec4(0.0, 0.0, 1.0 / 255.0, 1.0));
}

#[test]
fn a_texture_transform_moves_the_coordinates() {
    let change = json!({ "offset": [10, 20], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 3] });
    let info = json!({ "index": 0, "extensions": { "KHR_texture_transform": change } });
    let model = load(changed(&[("/materials/0/pbrMetallicRoughness/baseColorTexture", info)]));
    assert!(model.primitives[0].mesh.uvs[1].abs_diff_eq(vec2(13.0, 18.0), 1e-5));
}

#[test]
fn a_rounded_quaternion_is_taken_as_it_stands() {
    let model = load(changed(&[("/nodes/2/rotation", json!([-0.3, 0, 0, 0.9]))]));
    let up = model.nodes[0].transform.matrix().transform_vector3(Vec3::Y);
    assert!(up.abs_diff_eq(vec3(0.0, 0.82, -0.54), 1e-6), "{up}");
}

#[test]
fn equal_images_are_held_once() {
    let mut file = sample();
    let paint = |index: u32| json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": index } } });
    let primitive =
        |material: u32| json!({ "attributes": { "POSITION": 0 }, "indices": 2, "material": material });
    file["images"] = json!([3, 5, 3].map(|width| json!({ "uri": data_uri(&png(width)) })));
    file["textures"] = json!([2, 1, 0].map(|source| json!({ "source": source })));
    file["materials"] = json!([0, 1, 2].map(paint));
    file["meshes"][0]["primitives"] = json!([1, 0, 2].map(primitive));
    let model = load(file.to_string());
    assert_eq!((model.textures.len(), widths(&model)), (2, vec![Some(5), Some(3), Some(3)]));
}

#[test]
fn each_fault_is_named_with_its_place() {
    let not_a_number = data_uri(&BASE64_STANDARD.encode([&f32::NAN.to_le_bytes(), &buffer()[4..]].concat()));
    for (pointer, value, words) in [
        (
            "/accessors/0/count",
            json!(3),
            &["meshes[0] \"square\": primitives[0]", "an index is 3", "3 vertices"][..],
        ),
        ("/accessors/0/count", json!(5), &["POSITION", "accessors[0]", "past the end of bufferViews[0]"]),
        ("/accessors/0/count", json!(u64::MAX), &["accessors[0]", "limit"]),
        ("/accessors/0/type", json!("MAT4"), &["POSITION", "Mat4", "Vec3"]),
        ("/accessors/0/componentType", json!(1), &["accessors[0]", "componentType"]),
        ("/accessors/1/count", json!(3), &["TEXCOORD", "3 rows"]),
        ("/accessors/2/count", json!(4), &["4 corners"]),
        ("/accessors/2/count", json!(3_000_000_000_u64), &["triangles", "limit"]),
        ("/accessors/2/componentType", json!(5122), &["indices", "unsigned"]),
        ("/accessors/4/count", json!(3), &["animations[0]: channels[0]", "2 values"]),
        ("/accessors/3/count", json!(3), &["animations[0]", "input", "accessors[3]"]),
        ("/bufferViews/0/byteStride", json!(4), &["byteStride"]),
        ("/bufferViews/1/byteOffset", json!(u64::MAX), &["bufferViews[1]", "past the end of buffers[0]"]),
        ("/buffers/0/byteLength", json!(999), &["buffers[0]", "cut short"]),
        ("/buffers/0/uri", json!(not_a_number), &["POSITION", "row 0", "not finite"]),
        ("/buffers/0/uri", json!("https://example.invalid/a.bin"), &["buffers[0]", "not a relative path"]),
        ("/buffers/0/uri", json!("a.bin"), &["buffers[0]", "in memory"]),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(99), &["accessors[99] does not exist"]),
        ("/meshes/0/primitives/0/material", json!(9), &["primitives[0]", "materials[9] does not exist"]),
        ("/textures/0/source", json!(9), &["materials[0]", "textures[0]", "images[9] does not exist"]),
        ("/textures/0/source", Value::Null, &["textures[0]", "no source"]),
        ("/images/1/uri", json!(data_uri("AAAA")), &["images[1]", "not PNG"]),
        ("/nodes/0/children", json!([2]), &["nodes[0] \"child\"", "loop"]),
        ("/nodes/1/children", json!([0]), &["nodes[0]", "child of both"]),
        ("/nodes/1/children", json!([9]), &["nodes[1]", "nodes[9] does not exist"]),
        ("/nodes/2/scale", json!([1e99, 1, 1]), &["nodes[2]", "not finite"]),
        ("/nodes/2/rotation", json!([0, 0, 0, 0]), &["nodes[2]", "not a rotation"]),
        ("/nodes/2/translation", json!("1,2,3"), &["not glTF", "nodes[2].translation"]),
        ("/scenes/0/nodes", json!([2, 2]), &["nodes[2]", "twice"]),
        ("/scene", json!(4), &["scenes[4] does not exist"]),
        ("/cameras/0/perspective/znear", json!(0), &["cameras[0]", "znear"]),
        ("/animations/0/channels/0/target/node", json!(9), &["channels[0]", "nodes[9] does not exist"]),
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), &["KHR_draco_mesh_compression"]),
        ("/asset/version", json!("1.0"), &["glTF 1.0"]),
    ] {
        assert_refused(changed(&[(pointer, value)]), words);
    }
    assert_refused(&sample().to_string()[..200], &["cut short"]);
    assert_refused(&glb()[..200], &["cut short", "it has 200"]);
    assert_refused(b"glTF\x02\0\0\0\0\0\0\0", &["header gives 0 bytes"]);
}

/// The sample with a skin on "child", whose second joint is in no scene, two morph targets, a cubic clip for
/// their weights, and a spot light.
fn rigged() -> Value {
    let mut file = sample();
    let joints: [[u8; 4]; 4] = [[0, 1, 0, 0], [1, 0, 0, 0], [1, 9, 9, 9], [0, 0, 0, 0]];
    let weights: [[u8; 4]; 4] = [[51, 204, 0, 0], [255, 0, 0, 0], [255, 0, 0, 0], [0, 0, 0, 0]];
    let numbers: [f32; 32] = std::array::from_fn(|index| index as f32);
    let bytes = [joints.as_flattened(), weights.as_flattened(), bytemuck::bytes_of(&numbers)].concat();
    let mut add = |list: &str, entry: Value| file[list].as_array_mut().unwrap().push(entry);
    add("buffers", json!({ "byteLength": 160, "uri": data_uri(&BASE64_STANDARD.encode(bytes)) }));
    add("bufferViews", json!({ "buffer": 1, "byteLength": 160 }));
    for (offset, component, count, kind) in
        [(0, 5121, 4, "VEC4"), (16, 5121, 4, "VEC4"), (32, 5126, 2, "MAT4"), (32, 5126, 12, "SCALAR")]
    {
        add(
            "accessors",
            json!({ "bufferView": 2, "byteOffset": offset, "componentType": component,
                                 "count": count, "type": kind, "normalized": offset == 16 }),
        );
    }
    add(
        "animations",
        json!({
            "name": "Smile",
            "samplers": [{ "input": 3, "output": 8, "interpolation": "CUBICSPLINE" }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "weights" } }],
        }),
    );
    let light =
        json!({ "type": "spot", "color": [1, 0.5, 0], "intensity": 20, "spot": { "outerConeAngle": 0.5 } });
    let changes = [
        ("/meshes/0/primitives/0/attributes/JOINTS_0", json!(5)),
        ("/meshes/0/primitives/0/attributes/WEIGHTS_0", json!(6)),
        ("/meshes/0/primitives/0/targets", json!([{ "POSITION": 0 }, {}])),
        ("/meshes/0/weights", json!([0.5, 0.0])),
        ("/nodes/0/weights", json!([0.0, 1.0])),
        ("/nodes/0/skin", json!(0)),
        ("/skins", json!([{ "joints": [2, 3], "inverseBindMatrices": 7 }])),
        ("/nodes/1/extensions", json!({ "KHR_lights_punctual": { "light": 0 } })),
        ("/extensions", json!({ "KHR_lights_punctual": { "lights": [light] } })),
        ("/extensionsRequired", json!(["KHR_lights_punctual"])),
    ];
    serde_json::from_str(&edited(file, &changes)).unwrap()
}

#[test]
fn skins_morph_targets_and_lights_are_read() {
    let model = load(rigged().to_string());
    let (mesh, joints) = (&model.primitives[0].mesh, &model.skins[0].joints);
    assert_eq!(Vec::from_iter(mesh.pulls(0).map(|pull| (pull.joint, pull.weight))), [(0, 0.2), (1, 0.8)]);
    assert_eq!((model.nodes[1].skin, mesh.joints(), model.triangles()), (Some(0), 2, 4));
    assert_eq!((joints[0].node, model.nodes[joints[1].node].name.as_str()), (0, "in no scene"));
    assert_eq!(joints[1].inverse_bind.translation, vec3(28.0, 29.0, 30.0).into());

    assert_eq!((&mesh.morph_targets[0].positions, mesh.morph_targets.len()), (&mesh.positions, 2));
    assert_eq!([&model.nodes[0].weights, &model.nodes[1].weights], [&[0.5, 0.0], &[0.0, 1.0]]);
    let (clip, second) = (&model.clips[1], &model.clips[1].channels[1]);
    assert_eq!(
        (clip.name.as_str(), second.property(), second.interpolation()),
        ("Smile", Property::Weight(1), Interpolation::Cubic)
    );
    let key = second.keys()[1];
    assert_eq!([key.slopes[0].x, key.value.x, key.slopes[1].x], [7.0, 9.0, 11.0]);

    let spot = Light::new(LightKind::Spot { inner: 0.0, outer: 0.5 }, 20.0);
    assert_eq!(model.nodes[2].light, Some(Light { colour: vec3(1.0, 0.5, 0.0), ..spot }));
}

#[test]
fn a_second_set_of_joints_or_of_texture_coordinates_is_read() {
    let model = load(edited(
        rigged(),
        &[
            ("/meshes/0/primitives/0/attributes/JOINTS_1", json!(5)),
            ("/meshes/0/primitives/0/attributes/WEIGHTS_1", json!(6)),
            ("/meshes/0/primitives/0/attributes/TEXCOORD_0", json!(99)),
            ("/meshes/0/primitives/0/attributes/TEXCOORD_1", json!(1)),
            ("/materials/0/pbrMetallicRoughness/baseColorTexture/texCoord", json!(1)),
        ],
    ));
    let mesh = &model.primitives[0].mesh;
    assert_eq!(Vec::from_iter(mesh.pulls(0).map(|pull| pull.weight)), [0.1, 0.4, 0.1, 0.4]);
    assert_eq!(mesh.uvs[2], vec2(1.0, 0.0));
}

#[test]
fn every_scene_is_held_and_the_default_one_shows() {
    let scenes = json!([{ "name": "Alone", "nodes": [3, 1] }, { "name": "Family", "nodes": [2, 1] }]);
    let mut model = load(changed(&[("/scenes", scenes), ("/scene", json!(1))]));
    assert_eq!((model.shown(), model.triangles()), (vec![true, true, true, false], 4));
    model.scene = model.scenes.iter().position(|scene| scene.name == "Alone").unwrap();
    assert_eq!((model.shown(), model.triangles()), (vec![false, false, true, true], 2));
}

#[test]
fn a_diffuse_colour_or_a_glow_may_stand_for_the_base_colour() {
    let look = |material: Value| {
        let paint = load(changed(&[("/materials", json!([material]))])).paints[0];
        (paint.material.colour.truncate(), paint.texture.is_some(), paint.material.unlit)
    };
    let (texture, black) = (json!({ "index": 0 }), json!({ "baseColorFactor": [0, 0, 0, 1] }));
    let older = json!({ "diffuseFactor": [0, 1, 0, 1], "diffuseTexture": texture });
    assert_eq!(
        look(json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": older } })),
        (Vec3::Y, true, false)
    );
    let glowing =
        json!({ "pbrMetallicRoughness": black, "emissiveFactor": [1, 0, 0], "emissiveTexture": texture });
    assert_eq!(look(glowing), (Vec3::X, true, true));
    assert_eq!(look(json!({ "emissiveFactor": [0, 0, 1] })), (Vec3::Z, false, true));
    assert_eq!(
        look(json!({ "emissiveFactor": [1, 1, 1], "emissiveTexture": texture })),
        (Vec3::ONE, false, false)
    );
}

#[test]
fn each_fault_in_a_rig_or_a_light_is_named_with_its_place() {
    let zeros = |count: u64| json!({ "componentType": 5126, "count": count, "type": "VEC3" });
    let light = "/extensions/KHR_lights_punctual/lights/0";
    for (pointer, value, words) in [
        ("/skins/0/joints", json!([2]), &["nodes[0] \"child\"", "joint 1", "only 1"][..]),
        ("/skins/0/joints", json!([2, 9]), &["skins[0]", "nodes[9] does not exist"]),
        ("/skins/0/joints", json!([0, 1, 2]), &["skins[0]", "inverseBindMatrices", "3 joints"]),
        ("/nodes/0/skin", json!(4), &["nodes[0]", "skins[4] does not exist"]),
        ("/accessors/5/normalized", json!(true), &["primitives[0]", "JOINTS_0", "not the numbers"]),
        ("/accessors/6/count", json!(3), &["WEIGHTS_0", "3 rows"]),
        ("/meshes/0/primitives/0/attributes/WEIGHTS_0", Value::Null, &["no WEIGHTS_0"]),
        ("/meshes/0/primitives/0/targets/0/NORMAL", json!(4), &["targets[0]: NORMAL", "2 rows"]),
        ("/meshes/0/primitives/0/targets", json!(vec![json!({}); 5000]), &["morph targets", "limit"]),
        ("/meshes/0/weights", json!([1e99, 0]), &["nodes[2]", "not finite"]),
        ("/accessors/8/count", json!(6), &["animations[1] \"Smile\"", "12 values"]),
        (
            "/nodes/1/extensions/KHR_lights_punctual/light",
            json!(3),
            &["nodes[1]", "lights[3] does not exist"],
        ),
        (&format!("{light}/intensity"), json!(-1), &["lights[0]", "negative"]),
        (&format!("{light}/type"), json!("area"), &["lights[0]", "type"]),
        (&format!("{light}/spot/innerConeAngle"), json!(1), &["lights[0]", "innerConeAngle"]),
    ] {
        assert_refused(edited(rigged(), &[(pointer, value)]), words);
    }
    let mut file = sample();
    file["accessors"][0] = zeros(300_000_000);
    assert_refused(file.to_string(), &["accessors[0]", "without a bufferView", "limit"]);
    let odd = [("/meshes/0/primitives/0/mode", json!(1)), ("/accessors/2/count", json!(5))];
    assert_refused(changed(&odd), &["primitives[0]", "5 ends"]);
}

#[test]
fn a_number_that_json_forbids_is_named_with_its_place() {
    let with = |good: &str, bad: &str| sample().to_string().replace(good, bad);
    assert_refused(with("[1,2,3]", "[1,NaN,3]"), &["nodes[2].translation[1]", "NaN"]);
    assert_refused(with("[1,2,3]", "[1,-Infinity,3]"), &["nodes[2].translation[1]", "finite"]);
    assert_refused(with("[1,2,3]", "[1,5, 2,0, 3,0]"), &["nodes[2].translation", "decimal comma"]);
    assert_refused(with(":0.5}", ":0,5}"), &["cameras[0].perspective", "decimal comma"]);
}

#[test]
fn no_damage_causes_a_panic() {
    assert_survives_damage(sample().to_string().as_bytes());
    assert_survives_damage(&glb());
    assert_survives_damage(rigged().to_string().as_bytes());
}
