//! `cerium info`: what a file holds.

use cerium::prelude::*;
use serde_json::json;

use crate::arguments::Info;

/// More textures than these are listed only in JSON. The names that flags take are all listed.
const MOST_TEXTURES: usize = 12;

pub fn run(Info { file, json }: Info) -> Result<String> {
    let model = crate::progress::load(&file)?;
    let shown: Vec<_> =
        model.nodes.iter().zip(model.shown()).filter_map(|(node, is)| is.then_some(node)).collect();
    let cameras: Vec<_> = shown.iter().filter(|node| node.lens.is_some()).map(|node| &node.name).collect();
    let scenes: Vec<_> = model.scenes.iter().map(|scene| &scene.name).collect();
    let counts = [
        ("nodes", shown.len() as u64),
        ("meshes", model.primitives.len() as u64),
        ("triangles", model.triangles()),
        ("lights", shown.iter().filter(|node| node.light.is_some()).count() as u64),
        ("scenes", scenes.len().max(1) as u64),
        ("cameras", cameras.len() as u64),
        ("textures", model.textures.len() as u64),
        ("animations", model.clips.len() as u64),
    ];
    let images = model.textures.iter().map(|t| (&t.name, t.tapestry.width(), t.tapestry.height()));
    let clips = model.clips.iter().map(|clip| (&clip.name, clip.duration));

    if json {
        let mut object = serde_json::Value::from_iter(counts);
        object["images"] =
            images.map(|(name, w, h)| json!({ "name": name, "width": w, "height": h })).collect();
        object["clips"] = clips.map(|(name, seconds)| json!({ "name": name, "seconds": seconds })).collect();
        (object["scene_names"], object["camera_names"]) = (json!(scenes), json!(cameras));
        object["omissions"] = json!(model.omissions);
        return Ok(format!("{object}\n"));
    }
    let mut report = String::new();
    for (what, count) in counts {
        let items: Vec<String> = match what {
            "scenes" if count > 1 => scenes.iter().map(|name| format!("{name:?}")).collect(),
            "cameras" => cameras.iter().map(|name| format!("{name:?}")).collect(),
            "textures" => {
                images.clone().take(MOST_TEXTURES).map(|(name, w, h)| format!("{name:?}, {w}x{h}")).collect()
            }
            "animations" => {
                clips.clone().map(|(name, seconds)| format!("{name:?}, {seconds:.2} s")).collect()
            }
            _ => Vec::new(),
        };
        report += &format!("{what:<11}{count}\n");
        report.extend(items.iter().enumerate().map(|(number, item)| format!("{number:4} {item}\n")));
        if !items.is_empty() && count > items.len() as u64 {
            report += &format!("     and {} more\n", count - items.len() as u64);
        }
    }
    report.extend(model.omissions.iter().map(|omission| format!("note: {omission}\n")));
    Ok(report)
}
