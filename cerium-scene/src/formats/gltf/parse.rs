//! JSON text to the `gltf` crate's types, if it is a glTF that we can show.

use gltf::json::{self, Root, Value};

use crate::error::{Fault, refuse};

/// The extensions that a file may require.
const EXTENSIONS: [&str; 3] = ["KHR_materials_unlit", "KHR_mesh_quantization", "KHR_texture_transform"];

pub fn parse(text: &str) -> Result<Root, Fault> {
    let root = Root::from_str(text).or_else(|_| parse_slowly(text))?;
    check_version(&root.asset.version)?;
    if let Some(name) = root.extensions_required.iter().find(|name| !EXTENSIONS.contains(&name.as_str())) {
        refuse!("it requires the extension {name:?}, which Cerium lacks; export it again without that");
    }
    Ok(root)
}

/// Accepts what glTF allows but the `gltf` crate does not, or else finds the path to the fault.
fn parse_slowly(text: &str) -> Result<Root, Fault> {
    let mut root: Value = json::deserialize::from_str(text).or_else(|error| {
        refuse!("{}: {error}", if error.is_eof() { "the file is cut short" } else { "the JSON is broken" })
    })?;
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
