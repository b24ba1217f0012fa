//! Notes where this copy of Cerium came from, so that the folders that it hands out can depend on the same.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    let variable = |name| env::var(name).expect("Cargo sets it");
    let here = PathBuf::from(variable("CARGO_MANIFEST_DIR"));
    let root = here.parent().unwrap_or(&here);
    let (url, revision) = git_source(root).unwrap_or_default();
    println!("cargo::rustc-env=CERIUM_GIT_URL={url}");
    println!("cargo::rustc-env=CERIUM_GIT_REVISION={revision}");
    println!("cargo::rustc-env=CERIUM_TARGET={}", variable("TARGET"));

    // A package has a lock file of its own, and a checkout has the workspace's.
    let lock = [&here, root].map(|folder| folder.join("Cargo.lock")).into_iter().find(|lock| lock.exists());
    println!("cargo::rerun-if-changed={}", lock.as_deref().unwrap_or(Path::new("build.rs")).display());
    let text = lock.and_then(|lock| fs::read(lock).ok()).unwrap_or(b"version = 4\n".into());
    fs::write(Path::new(&variable("OUT_DIR")).join("Cargo.lock"), text).expect("OUT_DIR is ours");
}

/// Cargo tells a build nothing of its source. But it checks a repository out as `git/checkouts/NAME/SHORT_ID`,
/// from a copy at `git/db/NAME`, whose FETCH_HEAD has lines that end in the URL.
fn git_source(root: &Path) -> Option<(String, String)> {
    let repository = root.parent()?;
    let checkouts = repository.parent().filter(|folder| folder.ends_with("checkouts"))?;
    let copy = checkouts.with_file_name("db").join(repository.file_name()?);
    let fetched = fs::read_to_string(copy.join("FETCH_HEAD")).ok()?;
    let origin = fetched.lines().next()?.splitn(3, '\t').last()?;
    let url = origin.split_once("' of ").map_or(origin, |(_, url)| url);

    let read =
        |name: &str| fs::read_to_string(root.join(".git").join(name)).ok().map(|text| text.trim().to_owned());
    let head = read("HEAD")?;
    let revision = head.strip_prefix("ref: ").map_or(Some(head.clone()), read)?;
    Some((url.to_owned(), revision))
}
