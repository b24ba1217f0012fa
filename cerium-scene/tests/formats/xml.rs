use cerium_scene::glam::{vec2, vec3};
use cerium_scene::limits;

use super::*;

/// A surface of six lines, the last of which holds `rest`.
fn square(name: &str, parent: &str, rest: &str) -> String {
    format!(
        r#"<surface name="{name}" size="6" prim="Triangle" parent="{parent}">
        <coordinate>0 0 0  1.5 0 0  1.5 1 0   0 0 0  1.5 1 0  0 1 0</coordinate>
        <normal>0 0 1  0 0 1  0 0 1   0 0 1  0 0 1  0 0 1</normal>
        <model>2.5 0 -1</model>
        <texture>0 1  1 1  1 0   0 1  1 0  0 0</texture>
        {rest}</surface>"#
    )
}

fn inline(name: &str, data: &str) -> String {
    format!(r#"<image name="{name}">{data}</image>"#)
}

fn flag(name: &str) -> String {
    format!(r#"<imageflag name="{name}"/>"#)
}

/// The first part begins on line 3.
fn document(parts: &[String]) -> String {
    format!("<?xml version=\"1.0\"?>\n<OBJECT-3D>\n{}\n</OBJECT-3D>\n", parts.join("\n"))
}

fn sample() -> String {
    document(&[square("地球", "NULL", &flag("a.png")), square("Moon", "地球", ""), inline("a.png", &png(3))])
}

#[track_caller]
fn assert_is_sample(model: &Model) {
    assert_eq!(family(model), [("地球", ""), ("Moon", "地球")]);
    assert_eq!(model.nodes[1].transform.position, vec3(2.5, 0.0, -1.0));
    assert_eq!((widths(model), model.triangles()), (vec![Some(3), None], 4));
    let mesh = &model.primitives[0].mesh;
    assert_eq!(mesh.triangles, [[0, 1, 2], [3, 4, 5]]);
    assert_eq!(
        (mesh.positions[2], mesh.normals[2], mesh.uvs[2]),
        (vec3(1.5, 1.0, 0.0), vec3(0.0, 0.0, 1.0), vec2(1.0, 0.0))
    );
    assert!(model.omissions.is_empty());
}

#[test]
fn both_layouts_give_the_same_model() {
    assert_is_sample(&load(sample()));
    assert_is_sample(&load(document(&[
        square("地球", "NULL", &inline("a.png", &png(3))),
        square("Moon", "地球", ""),
    ])));
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let text = sample();
    let (head, tail) = text.split_at(text.rfind("</image>").unwrap() - 10);
    for variant in [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        format!("\u{feff}\u{feff}{text}"),
        format!("\n\n{text}\n\n"),
        text.replace('"', "'").replace("  ", "\t"),
        text.replace("1.5 0 0", "+15e-1 <!-- 9 9 --> 0 <![CDATA[0]]>"),
        text.replace("地", "&#x5730;").replace("Triangle", "TRIANGLE"),
        text.replace("1.0\"?>", "1.0\" encoding=\"UTF-16\"?>"),
        format!("{head}&#13;\n   {tail}"),
    ] {
        assert_is_sample(&load(variant));
    }
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        for text in [format!("\u{feff}{text}"), text.replace("1.0\"?>", "1.0\" encoding=\"UTF-16\"?>")] {
            assert_is_sample(&load(text.encode_utf16().flat_map(order).collect::<Vec<u8>>()));
        }
    }
    let declared = text.replace("1.0\"?>", "1.0\" encoding=\"Shift_JIS\"?>");
    assert_is_sample(&load(encoding_rs::SHIFT_JIS.encode(&declared).0));
    let long = declared.replace("<model>", &format!("<!--{}--><model>", "月 ".repeat(50_000)));
    assert_is_sample(&load(encoding_rs::SHIFT_JIS.encode(&long).0));
    assert_refused(
        [&encoding_rs::SHIFT_JIS.encode(&declared).0[..], b"\x92"].concat(),
        &["line 17", "Shift_JIS"],
    );
    assert_refused(encoding_rs::SHIFT_JIS.encode(&text).0, &["line 3", "not valid UTF-8"]);
}

#[test]
fn surfaces_in_any_order_come_out_depth_first() {
    let surfaces = [("hand", "arm"), ("other", "NULL"), ("body", "NULL"), ("arm", "body"), ("leg", "body")];
    let model = load(document(&surfaces.map(|(name, parent)| square(name, parent, ""))));
    assert_eq!(
        family(&model),
        [("other", ""), ("body", ""), ("arm", "body"), ("hand", "arm"), ("leg", "body")]
    );
}

#[test]
fn a_texture_is_held_once_by_name_and_by_content() {
    let model = load(document(&[
        square("a", "NULL", &flag("one.png")),
        square("b", "NULL", &flag("one.png")),
        square("c", "NULL", &flag("copy.png")),
        square("d", "NULL", &inline("inline.png", &png(3))),
        inline("unused.png", &png(9)),
        inline("one.png", &png(3)),
        inline("one.png", &png(3)),
        inline("copy.png", &png(3)),
    ]));
    assert_eq!((model.textures.len(), widths(&model)), (1, vec![Some(3); 4]));
}

#[test]
fn different_images_may_share_a_name_only_inline() {
    let mut parts =
        vec![square("a", "NULL", &inline("x", &png(3))), square("b", "NULL", &inline("x", &png(5)))];
    assert_eq!(widths(&load(document(&parts))), [Some(3), Some(5)]);
    parts.push(square("c", "NULL", &flag("x")));
    assert_refused(document(&parts), &["name=\"c\"", "could mean", "line 8", "line 14"]);
    parts.push(inline("x", &png(7)));
    assert_eq!(widths(&load(document(&parts))), [Some(3), Some(5), Some(7)]);
    parts.push(inline("x", &png(9)));
    assert_refused(document(&parts), &["line 21", "line 22", "different images under one name"]);
}

#[test]
fn an_image_is_known_by_its_bytes_and_a_tga_by_its_name() {
    for (name, format) in
        [("a.png", ImageFormat::Jpeg), ("a.tga", ImageFormat::Bmp), ("A.TGA", ImageFormat::Tga)]
    {
        assert_eq!(
            widths(&load(document(&[square("a", "NULL", &inline(name, &image(5, 9, format)))]))),
            [Some(5)]
        );
    }
}

#[test]
fn a_cut_image_is_refused_in_every_format() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::Tga] {
        let whole = image(999, 9, format);
        let cut = &whole[..(whole.len() - 32).next_multiple_of(4)];
        assert_refused(document(&[square("a", "NULL", &inline("a.tga", cut))]), &["a.tga", "line 8"]);
    }
}

