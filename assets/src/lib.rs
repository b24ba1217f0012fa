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

/// A JPEG of stars that repeats without a seam.
pub const STARS: &[u8] = include_bytes!("../stars.jpg");
