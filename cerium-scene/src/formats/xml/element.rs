//! XML text as a tree of elements that remember where they stand.

use std::borrow::Cow;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::error::{Fault, refuse};
use crate::formats::line;

/// Cerium XML needs three levels. The rest is room for elements that we pass over.
const NESTING: usize = 64;

pub struct Element<'a> {
    source: &'a str,
    offset: usize,
    pub name: String,
    attributes: Vec<(String, String)>,
    /// Borrowed from the file, unless a comment or the like splits it.
    pub text: Cow<'a, str>,
    pub children: Vec<Element<'a>>,
}

impl<'a> Element<'a> {
    /// Parses a whole document, and returns its root.
    pub fn parse(source: &'a str) -> Result<Self, Fault> {
        let mut reader = Reader::from_str(source);
        reader.config_mut().expand_empty_elements = true;
        let mut open: Vec<Element> = Vec::new();
        let mut root = None;
        loop {
            let offset = reader.buffer_position() as usize;
            let here = |cause: &dyn std::fmt::Display| Fault::new(cause).at(line(source, offset));
            let text = match reader.read_event().map_err(|error| here(&with_causes(&error)))? {
                Event::Start(_) if root.is_some() => return Err(here(&"an element follows the root's end")),
                Event::Start(_) if open.len() == NESTING => {
                    return Err(here(&format_args!("elements nest deeper than the limit of {NESTING}")));
                }
                Event::Start(tag) => {
                    open.push(Self::new(source, offset, &tag).map_err(|error| here(&with_causes(&error)))?);
                    continue;
                }
                Event::End(_) => {
                    match (open.pop(), open.last_mut()) {
                        (closed, Some(parent)) => parent.children.extend(closed),
                        (closed, None) => root = closed,
                    }
                    continue;
                }
                Event::Text(text) => text.into_inner(),
                Event::CData(text) => text.into_inner(),
                Event::GeneralRef(name) => {
                    let reference = format!("&{};", &*name);
                    quick_xml::escape::unescape(&reference)
                        .map_err(|error| here(&with_causes(&error)))?
                        .into_owned()
                        .into()
                }
                Event::Eof => break,
                _ => continue,
            };
            if let Some(element) = open.last_mut() {
                element.text += text;
            }
        }
        match (open.last(), root) {
            (Some(element), _) => {
                Err(Fault::new("the file ends before this element does").at(element.place()))
            }
            (None, Some(root)) => Ok(root),
            (None, None) => refuse!("the file holds no element"),
        }
    }

    fn new(source: &'a str, offset: usize, tag: &BytesStart) -> quick_xml::Result<Self> {
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            let attribute = attribute?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
            attributes.push((attribute.key.as_ref().to_owned(), value.into_owned()));
        }
        let name = tag.local_name().as_ref().to_owned();
        Ok(Self { source, offset, name, attributes, text: Cow::Borrowed(""), children: Vec::new() })
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The `name` attribute, by which surfaces and images are known.
    pub fn title(&self) -> &str {
        self.attribute("name").unwrap_or_default()
    }

    pub fn children_named(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The child with one of these names. A second would leave us guessing, so it is refused.
    pub fn child(&self, names: &[&str]) -> Result<Option<&Self>, Fault> {
        let mut found = self.children.iter().filter(|child| names.contains(&child.name.as_str()));
        match (found.next(), found.next()) {
            (Some(first), Some(second)) => {
                refuse!("{} comes after {}; only one may", second.place(), first.place())
            }
            (first, _) => Ok(first),
        }
    }

    /// The element as a message names it.
    pub fn place(&self) -> String {
        self.place_at(self.offset)
    }

    /// The same, on the line of a word of its text.
    pub fn place_of(&self, word: &str) -> String {
        let offset = word.as_ptr().addr().wrapping_sub(self.source.as_ptr().addr());
        self.place_at(if offset < self.source.len() { offset } else { self.offset })
    }

    fn place_at(&self, offset: usize) -> String {
        let title = self.attribute("name").map(|title| format!(" name={title:?}")).unwrap_or_default();
        format!("<{}{title}> on {}", self.name, line(self.source, offset))
    }
}

/// quick-xml's own message is only a heading; the errors beneath it say what is wrong.
fn with_causes(error: &dyn std::error::Error) -> String {
    error.source().map_or(error.to_string(), |cause| format!("{error}: {}", with_causes(cause)))
}
