//! Finds the element that a reference means.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};

use super::element::{Element, quoted};
use crate::error::{Fault, refuse};

/// Elements of one kind, by what others call them. Several may share a name until someone uses it.
pub struct Names<'a> {
    kind: &'static str,
    elements: &'a [Element<'a>],
    /// The first with each name, and the last.
    places: HashMap<Cow<'a, str>, [u32; 2]>,
}

impl<'a> Names<'a> {
    pub fn new(
        kind: &'static str,
        elements: &'a [Element<'a>],
        names: impl IntoIterator<Item = Cow<'a, str>>,
    ) -> Self {
        let mut places = HashMap::with_capacity(elements.len());
        for (index, name) in (0..).zip(names) {
            places.entry(name).or_insert([index; 2])[1] = index;
        }
        Self { kind, elements, places }
    }

    pub fn by_id(kind: &'static str, elements: &'a [Element<'a>]) -> Self {
        Self::new(kind, elements, elements.iter().map(|element| element.attribute("id").unwrap_or_default()))
    }

    /// The place in the list of the element that an attribute called `role` names.
    pub fn find(&self, role: &str, name: &str) -> Result<usize, Fault> {
        match self.places.get(name) {
            Some(&[first, last]) if first == last => Ok(first as usize),
            Some(rivals) => {
                let [first, last] = rivals.map(|index| self.elements[index as usize].place());
                refuse!("its {role} could be {first} or {last}")
            }
            None => refuse!("its {role} {} is no {}'s name", quoted(name), self.kind),
        }
    }
}
