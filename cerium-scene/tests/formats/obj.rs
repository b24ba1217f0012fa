//! OBJ and MTL, as exporters write them and as they arrive.

use std::f32::consts::TAU;
use std::fmt::Write;

use cerium_render::{Alpha, Mesh, Wrap};
use cerium_scene::glam::{Quat, Vec3, Vec4, vec2, vec3, vec4};
use cerium_scene::{Model, Result};
use image::{GrayImage, RgbImage, RgbaImage};

use crate::images::encoded;
use crate::{assert_refused, assert_survives_damage, family, load, widths};

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 0.75\nvt 0 1\nvn 0 0 1\n";

fn mesh(file: impl AsRef<[u8]>) -> Mesh {
    let mut model = load(file);
    assert_eq!(model.primitives.len(), 1);
    model.primitives.remove(0).mesh
}

fn corners(mesh: &Mesh) -> Vec<[Vec3; 3]> {
    mesh.triangles.iter().map(|triangle| triangle.map(|vertex| mesh.positions[vertex as usize])).collect()
}

/// Loads the first of these files, from a folder that holds them all.
fn load_among(files: &[(&str, &[u8])]) -> Result<Model> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, bytes)).unwrap();
    }
    Model::load(folder.path().join(files[0].0))
}

/// The square in the material that `lines` describe.
fn painted(lines: &str, others: &[(&str, &[u8])]) -> Result<Model> {
    let obj = format!("mtllib a.mtl\n{SQUARE}usemtl Material #25\nf 1/1 2/2 3/3 4/4\n");
    let mtl = format!("newmtl Material #2\nKd 0 0 0\nnewmtl Material #25\n{lines}\n");
    load_among(&[&[("a.obj", obj.as_bytes()), ("a.mtl", mtl.as_bytes())], others].concat())
}

fn png(width: u32) -> Vec<u8> {
    encoded(RgbImage::new(width, 2), "png")
}

#[test]
fn a_quad_becomes_two_triangles_with_v_flipped() {
    let mesh = mesh(format!("{SQUARE}f 1/1/1 2/2/1 3/3/1 4/4/1"));
    assert_eq!(mesh.positions, [Vec3::ZERO, Vec3::X, vec3(1.0, 1.0, 0.0), Vec3::Y]);
    assert_eq!(mesh.uvs, [vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.25), vec2(0.0, 0.0)]);
    assert_eq!((mesh.normals, mesh.triangles), (vec![Vec3::Z; 4], vec![[0, 1, 2], [0, 2, 3]]));
}

#[test]
fn every_way_of_saving_gives_the_same_mesh() {
    let clean = format!("{SQUARE}f 1/1/1 2/2/1 3/3/1 4/4/1\n");
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(bytes).collect();
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " # note\n\n  ").replace(' ', " \t"),
        clean.replace(' ', " \\\r\n"),
        clean.replace("v 1 0 0", "v +1. 0e3 .0 1.0").replace("vt 1 0\n", "vt 1\n"),
        clean.to_uppercase(),
        format!("\u{feff}{clean}\x1a"),
        format!("# from C:\\models\\\n{clean}"),
        format!("f 1/1/1 2/2/1 3/3/1 4/4/1\n{SQUARE}"),
        format!("{SQUARE}f -4/-4/-1 -3/-3/-1 -2/-2/-1 -1/-1/-1\nv 9 9 9\n"),
    ];
    let shift_jis = [b"o \x97\xa7\x95\xfb\x91\xcc\n", clean.as_bytes()].concat();
    let others = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), shift_jis];
    for file in texts.map(String::into_bytes).into_iter().chain(others) {
        assert_eq!(mesh(&file), mesh(&clean), "{}", file.escape_ascii());
    }
}