#[test]
fn the_example_in_the_manual_loads() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/xml.md")).unwrap();
    let model = load(manual.split("```").nth(1).unwrap().trim_start_matches("xml"));
    assert_eq!((family(&model), widths(&model)), (vec![("Boat", ""), ("Sail", "Boat")], vec![Some(1)]));
}

#[test]
fn each_fault_is_named_with_its_place() {
    let image = png(3);
    for (sound, broken, words) in [
        ("1.5 0 0", "1,5 0 0", &["地球", "<coordinate> on line 4", "1,5", "comma"][..]),
        ("1.5 0 0", "\n\nNaN 0 0", &["<coordinate> on line 6", "not a finite number"]),
        ("1.5 0 0", "1e99 0 0", &["1e99", "not a finite number"]),
        ("2.5 0 -1", "2.5 zero -1", &["<model> on line 6", "\"zero\" is not a number"]),
        ("size=\"6\"", "size=\"9\"", &["<coordinate>", "18 numbers", "9 times 3"]),
        ("size=\"6\"", "size=\"4\"", &["line 3", "three for each triangle"]),
        ("size=\"6\"", "size=\"3000000000\"", &["triangles", "limit"]),
        ("Triangle", "Quad", &["line 3", "Quad"]),
        (
            "parent=\"地球\"",
            "parent=\"Mars\"",
            &["name=\"Moon\"> on line 9", "\"Mars\" is no surface's name"],
        ),
        ("parent=\"NULL\"", "parent=\"Moon\"", &["地球", "loop"]),
        ("parent=\"地球\"", "parent=\"Moon\"", &["Moon", "loop"]),
        ("name=\"Moon\"", "name=\"地球\"", &["parent could be", "line 3", "line 9"]),
        ("<imageflag name=\"a", "<imageflag name=\"b", &["b.png", "line 8", "no image of that name"]),
        ("0 1  1 1  1 0   0 1  1 0  0 0", "", &["地球", "<texture>"]),
        ("<model>", "<model>0 0 0</model><model>", &["<model> on line 6", "only one"]),
        (&image, "%%%%", &["a.png", "line 15", "not base64"]),
        (&image, "AAAA", &["a.png", "not PNG"]),
        (&image, &image[..64], &["a.png", "broken"]),
        (&image, &png(limits::TEXTURE_SIDE + 1), &["a.png", "16385", "limit"]),
        ("</normal>", "</norm>", &["line 5", "norm"]),
        ("</OBJECT-3D>", "", &["<OBJECT-3D> on line 2", "the file ends"]),
        ("</OBJECT-3D>", "</OBJECT-3D><OBJECT-3D/>", &["line 16", "follows the root"]),
        ("<OBJECT-3D>", "<OBJECT-3D version=\"3\">", &["version 3", "reads 1 and 2"]),
        ("<OBJECT-3D>", "<OBJECT-3D version=\"new\">", &["\"new\"", "1 or 2"]),
        ("size=\"6\"", "size=\"0\"", &["地球", "18 numbers"]),
        ("size=\"6\"", "size=\"6\" size=\"6\"", &["地球", "two size attributes"]),
        ("size=\"6\"", "size=6", &["地球", "line 3"]),
        ("1.5 0 0", "1.5,0,0", &["地球", "comma"]),
        ("1.5 0 0", "&outside;", &["地球", "<coordinate>", "outside"]),
        ("<model>", &"<a>".repeat(100), &["line 6", "nest"]),
    ] {
        assert_refused(sample().replacen(sound, broken, 1), words);
    }
    assert_refused("<html/>", &["<html>", "OBJECT-3D"]);
}

