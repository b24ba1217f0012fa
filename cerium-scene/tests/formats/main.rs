//! Loads files made here, sound and broken, and checks what comes out.

mod gltf;
mod images;
mod obj;
mod xml;
mod xml_saving;
mod xml_version_2;

use std::io::Cursor;

use base64::prelude::*;
use cerium_scene::Model;
use image::{ImageFormat, RgbImage};

/// A plain image file, as base64.
fn image(width: u32, grey: u8, format: ImageFormat) -> String {
    let mut file = Cursor::new(Vec::new());
    RgbImage::from_pixel(width, 2, [grey; 3].into()).write_to(&mut file, format).unwrap();
    BASE64_STANDARD.encode(file.into_inner())
}

fn png(width: u32) -> String {
    image(width, 200, ImageFormat::Png)
}

fn load(file: impl AsRef<[u8]>) -> Model {
    Model::from_bytes("scene", file.as_ref()).unwrap_or_else(|error| panic!("{error}"))
}

/// Asserts that the file is refused in one line that names it and says all of `words`.
#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, words: &[&str]) {
    let Err(error) = Model::from_bytes("scene", file.as_ref()) else {
        panic!("it loaded, despite {words:?}")
    };
    let message = error.to_string();
    let complete = words.iter().all(|word| message.contains(word));
    assert!(
        complete && message.starts_with("scene: ") && !message.contains('\n'),
        "{words:?} not in: {message}"
    );
}

/// The width of the texture on each primitive, which tells the test images apart.
fn widths(model: &Model) -> Vec<Option<u32>> {
    let textures = model.primitives.iter().map(|primitive| model.paints[primitive.paint].texture);
    textures.map(|texture| Some(model.textures[texture?].tapestry.width())).collect()
}

/// Each node's name and its parent's.
fn family(model: &Model) -> Vec<(&str, &str)> {
    let name = |index: Option<usize>| index.map_or("", |index| &model.nodes[index].name);
    model.nodes.iter().map(|node| (node.name.as_str(), name(node.parent))).collect()
}

/// Damages a file in many ways. Each must load, or be refused by name; none may panic.
fn assert_survives_damage(file: &[u8]) {
    let mut random = fastrand::Rng::with_seed(7);
    let mut refused = 0;
    for _ in 0..3000 {
        let mut damaged = file.to_vec();
        let at = random.usize(..file.len());
        match random.u8(..8) {
            0 => damaged.truncate(at),
            1 => damaged[at] = random.u8(..),
            2 => drop(damaged.drain(at..file.len().min(at + random.usize(..20)))),
            // A changed digit keeps the syntax, and so reaches deeper.
            _ => damaged[at..]
                .iter_mut()
                .filter(|b| b.is_ascii_digit())
                .take(1)
                .for_each(|b| *b = random.u8(b'0'..=b'9')),
        }
        if let Err(error) = Model::from_bytes("scene", &damaged) {
            assert!(error.to_string().starts_with("scene: "));
            refused += 1;
        }
    }
    assert!((500..2900).contains(&refused), "{refused} were refused");
}

#[test]
fn a_file_that_is_no_scene_is_refused() {
    assert_refused("", &["empty"]);
    assert_refused("ply\nformat ascii 1.0", &["not Cerium XML, glTF, GLB or OBJ"]);
    assert_refused([&[0xb5; 500][..], b"\0\x9c\nv 1\n"].concat(), &["not Cerium XML, glTF, GLB or OBJ"]);
    let missing = Model::load("no/such.xml").err().unwrap().to_string();
    assert!(missing.starts_with("no/such.xml: "), "{missing}");
    assert!(Model::load(".").err().unwrap().to_string().contains("not a file"));
}