#[test]
fn any_polygon_is_covered_exactly_by_triangles_that_face_its_way() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..2000 {
        let count = random.usize(4..14);
        let turn = Quat::from_array([(); 4].map(|()| random.f32() - 0.5)).normalize();
        let spoke = |step| {
            let angle = (step as f32 + 0.9 * random.f32()) / count as f32 * TAU;
            turn * Quat::from_rotation_z(angle) * Vec3::X * (0.1 + random.f32())
        };
        let star: Vec<Vec3> = (0..count).map(spoke).collect();
        let mut file: String = star.iter().map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).collect();
        file += &(1..=count).fold("f".to_owned(), |face, corner| format!("{face} {corner}"));

        let area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).dot(turn * Vec3::Z);
        let whole: f32 = (0..count).map(|i| area([Vec3::ZERO, star[i], star[(i + 1) % count]])).sum();
        let parts: Vec<f32> = corners(&mesh(&file)).into_iter().map(area).collect();
        assert_eq!(parts.len(), count - 2, "{file}");
        assert!(parts.iter().all(|&part| part > -1e-5), "{file}");
        assert!((parts.iter().sum::<f32>() - whole).abs() < 1e-4, "{file}");
    }
}

#[test]
fn indices_and_state_carry_across_the_pieces_of_a_large_file() {
    let mut file = String::from("o Strip\n");
    for x in 0..40_000 {
        let colour = if x == 30_000 { " 1 0 0" } else { "" };
        let face = if x % 2 == 0 { "-3 -2 \\\n-1".into() } else { format!("{} -2 -1", 3 * x + 1) };
        writeln!(file, "v {x} 0 0{colour}\nv {x} 1 0\nv {x} 0 1\nf {face}").unwrap();
    }
    assert_eq!(family(&load(&file)), [("Strip", "")]);
    let mesh = mesh(&file);
    let expected = (0..40_000).map(|x| [Vec3::ZERO, Vec3::Y, Vec3::Z].map(|p| p + Vec3::X * x as f32));
    assert!(corners(&mesh).into_iter().eq(expected));
    assert_eq!(mesh.colours.iter().position(|&colour| colour != Vec4::ONE), Some(90_000));
    assert_refused(file + "f 1 2 120001\n", &["Strip", "line 180002", "only 120000 vertices"]);
}

#[test]
fn missing_normals_are_flat_but_within_a_smoothing_group() {
    let roof = |first: &str, second: &str| {
        mesh(format!(
            "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvn 0 0 0\n{first}\nf 1 2 3\n{second}\nf 1//1 4//1 2//1\n"
        ))
    };
    let flat = [[Vec3::Z; 3], [Vec3::Y; 3]].concat();
    assert_eq!(roof("s off", "").normals, flat);
    assert_eq!(roof("s 1", "s 2").normals, flat);
    let ridge = vec3(0.0, 1.0, 1.0).normalize();
    assert_eq!(roof("s 1", "g").normals, [ridge, ridge, Vec3::Z, Vec3::Y]);
    assert_eq!(mesh("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").normals, []);
}

#[test]
fn vertex_colours_are_srgb_on_either_scale() {
    for (full, half) in [(1.0, 0.5), (255.0, 127.5)] {
        let colours = mesh(format!("v 0 0 0 {full} {half} 0\nv 1 0 0\nv 0 1 0 0 0 0\nf 1 2 3")).colours;
        assert!(colours[0].abs_diff_eq(vec4(1.0, 0.214, 0.0, 1.0), 1e-3));
        assert_eq!(colours[1..], [Vec4::ONE, Vec4::W]);
    }
}

#[test]
fn lines_points_and_clouds_load() {
    assert_eq!(mesh(format!("{SQUARE}l 1 2 3")).lines, [[0, 1], [1, 2]]);
    assert_eq!(mesh(format!("{SQUARE}p 4 2")).positions, [Vec3::Y, Vec3::X]);
    assert_eq!(mesh(SQUARE).points, [0, 1, 2, 3]);
    assert!(load(SQUARE).omissions[0].contains("no faces"));
    assert!(load(format!("{SQUARE}cstype bezier")).omissions[0].contains("\"cstype\" on line 10"));
}

#[test]
fn objects_and_groups_are_nodes_with_a_primitive_for_each_material() {
    let face = "f 1 2 3\n";
    let model = load(format!(
        "{SQUARE}o Red car\n{face}g wheel\n{face}g door\n{face}g wheel\nusemtl b\n{face}usemtl\n{face}o 船\n{face}"
    ));
    assert_eq!(family(&model), [("Red car", ""), ("wheel", "Red car"), ("door", "Red car"), ("船", "")]);
    let triangles = model.primitives.iter().map(|primitive| primitive.mesh.triangles.len());
    assert_eq!((model.nodes[1].primitives.clone(), triangles.collect()), (1..3, vec![1, 2, 1, 1, 1]));
}

