//! Cerium XML: surfaces that name their parents, with their images inline or shared.

mod element;
mod images;
mod surface;

use std::collections::HashMap;

use quick_xml::events::Event;

use self::element::Element;
use super::hierarchy::depth_first;
use super::{Source, in_parallel, text};
use crate::error::{At, Fault, refuse};
use crate::{Model, ModelNode, Paint, Primitive, Transform, limits};

pub fn load(bytes: &[u8], source: &Source) -> Result<Model, Fault> {
    let declared = match quick_xml::Reader::from_reader(bytes).read_event() {
        Ok(Event::Decl(declaration)) => declaration.encoder(),
        _ => None,
    };
    // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
    let text = text(bytes, declared.unwrap_or(encoding_rs::UTF_8).output_encoding())?;
    let root = Element::parse(&text)?;
    check_root(&root).at(|| root.place())?;

    let surfaces: Vec<&Element> = root.children_named("surface").collect();
    let visits = depth_first(&children(&surfaces)?, None, |index| surfaces[index].place())?;
    let sizes = in_parallel(&surfaces, |element| surface::size(element).at(|| element.place()))?;
    limits::check(sizes.iter().map(|&size| size as u64 / 3).sum(), limits::TRIANGLES, "triangles")?;

    let read = |element: &Element| Ok((surface::origin(element)?, surface::mesh(element)?));
    let (shapes, textures) = rayon::join(
        || in_parallel(&visits, |visit| read(surfaces[visit.node]).at(|| surfaces[visit.node].place())),
        || images::textures(&root, &surfaces, source),
    );
    let (shapes, (textures, shown)) = (shapes?, textures?);

    // One paint for each texture, then one for the surfaces without any.
    let plain = textures.len();
    let paints = (0..plain).map(Some).chain([None]).map(|texture| Paint { texture, ..Paint::default() });
    let mut model =
        Model { paints: paints.collect(), textures, omissions: omissions(&root), ..Model::default() };
    for (visit, (origin, mesh)) in visits.iter().zip(shapes) {
        let first = model.primitives.len();
        if !mesh.triangles.is_empty() {
            model.primitives.push(Primitive { mesh, paint: shown[visit.node].unwrap_or(plain) });
        }
        model.nodes.push(ModelNode {
            name: surfaces[visit.node].title().to_owned(),
            parent: visit.parent,
            transform: Transform::at(origin),
            primitives: first..model.primitives.len(),
            ..ModelNode::default()
        });
    }
    Ok(model)
}

fn check_root(root: &Element) -> Result<(), Fault> {
    if root.name != "OBJECT-3D" {
        refuse!("the root of Cerium XML is <OBJECT-3D>");
    }
    match root.attribute("version") {
        None | Some("1" | "1.0") => Ok(()),
        Some(version) => refuse!("the file is version {version}, and this Cerium reads version 1"),
    }
}

/// Turns each surface's `parent` round into lists of children.
fn children(surfaces: &[&Element]) -> Result<Vec<Vec<usize>>, Fault> {
    let mut named: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, surface) in surfaces.iter().enumerate() {
        named.entry(surface.title()).or_default().push(index);
    }
    let mut children = vec![Vec::new(); surfaces.len()];
    for (index, surface) in surfaces.iter().enumerate() {
        let Some(name) = surface.attribute("parent").filter(|name| !["NULL", ""].contains(name)) else {
            continue;
        };
        let cause = match named.get(name).map_or(&[][..], Vec::as_slice) {
            &[parent] => {
                children[parent].push(index);
                continue;
            }
            [] => format!("its parent {name:?} is no surface's name, nor is it NULL"),
            &[one, other, ..] => {
                format!("its parent could be {} or {}", surfaces[one].place(), surfaces[other].place())
            }
        };
        return Err(Fault::new(cause).at(surface.place()));
    }
    Ok(children)
}

/// Names the first element that means nothing to us: it may be a misspelling.
fn omissions(root: &Element) -> Vec<String> {
    let in_root = root.children.iter().filter(|child| !["surface", "image"].contains(&child.name.as_str()));
    let in_surfaces = root.children_named("surface").flat_map(|surface| &surface.children);
    let mut unknown = in_root.chain(in_surfaces.filter(|part| !surface::PARTS.contains(&part.name.as_str())));
    let Some(first) = unknown.next() else { return Vec::new() };
    vec![format!("unknown elements are left out: {} in all, such as {}", 1 + unknown.count(), first.place())]
}
