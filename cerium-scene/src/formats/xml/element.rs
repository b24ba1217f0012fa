//! XML text as a tree of elements that remember where they stand.
//!
//! The tree is one flat list of offsets into the text, so a file of many small surfaces costs little
//! memory. Attributes and content are read only when they are asked for, on whichever thread asks.

use std::borrow::Cow;
use std::fmt::Display;

use quick_xml::events::Event;
use quick_xml::events::attributes::{Attribute, Attributes};
use quick_xml::{Reader, XmlVersion};

use super::scan::{Entry, Scan, resolve, with_causes};
use super::tag::Tag;
use crate::error::{Fault, refuse};
use crate::formats::text::line;
use crate::limits;

pub struct Tree<'a> {
    source: &'a str,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    tree: &'a Tree<'a>,
    index: u32,
}

impl<'a> Tree<'a> {
    pub fn parse(source: &'a str) -> Result<Self, Fault> {
        // The reader would step over a further byte-order mark without counting it.
        let source = source.trim_start_matches('\u{feff}');
        limits::check(source.len() as u64, u32::MAX.into(), "bytes of UTF-8")?;
        let (Scan { entries, open, .. }, outcome) = Scan::document(source);
        let tree = Self { source, entries };
        outcome.map_err(|(offset, fault)| tree.within(&open, fault.at(line(source, offset))))?;
        if !open.is_empty() {
            return Err(tree.within(&open, Fault::new("the file ends before this element does")));
        }
        if tree.entries.is_empty() {
            refuse!("the file holds no element");
        }
        Ok(tree)
    }

    /// Adds nested elements to a fault's place. The root goes without saying, unless it is alone.
    fn within(&self, open: &[u32], fault: Fault) -> Fault {
        let telling = open.iter().skip(usize::from(open.len() > 1)).take(4);
        telling.rev().fold(fault, |fault, &index| fault.at(Element { tree: self, index }.place()))
    }

    pub fn root(&self) -> Element<'_> {
        Element { tree: self, index: 0 }
    }
}