#[test]
fn a_material_gives_colour_and_alpha() {
    for (lines, colour) in [
        ("Kd 0.1 0.2 0.3 # dark", vec4(0.1, 0.2, 0.3, 1.0)),
        ("kd 0.5\nTr 0.25", vec4(0.5, 0.5, 0.5, 0.75)),
        ("d 0.5\nTr 0", vec4(1.0, 1.0, 1.0, 0.5)),
        ("Tr 1\nmap_Kd .", Vec4::ONE),
        ("Kd 0 0 0\nmap_Kd a.png", Vec4::ONE),
    ] {
        let model = painted(lines, &[("a.png", &png(3))]).unwrap();
        let material = model.paints[0].material;
        assert_eq!((material.colour, material.alpha == Alpha::Blend), (colour, colour.w < 1.0), "{lines}");
        assert_eq!(model.omissions, [""; 0]);
    }
}

#[test]
fn map_options_move_and_clamp_the_image() {
    let lines = "map_Kd -bm 1 -s 2 4 1 -mm 0 1 -o 0.5 -clamp on two by 4.png";
    let model = painted(lines, &[("two by 4.png", &png(3))]).unwrap();
    assert_eq!((widths(&model), model.paints[0].material.wrap), (vec![Some(3)], [Wrap::Clamp; 2]));
    assert_eq!(model.primitives[0].mesh.uvs[2], vec2(2.5, -2.0));
}

#[test]
fn a_texture_is_found_however_its_authors_machine_named_it() {
    for (written, stored) in [
        ("maps\\Wood.PNG", "Maps/wood.png"),
        (".\\wood.png", "wood.png"),
        ("C:\\Users\\Me\\My Ship\\maps\\wood.png", "maps/wood.png"),
        ("\\\\server\\art\\wood.png", "wood.png"),
        ("/home/nobody/wood.png", "Textures/wood.png"),
        ("\"old wood.png\"", "old wood.png"),
        ("%E6%9C%A8%20a.png", "木 a.png"),
        ("100%25.png", "100%25.png"),
        ("ÉRABLE.png", "érable.png"),
    ] {
        let model = painted(&format!("map_Kd {written}"), &[(stored, &png(3))]).unwrap();
        assert_eq!(widths(&model), [Some(3)], "{written}: {:?}", model.omissions);
    }
}

#[test]
fn material_files_are_found_with_spaces_in_lists_and_after_renaming() {
    let (red, blue) = (b"newmtl red\nKd 1 0 0".as_slice(), b"newmtl BLUE\nKd 0 0 1".as_slice());
    let both = [red, b"\n", blue].concat();
    for (written, stored) in [
        ("my ship.mtl", vec![("My Ship.MTL", &both[..])]),
        ("one.mtl two.mtl", vec![("one.mtl", red), ("two.mtl", blue)]),
        ("untitled.mtl", vec![("a.mtl", &both[..])]),
    ] {
        let obj = format!("{SQUARE}usemtl red\nf 1 2 3\nusemtl blue\nf 1 3 4\nmtllib {written}");
        let model = load_among(&[vec![("a.obj", obj.as_bytes())], stored].concat()).unwrap();
        let colours: Vec<Vec3> = model.paints.iter().map(|paint| paint.material.colour.truncate()).collect();
        assert_eq!((colours, model.omissions), (vec![Vec3::X, Vec3::Z], vec![]));
    }
}

#[test]
fn what_is_missing_is_named_and_the_rest_is_drawn() {
    let lone = load(format!("mtllib ship.mtl\n{SQUARE}usemtl hull\nf 1 2 3"));
    assert_eq!(
        lone.omissions,
        ["the material file \"ship.mtl\" is missing, so its materials are plain white"]
    );
    assert!(load(format!("{SQUARE}usemtl hull\nf 1 2 3")).omissions[0].contains("material \"hull\""));
    for (name, words) in
        [("gone.png", "missing"), ("a.dds", "not PNG"), ("http://localhost/b.png", "missing")]
    {
        let model = painted(&format!("Kd 1 0 0\nmap_Kd {name}"), &[("a.dds", b"DDS |")]).unwrap();
        assert_eq!((widths(&model), model.paints[0].material.colour.y), (vec![None], 0.0));
        assert!(matches!(&model.omissions[..], [note] if note.contains(name) && note.contains(words)));
    }
}

