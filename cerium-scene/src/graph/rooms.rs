//! Runs of a buffer's elements, handed out and taken back.
//!
//! A run is used again only at its own length. A game asks for few lengths, one a model, so it never
//! needs more of each than it had at once.

use std::ops::Range;

use foldhash::HashMap;

use crate::{Error, Result};

pub struct Rooms {
    /// The starts of the vacant runs of each length.
    vacant: HashMap<usize, Vec<u32>>,
    end: usize,
    limit: usize,
    what: &'static str,
}

impl Rooms {
    /// Room for up to `limit` of `what`.
    pub fn new(limit: usize, what: &'static str) -> Self {
        Self { vacant: HashMap::default(), end: 0, limit, what }
    }

    /// How long the buffer must be.
    pub fn end(&self) -> usize {
        self.end
    }

    /// Fails unless [`take`](Self::take) would succeed.
    pub fn check(&self, len: usize) -> Result<()> {
        if self.end + len > self.limit && self.vacant.get(&len).is_none_or(Vec::is_empty) {
            return Err(Error::Invalid(format!("a scene holds at most {} {}", self.limit, self.what)));
        }
        Ok(())
    }

    pub fn take(&mut self, len: usize) -> Result<Range<usize>> {
        self.check(len)?;
        if let Some(start) = self.vacant.get_mut(&len).and_then(Vec::pop) {
            return Ok(start as usize..start as usize + len);
        }
        self.end += len;
        Ok(self.end - len..self.end)
    }

    pub fn give(&mut self, run: Range<usize>) {
        if !run.is_empty() {
            self.vacant.entry(run.len()).or_default().push(run.start as u32);
        }
    }
}
