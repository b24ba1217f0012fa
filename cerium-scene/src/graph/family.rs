//! Who carries whom, as the PPE keeps it. No change and no walk allocates.

use std::iter::successors;
use std::num::NonZeroU32;

/// A slot or none, in four bytes.
#[derive(Clone, Copy, Default)]
struct Tie(Option<NonZeroU32>);

impl Tie {
    fn to(slot: Option<usize>) -> Self {
        Self(slot.and_then(|slot| NonZeroU32::new(slot as u32 + 1)))
    }

    fn slot(self) -> Option<usize> {
        self.0.map(|number| number.get() as usize - 1)
    }
}

/// A node's place in a list whose first member's `previous` is its last.
#[derive(Clone, Copy, Default)]
struct Member {
    previous: Tie,
    next: Tie,
}

/// Lists of slots, of which a slot is in at most one. Each is known by its first member.
#[derive(Default)]
pub struct Lists(Vec<Member>);

impl Lists {
    pub fn next(&self, slot: usize) -> Option<usize> {
        self.0[slot].next.slot()
    }

    /// Adds a slot at the end of a list, and returns the list's first.
    pub fn push(&mut self, first: Option<usize>, slot: usize) -> usize {
        if self.0.len() <= slot {
            self.0.resize(slot + 1, Member::default());
        }
        let last = first.and_then(|first| self.0[first].previous.slot());
        self.0[slot] = Member { previous: Tie::to(last), next: Tie::default() };
        if let Some(last) = last {
            self.0[last].next = Tie::to(Some(slot));
        }
        let first = first.unwrap_or(slot);
        self.0[first].previous = Tie::to(Some(slot));
        first
    }

    /// Takes a slot out of its list, and returns the list's first.
    pub fn remove(&mut self, first: usize, slot: usize) -> Option<usize> {
        let Member { previous, next } = self.0[slot];
        self.0[next.slot().unwrap_or(first)].previous = previous;
        if slot == first {
            return next.slot();
        }
        self.0[previous.slot()?].next = next;
        Some(first)
    }
}

#[derive(Clone, Copy, Default)]
struct Ties {
    parent: Tie,
    first_child: Tie,
}

#[derive(Default)]
pub struct Family {
    ties: Vec<Ties>,
    siblings: Lists,
}

impl Family {
    pub fn resize(&mut self, slots: usize) {
        self.ties.resize(slots, Ties::default());
    }

    pub fn parent(&self, slot: usize) -> Option<usize> {
        self.ties[slot].parent.slot()
    }

    pub fn first_child(&self, slot: usize) -> Option<usize> {
        self.ties[slot].first_child.slot()
    }

    /// In the order in which they came.
    pub fn children(&self, slot: usize) -> impl Iterator<Item = usize> {
        successors(self.first_child(slot), |&child| self.siblings.next(child))
    }

    /// From the parent upwards.
    pub fn ancestors(&self, slot: usize) -> impl Iterator<Item = usize> {
        successors(self.parent(slot), |&ancestor| self.parent(ancestor))
    }

    /// What follows `slot` in a walk through `top` and its descendants, parents first.
    pub fn after(&self, slot: usize, top: usize) -> Option<usize> {
        let upwards = std::iter::once(slot).chain(self.ancestors(slot));
        self.first_child(slot)
            .or_else(|| upwards.take_while(|&slot| slot != top).find_map(|slot| self.siblings.next(slot)))
    }

    /// How many levels of descendants a node has.
    pub fn height(&self, slot: usize) -> usize {
        self.children(slot).map(|child| 1 + self.height(child)).max().unwrap_or(0)
    }

    pub fn set_parent(&mut self, slot: usize, parent: Option<usize>) {
        if let Some(old) = self.parent(slot) {
            let first = self.first_child(old).and_then(|first| self.siblings.remove(first, slot));
            self.ties[old].first_child = Tie::to(first);
        }
        self.ties[slot].parent = Tie::to(parent);
        if let Some(parent) = parent {
            let first = self.siblings.push(self.first_child(parent), slot);
            self.ties[parent].first_child = Tie::to(Some(first));
        }
    }
}
