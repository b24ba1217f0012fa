//! The start of a new game.

use std::path::Path;

use super::Result;
use super::files::{at, require_empty, write_if_missing};
use super::source::{GAME_CRATES, LOCK, Source};

/// Names that Cargo keeps for its own folders, or that Windows gives to devices.
const RESERVED: [&str; 8] = ["build", "deps", "examples", "incremental", "aux", "con", "nul", "prn"];

/// Makes a small game in an empty folder. It depends on the source that this copy of Cerium came from.
pub fn new_game(folder: &Path) -> Result {
    require_empty(folder)?;
    let whole = folder.canonicalize().or_else(|_| std::path::absolute(folder)).map_err(at(folder))?;
    let name = package_name(&whole.file_name().unwrap_or_default().to_string_lossy());
    let manifest = include_str!("../../templates/game/Cargo.toml.in").replace("@NAME@", &name);
    let manifest = Source::own().fill(&manifest, &GAME_CRATES)?;
    let readme = include_str!("../../templates/game/README.md").replace("@NAME@", &name);
    let files: [(&str, &[u8]); _] = [
        ("Cargo.toml", manifest.as_bytes()),
        ("Cargo.lock", LOCK),
        ("README.md", readme.as_bytes()),
        (".gitignore", include_bytes!("../../templates/game/gitignore")),
        ("src/main.rs", include_bytes!("../../templates/game/src/main.rs")),
        ("assets/rover.xml", include_bytes!("../../templates/game/assets/rover.xml")),
    ];
    files.iter().try_for_each(|(file, bytes)| write_if_missing(&folder.join(file), bytes))
}

/// A folder can have any name, but a package cannot.
fn package_name(folder: &str) -> String {
    let words = folder.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-").to_lowercase();
    // The profile for the game's own code finds it by name, so no dependency may share that.
    let is_taken = String::from_utf8_lossy(LOCK).contains(&format!("name = \"{name}\""));
    match name.chars().next() {
        None => "game".into(),
        Some('a'..='z') if !is_taken && !RESERVED.contains(&name.as_str()) => name,
        Some(_) => format!("game-{name}"),
    }
}

#[test]
fn any_folder_gives_a_name_that_cargo_takes() {
    for (folder, name) in [
        ("space_race", "space_race"),
        ("My \"Game\" 2", "my-game-2"),
        ("2048", "game-2048"),
        ("ゲーム", "game"),
        ("build", "game-build"),
        ("cerium-core", "game-cerium-core"),
    ] {
        assert_eq!(package_name(folder), name);
    }
}
