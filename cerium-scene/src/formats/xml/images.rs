//! Which image each part shows, in the inline layout and the shared one.

use std::borrow::Cow;
use std::hash::Hash;

use foldhash::HashMap;

use super::element::Element;
use super::tag::Tag;
use crate::error::{Fault, refuse};
use crate::formats::image_file::ImageFile;
use crate::formats::in_parallel;
use crate::formats::text::base64;

/// The distinct images that a file shows, not yet decoded.
#[derive(Default)]
pub struct Images<'a> {
    pub files: Vec<ImageFile<'static>>,
    /// Where each of the files stands.
    pub elements: Vec<Element<'a>>,
}

/// The image that a part asks for.
enum Wish<'a> {
    Nothing,
    Own(usize),
    Named(Element<'a>),
}

/// Each name leads to its first image, and to a different image of that name if one disputes it.
type Claims<'a> = HashMap<Cow<'a, str>, (usize, Option<usize>)>;

/// The images, and the one of them that each part shows.
pub fn read<'a>(root: Element<'a>, parts: &[Element<'a>]) -> Result<(Images<'a>, Vec<Option<usize>>), Fault> {
    // Shared images come first, so that a name means the shared image if there is one.
    let mut elements: Vec<Element> = root.children_named(Tag::Image).collect();
    let shared = elements.len();
    let wishes = parts.iter().map(|part| wish(*part, &mut elements).map_err(|fault| part.trace(fault)));
    let wishes = wishes.collect::<Result<Vec<_>, _>>()?;
    let (mut contents, content_of) = contents(&elements)?;

    let mut claims = Claims::default();
    for (index, element) in elements.iter().enumerate() {
        let (first, rival) = claims.entry(element.title()).or_insert((index, None));
        if content_of[*first] != content_of[index] {
            if index < shared {
                let (one, other) = (elements[*first].place(), element.place());
                refuse!("{one} and {other} are different images under one name");
            }
            *rival = (*first >= shared).then_some(index);
        }
    }

    let mut images = Images::default();
    let mut file_of = vec![None; contents.len()];
    let mut shown = Vec::with_capacity(parts.len());
    for wish in wishes {
        let index = match wish {
            Wish::Nothing => None,
            Wish::Own(index) => Some(index),
            Wish::Named(flag) => Some(look_up(&claims, &elements, flag).map_err(|fault| flag.trace(fault))?),
        };
        shown.push(index.map(|index| {
            *file_of[content_of[index]].get_or_insert_with(|| {
                let bytes = std::mem::take(&mut contents[content_of[index]]).into();
                images.files.push(ImageFile { name: elements[index].title().into_owned(), bytes });
                images.elements.push(elements[index]);
                images.files.len() - 1
            })
        }));
    }
    Ok((images, shown))
}

/// Adds the part's own image to `images`, if it has one.
fn wish<'a>(part: Element<'a>, images: &mut Vec<Element<'a>>) -> Result<Wish<'a>, Fault> {
    Ok(match part.single([Tag::Image, Tag::ImageFlag])? {
        [None, None] => Wish::Nothing,
        [Some(image), Some(flag)] => refuse!("it has {} and {}; only one may", image.place(), flag.place()),
        [Some(flag), _] | [_, Some(flag)] if flag.text().trim_ascii().is_empty() => Wish::Named(flag),
        [Some(image), _] | [_, Some(image)] => {
            images.push(image);
            Wish::Own(images.len() - 1)
        }
    })
}

/// The images' bytes, and which of them each image has. Equal bytes get one number.
fn contents(images: &[Element]) -> Result<(Vec<Vec<u8>>, Vec<usize>), Fault> {
    // The inline layout repeats an image in every surface, so equal text is decoded only once.
    let twin_of = first_equal(images.iter().map(|image| image.text()));
    let contents = in_parallel(&twin_of.iter().enumerate().collect::<Vec<_>>(), |&(index, &twin)| {
        if twin == index { images[index].read(|image| base64(&image.text())) } else { Ok(Vec::new()) }
    })?;
    let originals = (0..images.len()).map(|index| (twin_of[index] == index).then_some(&contents[index]));
    let equal = first_equal(originals);
    Ok((contents, twin_of.into_iter().map(|twin| equal[twin]).collect()))
}

/// For each item, the place of the first that equals it.
pub fn first_equal<T: Hash + Eq>(items: impl Iterator<Item = T>) -> Vec<usize> {
    let mut seen = HashMap::default();
    items.enumerate().map(|(index, item)| *seen.entry(item).or_insert(index)).collect()
}

fn look_up(claims: &Claims, images: &[Element], flag: Element) -> Result<usize, Fault> {
    match claims.get(&flag.title()) {
        None => refuse!("the file holds no image of that name"),
        Some(&(first, None)) => Ok(first),
        Some(&(first, Some(rival))) => {
            refuse!("it could mean {} or {}, which differ", images[first].place(), images[rival].place())
        }
    }
}
