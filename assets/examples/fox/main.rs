//! Makes `fox.xml`: a skinned figure with its clips.

mod body;
mod clips;
mod skeleton;

use std::path::Path;

use cerium_render::Material;
use cerium_render::colour::hex;
use cerium_scene::{Model, ModelNode, Paint, Primitive, Result};

fn main() -> Result<()> {
    let (mut nodes, skin) = skeleton::nodes_and_skin();
    nodes.push(ModelNode { name: "Fox".into(), primitives: 0..2, skin: Some(0), ..ModelNode::default() });
    let paint = |material| Paint { material, texture: None };
    let model = Model {
        nodes,
        primitives: vec![
            Primitive { mesh: body::coat(), paint: 0 },
            Primitive { mesh: body::rest(), paint: 1 },
        ],
        paints: vec![paint(Material::coloured(hex(0x2b8fd6))), paint(Material::default())],
        skins: vec![skin],
        clips: clips::all()?,
        ..Model::default()
    };
    model.save(Path::new(env!("CARGO_MANIFEST_DIR")).join("fox.xml"))?;
    Ok(())
}
