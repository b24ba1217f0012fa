//! Who waits for whom, laid out flat.
//!
//! The nodes are the tasks, followed by *joins*: empty nodes that stand between two groups of tasks, so that
//! `m` tasks after `n` others take `m + n` edges and not `m * n`.

#[derive(Default)]
pub(crate) struct Edges {
    /// Each edge as `(before, after)`.
    pairs: Vec<(u32, u32)>,
    /// How many edges end at each node.
    waits: Vec<u32>,
    /// Node `n`'s successors are `successors[starts[n]..starts[n + 1]]`. Both are empty if there is no edge.
    starts: Vec<u32>,
    successors: Vec<u32>,
}

impl Edges {
    pub fn reset(&mut self, tasks: usize) {
        self.pairs.clear();
        self.waits.clear();
        self.waits.resize(tasks, 0);
    }

    pub fn add_join(&mut self) -> u32 {
        self.waits.push(0);
        self.waits.len() as u32 - 1
    }

    #[inline(always)]
    pub fn add(&mut self, before: u32, after: u32) {
        if self.pairs.last() != Some(&(before, after)) {
            self.pairs.push((before, after));
            self.waits[after as usize] += 1;
        }
    }

    /// Sorts the edges by where they start. Call it before asking for successors.
    pub fn index(&mut self) {
        assert!(self.pairs.len() < super::MAX_TASKS, "too many dependencies in one batch");
        self.starts.clear();
        self.successors.clear();
        if self.pairs.is_empty() {
            return;
        }
        self.starts.resize(self.waits.len() + 1, 0);
        self.successors.resize(self.pairs.len(), 0);
        self.pairs.iter().for_each(|&(before, _)| self.starts[before as usize] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for &(before, after) in self.pairs.iter().rev() {
            let start = &mut self.starts[before as usize];
            *start -= 1;
            self.successors[*start as usize] = after;
        }
    }

    pub fn waits(&self) -> &[u32] {
        &self.waits
    }

    #[inline(always)]
    pub fn successors(&self, node: u32) -> &[u32] {
        match self.starts.get(node as usize..node as usize + 2) {
            Some(&[start, end]) => &self.successors[start as usize..end as usize],
            _ => &[],
        }
    }

    /// An order that obeys every edge, or else a cycle. `pick` takes the next node from those that are ready.
    pub fn order(&self, mut pick: impl FnMut(&mut Vec<u32>) -> u32) -> Result<Vec<u32>, Vec<u32>> {
        let mut waits = self.waits.clone();
        let mut ready: Vec<u32> = (0..waits.len() as u32).filter(|&node| waits[node as usize] == 0).collect();
        let mut order = Vec::with_capacity(waits.len());
        while !ready.is_empty() {
            let node = pick(&mut ready);
            order.push(node);
            for &next in self.successors(node) {
                waits[next as usize] -= 1;
                if waits[next as usize] == 0 {
                    ready.push(next);
                }
            }
        }
        if order.len() == waits.len() { Ok(order) } else { Err(self.cycle(&waits)) }
    }

    /// Every stuck node waits for another, so walking back from any of them must come round.
    fn cycle(&self, waits: &[u32]) -> Vec<u32> {
        let mut blocker = vec![0; waits.len()];
        let mut node = 0;
        for &(before, after) in self.pairs.iter().filter(|&&(before, _)| waits[before as usize] > 0) {
            blocker[after as usize] = before;
            node = after;
        }
        for _ in 0..waits.len() {
            node = blocker[node as usize];
        }
        let back = |&member: &u32| Some(blocker[member as usize]).filter(|&next| next != node);
        let mut cycle: Vec<u32> = std::iter::successors(Some(node), back).collect();
        cycle.sort_unstable();
        cycle
    }
}