#[test]
fn a_misspelt_element_is_reported() {
    let model = load(sample().replace("normal>", "normals>"));
    assert_eq!(
        model.omissions,
        ["names that version 1 lacks are left out: 2 in all, such as <normals> on line 5"]
    );
    // What version 2 took for itself means nothing in an older file.
    let model = load(sample().replace("<model>", "<scale>twice</scale><material alpha='1'/><model>"));
    assert_eq!((model.nodes[0].transform.scale, model.omissions.len()), (vec3(1.0, 1.0, 1.0), 1));
}

#[test]
fn a_long_list_is_read_in_order_and_a_fault_in_it_keeps_its_line() {
    let rows: String = (0..90_000).map(|vertex| format!("{vertex} 0.5 -{vertex}\n")).collect();
    let file = document(&[format!("<surface size='90000'><coordinate>\n{rows}</coordinate></surface>")]);
    let positions = (0..90_000).map(|vertex| vec3(vertex as f32, 0.5, -vertex as f32));
    assert!(positions.eq(load(&file).primitives[0].mesh.positions.iter().copied()));
    assert_refused(file.replace("-50000", "inf").replace("-80000", "x"), &["line 50004", "inf"]);
}

#[test]
fn nesting_has_a_limit() {
    let link = |index: usize| format!(r#"<surface name="{}" size="0" parent="{index}"/>"#, index + 1);
    let chain = |links| document(&(0..links).map(link).collect::<Vec<_>>()).replace("parent=\"0\"", "");
    assert_eq!(load(chain(1000)).nodes.len(), 1000);
    assert_refused(chain(limits::DEPTH + 1), &["ancestors", "limit"]);
}

#[test]
fn no_damage_causes_a_panic() {
    assert_survives_damage(sample().as_bytes());
}
