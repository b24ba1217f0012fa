//! The names by which a file's elements refer to each other. A model's own need not be unique.

use std::borrow::Cow;

use foldhash::HashSet;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageFormat};

use super::super::images::first_equal;
use super::pen::legal;
use crate::error::Fault;
use crate::{Model, Texture};

/// An image as the file will hold it.
pub struct Image<'a> {
    pub name: String,
    pub bytes: Cow<'a, [u8]>,
}

/// What each node is known by: its name where that serves, and else something like it.
pub fn surfaces(model: &Model) -> Vec<String> {
    let names: Vec<_> = model.nodes.iter().map(|node| legal(&node.name)).collect();
    // A surface without an `id` is known by its name, so a name that is shared can serve none of them.
    let mut shared: HashSet<&str> = ["", "NULL"].into_iter().collect();
    let firsts = first_equal(names.iter());
    shared.extend((0..names.len()).filter(|&index| firsts[index] != index).map(|index| &*names[index]));
    distinct(&names, |index| shared.contains(&*names[index]))
}

/// The distinct images that primitives show, and which of them each texture is.
pub fn images(model: &Model) -> Result<(Vec<Image<'_>>, Vec<Option<usize>>), Fault> {
    let mut used: Vec<usize> =
        model.primitives.iter().filter_map(|p| model.paints[p.paint].texture).collect();
    used.sort_unstable();
    used.dedup();
    let files = used.iter().map(|&texture| file(&model.textures[texture])).collect::<Result<Vec<_>, _>>()?;
    let twins = first_equal(files.iter().map(|file| &file.bytes));

    let (mut images, mut image_of) = (Vec::new(), vec![None; model.textures.len()]);
    for (index, (file, twin)) in files.into_iter().zip(twins).enumerate() {
        image_of[used[index]] = image_of[used[twin]].or_else(|| {
            images.push(file);
            Some(images.len() - 1)
        });
    }
    let names: Vec<_> = images.iter().map(|image| image.name.clone()).collect();
    let firsts = first_equal(names.iter());
    for (image, name) in images.iter_mut().zip(distinct(&names, |index| firsts[index] != index)) {
        image.name = name;
    }
    Ok((images, image_of))
}

fn file(texture: &Texture) -> Result<Image<'_>, Fault> {
    let Texture { name, file, tapestry } = texture;
    let mut name = if name.is_empty() { "image".into() } else { legal(name) };
    if file.is_empty() {
        let mut png = Vec::new();
        PngEncoder::new(&mut png)
            .write_image(&tapestry.to_rgba(), tapestry.width(), tapestry.height(), ExtendedColorType::Rgba8)
            .map_err(Fault::new)?;
        return Ok(Image { name, bytes: png.into() });
    }
    // A TGA is known by its name alone.
    let signed =
        matches!(image::guess_format(file), Ok(ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Bmp));
    if !signed && ImageFormat::from_path(&name).ok() != Some(ImageFormat::Tga) {
        name += "-.tga";
    }
    Ok(Image { name, bytes: file.into() })
}

/// Puts a number into each name that `clashes`, before any ending, so that no other has it.
fn distinct(names: &[String], clashes: impl Fn(usize) -> bool) -> Vec<String> {
    let mut taken: HashSet<String> = names.iter().cloned().collect();
    let mut label = |(index, name): (usize, &String)| {
        if !clashes(index) {
            return name.clone();
        }
        let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let mut stem = format!("{stem}#{index}");
        while !taken.insert(format!("{stem}{ending}")) {
            stem.push('+');
        }
        stem + ending
    };
    names.iter().enumerate().map(&mut label).collect()
}
