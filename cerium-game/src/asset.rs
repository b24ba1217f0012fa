//! Finds a game's files, whatever the current folder.

use std::env;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// The path of one of the game's files: `Model::load(asset("ship.glb")?)`.
///
/// It looks beside the executable, and then beside the `Cargo.toml` of the project that it was built in;
/// at each, in an `assets` folder too. To carry a file inside the executable instead, give `include_bytes!`
/// to a `from_bytes` function.
pub fn asset(name: impl AsRef<Path>) -> Result<PathBuf> {
    let executable = env::current_exe().and_then(|path| path.canonicalize()).unwrap_or_default();
    let above = || executable.ancestors().skip(1).map(Path::to_owned);
    // Cargo names the project to what it runs. Started by hand, the executable is still in `target`.
    let project = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let project = project.or_else(|| above().find(|folder| folder.join("Cargo.toml").is_file()));

    let homes = above().take(1).chain(project);
    let folders: Vec<PathBuf> = homes.flat_map(|home| [home.clone(), home.join("assets")]).collect();
    let found = folders.iter().map(|folder| folder.join(&name)).find(|path| path.exists());
    found.ok_or_else(|| Error::NoSuchAsset { name: name.as_ref().to_owned(), folders })
}
