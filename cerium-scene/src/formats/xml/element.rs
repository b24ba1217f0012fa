//! XML text as a tree of elements that remember where they stand.
//!
//! The tree is one flat list of offsets into the text, so a file of many small surfaces costs little
//! memory. Attributes and content are read only when they are asked for, on whichever thread asks.

use std::borrow::Cow;
use std::fmt::Display;

use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;
use quick_xml::{Reader, XmlVersion};

use crate::error::{Fault, refuse};
use crate::formats::line;
use crate::limits;

pub struct Tree<'a> {
    source: &'a str,
    /// In the order of their start tags, so an element's descendants follow it.
    entries: Vec<Entry>,
}

struct Entry {
    /// Where its name starts and ends, without any prefix. The attributes follow.
    name: [u32; 2],
    /// Where its start tag ends, and where its end tag starts.
    content: [u32; 2],
    /// The first entry that is not inside it.
    next: u32,
    /// Whether its content is bare text, with no comment, reference or the like.
    plain: bool,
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
        let mut tree = Self { source, entries: Vec::new() };
        let mut reader = Reader::from_str(source);
        let mut open = Vec::new();
        loop {
            let start = reader.buffer_position() as u32;
            let step = match reader.read_event() {
                Ok(Event::Eof) => break,
                Ok(event) => tree.add(&mut open, &event, [start, reader.buffer_position() as u32]),
                Err(error) => Err(with_causes(&error)),
            };
            step.map_err(|fault| tree.within(&open, fault.at(line(source, start as usize))))?;
        }
        if !open.is_empty() {
            return Err(tree.within(&open, Fault::new("the file ends before this element does")));
        }
        if tree.entries.is_empty() {
            refuse!("the file holds no element");
        }
        Ok(tree)
    }

    #[inline]
    fn add(&mut self, open: &mut Vec<u32>, event: &Event, [start, end]: [u32; 2]) -> Result<(), Fault> {
        let index = self.entries.len() as u32;
        if let Some(&inner) = open.last() {
            self.entries[inner as usize].plain &= matches!(event, Event::Text(_) | Event::End(_));
        }
        match event {
            Event::Start(tag) | Event::Empty(tag) => {
                if open.is_empty() && index > 0 {
                    refuse!("an element follows the root's end");
                }
                limits::check(open.len() as u64 + 1, limits::XML_LEVELS, "levels of nested elements")?;
                limits::check(u64::from(index) + 1, limits::XML_ELEMENTS, "elements")?;
                let name_end = start + 1 + tag.name().as_ref().len() as u32;
                let name = [name_end - tag.local_name().as_ref().len() as u32, name_end];
                self.entries.push(Entry { name, content: [end, end], next: index + 1, plain: true });
                if matches!(event, Event::Start(_)) {
                    open.push(index);
                }
            }
            Event::End(_) => {
                if let Some(closed) = open.pop() {
                    let entry = &mut self.entries[closed as usize];
                    (entry.content[1], entry.next) = (start, index);
                }
            }
            Event::GeneralRef(name) => drop(resolve(name)?),
            _ => {}
        }
        Ok(())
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
        &self.tree.source[start as usize..end as usize]
    }

    pub fn name(self) -> &'a str {
        self.slice(self.entry().name)
    }

    /// All its attributes, as the file spells them.
    pub fn attribute_text(self) -> &'a str {
        let text = self.slice([self.entry().name[1], self.entry().content[0] - 1]);
        text.strip_suffix('/').unwrap_or(text)
    }

    /// Each attribute's name and value.
    pub fn attributes(self) -> impl Iterator<Item = Result<(&'a str, Cow<'a, str>), Fault>> {
        let mut attributes = Attributes::new(self.attribute_text(), 0);
        // Its check for a repeated name allocates. The vocabulary has one that does not.
        attributes.with_checks(false);
        attributes.map(|attribute| {
            let attribute = attribute.map_err(|error| with_causes(&error))?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            Ok((attribute.key.into_inner(), value.map_err(|error| with_causes(&error))?))
        })
    }

    /// The values of these attributes. Broken ones are the vocabulary's to report.
    pub fn values<const N: usize>(self, names: [&str; N]) -> [Option<Cow<'a, str>>; N] {
        let mut values = [const { None }; N];
        for (key, value) in self.attributes().map_while(Result::ok) {
            if let Some(index) = names.iter().position(|&name| name == key) {
                values[index] = Some(value);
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

    pub fn children_named(self, name: &'static str) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.name() == name)
    }

    /// The child with each of these names. A second would leave us guessing, so it is refused.
    pub fn single<const N: usize>(self, names: [&str; N]) -> Result<[Option<Self>; N], Fault> {
        let mut found = [None::<Self>; N];
        for child in self.children() {
            if let Some(index) = names.iter().position(|&name| name == child.name())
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
        let offset = if offset < source.len() { offset } else { self.entry().name[0] as usize };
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

/// What `&name;` stands for. Only XML's own entities are known, so a file cannot make us expand or fetch.
fn resolve(name: &str) -> Result<String, Fault> {
    quick_xml::escape::unescape(&format!("&{name};")).map(Cow::into_owned).map_err(|e| with_causes(&e))
}

/// quick-xml's own message is only a heading; the errors beneath it say what is wrong.
fn with_causes(error: &dyn std::error::Error) -> Fault {
    let causes = std::iter::successors(Some(error), |error| error.source());
    let mut causes: Vec<_> = causes.map(|cause| format!("{:.200}", cause.to_string())).collect();
    causes.dedup_by(|inner, outer| outer.contains(inner.as_str()));
    Fault::new(causes.join(": ").replace(char::is_control, " "))
}
