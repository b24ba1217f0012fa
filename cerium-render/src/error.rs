//! What the renderer refuses, and why.

use crate::{Lens, Particles, Picture, Shadows, Tapestry};

/// A result whose error is the renderer's.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a mesh, texture, picture or frame was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A mesh's lists disagree in length.
    #[error("a mesh has {positions} positions but {found} {what}")]
    AttributeCount {
        /// The list at fault.
        what: &'static str,
        /// Its length.
        found: usize,
        /// The number of positions.
        positions: usize,
    },
    /// A mesh uses a vertex that it does not have.
    #[error("{what} {index} uses vertex {vertex}, but the mesh has only {positions}")]
    VertexOutOfRange {
        /// "triangle", "line" or "point".
        what: &'static str,
        /// Which of those.
        index: usize,
        /// The vertex that it names.
        vertex: u32,
        /// The number of positions.
        positions: usize,
    },
    /// A mesh uses this joint, which no skin can have.
    #[error("a mesh uses joint {0}, but a skin has at most {limit}", limit = crate::Mesh::MAX_JOINTS)]
    Joint(usize),
    /// A draw or an id names something that the renderer does not hold.
    #[error("the mesh, material, joints or weights are not in this renderer")]
    UnknownDraw,
    /// A texture is empty or too large.
    #[error("a texture of {width}x{height} is outside the limits, 1 to {} a side", Tapestry::MAX_SIDE)]
    TextureSize {
        /// In texels.
        width: u32,
        /// In texels.
        height: u32,
    },
    /// A texture's bytes do not match its size.
    #[error("a texture of {width}x{height} needs four bytes a texel, but has {bytes} bytes")]
    TextureBytes {
        /// In texels.
        width: u32,
        /// In texels.
        height: u32,
        /// How many were given.
        bytes: usize,
    },
    /// A picture is empty or too large.
    #[error("a picture of {width}x{height} is outside the limits, 1 to {} a side", Picture::MAX_SIDE)]
    PictureSize {
        /// In pixels.
        width: u32,
        /// In pixels.
        height: u32,
    },
    /// Nothing can be seen through this lens.
    #[error("cannot see through {0:?}: it needs a positive opening, and a near plane before the far one")]
    Lens(Lens),
    /// The camera's place has no inverse.
    #[error("the camera's place is not finite, or is flattened by a scale of zero")]
    CameraPlace,
    /// A texture's id is from another renderer.
    #[error("the material's tapestry was not added to this renderer")]
    UnknownTapestry,
    /// A sky's picture is not twice as wide as it is high.
    #[error("a panorama must be twice as wide as it is high, and this one is {width}x{height}")]
    Panorama {
        /// In texels.
        width: u32,
        /// In texels.
        height: u32,
    },
    /// The range or the size of these shadows is outside its limits.
    #[error("cannot cast {0:?}: they need a positive range, and a size in {sizes:?}", sizes = Shadows::SIZES)]
    Shadows(Shadows),
    /// A kind of particles cannot have room for this many.
    #[error("room for {0} particles is outside the limits, 1 to {most}", most = Particles::MOST)]
    ParticleCount(usize),
    /// There would be more than [`MAX_SHADERS`](crate::shader::MAX_SHADERS) of one kind.
    #[error(
        "a renderer holds at most {} vertex shaders, and as many pixel shaders",
        crate::shader::MAX_SHADERS
    )]
    TooManyShaders,
    /// The renderer can take no more.
    #[error("a renderer holds at most {limit} GB of {what}")]
    Full {
        /// "meshes" or "textures".
        what: &'static str,
        /// In gigabytes.
        limit: usize,
    },
    /// A font's file cannot be used.
    #[error("{name}: cannot use the font: {cause}")]
    Font {
        /// The name that it was given under.
        name: String,
        /// Why not.
        cause: &'static str,
    },
    /// A canvas has too much to paint.
    #[error("the canvas holds too much: its marks touch over {limit} regions in all")]
    CanvasFull {
        /// The most regions that its marks may touch, each mark counted apart.
        limit: usize,
    },
    /// A task failed, or main memory ran out.
    #[error(transparent)]
    Task(#[from] cerium_core::Error),
}
