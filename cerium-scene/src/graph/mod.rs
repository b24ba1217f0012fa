//! The scene graph: nodes in the slots of one flat buffer, and a note of which have moved.
//!
//! The node in slot `i` owns entry `i` of the draw list. The entries outlive the frame, so a node that stands
//! still costs nothing. A node keeps its slot for life, and a later one may then have it.

mod family;
mod names;
mod rooms;

use std::fmt;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use cerium_core::{Buffer, TaskManager};
use cerium_render::Draw;
use glam::Affine3A;

use self::family::Family;
pub use self::names::Names;
pub use self::rooms::Rooms;
use crate::{Error, Result, Transform, limits, place};

/// Nodes in one task. With their draws they take 30 KB of a local store.
pub const BATCH: usize = 256;

/// A node of a [`Scene`](crate::Scene). Once the node is removed the handle is *stale*, and using it is an error.
///
/// The default one is stale from the start.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct NodeId {
    slot: u32,
    generation: u32,
}

impl NodeId {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.slot as usize
    }
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "node {}.{}", self.slot, self.generation / 2)
    }
}

/// What tasks know of a node.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Link {
    pub transform: Transform,
    /// One more than the parent's slot; zero for none.
    parent: u32,
}

impl Link {
    pub fn parent(&self) -> Option<usize> {
        (self.parent as usize).checked_sub(1)
    }
}

#[derive(Clone)]
struct Slot {
    /// Counts each coming and going, so it is odd while the slot holds a node.
    generation: u32,
    /// The node's descendants all lie in these slots.
    below: Range<u32>,
}

pub struct Graph {
    pub links: Buffer<Link>,
    pub draws: Buffer<Draw>,
    pub family: Family,
    slots: Vec<Slot>,
    rooms: Rooms,
    /// The generation of a new slot. It is later than that of any handle from before a [`reset`](Self::reset).
    first_generation: u32,
    /// For each batch, where the slots end that must be placed from its start on. Zero if there are none.
    stale_end: Vec<u32>,
    /// For each batch, whether any of its nodes has ever had a parent or a child.
    has_kin: Vec<bool>,
    /// For each batch, whether it was placed since smooth drawing last asked.
    pub placed: Vec<bool>,
    /// No node has more ancestors.
    depth: usize,
    count: usize,
}

/// Slots.
impl Graph {
    pub fn new(tasks: &mut TaskManager) -> Self {
        Self {
            links: tasks.buffer(0),
            draws: tasks.buffer(0),
            family: Family::default(),
            slots: Vec::new(),
            rooms: Rooms::new(limits::NODES, "nodes"),
            first_generation: 0,
            stale_end: Vec::new(),
            has_kin: Vec::new(),
            placed: Vec::new(),
            depth: 0,
            count: 0,
        }
    }

    /// Gives all memory back, and makes every handle stale.
    pub fn reset(&mut self, tasks: &mut TaskManager) -> Result<()> {
        let latest = self.slots.iter().map(|slot| slot.generation).fold(self.first_generation, u32::max);
        let empty = Self { first_generation: (latest | 1).wrapping_add(1), ..Self::new(tasks) };
        let old = std::mem::replace(self, empty);
        tasks.free(old.links)?;
        Ok(tasks.free(old.draws)?)
    }

    /// The slots, vacant ones included.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// The nodes.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Sets `len` vacant slots in a row aside.
    pub fn reserve(&mut self, tasks: &mut TaskManager, len: usize) -> Result<Range<usize>> {
        let slots = self.rooms.take(len)?;
        if slots.end > self.len() {
            tasks.resize(self.links, slots.end)?;
            tasks.resize(self.draws, slots.end)?;
            self.slots.resize(slots.end, Slot { generation: self.first_generation, below: 0..0 });
            self.family.resize(slots.end);
            self.stale_end.resize(slots.end.div_ceil(BATCH), 0);
            self.has_kin.resize(slots.end.div_ceil(BATCH), false);
            self.placed.resize(slots.end.div_ceil(BATCH), false);
        }
        Ok(slots)
    }

    /// Takes back what [`reserve`](Self::reserve) gave, once it is vacant again.
    pub fn release(&mut self, slots: Range<usize>) {
        self.rooms.give(slots);
    }

    /// Puts a node into a reserved slot. The parent must have passed [`check_parent`](Self::check_parent).
    pub fn fill(
        &mut self,
        tasks: &mut TaskManager,
        slot: usize,
        parent: Option<usize>,
        transform: Transform,
    ) -> Result<NodeId> {
        tasks.write(self.links)?[slot].transform = transform;
        self.slots[slot] = Slot { generation: self.slots[slot].generation + 1, below: 0..0 };
        self.count += 1;
        self.hang(tasks, slot, parent)?;
        Ok(self.id(slot))
    }

