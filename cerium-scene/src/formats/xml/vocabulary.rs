//! Every name and word of the format, by version.
//!
//! Released files must open for ever. So a version's lists never change: a new name needs a new version.

use cerium_render::{Filter, Wrap};
use rayon::prelude::*;

use super::element::{Element, quoted};
use super::tag::Tag::{self, *};
use crate::error::{Fault, refuse};
use crate::{Interpolation, Property};

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    /// Surfaces of loose triangles, their origins and their images. A file that names no version is this.
    One,
    /// All that a model holds.
    Two,
}

/// The values of an attribute. The first is what its absence means.
pub type Words<T> = &'static [(&'static str, T)];

pub const TRUTH: Words<bool> = &[("false", false), ("true", true)];
pub const FILTERS: Words<Filter> = &[("bilinear", Filter::Bilinear), ("nearest", Filter::Nearest)];
pub const WRAPS: Words<Wrap> = &[("repeat", Wrap::Repeat), ("clamp", Wrap::Clamp), ("mirror", Wrap::Mirror)];
pub const INTERPOLATIONS: Words<Interpolation> =
    &[("linear", Interpolation::Linear), ("step", Interpolation::Step), ("cubic", Interpolation::Cubic)];
pub const PROPERTIES: Words<Property> = &[
    ("model", Property::Position),
    ("rotation", Property::Rotation),
    ("scale", Property::Scale),
    ("morphweight", Property::Weight(0)),
];

/// What a surface has for being a node. For its own geometry it also has all that a part has.
const NODE: &[Tag] = &[Model, Rotation, Scale, Shear, MorphWeight, Camera, Light];
pub const PART: &[Tag] = &[
    Coordinate, Normal, Texture, Colour, Triangle, Line, Point, Joint, Weight, Morph, Material, ImageFlag,
    Image,
];

impl Version {
    pub fn of(root: Element) -> Result<Self, Fault> {
        if root.tag() != Object3d {
            refuse!("the root of Cerium XML is <OBJECT-3D>");
        }
        let Some(version) = root.attribute("version") else { return Ok(Self::One) };
        match version.trim().parse::<f64>() {
            Ok(1.0) => Ok(Self::One),
            Ok(2.0) => Ok(Self::Two),
            Ok(newer) if newer > 2.0 => {
                refuse!(
                    "the file is version {:.20}, and this Cerium reads 1 and 2; update it",
                    version.trim()
                )
            }
            _ => refuse!("the version is {}, but must be 1 or 2", quoted(&version)),
        }
    }

