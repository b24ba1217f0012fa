//! Writes a file wholly or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Has `write` fill a temporary file, and then renames that to `path`.
///
/// A reader never sees a part of the file, and after a failure whatever was at `path` is still there.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &File| {
        let mut file = BufWriter::with_capacity(1 << 16, file);
        write(&mut file).and_then(|()| file.flush())
    };
    let old = std::fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device must not be replaced.
        return fill(&File::create(path)?);
    }
    // Nor must a link: the file that it leads to is.
    let path = path.canonicalize().unwrap_or(path.to_owned());
    let folder = path.parent().unwrap_or(&path);
    let draft = tempfile::Builder::new().prefix(".cerium-").make_in(folder, |path| File::create_new(path))?;
    fill(draft.as_file())?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept");
        write_whole(&path, |file| file.write_all(b"old")).unwrap();
        let failed =
            write_whole(&path, |file| file.write_all(&[0; 1 << 20]).and(Err(io::Error::other("full"))));
        assert_eq!(failed.unwrap_err().to_string(), "full");
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
