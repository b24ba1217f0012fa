//! What can go wrong while loading or running a scene.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be loaded, or a scene could not be changed or drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file is missing, broken or past a [limit](crate::limits).
    #[error("{}: {}{cause}", file.display(), place.iter().map(|p| format!("{p}: ")).collect::<String>())]
    File {
        /// The file, as the caller named it.
        file: PathBuf,
        /// Where in the file, from the outside in. Empty if the whole file is at fault.
        place: Vec<String>,
        /// What is wrong there.
        cause: String,
    },
    /// No node has this name.
    #[error("the scene has no node named {0:?}")]
    NoSuchNode(String),
    /// The model has no such clip.
    #[error("the model has no clip {asked}; it has {known}")]
    NoSuchClip {
        /// The name, in quotes, or the number.
        asked: String,
        /// Its clips' numbers and names.
        known: String,
    },
    /// Clips play on the node that [`Scene::add`](crate::Scene::add) returned, and on no other.
    #[error("{0:?} is not the root of a model: use the node that `add` or `add_copy` returned")]
    NotARoot(crate::NodeId),
    /// The node has no lens.
    #[error("the node is not a camera")]
    NotACamera(crate::NodeId),
    /// The node was removed, or was never in this scene.
    #[error("{0:?} is no longer in the scene")]
    StaleNode(crate::NodeId),
    /// An actor's kind must be defined before it is spawned.
    #[error("the scene has no kind `{0}`: call `define` with a `Kind::<{0}>` before spawning one")]
    NoSuchKind(&'static str),
    /// The node was not spawned as an actor.
    #[error("{0:?} is not an actor")]
    NotAnActor(crate::NodeId),
    /// The actor's data is of another type.
    #[error("{node:?} is of the kind `{kind}`, not `{asked}`")]
    WrongKind {
        /// The actor.
        node: crate::NodeId,
        /// The type of its data.
        kind: &'static str,
        /// The type that was asked for.
        asked: &'static str,
    },
    /// A scene or a model made in code contradicts itself or passes a [limit](crate::limits).
    #[error("{0}")]
    Invalid(String),
    /// The renderer refused something.
    #[error(transparent)]
    Render(#[from] cerium_render::Error),
    /// A task failed.
    #[error(transparent)]
    Task(#[from] cerium_core::Error),
}

/// A fault on its way out of a loader. Each level that it passes adds its part of the place.
#[derive(Debug)]
pub(crate) struct Fault {
    place: Vec<String>,
    cause: String,
}

impl Fault {
    pub fn new(cause: impl Display) -> Self {
        Self { place: Vec::new(), cause: cause.to_string() }
    }

    pub fn at(mut self, place: impl Display) -> Self {
        self.place.insert(0, place.to_string());
        self
    }

    pub fn in_file(self, file: &Path) -> Error {
        Error::File { file: file.to_owned(), place: self.place, cause: self.cause }
    }
}

/// Says where a result came from. The place is spelled out only if the result is a fault.
pub(crate) trait At<T> {
    fn at<P: Display>(self, place: impl FnOnce() -> P) -> Result<T, Fault>;
}

impl<T> At<T> for Result<T, Fault> {
    fn at<P: Display>(self, place: impl FnOnce() -> P) -> Self {
        self.map_err(|fault| fault.at(place()))
    }
}

/// Returns a [`Fault`] with a formatted cause.
macro_rules! refuse {
    ($($cause:tt)*) => {
        return Err($crate::error::Fault::new(format_args!($($cause)*)))
    };
}
pub(crate) use refuse;
