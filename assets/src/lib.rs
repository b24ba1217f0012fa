//! The art of Cerium's demos, embedded so that they run from any folder.
//!
//! A program made all of it. To make it again:
//!
//! ```sh
//! cargo run --release -p cerium-assets --example paint
//! ```

/// Cerium XML in the shared layout: `Earth`, of radius one, and `Moon` at the end of `Orbit`.
/// Both hang from `System`.
pub const UNIVERSE: &[u8] = include_bytes!("../universe.xml");

/// Cerium XML, made by the example `fox`: a skinned fox, 1.5 high, who stands on the origin and faces +Z. Its clips
/// all loop: `Idle`, `Run`, `Jump`, `Fall` and `Cheer`. The colour of its first paint is that of its coat.
pub const FOX: &[u8] = include_bytes!("../fox.xml");

/// JPEGs for the solar system. A planet's is a map for `Mesh::sphere`.
pub mod universe {
    /// Light to add around a sun whose disc is an eighth as wide.
    pub const CORONA: &[u8] = include_bytes!("../universe/corona.jpg");
    /// The Milky Way: a band all round the sky, a quarter as high as it is long.
    pub const GALAXY: &[u8] = include_bytes!("../universe/galaxy.jpg");
    /// The lights of the towns on the Earth of [`UNIVERSE`](crate::UNIVERSE).
    pub const NIGHT: &[u8] = include_bytes!("../universe/night.jpg");
    /// Granules and spots.
    pub const SUN: &[u8] = include_bytes!("../universe/sun.jpg");
    /// Chevrons of cloud.
    pub const VENUS: &[u8] = include_bytes!("../universe/venus.jpg");
    /// Dust, craters and ice.
    pub const MARS: &[u8] = include_bytes!("../universe/mars.jpg");
    /// Belts, eddies and a red spot.
    pub const JUPITER: &[u8] = include_bytes!("../universe/jupiter.jpg");
    /// Pale bands.
    pub const SATURN: &[u8] = include_bytes!("../universe/saturn.jpg");
    /// Almost plain.
    pub const URANUS: &[u8] = include_bytes!("../universe/uranus.jpg");
    /// A dark spot, and cirrus.
    pub const NEPTUNE: &[u8] = include_bytes!("../universe/neptune.jpg");
}
