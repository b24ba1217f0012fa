//! Cerium's course: the labs, and the start of a new game.
//!
//! The crate has two halves, which share only a [`Verdict`].
//!
//! | feature | who links it | what it holds |
//! |---|---|---|
//! | `course` | the `cerium` command | the handouts and starters, and what hands out, checks and grades them |
//! | `checks` | each lab's program | `exam`, and a module for each lab with its check |
//!
//! Neither holds a solution.

#[cfg(feature = "course")]
pub mod course;
#[cfg(feature = "checks")]
pub mod exam;
mod verdict;

pub use verdict::{USUAL_SEED, Verdict};

/// Each check lies in its lab's folder, beside the handout.
macro_rules! checks {
    ($($name:ident $file:literal $feature:literal,)*) => {$(
        #[cfg(feature = $feature)]
        #[path = $file]
        pub mod $name;
    )*};
}

checks! {
    first_task "../01_first_task/check.rs" "checks",
    big_data "../02_big_data/check.rs" "checks",
    double_buffering "../03_double_buffering/check.rs" "checks",
    dependencies "../04_dependencies/check.rs" "checks",
    amdahl "../05_amdahl/check.rs" "checks",
    spans "../06_spans/check.rs" "checks",
    tiles "../07_tiles/check.rs" "checks",
    scale "../08_scale/check.rs" "checks",
    scene_graph "../09_scene_graph/check.rs" "game",
    behaviours "../10_behaviours/check.rs" "game",
    packets "../11_packets/check.rs" "net",
}
