//! Handing out, checking and grading: all that `cerium lab` and `cerium new` do, but the printing.

mod cargo;
mod files;
mod folder;
mod grade;
mod lab;
mod new_game;
mod screen;
mod source;
mod supervise;

use std::io;
use std::path::PathBuf;

pub use self::folder::{Checked, Folder, Progress, USUAL_LIMIT};
pub use self::grade::{Grade, Grading};
pub use self::lab::{LABS, Lab};
pub use self::new_game::new_game;

/// What can stop the command. A student's mistake is no error, but a [`Verdict`](crate::Verdict).
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {cause}", file.display())]
    File {
        /// Its path.
        file: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The folder to fill holds files already.
    #[error("{} is not empty, and nothing is ever overwritten; name a new folder", .0.display())]
    NotEmpty(PathBuf),
    /// The current folder is not one of labs, nor inside one.
    #[error("there are no labs here; go into their folder, or make one with `cerium lab start`")]
    NoLabs,
    /// The folder of submissions is empty.
    #[error("{} holds no folders; it needs one for each student", .0.display())]
    NoStudents(PathBuf),
    /// The checkout that new folders would depend on is no longer there.
    #[error("this `cerium` was built from {}, which is gone; install it again", .0.display())]
    SourceGone(PathBuf),
    /// Cargo could not be started.
    #[error("could not run `cargo` ({0}); Rust must be installed, and on the PATH")]
    NoCargo(io::Error),
    /// Cargo failed on Cerium's own crates.
    #[error("could not {doing}:\n{said}")]
    Cargo {
        /// What it was asked to do.
        doing: &'static str,
        /// Its own messages.
        said: String,
    },
}

/// The result of most calls here.
pub type Result<T = ()> = std::result::Result<T, Error>;
