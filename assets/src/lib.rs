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

/// Cerium XML, made by the example `fox`: a skinned fox, 1.5 high, who stands on the origin and faces +Z. Its clips
/// all loop: `Idle`, `Run`, `Jump`, `Fall` and `Cheer`. The colour of its first paint is that of its coat.
pub const FOX: &[u8] = include_bytes!("../fox.xml");
