//! Where a model's file lies, and the files that it refers to. Nothing comes from a network.

use std::io;
use std::path::{Path, PathBuf};

use super::Progress;
use crate::error::{At, Fault, refuse};
use crate::limits;

/// What a loader may ask for besides the bytes of its own file.
pub(crate) struct Source<'a> {
    /// The model's own file. `None` for a model in memory.
    pub file: Option<&'a Path>,
    pub progress: &'a (dyn Fn(Progress) + Sync),
    /// The most that its images may hold.
    pub texels: u64,
}

impl Source<'_> {
    pub fn report(&self, progress: Progress) {
        (self.progress)(progress);
    }

    /// Reads a whole file.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Fault> {
        self.report(Progress::Seeks(path));
        let about = std::fs::metadata(path).map_err(Fault::new)?;
        if !about.is_file() {
            refuse!("this is a folder or a device, not a file");
        }
        limits::check(about.len(), limits::FILE_BYTES, "bytes")?;
        read_in_parallel(path).map_err(Fault::new)
    }

    /// Reads the file at a relative URI.
    pub fn read_uri(&self, uri: &str) -> Result<Vec<u8>, Fault> {
        let name = unescape(uri);
        if !is_relative(&name) {
            refuse!("{uri:?} is not a relative path; put the file beside the model and refer to it so");
        }
        let Some(folder) = self.file.and_then(Path::parent) else {
            refuse!("a model in memory cannot refer to the file {uri:?}")
        };
        // Some exporters leave the % of a file's name as it is.
        let path = self.find(folder, &name).or_else(|| self.find(folder, uri)).unwrap_or(folder.join(name));
        self.read(&path).at(|| path.display())
    }

    /// The file at a relative path, as Windows would find it: with either slash, and in any letter case.
    pub fn find(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let name = Some(name.replace('\\', "/")).filter(|name| is_relative(name))?;
        self.report(Progress::Seeks(&folder.join(&name)));
        let found = name.split('/').try_fold(folder.to_owned(), |folder, part| {
            // It may yet appear in another letter case, which only its folder would show.
            entry(&folder, part).or_else(|| {
                self.report(Progress::Seeks(&folder.join(".")));
                None
            })
        });
        found.filter(|path| path.is_file())
    }
}

/// Reading a large file is mostly the system clearing and filling pages, which threads can share.
#[cfg(unix)]
fn read_in_parallel(path: &Path) -> io::Result<Vec<u8>> {
    use std::os::unix::fs::FileExt;

    use rayon::prelude::*;

    const SHARE: usize = 4 << 20;
    let file = std::fs::File::open(path)?;
    let mut bytes = vec![0; file.metadata()?.len() as usize];
    let shares = bytes.par_chunks_mut(SHARE).enumerate();
    shares.try_for_each(|(index, share)| file.read_exact_at(share, (index * SHARE) as u64))?;
    Ok(bytes)
}

#[cfg(not(unix))]
fn read_in_parallel(path: &Path) -> io::Result<Vec<u8>> {
    std::fs::read(path)
}

/// The entry of this name, else the first that differs from it only in letter case.
fn entry(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let wanted = name.to_lowercase();
    // The folder of a bare file name is the empty path, which cannot be listed.
    let names = folder.join(".").read_dir().ok()?.flatten().map(|entry| entry.file_name());
    Some(folder.join(names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min()?))
}

/// Whether a path with forward slashes has no root, host, scheme or drive.
fn is_relative(path: &str) -> bool {
    path.split('/').next().is_some_and(|first| !first.is_empty() && !first.contains(':'))
}

/// The path that a URI spells, with forward slashes.
pub(crate) fn unescape(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/")
}
