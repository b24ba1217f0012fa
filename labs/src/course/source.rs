//! Where this copy of Cerium came from, as lines of a manifest.

use std::path::Path;

use super::{Error, Result};

/// The versions of other crates that Cerium was tested with. Cargo drops those that a folder does not need.
pub const LOCK: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/Cargo.lock"));

/// The crates that a game links, and their folders in a checkout.
pub const GAME_CRATES: [(&str, &str); 4] = [
    ("cerium-core", "cerium-core"),
    ("cerium-render", "cerium-render"),
    ("cerium-scene", "cerium-scene"),
    ("cerium-game", "cerium-game"),
];

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    Git {
        url: &'a str,
        revision: &'a str,
    },
    /// The root of a checkout.
    Checkout(&'a Path),
    /// The folder that this crate's package was unpacked in.
    Package(&'a Path),
}

impl Source<'_> {
    pub fn own() -> Self {
        let here = Path::new(env!("CARGO_MANIFEST_DIR"));
        let around = here.parent().unwrap_or(here);
        match env!("CERIUM_GIT_URL") {
            "" if here.ends_with("labs") => Self::Checkout(around),
            "" => Self::Package(around),
            url => Self::Git { url, revision: env!("CERIUM_GIT_REVISION") },
        }
    }

    /// Fills a manifest's template, in which `@NAME@` stands for the source of each of `crates`.
    pub fn fill(self, template: &str, crates: &[(&str, &str)]) -> Result<String> {
        let mut manifest = template.replace("@RUST@", env!("CARGO_PKG_RUST_VERSION"));
        let mut patches = String::new();
        for (name, folder) in crates {
            let source = match self {
                Self::Git { url, revision } => format!("git = {}, rev = {}", quoted(url), quoted(revision)),
                Self::Checkout(root) if root.join(folder).is_dir() => path(&root.join(folder)),
                Self::Checkout(root) => return Err(Error::SourceGone(root.to_owned())),
                Self::Package(around) => {
                    // Cargo's own copies of a registry's packages lie in `registry/src/INDEX`, and need no patch.
                    let is_cached = around.parent().is_some_and(|folder| folder.ends_with("registry/src"));
                    let places =
                        [format!("{name}-{VERSION}"), name.to_string()].map(|name| around.join(name));
                    if let Some(unpacked) = places.iter().find(|place| place.is_dir() && !is_cached) {
                        patches += &format!("{name} = {{ {} }}\n", path(unpacked));
                    }
                    format!("version = \"={VERSION}\"")
                }
            };
            manifest = manifest.replace(&format!("@{name}@"), &source);
        }
        Ok(if patches.is_empty() { manifest } else { format!("{manifest}\n[patch.crates-io]\n{patches}") })
    }
}

fn path(folder: &Path) -> String {
    format!("path = {}", quoted(&folder.to_string_lossy()))
}

/// TOML reads JSON's strings, with the backslashes of a Windows path escaped.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

#[test]
fn each_kind_of_source_is_named_as_cargo_wants_it() {
    let fill = |source: Source| source.fill("cerium-game = { @cerium-game@ }\n", &GAME_CRATES[3..]);
    let git = Source::Git { url: "file:///a \"b\"\\c", revision: "12ab" };
    assert_eq!(fill(git).unwrap(), "cerium-game = { git = \"file:///a \\\"b\\\"\\\\c\", rev = \"12ab\" }\n");

    let temporary = tempfile::tempdir().unwrap();
    let by_version = format!("cerium-game = {{ version = \"={VERSION}\" }}\n");
    let (unpacked, cached) = (temporary.path().join("unpacked"), temporary.path().join("registry/src/index"));
    let package = format!("cerium-game-{VERSION}");
    for folder in [&unpacked, &cached] {
        std::fs::create_dir_all(folder.join(&package)).unwrap();
    }
    assert_eq!(fill(Source::Package(&cached)).unwrap(), by_version);
    let patch = format!("\n[patch.crates-io]\ncerium-game = {{ {} }}\n", path(&unpacked.join(package)));
    assert_eq!(fill(Source::Package(&unpacked)).unwrap(), by_version + &patch);
    assert!(matches!(fill(Source::Checkout(&unpacked)), Err(Error::SourceGone(_))));
}