#[test]
fn a_mask_becomes_the_textures_alpha() {
    let leaf = encoded(RgbaImage::from_fn(2, 1, |x, _| [9, 9, 9, 255 * x as u8].into()), "png");
    let holes = encoded(GrayImage::from_fn(2, 2, |x, _| [255 * x as u8].into()), "bmp");
    let mist = encoded(GrayImage::from_pixel(1, 1, [100].into()), "png");
    let files = [("leaf.png", &leaf[..]), ("holes.bmp", &holes), ("mist.png", &mist), ("a.png", &png(2))];
    for (lines, alpha, texels) in [
        ("map_Kd leaf.png", Alpha::Opaque, [9, 9, 9, 0, 9, 9, 9, 255]),
        ("map_Kd leaf.png\nmap_d leaf.png\nd 0", Alpha::CutOut(0.5), [9, 9, 9, 0, 9, 9, 9, 255]),
        ("map_Kd a.png\nmap_d holes.bmp", Alpha::CutOut(0.5), [0, 0, 0, 0, 0, 0, 0, 255]),
        ("map_Kd a.png\nmap_d mist.png", Alpha::Blend, [0, 0, 0, 100, 0, 0, 0, 100]),
        ("map_d holes.bmp", Alpha::CutOut(0.5), [255, 255, 255, 0, 255, 255, 255, 255]),
    ] {
        let model = painted(lines, &files).unwrap();
        let image = image::load_from_memory(&model.textures[0].file).unwrap().into_rgba8();
        let material = model.paints[0].material;
        assert_eq!(
            (material.alpha, material.colour.w, &image.as_raw()[..8]),
            (alpha, 1.0, &texels[..]),
            "{lines}"
        );
    }
}

#[test]
fn a_bad_statement_is_refused_with_its_object_line_and_cause() {
    for (statement, cause) in [
        ("f 1 2 5", "an index is 5, but there are only 4 vertices"),
        ("f 1 2 0", "count from 1"),
        ("f 1 2 -5", "only 4 vertices come before it"),
        ("f 1/1 2/2 3/5", "only 4 texture coordinates"),
        ("f 1//1 2//1 3//2", "only 1 normals"),
        ("f 1 2 99999999999999999999999", "an index is 9999"),
        ("f 1 2", "needs 3 corners"),
        ("f 1/1/1 2/2/1 3/", "cut short"),
        ("f 1 2 3.5", "\"3.5\" is not a corner"),
        ("v 1 2", "needs 3 numbers"),
        ("v 1 2 0.", "cut short"),
        ("v 0,5 1 2", "\"0,5\" has a comma"),
        ("v 1 nan 2", "\"nan\" is not a finite number"),
        ("vn 1 1e39 2", "not a finite number"),
        ("vt 1.#QNAN 0", "not a finite number"),
        (&format!("f{}", " 1".repeat(65_537)), "limit of 65536"),
    ] {
        assert_refused(format!("o Hull\n{SQUARE}{statement}"), &["object \"Hull\"", "line 11", cause]);
    }
}

#[test]
fn a_bad_material_or_image_is_refused_by_name() {
    for (lines, cause) in [
        ("Kd 0,5 0,5 0,5", "Kd on line 4: \"0,5\" has a comma"),
        ("d NaN", "not a finite number"),
        ("map_Kd -s 0,5 a.png", "-s needs numbers"),
        ("map_Kd cut.png", "cut.png: the image is broken"),
    ] {
        let message = painted(lines, &[("cut.png", &png(3)[..40])]).err().unwrap().to_string();
        let words = ["a.obj: ", "a.mtl: material \"Material #25\": ", cause];
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn damage_never_panics() {
    let faces = "o a\ns 1\nf 1/1/1 2/2/1 3/3/1\ng b\nf 1 2 3 4 2 1 3\nl 1 2\np -1\nf -1 -2 -3 -4\n";
    assert_survives_damage(format!("{SQUARE}{faces}").as_bytes());
}