impl<'a> Element<'a> {
    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.index as usize]
    }

    fn slice(self, [start, end]: [u32; 2]) -> &'a str {
        // Most tags have no attributes. Not looking at the text saves a cache miss.
        if start == end { "" } else { &self.tree.source[start as usize..end as usize] }
    }

    pub fn tag(self) -> Tag {
        self.entry().tag
    }

    /// Its name as the file spells it, for messages.
    pub fn name(self) -> &'a str {
        self.slice([0, self.entry().attributes]).rsplit('<').next().unwrap_or_default()
    }

    /// All its attributes, as the file spells them.
    pub fn attribute_text(self) -> &'a str {
        let text = self.slice([self.entry().attributes, self.entry().content[0] - 1]);
        text.strip_suffix('/').unwrap_or(text)
    }

    fn attributes(self) -> Attributes<'a> {
        let mut attributes = Attributes::new(self.attribute_text(), 0);
        // Its check for a repeated name allocates. The vocabulary has one that does not.
        attributes.with_checks(false);
        attributes
    }

    /// The name of each attribute, or what is wrong with it.
    pub fn attribute_names(self) -> impl Iterator<Item = Result<&'a str, Fault>> {
        self.attributes().map(|attribute| {
            let attribute = attribute.map_err(|error| with_causes(&error))?;
            value(&attribute).map(|_| attribute.key.into_inner())
        })
    }

    /// The values of these attributes. Broken ones are the vocabulary's to report.
    pub fn values<const N: usize>(self, names: [&str; N]) -> [Option<Cow<'a, str>>; N] {
        let mut values = [const { None }; N];
        for attribute in self.attributes().map_while(Result::ok) {
            if let Some(index) = names.iter().position(|&name| name == attribute.key.as_ref()) {
                values[index] = value(&attribute).ok();
            }
        }
        values
    }

    pub fn attribute(self, name: &str) -> Option<Cow<'a, str>> {
        let [value] = self.values([name]);
        value
    }

    pub fn required(self, name: &str) -> Result<Cow<'a, str>, Fault> {
        self.attribute(name).ok_or_else(|| Fault::new(format_args!("it has no {name} attribute")))
    }

    /// The `name` attribute, or nothing.
    pub fn title(self) -> Cow<'a, str> {
        self.attribute("name").unwrap_or_default()
    }

    /// Its own text. That is borrowed from the file, unless a comment or the like splits it.
    pub fn text(self) -> Cow<'a, str> {
        let content = self.slice(self.entry().content);
        if self.entry().plain {
            return content.into();
        }
        // The tree has been through this text already, so nothing here fails.
        let mut reader = Reader::from_str(content);
        let mut text = Cow::Borrowed("");
        loop {
            match reader.read_event() {
                Ok(Event::Text(piece)) => text += piece.into_inner(),
                Ok(Event::CData(piece)) => text += piece.into_inner(),
                Ok(Event::GeneralRef(name)) => text += Cow::Owned(resolve(&name).unwrap_or_default()),
                Ok(Event::Start(tag)) => drop(reader.read_to_end(tag.name())),
                Ok(Event::Eof) | Err(_) => return text,
                Ok(_) => {}
            }
        }
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let end = self.entry().next;
        let inside = move |index: u32| (index < end).then_some(Self { index, ..self });
        std::iter::successors(inside(self.index + 1), move |child| inside(child.entry().next))
    }

    pub fn children_named(self, tag: Tag) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.tag() == tag)
    }

    /// The child with each of these tags. A second would leave us guessing, so it is refused.
    pub fn single<const N: usize>(self, tags: [Tag; N]) -> Result<[Option<Self>; N], Fault> {
        let mut found = [None::<Self>; N];
        for child in self.children() {
            if let Some(index) = tags.iter().position(|&tag| tag == child.tag())
                && let Some(first) = found[index].replace(child)
            {
                refuse!("{} comes after {}; only one may", child.place(), first.place());
            }
        }
        Ok(found)
    }

    /// Reads the element, and names it in any fault.
    pub fn read<T>(self, read: impl FnOnce(Self) -> Result<T, Fault>) -> Result<T, Fault> {
        read(self).map_err(|fault| fault.at(self.place()))
    }

    /// Names the element in a fault, and those around it but the root.
    pub fn trace(self, fault: Fault) -> Fault {
        let holder = |outer: &Self| outer.children().find(|child| self.index < child.entry().next);
        let below = |outer: &Self| if outer.index == self.index { None } else { holder(outer) };
        let path: Vec<_> = std::iter::successors(Some(self.tree.root()), below).map(|e| e.index).collect();
        self.tree.within(&path, fault)
    }

    pub fn fault(self, cause: impl Display) -> Fault {
        Fault::new(cause).at(self.place())
    }

    /// The element as a message names it.
    pub fn place(self) -> String {
        self.place_of(self.name())
    }

    /// The same, on the line of a word of its text.
    pub fn place_of(self, word: &str) -> String {
        let source = self.tree.source;
        let offset = word.as_ptr().addr().wrapping_sub(source.as_ptr().addr());
        let offset = if offset < source.len() { offset } else { self.entry().attributes as usize };
        let keys = ["name", "id", "surface"];
        let known = keys.into_iter().zip(self.values(keys)).find_map(|(key, value)| Some((key, value?)));
        let title = known.map(|(key, value)| format!(" {key}={}", quoted(&value))).unwrap_or_default();
        format!("<{:.40}{title}> on {}", self.name().escape_debug().to_string(), line(source, offset))
    }
}

/// Some of the file's text, made short and harmless enough for a message.
pub fn quoted(text: &str) -> String {
    format!("{:?}", format!("{text:.80}"))
}

#[inline]
fn value<'a>(attribute: &Attribute<'a>) -> Result<Cow<'a, str>, Fault> {
    // Most have nothing to unescape, and this is the quicker way to find that out.
    if attribute.value.bytes().all(|byte| byte >= b' ' && byte != b'&') {
        return Ok(attribute.value.clone());
    }
    attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| with_causes(&error))
}
