//! JSON text to the `gltf` crate's types, if it is a glTF that we can show.

use gltf::json::{self, Root, Value};

use crate::error::{Fault, refuse};

/// The extensions that a file may require.
const EXTENSIONS: [&str; 5] = [
    "KHR_lights_punctual",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

pub fn parse(text: &str) -> Result<Root, Fault> {
    let root = Root::from_str(text).or_else(|error| match error.is_data() {
        true => parse_slowly(text),
        false => Err(broken(text, &error)),
    })?;
    check_version(&root.asset.version)?;
    if let Some(name) = root.extensions_required.iter().find(|name| !EXTENSIONS.contains(&name.as_str())) {
        refuse!("it requires the extension {name:?}, which Cerium lacks; export it again without that");
    }
    Ok(root)
}

/// Accepts what glTF allows but the `gltf` crate does not, or else finds the path to the fault.
fn parse_slowly(text: &str) -> Result<Root, Fault> {
    let mut root: Value = json::deserialize::from_str(text).map_err(|error| broken(text, &error))?;
    check_version(root["asset"]["version"].as_str().unwrap_or("2.0"))?;
    // A scene need not have nodes, nor a channel a node.
    for scene in list(&mut root, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for channels in list(&mut root, "animations").filter_map(|clip| clip.get_mut("channels")?.as_array_mut())
    {
        channels.retain(|channel| !channel["target"]["node"].is_null());
    }
    make_whole(&mut root);
    serde_path_to_error::deserialize(root).or_else(|error| refuse!("the JSON is not glTF: {error}"))
}

/// Names the object in which the text stops being JSON, and the likely cause.
fn broken(text: &str, error: &json::Error) -> Fault {
    if error.is_eof() {
        return Fault::new(format_args!("the file is cut short: {error}"));
    }
    let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default().as_bytes();
    let near =
        line.get(error.column().saturating_sub(4)..line.len().min(error.column() + 3)).unwrap_or_default();
    let mut threes = near.windows(3);
    let hint = if threes
        .clone()
        .any(|word| word.eq_ignore_ascii_case(b"nan") || word.eq_ignore_ascii_case(b"inf"))
    {
        "; a number must be finite, not NaN or infinity"
    } else if threes.any(|word| matches!(word, [b'0'..=b'9', b',', b'0'..=b'9'])) {
        "; if a number there has a decimal comma, write a point"
    } else {
        ""
    };
    let fault = Fault::new(format_args!("the JSON is broken: {error}{hint}"));
    match serde_path_to_error::deserialize::<_, Root>(&mut serde_json::Deserializer::from_str(text)) {
        Err(again) if again.inner().is_syntax() && again.path().iter().len() > 0 => {
            fault.at(again.path().to_string().trim_end_matches(".?").escape_debug())
        }
        _ => fault,
    }
}

fn list<'a>(owner: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    owner.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

/// An integer may be written as `4.0` or `4e0`.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        _ => {
            if let Some(whole) = value.as_f64().filter(|&number| f64::from(number as u32) == number) {
                *value = (whole as u32).into();
            }
        }
    }
}

fn check_version(version: &str) -> Result<(), Fault> {
    if version.split('.').next() != Some("2") {
        refuse!("this is glTF {}, and Cerium reads glTF 2", version.escape_debug());
    }
    Ok(())
}
