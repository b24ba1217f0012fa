//! The packs of one bin that touch one region. A bin has no upper bound, so they come in helpings.

use super::region::REGION;
use crate::geometry::PAGE;
use crate::lanes::ones;
use crate::polygon_pack::Label;
use cerium_core::{Reach, Result, Spe};
use std::iter::Peekable;

pub struct Bin<'a, P: Iterator> {
    spe: &'a Spe<'a>,
    pages: Peekable<P>,
    /// The region's place in its row.
    column: usize,
    labels: &'a mut [Label],
    /// How many of them are the present helping.
    count: usize,
}

impl<'a, P: Iterator<Item = Reach<'a, Label>>> Bin<'a, P> {
    /// One with its first helping.
    pub fn new(spe: &'a Spe, pages: P, column: usize) -> Result<Self> {
        let mut bin =
            Self { spe, pages: pages.peekable(), column, labels: spe.alloc_stale(4 * PAGE)?, count: 0 };
        bin.next_helping().map(|()| bin)
    }

    pub fn start_again(&mut self, pages: P) -> Result {
        self.pages = pages.peekable();
        self.next_helping()
    }

    /// Labels in order. There are none only at the end.
    pub fn helping(&self) -> &[Label] {
        &self.labels[..self.count]
    }

    pub fn next_helping(&mut self) -> Result {
        let (labels, mut count) = (&mut *self.labels, 0);
        while let Some(page) = self.pages.next_if(|page| count + page.len() <= labels.len()) {
            let fetched = count..count + page.len();
            self.spe.get(page, 0, &mut labels[fetched.clone()])?;
            let mut wanted = 0;
            for index in fetched.clone() {
                let [first, last] = labels[index].columns.map(|x| x as usize / REGION);
                wanted |=
                    u64::from((first <= self.column) & (self.column <= last)) << (index - fetched.start);
            }
            for index in ones(wanted) {
                labels[count] = labels[fetched.start + index];
                count += 1;
            }
        }
        self.count = count;
        Ok(())
    }
}