    /// Removes a node that has no children.
    pub fn vacate(&mut self, tasks: &mut TaskManager, slot: usize) -> Result<()> {
        self.hang(tasks, slot, None)?;
        tasks.write(self.draws)?[slot] = Draw::HIDDEN;
        self.slots[slot].generation = self.slots[slot].generation.wrapping_add(1);
        self.count -= 1;
        Ok(())
    }

    /// The handle of the node in a slot. It is stale if there is none.
    #[inline]
    pub fn id(&self, slot: usize) -> NodeId {
        NodeId { slot: slot as u32, generation: self.slots[slot].generation }
    }

    #[inline]
    pub fn contains(&self, node: NodeId) -> bool {
        node.generation % 2 == 1
            && self.slots.get(node.index()).is_some_and(|slot| slot.generation == node.generation)
    }

    /// The node's slot, unless the handle is stale.
    #[inline]
    pub fn check(&self, node: NodeId) -> Result<usize> {
        if self.contains(node) { Ok(node.index()) } else { Err(Error::StaleNode(node)) }
    }
}

/// Parents and places.
impl Graph {
    /// The parent's slot, if it can carry a node that has `height` levels below it.
    pub fn check_parent(&mut self, parent: Option<NodeId>, height: usize) -> Result<Option<usize>> {
        let parent = parent.map(|parent| self.check(parent)).transpose()?;
        let depth = height + parent.map_or(0, |parent| 1 + self.family.ancestors(parent).count());
        if depth > limits::DEPTH {
            return Err(Error::Invalid(format!("a node may have at most {} ancestors", limits::DEPTH)));
        }
        self.depth = self.depth.max(depth);
        Ok(parent)
    }

    /// Gives a node another parent, which must have passed [`check_parent`](Self::check_parent).
    pub fn hang(&mut self, tasks: &mut TaskManager, slot: usize, parent: Option<usize>) -> Result<()> {
        tasks.write(self.links)?[slot].parent = parent.map_or(0, |parent| parent as u32 + 1);
        let old = self.family.parent(slot);
        self.family.set_parent(slot, parent);
        if let Some(old) = old.filter(|&old| self.family.first_child(old).is_none()) {
            self.slots[old].below = 0..0;
        }
        self.has_kin[slot / BATCH] |= parent.is_some();
        let brought = cover(&self.slots[slot].below, slot as u32..slot as u32 + 1);
        for ancestor in self.family.ancestors(slot) {
            self.slots[ancestor].below = cover(&self.slots[ancestor].below, brought.clone());
            self.has_kin[ancestor / BATCH] = true;
        }
        self.moved(slot);
        Ok(())
    }

    /// Notes that a node's transform has changed, or will when the submitted tasks run.
    #[inline]
    pub fn moved(&mut self, slot: usize) {
        self.mark(slot as u32..slot as u32 + 1);
        let below = self.slots[slot].below.clone();
        if !below.is_empty() {
            self.mark(below);
        }
    }

    /// The same for a run of slots, whose own task also places the nodes that have no parent.
    pub fn roots_placed(&mut self, slots: Range<usize>) {
        for batch in slots.start / BATCH..slots.end.div_ceil(BATCH) {
            self.placed[batch] = true;
            if self.has_kin[batch] {
                (slots.start.max(batch * BATCH)..slots.end.min((batch + 1) * BATCH))
                    .for_each(|slot| self.moved(slot));
            }
        }
    }

    #[inline]
    fn mark(&mut self, slots: Range<u32>) {
        let stale_end = &mut self.stale_end[slots.start as usize / BATCH];
        *stale_end = slots.end.max(*stale_end);
    }

    /// From the node's space to the world's, bit for bit as the place tasks work it out.
    pub fn world(&self, tasks: &mut TaskManager, node: NodeId) -> Result<Affine3A> {
        fn world(links: &[Link], node: usize) -> Affine3A {
            place::within(links[node].parent().map(|parent| world(links, parent)), &links[node])
        }
        Ok(world(tasks.read(self.links)?, self.check(node)?))
    }

    /// Submits a place task for each batch that may hold a moved node or a descendant of one.
    /// Returns whether there was any.
    pub fn place(&mut self, tasks: &mut TaskManager) -> bool {
        let mut run: Range<usize> = 0..0;
        for batch in 0..self.stale_end.len() {
            let (start, end) = (batch * BATCH, std::mem::take(&mut self.stale_end[batch]) as usize);
            if end > 0 && start > run.end {
                place::submit(tasks, self.links, self.draws, run, self.depth);
                run = start..end;
            }
            run.end = run.end.max(end);
            self.placed[batch] |= start < run.end;
        }
        place::submit(tasks, self.links, self.draws, run.clone(), self.depth);
        !run.is_empty()
    }
}

/// The least range that holds both. The first may be empty.
fn cover(old: &Range<u32>, new: Range<u32>) -> Range<u32> {
    if old.is_empty() { new } else { old.start.min(new.start)..old.end.max(new.end) }
}
