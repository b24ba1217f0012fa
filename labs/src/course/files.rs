//! Reading and writing, with the file's name in every error.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::{Error, Result};

/// Names `file` in an error, as `.map_err(at(file))`.
pub fn at(file: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::File { file: file.to_owned(), cause }
}

/// Fails if the folder holds anything, but for a repository and what a Mac's Finder leaves.
pub fn require_empty(folder: &Path) -> Result {
    let mut entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        entries => entries.map_err(at(folder))?.flatten(),
    };
    let is_empty = entries.all(|entry| entry.file_name() == ".git" || entry.file_name() == ".DS_Store");
    if is_empty { Ok(()) } else { Err(Error::NotEmpty(folder.to_owned())) }
}

/// Writes a file of the user's, unless it is there already.
pub fn write_if_missing(file: &Path, bytes: &[u8]) -> Result {
    make_parent(file)?;
    match File::create_new(file) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        made => made.and_then(|mut made| made.write_all(bytes)).map_err(at(file)),
    }
}

/// Writes a file of ours. One that is right already keeps its date, so that Cargo builds nothing again.
pub fn write_if_changed(file: &Path, bytes: &[u8]) -> Result {
    make_parent(file)?;
    if fs::read(file).is_ok_and(|old| old == bytes) {
        Ok(())
    } else {
        fs::write(file, bytes).map_err(at(file))
    }
}

fn make_parent(file: &Path) -> Result {
    file.parent().map_or(Ok(()), |folder| fs::create_dir_all(folder).map_err(at(folder)))
}
