//! A folder to run the command in, with three small scenes.

#![allow(dead_code, reason = "each test program uses a part")]

use std::process::{Command, Output};

use base64::prelude::*;
use image::RgbImage;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];
pub const WHITE: [u8; 3] = [255; 3];

pub struct Folder(pub TempDir);

impl Folder {
    /// Holds `squares.xml`, `moving.gltf` and `choices.gltf`.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("squares.xml", &squares());
        folder.write("moving.gltf", &moving().to_string());
        folder.write("choices.gltf", &choices().to_string());
        folder
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cerium"));
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    /// Runs the command where there is no display.
    pub fn try_run(&self, line: &str) -> Output {
        let mut command = self.command(line);
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
            command.env_remove(variable);
        }
        command.env("XDG_RUNTIME_DIR", self.0.path()).output().unwrap()
    }

    /// Runs a command that must succeed in silence, and returns what it prints.
    pub fn run(&self, line: &str) -> String {
        let output = self.try_run(line);
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        image::open(self.0.path().join(name)).unwrap().into_rgb8()
    }

    /// Runs a command that draws, and returns its picture.
    pub fn draw(&self, line: &str) -> RgbImage {
        self.run(&format!("{line} --output out.png"));
        self.picture("out.png")
    }
}

/// A square of side 2 about x = -1, and its child of side 1 about x = 1.5. Their normals face the light.
/// The texture's quarters are red and green above, blue and white below.
fn squares() -> String {
    let quarter = |x: u32, y: u32| [RED, GREEN, BLUE, WHITE][(x / 128 + y / 128 * 2) as usize].into();
    let mut png = std::io::Cursor::new(Vec::new());
    RgbImage::from_fn(256, 256, quarter).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let square = |name: &str, parent: &str, x: f32, r: f32| {
        format!(
            r#"<surface name="{name}" size="6" prim="Triangle" parent="{parent}">
                <coordinate>-{r} -{r} 0  {r} -{r} 0  {r} {r} 0   -{r} -{r} 0  {r} {r} 0  -{r} {r} 0</coordinate>
                <normal>{}</normal><model>{x} 0 0</model>
                <texture>0 1  1 1  1 0   0 1  1 0  0 0</texture><imageflag name="quarters"/>
            </surface>"#,
            "0.408248 0.816497 0.408248 ".repeat(6)
        )
    };
    let (large, small) = (square("Large", "NULL", -1.0, 1.0), square("Small", "Large", 2.5, 0.5));
    let image = BASE64_STANDARD.encode(png.into_inner());
    format!(r#"<OBJECT-3D>{small}{large}<image name="quarters">{image}</image></OBJECT-3D>"#)
}

/// A white unit square, and a camera that sees one unit as one pixel of a 40x2 picture. The camera
/// jumps each frame, so that in frame `i` the square covers pixel `i` of the top row. Frame 30 is frame 0 again.
fn moving() -> Value {
    let mut floats: Vec<f32> = vec![0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];
    floats.extend((0..=30).map(|frame| (f64::from(frame) / 60.0) as f32));
    floats.extend((0..=30_u8).flat_map(|frame| [20.0 - f32::from(frame), 0.0, 5.0]));
    let bytes: Vec<u8> = floats.iter().flat_map(|float| float.to_le_bytes()).collect();
    let accessor = |first: u32, count: u32, kind: &str| json!({ "bufferView": 0, "byteOffset": 4 * first, "componentType": 5126, "count": count, "type": kind });
    json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }, { "camera": 0 }],
        "cameras": [{ "type": "orthographic", "orthographic": { "xmag": 1, "ymag": 1, "znear": 1, "zfar": 9 } }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5, "material": 0 }] }],
        "materials": [{ "extensions": { "KHR_materials_unlit": {} } }],
        "animations": [{
            "samplers": [{ "input": 1, "output": 2, "interpolation": "STEP" }],
            "channels": [{ "sampler": 0, "target": { "node": 1, "path": "translation" } }],
        }],
        "accessors": [accessor(0, 4, "VEC3"), accessor(12, 31, "SCALAR"), accessor(43, 31, "VEC3")],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "byteLength": bytes.len(), "uri": format!("data:;base64,{}", BASE64_STANDARD.encode(&bytes)) }],
    })
}

/// Its first scene, clip and camera are those of [`moving`]. Its second scene has the square in the lower
/// row, its second camera stays over pixel 5, and its second clip moves the square out of sight.
fn choices() -> Value {
    let mut file = moving();
    file["nodes"] = json!([
        { "mesh": 0 },
        { "camera": 0, "name": "Rail" },
        { "camera": 0, "name": "Tripod", "translation": [15, 0, 5] },
        { "mesh": 0, "translation": [0, -1, 0] },
    ]);
    file["scenes"] =
        json!([{ "name": "Upper", "nodes": [0, 1, 2] }, { "name": "Lower", "nodes": [3, 1, 2] }]);
    let mut hide = file["animations"][0].clone();
    (hide["name"], hide["channels"][0]["target"]["node"]) = (json!("Hide"), json!(0));
    file["animations"] = json!([file["animations"][0], hide]);
    file
}

/// The places of the pixels that are not black.
pub fn covered(picture: &RgbImage) -> Vec<(u32, u32)> {
    picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 != [0; 3]).map(|(x, y, _)| (x, y)).collect()
}
