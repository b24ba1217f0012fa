//! Which image each surface shows, in the inline layout and the shared one.

use std::collections::HashMap;

use super::element::Element;
use crate::Texture;
use crate::error::{At, Fault, refuse};
use crate::formats::{Source, base64, in_parallel};
use crate::texture::{ImageFile, decode_distinct};

/// The distinct textures that the surfaces show, and the one that each surface shows.
pub fn textures(
    root: &Element,
    surfaces: &[&Element],
    source: &Source,
) -> Result<(Vec<Texture>, Vec<Option<usize>>), Fault> {
    // Shared images come first, so that a name means the shared image if there is one.
    let mut images: Vec<&Element> = root.children_named("image").collect();
    let shared = images.len();
    let mut wishes = Vec::new();
    for surface in surfaces {
        wishes.push(match surface.child(&["image", "imageflag"]).at(|| surface.place())? {
            None => Wish::Nothing,
            Some(flag) if flag.text.trim_ascii().is_empty() => Wish::Named(flag),
            Some(image) => {
                images.push(image);
                Wish::Own(images.len() - 1)
            }
        });
    }
    let files = in_parallel(&images, |image| {
        let bytes = base64(&image.text).at(|| image.place())?;
        Ok(ImageFile { name: image.title().to_owned(), bytes: bytes.into() })
    })?;

    // Each name leads to its first image, and to a different image of that name if one disputes it.
    let mut names: HashMap<&str, (usize, Option<usize>)> = HashMap::new();
    for (index, file) in files.iter().enumerate() {
        let (first, rival) = names.entry(&file.name).or_insert((index, None));
        if *first != index && files[*first].bytes != file.bytes {
            if index < shared {
                refuse!(
                    "{} and {} are different images under one name",
                    images[*first].place(),
                    images[index].place()
                );
            }
            *rival = (*first >= shared).then_some(index);
        }
    }

    let mut shown = Vec::new();
    for (surface, wish) in surfaces.iter().zip(wishes) {
        shown.push(match wish {
            Wish::Nothing => None,
            Wish::Own(index) => Some(index),
            Wish::Named(flag) => {
                Some(look_up(&names, &images, flag).at(|| flag.place()).at(|| surface.place())?)
            }
        });
    }

    let mut used: Vec<usize> = shown.iter().flatten().copied().collect();
    used.sort_unstable();
    used.dedup();
    let used_files = files.into_iter().enumerate().filter(|(index, _)| used.binary_search(index).is_ok());
    let used_files = used_files.map(|(_, file)| file).collect();
    let (textures, texture_of) = decode_distinct(used_files, source, |index| images[used[index]].place())?;
    let texture = |image: usize| texture_of[used.partition_point(|&other| other < image)];
    Ok((textures, shown.into_iter().map(|image| image.map(texture)).collect()))
}

/// The image that a surface asks for.
enum Wish<'a> {
    Nothing,
    Own(usize),
    Named(&'a Element<'a>),
}

fn look_up(
    names: &HashMap<&str, (usize, Option<usize>)>,
    images: &[&Element],
    flag: &Element,
) -> Result<usize, Fault> {
    match names.get(flag.title()) {
        None => refuse!("the file holds no image of that name"),
        Some(&(first, None)) => Ok(first),
        Some(&(first, Some(rival))) => {
            refuse!("it could mean {} or {}, which differ", images[first].place(), images[rival].place())
        }
    }
}
