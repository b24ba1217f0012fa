use cerium_render::{Alpha, Filter, Influence, Lens, Light, LightKind, Material, MorphTarget, Wrap};
use cerium_scene::glam::{Affine3A, Quat, Vec3, Vec4, vec2, vec3, vec4};
use cerium_scene::{Interpolation, Key, Property, Transform};

use super::*;

const STORED: &str = include_str!("version-2.xml");

#[test]
fn the_stored_file_keeps_its_nodes() {
    let model = load(STORED);
    assert_eq!(family(&model), [("Flag", ""), ("Bone", ""), ("Eye", "Flag"), ("Bone", "Bone"), ("Lamp", "")]);
    let [flag, low, eye, high, lamp] = &model.nodes[..] else { unreachable!() };
    let transform = Transform {
        position: vec3(1.0, 2.0, 3.0),
        rotation: Quat::from_xyzw(0.0, 0.6, 0.0, 0.8),
        scale: vec3(2.0, -3.0, 4.0),
        shear: vec3(0.1, 0.2, 0.3),
    };
    assert_eq!((flag.transform, low.transform), (transform, Transform::IDENTITY));
    assert_eq!((flag.skin, &flag.weights[..]), (Some(0), &[0.25, 0.5][..]));
    assert_eq!(eye.lens, Some(Lens::Perspective { fov_y: 0.8, near: 0.1, far: f32::INFINITY }));
    assert_eq!(high.lens, Some(Lens::Orthographic { half_height: 2.0, near: -1.0, far: 50.0 }));
    let spot = Light::new(LightKind::Spot { inner: 0.2, outer: 0.4 }, 40.0);
    assert_eq!(eye.light, Some(Light { colour: vec3(1.0, 0.5, 0.0), range: 9.0, ..spot }));
    assert_eq!(high.light, Some(Light::new(LightKind::Directional, 1.0)));
    assert_eq!(lamp.light, Some(Light::new(LightKind::Point, 7.0)));

    let scenes: Vec<_> = model.scenes.iter().map(|scene| (&*scene.name, &scene.roots[..])).collect();
    assert_eq!((scenes, model.scene), (vec![("Dark", &[4][..]), ("Day", &[0, 1])], 1));
    assert!(model.omissions.is_empty());
}

#[test]
fn the_stored_file_keeps_its_meshes() {
    let model = load(STORED);
    assert_eq!((model.primitives.len(), model.textures.len(), model.triangles()), (3, 1, 4));
    assert_eq!(model.nodes[2].primitives, model.nodes[3].primitives);
    let shown = |node: usize| &model.primitives[model.nodes[node].primitives.clone()];
    let ([flag], [loose, marks]) = (shown(0), shown(2)) else { panic!("the parts are not where they were") };

    let mesh = &flag.mesh;
    assert_eq!(mesh.triangles, [[0, 1, 2], [0, 2, 3]]);
    assert_eq!((mesh.positions[3], mesh.normals[3], mesh.uvs[1]), (Vec3::Y, Vec3::NEG_Z, vec2(1.0, 1.0)));
    assert_eq!(mesh.colours[3], vec4(0.0, 0.0, 1.0, 0.5));
    assert_eq!((mesh.influences.len(), mesh.influences[3]), (8, Influence { joint: 1, weight: 0.25 }));
    let [wave, nothing] = &mesh.morph_targets[..] else { panic!("it had two morph targets") };
    assert_eq!(
        (wave.positions[2], wave.normals[2], nothing),
        (Vec3::Z * 2.0, Vec3::X, &MorphTarget::default())
    );
    assert_eq!(loose.mesh.triangles, [[0, 1, 2]]);
    assert_eq!(
        (marks.mesh.triangles.len(), &marks.mesh.lines[..], &marks.mesh.points[..]),
        (0, &[[0, 1]][..], &[1][..])
    );

    let cloth = Material {
        colour: vec4(1.0, 0.5, 0.25, 0.75),
        alpha: Alpha::CutOut(0.3),
        filter: Filter::Nearest,
        wrap: [Wrap::Clamp, Wrap::Mirror],
        two_sided: true,
        unlit: true,
        ..Material::default()
    };
    let glass = Material { alpha: Alpha::Blend, ..Material::default() };
    let paints = [flag, loose, marks].map(|part| model.paints[part.paint]).map(|p| (p.material, p.texture));
    assert_eq!(paints, [(cloth, Some(0)), (glass, None), (Material::default(), Some(0))]);
}

#[test]
fn the_stored_file_keeps_its_skin_and_clips() {
    let model = load(STORED);
    let [low, high] = model.skins[0].joints[..] else { panic!("it had two joints") };
    assert_eq!((low.node, low.inverse_bind, high.node), (1, Affine3A::IDENTITY, 3));
    assert_eq!(high.inverse_bind.transform_point3(Vec3::Y), vec3(4.0, 5.0, 7.0));

    let clips: Vec<_> = model.clips.iter().map(|clip| (&*clip.name, clip.duration)).collect();
    assert_eq!(clips, [("Wave", 3.0), ("Hop", 1.5)]);
    let channels = model.clips.iter().flat_map(|clip| &clip.channels);
    let ends: Vec<_> =
        channels.map(|c| (c.node(), c.property(), c.interpolation(), *c.keys().last().unwrap())).collect();
    let cubic = Key { time: 1.0, value: Vec4::X, slopes: [Vec4::X * 3.0, Vec4::X * 5.0] };
    let expected = [
        (3, Property::Rotation, Interpolation::Linear, Key::new(2.0, vec4(0.6, 0.0, 0.0, 0.8))),
        (0, Property::Weight(1), Interpolation::Cubic, cubic),
        (1, Property::Position, Interpolation::Step, Key::new(1.5, Vec4::Y)),
        (1, Property::Scale, Interpolation::Linear, Key::new(0.0, vec4(1.0, 2.0, 3.0, 0.0))),
    ];
    assert_eq!(ends, expected);
}

