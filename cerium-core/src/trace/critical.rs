//! The critical path: the chain of tasks that no number of SPEs could shorten.

use std::ops::Range;

use super::{Span, Trace};

impl Trace {
    /// The slowest chain of tasks that wait for each other, through every batch. An array counts as its
    /// slowest instance.
    pub fn critical_path(&self) -> Vec<&Span> {
        let slowest = |node: usize| self.spans_of(node..node + 1).iter().max_by_key(|span| span.duration());
        let weight = |node| slowest(node).map_or(0, |span| span.duration().as_nanos() as u64);
        self.heaviest_chain(weight).into_iter().filter_map(slowest).collect()
    }

    /// How many tasks the longest such chain has. Unlike a time, this is the same on every run.
    pub fn depth(&self) -> usize {
        let ran = |node: usize| !self.nodes[node].spans.is_empty();
        self.heaviest_chain(|node| ran(node).into()).into_iter().filter(|&node| ran(node)).count()
    }

    fn heaviest_chain(&self, weight: impl Fn(usize) -> u64) -> Vec<usize> {
        // For each node: the weight of the heaviest chain that ends with it, and the node before it there.
        let mut best = vec![(0, None); self.nodes.len()];
        let mut waits = self.waits();
        let mut chain = Vec::new();
        for batch in &self.batches {
            for node in self.in_order(batch.nodes.clone(), &mut waits) {
                best[node].0 += weight(node);
                for &next in self.successors(node) {
                    best[next] = best[next].max((best[node].0, Some(node)));
                }
            }
            let first = chain.len();
            let last = batch.nodes.clone().max_by_key(|&node| best[node].0);
            chain.extend(std::iter::successors(last, |&node| best[node].1));
            chain[first..].reverse();
        }
        chain
    }

    /// A batch's nodes, each after those that it waits for. It counts their `waits` down.
    pub(super) fn in_order(&self, nodes: Range<usize>, waits: &mut [usize]) -> Vec<usize> {
        let mut order: Vec<usize> = nodes.filter(|&node| waits[node] == 0).collect();
        let mut visited = 0;
        while let Some(&node) = order.get(visited) {
            visited += 1;
            order.extend(self.release(node, waits));
        }
        order
    }

    /// The successors that waited for `node` last.
    pub(super) fn release(&self, node: usize, waits: &mut [usize]) -> impl Iterator<Item = usize> {
        self.successors(node).iter().copied().filter(|&next| {
            waits[next] -= 1;
            waits[next] == 0
        })
    }
}