    fn attributes(self, element: Tag) -> &'static [&'static str] {
        match (self, element) {
            (_, Object3d) => &["version"],
            (_, Image | ImageFlag) => &["name"],
            (Self::One, Surface) => &["name", "size", "prim", "parent"],
            (_, Surface) => &["name", "size", "prim", "parent", "id", "mesh", "skin"],
            (_, Part) => &["size", "prim"],
            (_, Mesh | Skin) => &["id"],
            (_, Material) => &[
                "colour",
                "alpha",
                "cutoff",
                "filter",
                "wrap-u",
                "wrap-v",
                "two-sided",
                "unlit",
                "billboard",
                "reflect",
            ],
            (_, Camera) => &["type", "fov", "half-height", "near", "far"],
            (_, Light) => &["type", "colour", "intensity", "range", "inner", "outer"],
            (_, Bind | Root) => &["surface"],
            (_, Clip) => &["name", "duration"],
            (_, Channel) => &["surface", "property", "morph", "interpolation", "size"],
            (_, Scene) => &["name", "shown"],
            _ => &[],
        }
    }

    fn allows(self, parent: Tag, child: Tag) -> bool {
        let children: &[Tag] = match (self, parent) {
            (Self::One, Object3d) => &[Surface, Image],
            (Self::One, Surface) => &[Coordinate, Normal, Texture, Model, ImageFlag, Image],
            (_, Object3d) => &[Surface, Image, Mesh, Skin, Clip, Scene],
            (_, Surface) if NODE.contains(&child) => return true,
            (_, Surface | Part) => PART,
            (_, Mesh) => &[Part],
            (_, Morph) => &[Coordinate, Normal],
            (_, Skin) => &[Bind],
            (_, Clip) => &[Channel],
            (_, Channel) => &[Time, Value, Before, After],
            (_, Scene) => &[Root],
            _ => &[],
        };
        children.contains(&child)
    }

    /// Checks every name in the file. In version 2 an unknown one is a misspelling, and is refused.
    /// Version 1 files come from programs that we do not know, so there it earns only a note.
    pub fn check(self, root: Element) -> Result<Option<String>, Fault> {
        let own = self.own_strangers(root).map_err(|fault| root.trace(fault))?;
        let known: Vec<_> = self.known_children(root).collect();
        let searches = known.into_par_iter().map(|child| self.strangers(child));
        let below = searches.reduce(|| Ok(Strangers::default()), |one, other| Ok(one?.and(other?)));
        let unknown = own.and(below.map_err(|(element, fault)| element.trace(fault))?);
        Ok(unknown.first.map(|(element, attribute)| {
            let attribute = attribute.map(|name| format!("{} in ", quoted(name))).unwrap_or_default();
            let (count, place) = (unknown.count, element.place());
            format!("names that version 1 lacks are left out: {count} in all, such as {attribute}{place}")
        }))
    }

    fn known_children(self, element: Element) -> impl Iterator<Item = Element> {
        element.children().filter(move |child| self.allows(element.tag(), child.tag()))
    }

    /// The unknown names in an element and below it. Placing a fault counts the file's lines, so that
    /// waits until the first is known.
    fn strangers(self, element: Element) -> Result<Strangers, (Element, Fault)> {
        let own = self.own_strangers(element).map_err(|fault| (element, fault))?;
        self.known_children(element).try_fold(own, |found, child| Ok(found.and(self.strangers(child)?)))
    }

    fn own_strangers(self, element: Element) -> Result<Strangers, Fault> {
        let mut found = Strangers::default();
        let (known, mut seen) = (self.attributes(element.tag()), 0_u32);
        for name in element.attribute_names() {
            let name = name?;
            match known.iter().position(|&other| other == name) {
                Some(index) if seen >> index & 1 == 1 => refuse!("it has two {name} attributes"),
                Some(index) => seen |= 1 << index,
                // Namespaces, and the attributes of other programs.
                None if name == "xmlns" || name.contains(':') => {}
                None if self == Self::Two => refuse!("it has the unknown attribute {}", quoted(name)),
                None => found = found.and(Strangers { count: 1, first: Some((element, Some(name))) }),
            }
        }
        for child in element.children().filter(|child| !self.allows(element.tag(), child.tag())) {
            if self == Self::Two {
                refuse!("it holds the unknown element {}", quoted(child.name()));
            }
            found = found.and(Strangers { count: 1, first: Some((child, None)) });
        }
        Ok(found)
    }
}

/// Names that mean nothing to us.
#[derive(Default)]
struct Strangers<'a> {
    count: usize,
    /// An element, or one of its attributes.
    first: Option<(Element<'a>, Option<&'a str>)>,
}

impl Strangers<'_> {
    fn and(self, other: Self) -> Self {
        Self { count: self.count + other.count, first: self.first.or(other.first) }
    }
}

/// What an attribute's word stands for, in any letter case.
pub fn meaning<T: Copy>(element: Element, name: &str, words: Words<T>) -> Result<T, Fault> {
    let Some(value) = element.attribute(name) else { return Ok(words[0].1) };
    match words.iter().find(|(word, _)| word.eq_ignore_ascii_case(value.trim())) {
        Some(&(_, meaning)) => Ok(meaning),
        None => {
            let words: Vec<_> = words.iter().map(|&(word, _)| word).collect();
            refuse!("{name} is {}, but must be one of: {}", quoted(&value), words.join(", "))
        }
    }
}

/// The word for a value, unless it goes without saying.
pub fn word<T: PartialEq>(value: T, words: Words<T>) -> Option<&'static str> {
    words.iter().skip(1).find(|(_, meaning)| *meaning == value).map(|&(word, _)| word)
}
