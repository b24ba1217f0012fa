//! What can end a game.

use std::path::PathBuf;

/// The result of anything in a game that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a game could not start or go on. Returned from `main`, it prints as its message.
#[derive(thiserror::Error)]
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
    /// [`asset`](crate::asset()) found no such file.
    #[error("{}: there is no such asset in any of {folders:?}", name.display())]
    NoSuchAsset {
        /// What the game asked for.
        name: PathBuf,
        /// Where it was sought.
        folders: Vec<PathBuf>,
    },
    /// The game asked about an action that it never [bound](crate::Input::bind).
    #[error("no action is named {asked:?}; `input.bind` has named {known:?}")]
    NoSuchAction {
        /// The name that it asked about.
        asked: String,
        /// Those that it has bound.
        known: Vec<String>,
    },
    /// A replay is missing, broken, past a limit, or of another game.
    #[error("{}: {cause}", file.display())]
    Replay {
        /// The file.
        file: PathBuf,
        /// What is wrong, and on which line.
        cause: String,
    },
    /// A sound is missing, broken, of another format, or past a limit.
    #[error("{name}: {cause}")]
    Sound {
        /// Its file.
        name: String,
        /// What is wrong.
        cause: String,
    },
    /// An option or an argument makes no sense.
    #[error("{0}")]
    Option(String),
    /// There is no display, or it gave no window.
    #[error("no window can be opened: {0}")]
    NoWindow(String),
    /// An open window failed.
    #[error("the window failed: {0}")]
    Window(String),
    /// A picture or a recording could not be saved.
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
    /// The game's own reading or writing failed. With this, `?` works there too.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Rust prints what `main` returns with `Debug`.
impl std::fmt::Debug for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        std::fmt::Display::fmt(self, formatter)
    }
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
