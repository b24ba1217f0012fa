//! The labs' own tests.

mod cheats;
mod grading;
mod handouts;
/// The game that `cerium new` hands out, with its own test.
#[allow(dead_code)]
#[path = "../../templates/game/src/main.rs"]
mod new_game;
mod proofs;
mod snowballs;

use cerium_labs::Verdict;
use cerium_labs::exam::{Exam, Outcome};

#[global_allocator]
static HEAP: cerium_core::HeapGuard = cerium_core::HeapGuard;

/// Runs a check in a folder of its own.
fn sit(seed: u32, check: impl FnOnce(&mut Exam) -> Outcome) -> (Verdict, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (Exam::new(seed, folder.path()).sit(check), folder)
}
