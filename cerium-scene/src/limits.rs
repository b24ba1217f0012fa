//! How large a scene may be. Loaders check these before they allocate.

/// Bytes in one file.
pub const FILE_BYTES: u64 = 1 << 32;

/// Nodes in a scene. A glTF node takes one for each primitive of its mesh.
pub const NODES: usize = 1 << 22;

/// Ancestors of a node. A task holds such a chain in its local store.
pub const DEPTH: usize = 1024;

/// Triangles, lines and points in a file's meshes, each mesh counted once however often it is placed.
pub const TRIANGLES: u64 = 1 << 27;

/// Corners of one face of an OBJ file.
pub const FACE_CORNERS: u64 = 1 << 16;

/// Texels along a texture's side.
pub const TEXTURE_SIDE: u32 = cerium_render::Tapestry::MAX_SIDE;

/// Texels in all of a file's textures.
pub const TEXELS: u64 = 1 << 31;

/// Keys in all of a file's animations.
pub const KEYS: u64 = 1 << 26;

/// Joints in a skin.
pub const JOINTS: usize = cerium_render::Mesh::MAX_JOINTS;

/// Joints that carry one vertex of a glTF file.
pub const INFLUENCES: usize = 64;

/// Morph targets of a mesh.
pub const MORPH_TARGETS: usize = 1 << 12;

/// Vertices in all of a file's morph targets.
pub const MORPHED_VERTICES: u64 = 1 << 26;

/// Morph weights of all nodes.
pub const WEIGHTS: u64 = 1 << 24;

/// Lights in a scene.
pub const LIGHTS: usize = 1024;

/// Contacts in one step.
pub const CONTACTS: usize = 1 << 21;

/// Triangles in the collider of a model, with a shared mesh counted each time it is placed.
pub const COLLIDER_TRIANGLES: u64 = 1 << 25;

/// Bytes in an actor's data, a fact or a message. A larger type does not compile.
pub const DATA_BYTES: usize = 1024;

/// Bytes in all of a scene's facts, with 16 more for each. Every behaviour task holds them in its local store.
pub const FACT_BYTES: usize = 32 * 1024;

/// Bytes in one step's messages to actors, and in its touches.
pub const POST_BYTES: usize = 1 << 30;

/// Elements in a Cerium XML file.
pub const XML_ELEMENTS: u64 = 1 << 26;

/// Levels of elements in a Cerium XML file. It needs five; the rest is room for those that we pass over.
pub const XML_LEVELS: u64 = 64;

/// Refuses a file that has more than `limit` of something.
pub(crate) fn check(count: u64, limit: u64, what: &str) -> Result<(), crate::error::Fault> {
    if count > limit {
        crate::error::refuse!("{count} {what} are more than the limit of {limit}");
    }
    Ok(())
}
