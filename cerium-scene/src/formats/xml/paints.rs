//! What each part is painted with: its `<material>` and its texture.

use cerium_render::{Alpha, Material};
use foldhash::HashMap;
use glam::Vec4;

use super::element::Element;
use super::numbers::{attribute, float};
use super::tag::Tag;
use super::vocabulary::{FILTERS, TRUTH, Version, WRAPS, meaning};
use crate::Paint;
use crate::error::Fault;

/// The distinct paints, and the one that each part has. `textures` has an entry for each part.
pub fn read(
    parts: &[Element],
    textures: &[Option<usize>],
    version: Version,
) -> Result<(Vec<Paint>, Vec<usize>), Fault> {
    let mut paints = Vec::new();
    let mut known = HashMap::default();
    let mut paint_of = Vec::with_capacity(parts.len());
    for (&part, &texture) in parts.iter().zip(textures) {
        let found = if version == Version::One { Ok([None]) } else { part.single([Tag::Material]) };
        let [element] = found.map_err(|fault| part.trace(fault))?;
        // Materials that are spelt alike are read once.
        let paint = *known.entry((element.map(Element::attribute_text), texture)).or_insert(paints.len());
        if paint == paints.len() {
            let material =
                element.map(|element| material(element).map_err(|fault| element.trace(fault))).transpose()?;
            paints.push(Paint { material: material.unwrap_or_default(), texture });
        }
        paint_of.push(paint);
    }
    Ok((paints, paint_of))
}

fn material(element: Element) -> Result<Material, Fault> {
    let alphas = &[
        ("opaque", Alpha::Opaque),
        ("cutout", Alpha::CutOut(0.5)),
        ("blend", Alpha::Blend),
        ("add", Alpha::Add),
    ];
    Ok(Material {
        colour: attribute::<f32, Vec4>(element, "colour")?.unwrap_or(Vec4::ONE),
        filter: meaning(element, "filter", FILTERS)?,
        wrap: [meaning(element, "wrap-u", WRAPS)?, meaning(element, "wrap-v", WRAPS)?],
        alpha: match (meaning(element, "alpha", alphas)?, float(element, "cutoff")?) {
            (Alpha::CutOut(_), Some(cutoff)) => Alpha::CutOut(cutoff),
            (alpha, _) => alpha,
        },
        two_sided: meaning(element, "two-sided", TRUTH)?,
        unlit: meaning(element, "unlit", TRUTH)?,
        billboard: meaning(element, "billboard", TRUTH)?,
        reflect: float(element, "reflect")?.unwrap_or(0.0),
        ..Material::default()
    })
}
