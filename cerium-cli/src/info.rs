//! `cerium info`: what a file holds.

use cerium::prelude::*;
use serde_json::json;

use crate::arguments::Info;

/// A list longer than this is cut short, except in JSON.
const LISTED: usize = 12;

pub fn run(Info { file, json }: Info) -> Result<String> {
    let spinner = crate::spinner(&file);
    let model = Model::load(&file)?;
    drop(spinner);
    let counts = [
        ("nodes", model.nodes.len() as u64),
        ("meshes", model.primitives.len() as u64),
        ("triangles", model.triangles()),
        ("cameras", model.nodes.iter().filter(|node| node.lens.is_some()).count() as u64),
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
        object["omissions"] = json!(model.omissions);
        return Ok(format!("{object}\n"));
    }
    let mut report = String::new();
    for (what, count) in counts {
        report += &format!("{what:<11}{count}\n");
        match what {
            "textures" => report += &list(images.clone().map(|(name, w, h)| format!("{name:?}, {w}x{h}"))),
            "animations" => {
                report += &list(clips.clone().map(|(name, seconds)| format!("{name:?}, {seconds:.2} s")))
            }
            _ => {}
        }
    }
    report.extend(model.omissions.iter().map(|omission| format!("note: {omission}\n")));
    Ok(report)
}

fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let rest = (items.len() > LISTED).then(|| format!("and {} more", items.len() - LISTED));
    items.take(LISTED).chain(rest).map(|item| format!("  {item}\n")).collect()
}
