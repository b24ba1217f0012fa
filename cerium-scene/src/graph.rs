//! The scene graph: nodes in one flat buffer, parents first, and a note of which have moved.
//!
//! Node `i` owns entry `i` of the draw list. The entries outlive the frame, so a node that stands
//! still costs nothing.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use cerium_core::{Buffer, TaskManager};
use cerium_render::Draw;
use glam::Affine3A;

use crate::{Error, Result, Transform, limits, place};

/// Nodes in one task. With their draws they take 30 KB of a local store.
pub const BATCH: usize = 256;

/// A node of a [`Scene`](crate::Scene).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// What tasks know of a node.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Link {
    pub transform: Transform,
    /// One more than the parent's number; zero for none.
    parent: u32,
}

impl Link {
    pub fn parent(&self) -> Option<usize> {
        (self.parent as usize).checked_sub(1)
    }
}

pub struct Graph {
    pub links: Buffer<Link>,
    pub draws: Buffer<Draw>,
    /// For each node, where the nodes that are kept placed end, among it and its descendants. Zero if there are none.
    placed_end: Vec<u32>,
    /// For each batch, the largest `placed_end` of its nodes that have moved.
    stale_end: Vec<u32>,
    /// The most ancestors that any node has.
    depth: usize,
}

impl Graph {
    pub fn new(tasks: &mut TaskManager) -> Self {
        let (links, draws) = (tasks.buffer(0), tasks.buffer(0));
        Self { links, draws, placed_end: Vec::new(), stale_end: Vec::new(), depth: 0 }
    }

    pub fn free(self, tasks: &mut TaskManager) -> Result<()> {
        tasks.free(self.links)?;
        Ok(tasks.free(self.draws)?)
    }

    pub fn len(&self) -> usize {
        self.placed_end.len()
    }

    /// Adds a node after all the others.
    pub fn push(
        &mut self,
        tasks: &mut TaskManager,
        parent: Option<NodeId>,
        transform: Transform,
        draw: Option<Draw>,
    ) -> Result<NodeId> {
        let node = NodeId(self.len() as u32);
        let parent = parent.map(|parent| self.check(parent)).transpose()?;
        let link = Link { transform, parent: parent.map_or(0, |parent| parent as u32 + 1) };
        let depth = ancestors(tasks.read(self.links)?, &link).count();
        self.check_room(1)?;
        if depth > limits::DEPTH {
            return Err(Error::Invalid(format!("a node may have at most {} ancestors", limits::DEPTH)));
        }
        tasks.extend(self.links, &[link])?;
        tasks.extend(self.draws, &[draw.unwrap_or(Draw::HIDDEN)])?;
        self.depth = self.depth.max(depth);
        self.placed_end.push(0);
        self.stale_end.resize(self.len().div_ceil(BATCH), 0);
        if draw.is_some() {
            self.keep_placed(tasks, node)?;
        }
        Ok(node)
    }

    /// Fails unless it can take `more` nodes.
    pub fn check_room(&self, more: usize) -> Result<()> {
        if self.len() + more > limits::NODES {
            return Err(Error::Invalid(format!("a scene holds at most {} nodes", limits::NODES)));
        }
        Ok(())
    }

    /// From now on the node's entry of the draw list follows it. A mesh, a joint or a light needs that.
    pub fn keep_placed(&mut self, tasks: &mut TaskManager, node: NodeId) -> Result<()> {
        let links = tasks.read(self.links)?;
        for carrier in ancestors(links, &links[node.index()]).chain([node.index()]) {
            self.placed_end[carrier] = self.placed_end[carrier].max(node.0 + 1);
        }
        self.moved(node);
        Ok(())
    }

    /// The node's number, if it is one of ours.
    #[inline]
    pub fn check(&self, node: NodeId) -> Result<usize> {
        if node.index() < self.len() { Ok(node.index()) } else { Err(Error::ForeignNode(node)) }
    }

    /// Notes that the node's transform has changed, or will when the submitted tasks run.
    #[inline]
    pub fn moved(&mut self, node: NodeId) {
        let stale_end = &mut self.stale_end[node.index() / BATCH];
        *stale_end = self.placed_end[node.index()].max(*stale_end);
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
        }
        place::submit(tasks, self.links, self.draws, run.clone(), self.depth);
        !run.is_empty()
    }
}

fn ancestors<'a>(links: &'a [Link], of: &Link) -> impl Iterator<Item = usize> + use<'a> {
    std::iter::successors(of.parent(), |&node| links[node].parent())
}
