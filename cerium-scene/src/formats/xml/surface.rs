//! A `<surface>`'s numbers: its mesh and its origin.

use bytemuck::Pod;
use cerium_render::Mesh;
use glam::Vec3;

use super::element::Element;
use crate::error::{Fault, refuse};

/// The elements that a surface may hold.
pub const PARTS: [&str; 6] = ["coordinate", "normal", "texture", "model", "image", "imageflag"];

/// Where the surface's origin lies in its parent.
pub fn origin(surface: &Element) -> Result<Vec3, Fault> {
    Ok(optional_list(surface, "model", 1)?.first().copied().unwrap_or_default())
}

/// How many vertices the surface says that it has.
pub fn size(surface: &Element) -> Result<usize, Fault> {
    let Some(size) = surface.attribute("size") else { refuse!("it has no size attribute") };
    match size.trim().parse::<u32>() {
        Ok(size) if size % 3 == 0 => Ok(size as usize),
        _ => refuse!("size is {size:?}, but must be the number of vertices, three for each triangle"),
    }
}

pub fn mesh(surface: &Element) -> Result<Mesh, Fault> {
    if let Some(prim) = surface.attribute("prim").filter(|prim| !prim.trim().eq_ignore_ascii_case("Triangle"))
    {
        refuse!("prim is {prim:?}, but only \"Triangle\" can be drawn");
    }
    let size = size(surface)?;
    let (positions, (normals, uvs)) = rayon::join(
        || optional_list(surface, "coordinate", size),
        || (optional_list(surface, "normal", size), optional_list(surface, "texture", size)),
    );
    let (positions, normals, uvs) = (positions?, normals?, uvs?);
    if positions.len() < size {
        refuse!("size is {size}, but it has no numbers in a <coordinate>");
    }
    if uvs.len() < size && surface.child(&["image", "imageflag"])?.is_some() {
        refuse!("it has an image, but no numbers in a <texture> to place it by");
    }
    let triangles = (0..size as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    Ok(Mesh { positions, normals, uvs, triangles, ..Mesh::default() })
}

/// Reads `count` vectors. An element that is absent or empty gives none.
fn optional_list<V: Pod>(surface: &Element, name: &str, count: usize) -> Result<Vec<V>, Fault> {
    let Some(list) = surface.child(&[name])? else { return Ok(Vec::new()) };
    let numbers = list
        .text
        .split_ascii_whitespace()
        .map(|word| number(word).map_err(|fault| fault.at(list.place_of(word))))
        .collect::<Result<Vec<f32>, Fault>>()?;
    let width = size_of::<V>() / size_of::<f32>();
    if !numbers.is_empty() && numbers.len() as u64 != count as u64 * width as u64 {
        let cause = format!("it has {} numbers, but needs {count} times {width}", numbers.len());
        return Err(Fault::new(cause).at(list.place()));
    }
    Ok(bytemuck::cast_slice(&numbers).to_vec())
}

fn number(word: &str) -> Result<f32, Fault> {
    match word.parse::<f32>() {
        Ok(number) if number.is_finite() => Ok(number),
        Ok(_) => refuse!("{word:.40} is not a finite number"),
        Err(_) if word.contains(',') => {
            refuse!(
                "\"{word:.40}\" has a comma; write decimals with a point, and white space between numbers"
            )
        }
        Err(_) => refuse!("\"{}\" is not a number", format!("{word:.40}").escape_default()),
    }
}
