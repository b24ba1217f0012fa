//! What the renderer refuses, and why.

use crate::{Lens, Particles, Picture, Shadows, Tapestry};

/// A result whose error is the renderer's.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a mesh, texture, picture or frame was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("a mesh has {positions} positions but {found} {what}")]
    AttributeCount { what: &'static str, found: usize, positions: usize },
    #[error("{what} {index} uses vertex {vertex}, but the mesh has only {positions}")]
    VertexOutOfRange { what: &'static str, index: usize, vertex: u32, positions: usize },
    #[error("a mesh uses joint {0}, but a skin has at most {limit}", limit = crate::Mesh::MAX_JOINTS)]
    Joint(usize),
    #[error("the mesh, material, joints or weights are not in this renderer")]
    UnknownDraw,
    #[error("a texture of {width}x{height} is outside the limits, 1 to {} a side", Tapestry::MAX_SIDE)]
    TextureSize { width: u32, height: u32 },
    #[error("a texture of {width}x{height} needs four bytes a texel, but has {bytes} bytes")]
    TextureBytes { width: u32, height: u32, bytes: usize },
    #[error("a picture of {width}x{height} is outside the limits, 1 to {} a side", Picture::MAX_SIDE)]
    PictureSize { width: u32, height: u32 },
    #[error("cannot see through {0:?}: it needs a positive opening, and a near plane before the far one")]
    Lens(Lens),
    #[error("the camera's place is not finite, or is flattened by a scale of zero")]
    CameraPlace,
    #[error("the material's tapestry was not added to this renderer")]
    UnknownTapestry,
    #[error("a panorama must be twice as wide as it is high, and this one is {width}x{height}")]
    Panorama { width: u32, height: u32 },
    #[error("cannot cast {0:?}: they need a positive range, and a size in {sizes:?}", sizes = Shadows::SIZES)]
    Shadows(Shadows),
    #[error("room for {0} particles is outside the limits, 1 to {most}", most = Particles::MOST)]
    ParticleCount(usize),
    #[error(
        "a renderer holds at most {} vertex shaders, and as many pixel shaders",
        crate::shader::MAX_SHADERS
    )]
    TooManyShaders,
    #[error("a renderer holds at most {limit} GB of {what}")]
    Full { what: &'static str, limit: usize },
    #[error("{name}: cannot use the font: {cause}")]
    Font { name: String, cause: &'static str },
    #[error("the canvas holds too much: its marks touch over {limit} regions in all")]
    CanvasFull { limit: usize },
    #[error(transparent)]
    Task(#[from] cerium_core::Error),
}
