//! Files in, [`Model`] out. A loader trusts nothing that it reads.
//!
//! A file's first bytes choose `xml`, `gltf` or `obj`. `scene::models` then hands the model to the renderer.

mod gltf;
mod hierarchy;
pub(crate) mod image_file;
mod obj;
mod source;
mod text;
mod whole;
mod xml;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

pub(crate) use self::source::Source;
pub use self::whole::write_whole;
pub use self::xml::Saved;
use crate::error::{Fault, refuse};
use crate::{Model, Result};

/// A step of a load.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// The loader looks at this file or folder, so the model may change if that changes or appears.
    Seeks(&'a Path),
    /// Some of the distinct images are ready.
    Decoded {
        /// How many are.
        done: usize,
        /// How many there are.
        of: usize,
    },
}

impl Model {
    /// Loads Cerium XML, glTF, GLB or OBJ. The format comes from the content, not the name.
    pub fn load(file: impl AsRef<Path>) -> Result<Self> {
        Self::load_reporting(file, |_| {})
    }

    /// The same, and tells `progress` of each step, on whichever thread takes it.
    pub fn load_reporting(file: impl AsRef<Path>, progress: impl Fn(Progress) + Sync) -> Result<Self> {
        let file = file.as_ref();
        let source = Source { file: Some(file), progress: &progress, texels: crate::limits::TEXELS };
        source.read(file).and_then(|bytes| load(&bytes, &source)).map_err(|fault| fault.in_file(file))
    }

    /// Loads a file that is already in memory. It may not refer to other files; `name` is for errors.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        let source = Source { file: None, progress: &|_| {}, texels: crate::limits::TEXELS };
        load(bytes, &source).map_err(|fault| fault.in_file(Path::new(name)))
    }

    /// Loads Cerium XML that another player sent. A small image file can decode to gigabytes, so it refuses more
    /// than `texels` in all before it decodes any.
    pub fn from_xml_within(name: &str, xml: &[u8], texels: u64) -> Result<Self> {
        let source = Source { file: None, progress: &|_| {}, texels: texels.min(crate::limits::TEXELS) };
        xml::load(xml, &source).map_err(|fault| fault.in_file(Path::new(name)))
    }
}

fn load(bytes: &[u8], source: &Source) -> Result<Model, Fault> {
    if bytes.starts_with(b"glTF") {
        return gltf::load_binary(bytes, source);
    }
    // The first visible ASCII character tells, whatever the encoding or byte-order mark.
    match bytes.iter().find(|byte| byte.is_ascii_graphic()) {
        Some(b'<') => xml::load(bytes, source),
        Some(b'{') => gltf::load(bytes, None, source),
        _ if bytes.is_empty() => refuse!("the file is empty"),
        _ => obj::load(bytes, source)?.ok_or_else(|| Fault::new("this is not Cerium XML, glTF, GLB or OBJ")),
    }
}

/// Maps on rayon. Of several errors it returns the first in order, so a message never depends on timing.
pub(crate) fn in_parallel<T: Sync, U: Send, E: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<U, E> + Sync + Send,
) -> Result<Vec<U>, E> {
    let first_failure = AtomicUsize::new(usize::MAX);
    let attempt = |(index, item)| {
        // One mistake often runs through a whole file, and each message costs a count of its lines.
        let outcome = (index < first_failure.load(Relaxed)).then(|| work(item))?;
        if outcome.is_err() {
            first_failure.fetch_min(index, Relaxed);
        }
        Some(outcome)
    };
    items.par_iter().enumerate().map(attempt).collect::<Vec<_>>().into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parallel_work_stops_soon_after_its_first_error() {
        let attempts = AtomicUsize::new(0);
        let items: Vec<usize> = (0..100_000).collect();
        let outcome = in_parallel(&items, |&item| {
            attempts.fetch_add(1, Relaxed);
            if item < 7 { Ok(item) } else { Err(item) }
        });
        assert_eq!(outcome, Err(7));
        assert!(attempts.into_inner() < 1000);
    }
}
