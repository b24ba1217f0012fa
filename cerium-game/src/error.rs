//! What can end a game.

use std::path::PathBuf;

/// The result of anything in a game that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a game could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be loaded, or the scene could not be changed or drawn.
    #[error(transparent)]
    Scene(#[from] cerium_scene::Error),
    /// A file lacks the scene, clip or camera that was asked for.
    #[error("{}: {cause}", file.display())]
    Choice {
        /// The file.
        file: PathBuf,
        /// What it lacks, and what it has instead.
        cause: String,
    },
    /// There is no display, or it gave no window.
    #[error("no window can be opened: {0}")]
    NoWindow(String),
    /// An open window failed.
    #[error("the window failed: {0}")]
    Window(String),
    /// A picture could not be saved.
    #[error("{}: cannot write the file: {cause}", file.display())]
    Write {
        /// Where it was to go.
        file: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A trace could not be saved. The cause names the file.
    #[error("cannot write the trace: {0}")]
    Trace(std::io::Error),
}

impl From<cerium_render::Error> for Error {
    fn from(error: cerium_render::Error) -> Self {
        Self::Scene(error.into())
    }
}

impl From<cerium_core::Error> for Error {
    fn from(error: cerium_core::Error) -> Self {
        Self::Scene(error.into())
    }
}
