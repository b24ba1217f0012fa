//! Facts: one value of each type, which the PPE sets and every behaviour task stages.
//!
//! They lie end to end, each packed behind its length.

use std::ops::Range;

use cerium_core::{Buffer, TaskManager};

use super::{Data, packed};
use crate::{Error, Result, limits};

const LENGTH: usize = size_of::<usize>();

pub struct Facts {
    pub buffer: Buffer<u8>,
}

impl Facts {
    pub fn new(tasks: &mut TaskManager) -> Self {
        Self { buffer: tasks.buffer(0) }
    }

    pub fn set<F: Data>(&mut self, tasks: &mut TaskManager, fact: F) -> Result<()> {
        let start = match locate::<F>(tasks.read(self.buffer)?) {
            Some(place) => place.start,
            None => {
                let start = tasks.len(self.buffer)? + LENGTH;
                if start + packed::size::<F>() > limits::FACT_BYTES {
                    return Err(Error::Invalid(format!(
                        "a scene's facts have at most {} bytes",
                        limits::FACT_BYTES
                    )));
                }
                tasks.extend(self.buffer, &packed::size::<F>().to_ne_bytes())?;
                tasks.resize(self.buffer, start + packed::size::<F>())?;
                start
            }
        };
        packed::pack(fact, &mut tasks.write(self.buffer)?[start..]);
        Ok(())
    }

    pub fn remove<F: Data>(&mut self, tasks: &mut TaskManager) -> Result<()> {
        let facts = tasks.write(self.buffer)?;
        let Some(Range { start, end }) = locate::<F>(facts) else { return Ok(()) };
        facts.copy_within(end.., start - LENGTH);
        let len = facts.len() - (end - start + LENGTH);
        Ok(tasks.resize(self.buffer, len)?)
    }
}

#[inline]
pub fn find<F: Data>(facts: &[u8]) -> Option<F> {
    packed::unpack(&facts[locate::<F>(facts)?])
}

#[inline]
fn locate<F: Data>(facts: &[u8]) -> Option<Range<usize>> {
    let mut end = 0;
    loop {
        let (length, rest) = facts[end..].split_first_chunk()?;
        let start = end + LENGTH;
        end = start + usize::from_ne_bytes(*length);
        if packed::holds::<F>(rest) {
            return Some(start..end);
        }
    }
}
