//! Nodes by name. Many may share one, and a name lasts only as long as its nodes.

use std::sync::Arc;

use foldhash::HashMap;

use super::family::Lists;

#[derive(Default)]
pub struct Names {
    /// The oldest node of each name.
    first: HashMap<Arc<str>, usize>,
    namesakes: Lists,
    /// By slot, as far as any node has a name.
    of: Vec<Option<Arc<str>>>,
}

impl Names {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.first.get(name).copied()
    }

    /// A copy of `name` that shares the text with any node that has it already. An empty name is none.
    pub fn share(&self, name: &str) -> Option<Arc<str>> {
        let known = || self.first.get_key_value(name).map(|(known, _)| known.clone());
        (!name.is_empty()).then(|| known().unwrap_or_else(|| name.into()))
    }

    pub fn add(&mut self, slot: usize, name: Arc<str>) {
        let first = *self.first.entry(name.clone()).or_insert(slot);
        self.namesakes.push((first != slot).then_some(first), slot);
        if self.of.len() <= slot {
            self.of.resize(slot + 1, None);
        }
        self.of[slot] = Some(name);
    }

    pub fn remove(&mut self, slot: usize) {
        let Some(name) = self.of.get_mut(slot).and_then(Option::take) else { return };
        match self.namesakes.remove(self.first[&name], slot) {
            Some(first) => self.first.insert(name, first),
            None => self.first.remove(&name),
        };
    }
}
