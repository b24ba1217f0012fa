//! Finds where each element starts and ends.
//!
//! XML can only be read from its top, as any text may lie inside a comment. So the other cores guess: each
//! scans a *run* that looks like whole surfaces. The scan from the top takes over a run's entries only if it
//! arrives at that very byte between two children of the root, which proves the guess.

use std::borrow::Cow;
use std::io::BufRead;
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::Event;
use rayon::prelude::*;

use super::tag::Tag;
use crate::error::{Fault, refuse};
use crate::limits;

/// Bytes in a run, at least.
const RUN: usize = 1 << 20;

/// An element, as offsets into the text.
#[derive(Clone, Copy, PartialEq)]
pub struct Entry {
    pub tag: Tag,
    /// Where its name ends.
    pub attributes: u32,
    /// Where its start tag ends, and where its end tag starts.
    pub content: [u32; 2],
    /// The first entry that is not inside it.
    pub next: u32,
    /// Whether its content is bare text, with no comment, reference or the like.
    pub plain: bool,
}

pub struct Scan {
    /// In the order of their start tags, so an element's descendants follow it.
    pub entries: Vec<Entry>,
    /// Those that have not ended.
    pub open: Vec<u32>,
    /// The levels above the scanned text: none for a document, and the root's for a run.
    above: u64,
    most_entries: u64,
}

type Run = (Range<usize>, Vec<Entry>);
/// A fault comes with its offset.
type Outcome = Result<(), (usize, Fault)>;

impl Scan {
    /// Scans as far as the text is sound. It must be shorter than 4 GiB.
    pub fn document(source: &str) -> (Self, Outcome) {
        Self::with_runs(source, RUN)
    }

    fn with_runs(source: &str, run_bytes: usize) -> (Self, Outcome) {
        let cuts = cuts(source, run_bytes);
        let guess = |cuts: &[usize]| {
            let most_entries = limits::XML_ELEMENTS * (cuts[1] - cuts[0]) as u64 / source.len() as u64;
            let mut scan = Self { entries: Vec::new(), open: Vec::new(), above: 1, most_entries };
            let sound = scan.read(source, cuts[0]..cuts[1], Vec::new()).is_ok() && scan.open.is_empty();
            sound.then_some((cuts[0]..cuts[1], scan.entries))
        };
        let runs: Vec<Run> = cuts.par_windows(2).filter_map(guess).collect();
        let entries = Vec::with_capacity(runs.iter().map(|(_, entries)| entries.len()).sum());
        let mut scan = Self { entries, open: Vec::new(), above: 0, most_entries: limits::XML_ELEMENTS };
        let outcome = scan.read(source, 0..source.len(), runs);
        (scan, outcome)
    }

    fn read(&mut self, source: &str, range: Range<usize>, runs: Vec<Run>) -> Outcome {
        let mut reader = Reader::from_str(&source[range.clone()]);
        let offset = |reader: &Reader<_>| range.start + reader.buffer_position() as usize;
        let mut runs = runs.into_iter().peekable();
        loop {
            let start = offset(&reader);
            let event = reader.read_event().map_err(|error| (start, with_causes(&error)))?;
            self.add(&event, [start as u32, offset(&reader) as u32]).map_err(|fault| (start, fault))?;
            match event {
                Event::Eof => return Ok(()),
                Event::End(_) if self.open.len() == 1 => {
                    while let Some((run, entries)) = runs.next_if(|(run, _)| run.start <= offset(&reader)) {
                        let first = self.entries.len() as u32;
                        if run.start == offset(&reader)
                            && u64::from(first) + entries.len() as u64 <= self.most_entries
                        {
                            self.entries.extend(entries.iter().map(|&e| Entry { next: first + e.next, ..e }));
                            reader.stream().consume(run.len());
                        }
                    }
                }
                _ => {}
            }
        }
    }

    #[inline]
    fn add(&mut self, event: &Event, [start, end]: [u32; 2]) -> Result<(), Fault> {
        let index = self.entries.len() as u32;
        if let Some(&inner) = self.open.last() {
            self.entries[inner as usize].plain &= matches!(event, Event::Text(_) | Event::End(_));
        }
        match event {
            Event::Start(start_tag) | Event::Empty(start_tag) => {
                let level = self.above + self.open.len() as u64 + 1;
                if level == 1 && index > 0 {
                    refuse!("an element follows the root's end");
                }
                limits::check(level, limits::XML_LEVELS, "levels of nested elements")?;
                limits::check(u64::from(index) + 1, self.most_entries, "elements")?;
                let tag = match Tag::named(start_tag.name().as_ref()) {
                    Tag::Unknown => Tag::named(start_tag.local_name().as_ref()),
                    tag => tag,
                };
                let attributes = start + 1 + start_tag.name().as_ref().len() as u32;
                self.entries.push(Entry { tag, attributes, content: [end; 2], next: index + 1, plain: true });
                if matches!(event, Event::Start(_)) {
                    self.open.push(index);
                }
            }
            Event::End(_) => {
                if let Some(closed) = self.open.pop() {
                    let entry = &mut self.entries[closed as usize];
                    (entry.content[1], entry.next) = (start, index);
                }
            }
            Event::GeneralRef(name) => drop(resolve(name)?),
            _ => {}
        }
        Ok(())
    }
}

/// Where runs begin and end: just after what looks like the end of a surface.
fn cuts(source: &str, run_bytes: usize) -> Vec<usize> {
    const END: &[u8] = b"</surface>";
    let after =
        |from: usize| Some(from + memchr::memmem::find(source.as_bytes().get(from..)?, END)? + END.len());
    let cuts = std::iter::successors(after(0), |cut| after(cut + run_bytes));
    // A new reader would step over a byte-order mark without counting it.
    cuts.filter(|&cut| !source[cut..].starts_with('\u{feff}')).collect()
}

/// What `&name;` stands for. Only XML's own entities are known, so a file cannot make us expand or fetch.
pub fn resolve(name: &str) -> Result<String, Fault> {
    quick_xml::escape::unescape(&format!("&{name};")).map(Cow::into_owned).map_err(|e| with_causes(&e))
}

/// quick-xml's own message is only a heading; the errors beneath it say what is wrong.
pub fn with_causes(error: &dyn std::error::Error) -> Fault {
    let causes = std::iter::successors(Some(error), |error| error.source());
    let mut causes: Vec<_> = causes.map(|cause| format!("{:.200}", cause.to_string())).collect();
    causes.dedup_by(|inner, outer| outer.contains(inner.as_str()));
    Fault::new(causes.join(": ").replace(char::is_control, " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_change_nothing_wherever_they_are_cut() {
        let sound =
            ["<surface>1</surface>", "<surface><model/>\n</surface>", "<!-- </surface><a/></surface> -->"];
        let odd = [
            "<a>",
            "</a>",
            "</surface>",
            "<![CDATA[",
            "]]>",
            "<a b='</surface>'/>",
            "&no;",
            "\u{feff}",
            "</r>",
        ];
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..3000 {
            let mut piece =
                || if random.u8(..12) == 0 { odd[random.usize(..9)] } else { sound[random.usize(..3)] };
            let source = format!("<r>{}</r>", (0..14).map(|_| piece()).collect::<String>());
            let [whole, cut] = [source.len(), random.usize(..60)].map(|run_bytes| {
                let (scan, outcome) = Scan::with_runs(&source, run_bytes);
                (scan.entries, scan.open, format!("{outcome:?}"))
            });
            assert!(whole == cut, "{source}");
        }
    }
}
