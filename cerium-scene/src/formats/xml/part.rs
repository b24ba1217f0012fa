//! The mesh in a `<part>`, or in a `<surface>` that has its own.

use cerium_render::{Influence, Mesh, MorphTarget};

use super::element::{Element, quoted};
use super::numbers::{self, indices, vectors};
use super::tag::Tag;
use super::vocabulary::Version;
use crate::error::{Fault, refuse};

pub fn mesh(part: Element, size: usize, version: Version) -> Result<Mesh, Fault> {
    let lists = if version == Version::One {
        [None; 3]
    } else {
        part.single([Tag::Triangle, Tag::Line, Tag::Point])?
    };
    let loose = lists.iter().all(Option::is_none).then(|| loose_triangles(size)).transpose()?;
    let [positions, normals, uvs, flag, image] =
        part.single([Tag::Coordinate, Tag::Normal, Tag::Texture, Tag::ImageFlag, Tag::Image])?;
    let mut mesh = Mesh {
        positions: vectors(positions, size)?,
        normals: vectors(normals, size)?,
        uvs: vectors(uvs, size)?,
        ..Mesh::default()
    };
    if mesh.positions.len() < size {
        refuse!("size is {size}, but it has no numbers in a <coordinate>");
    }
    if mesh.uvs.len() < size && flag.or(image).is_some() {
        refuse!("it has an image, but no numbers in a <texture> to place it by");
    }

    if version == Version::Two {
        let [colours, joints, weights] = part.single([Tag::Colour, Tag::Joint, Tag::Weight])?;
        mesh.colours = vectors(colours, size)?;
        mesh.influences = influences(joints, weights, size)?;
        for morph in part.children_named(Tag::Morph) {
            mesh.morph_targets.push(morph.read(|morph| morph_target(morph, size))?);
        }
    }
    let [triangles, lines, points] = lists;
    mesh.triangles = loose.map_or_else(|| indices(triangles, size), |loose| Ok(loose.collect()))?;
    mesh.lines = indices(lines, size)?;
    mesh.points = indices::<1>(points, size)?.into_flattened();
    Ok(mesh)
}

/// Without indices, every three vertices are a triangle.
pub fn loose_triangles(size: usize) -> Result<impl Iterator<Item = [u32; 3]>, Fault> {
    if !size.is_multiple_of(3) {
        refuse!("size is {size}, but must be the number of vertices, three for each triangle");
    }
    Ok((0..size as u32 / 3).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)))
}

/// How many vertices a part says that it has, from its `size` and `prim`.
pub fn size(size: Option<&str>, prim: Option<&str>) -> Result<usize, Fault> {
    if let Some(prim) = prim.filter(|prim| !prim.trim().eq_ignore_ascii_case("Triangle")) {
        refuse!("prim is {}, but can only be \"Triangle\"", quoted(prim));
    }
    let Some(size) = size else { refuse!("it has no size attribute") };
    match size.trim().parse::<u32>() {
        Ok(size) => Ok(size as usize),
        Err(_) => refuse!("size is {}, but must be the number of vertices", quoted(size)),
    }
}

fn morph_target(morph: Element, size: usize) -> Result<MorphTarget, Fault> {
    let [positions, normals] = morph.single([Tag::Coordinate, Tag::Normal])?;
    Ok(MorphTarget { positions: vectors(positions, size)?, normals: vectors(normals, size)? })
}

fn influences(
    joints: Option<Element>,
    weights: Option<Element>,
    size: usize,
) -> Result<Vec<Influence>, Fault> {
    let joints = numbers::read::<u32, u32>(joints, |found| {
        if !found.is_multiple_of(size) {
            refuse!("it has {found} numbers, but needs equally many for each of {size} vertices");
        }
        Ok(())
    })?;
    let each = joints.len().checked_div(size).unwrap_or(0);
    let weights = numbers::read::<f32, f32>(weights, |found| numbers::expect(found, size, each))?;
    if weights.len() < joints.len() {
        refuse!("it has a <joint>, but no numbers in a <weight>");
    }
    Ok(joints.into_iter().zip(weights).map(|(joint, weight)| Influence { joint, weight }).collect())
}