#[test]
fn a_child_before_its_parent_puts_the_surfaces_depth_first() {
    let model =
        load(STORED.replace(r#"name="Flag""#, r#"name="Flag" id="Flag""#).replacen("NULL", "Lamp", 1));
    assert_eq!(
        family(&model),
        [("Bone", ""), ("Bone", "Bone"), ("Lamp", ""), ("Flag", "Lamp"), ("Eye", "Flag")]
    );
    assert_eq!((model.skins[0].joints[1].node, model.clips[0].channels[1].node()), (1, 3));
}

#[test]
fn each_fault_is_named_with_its_place() {
    for (sound, broken, words) in [
        ("0 2 3<", "0 2 4<", &["Flag", "<triangle> on line 14", "index is 4", "only 4 vertices"][..]),
        ("0 2 3<", "0 2<", &["<triangle>", "5 numbers", "multiple of 3"]),
        ("0 2 3<", "0 2 -3<", &["<triangle>", "\"-3\" is not a whole number"]),
        ("0 2 3<", "0 2 4294967296<", &["<triangle>", "not a whole number"]),
        ("<line>0 1", "<line>0 2", &["<mesh id=\"marks\">", "<part> on line 42", "<line>", "index is 2"]),
        ("<line>0 1</line>\n      <point>1</point>", "", &["<part>", "three for each triangle"]),
        ("size=\"4\"", "size=\"30000000\"", &["Flag", "12 numbers"]),
        ("size=\"4\"", "size=\"40000000\"", &["Flag", "morph targets", "limit"]),
        ("size=\"4\"", "size=\"4000000000\"", &["Flag", "limit"]),
        ("size=\"4\"", "", &["Flag", "12 numbers"]),
        ("1 0</joint>", "2 0</joint>", &["Flag", "uses joint 2", "only 2"]),
        ("1 0</joint>", "</joint>", &["<joint>", "equally many"]),
        ("1 0</weight>", "</weight>", &["<weight>", "6 numbers", "4 times 2"]),
        ("0 0 2  0 0 0<", "0 0 2<", &["Flag", "<morph> on line 17", "9 numbers"]),
        ("0 0.6 0 0.8", "0 0 0 0", &["<rotation>", "length"]),
        ("cutoff=\"0.3\"", "cutoff=\"0,3\"", &["Flag", "<material>", "cutoff", "comma"]),
        ("0.25 0.75\"", "0.25\"", &["<material>", "colour has 3 numbers"]),
        ("nearest", "sharp", &["<material>", "\"sharp\"", "bilinear, nearest"]),
        ("colour=", "color=", &["Flag", "<material> on line 22", "unknown attribute \"color\""]),
        ("<morph/>", "<morf/>", &["Flag", "unknown element \"morf\""]),
        ("fov=\"0.8\"", "fov=\"45\"", &["Eye", "<camera>", "radians"]),
        ("far=\"50\"", "", &["<camera>", "no far attribute"]),
        ("intensity=\"40\"", "intensity=\"NaN\"", &["<light>", "not a finite number"]),
        ("mesh=\"marks\"", "mesh=\"mars\"", &["Eye", "\"mars\" is no mesh's name"]),
        ("skin=\"pole\"", "skin=\"post\"", &["Flag", "\"post\" is no skin's name"]),
        ("skin=\"pole\"", "mesh=\"marks\"", &["Flag", "of its own"]),
        ("<bind surface=\"low\"", "<bind surface=\"Bone\"", &["<skin id=\"pole\">", "no surface's name"]),
        ("id=\"high\"", "id=\"low\"", &["could be", "line 25", "line 30"]),
        ("id=\"low\" parent=\"NULL\"", "id=\"low\" parent=\"high\"", &["Bone", "loop"]),
        ("<time>0 2", "<time>2 0", &["Wave", "<channel surface=\"high\">", "earlier"]),
        ("<before>2 3</before>", "", &["Wave", "cubic"]),
        ("size=\"1\"", "size=\"100000000\"", &["Hop", "keys", "limit"]),
        ("size=\"1\"", "size=\"2\"", &["Hop", "<time>", "1 numbers"]),
        ("morph=\"1\"", "morph=\"70000\"", &["Wave", "limit"]),
        ("name=\"Dark\"", "shown=\"true\"", &["Day", "only one"]),
    ] {
        assert!(STORED.contains(sound), "{sound}");
        assert_refused(STORED.replacen(sound, broken, 1), words);
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for end in 0..STORED.trim_end().len() {
        assert_refused(&STORED[..end], &[]);
    }
    assert_refused(&STORED[..STORED.find("0.75 0.25").unwrap()], &["Flag", "<weight>", "the file ends"]);
}

#[test]
fn no_damage_causes_a_panic() {
    assert_survives_damage(STORED.as_bytes());
}

#[test]
fn the_example_in_the_manual_loads() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/xml.md")).unwrap();
    let model = load(manual.split("```xml").nth(2).unwrap().split("```").next().unwrap());
    assert_eq!((model.triangles(), model.primitives.len(), model.clips[0].duration), (4, 1, 2.0));
}
