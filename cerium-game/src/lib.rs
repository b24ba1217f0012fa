//! Cerium, as a game links it: a scene, a window, input and the loop that joins them.
//!
//! ```
//! use cerium::prelude::*;
//!
//! # fn main() -> Result<()> {
//! # let options = Options { headless: true, frames: Some(3), ..Options::default() };
//! let mut game = Game::new("Spin", options)?;
//! let mesh = Mesh { positions: vec![Vec3::X, Vec3::Y, -Vec3::X], triangles: vec![[0, 1, 2]], ..Mesh::default() };
//! let shape = game.scene.add_shape(&mesh, &Material { two_sided: true, ..Material::default() })?;
//! let node = game.scene.spawn(Node::showing(shape))?;
//! game.run(|game| {
//!     game.scene.transform_mut(node)?.rotation = Quat::from_rotation_y(game.time());
//!     Ok(())
//! })?;
//! # Ok(()) }
//! ```
//!
//! Each frame, [`Game::run`] calls the game's closure, then has SPE tasks animate, place and draw the
//! [`Scene`](scene::Scene), then shows the picture. The same game runs without a window, to the same pixels.

pub mod bench;
mod error;
mod film;
mod game;
mod input;
mod options;
mod screenshot;
mod steer;
mod view;
mod viewer;
mod window;
#[cfg(target_os = "linux")]
mod x11;

pub use cerium_core as tasks;
pub use cerium_render as render;
pub use cerium_render::glam;
pub use cerium_scene as scene;

pub use crate::error::{Error, Result};
pub use crate::film::Film;
pub use crate::game::{FRAME_RATE, Game, Played};
pub use crate::input::{Input, Key};
pub use crate::options::Options;
pub use crate::steer::INSIGHTS;
pub use crate::view::{View, ViewChoice};
pub use crate::viewer::{Choice, Reload, Viewer};

/// Compiles the README's program.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/scenes.md")]
struct Scenes;

/// What nearly every game needs.
pub mod prelude {
    pub use cerium_render::Spokes;
    pub use cerium_render::colour::{
        BLACK, BLUE, BROWN, CLEAR, CYAN, GREEN, GREY, ORANGE, PINK, PURPLE, RED,
    };
    pub use cerium_render::colour::{WHITE, YELLOW, hex, hexa};
    pub use cerium_render::glam::{Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4};
    pub use cerium_render::{Alpha, Camera, Filter, Lens, Light, LightKind, Material, Mesh, Wrap};
    pub use cerium_scene::{Model, ModelId, Node, NodeId, Play, Scene, Shape, Texture, Transform};
    pub use cerium_scene::{Noise, ramp};

    pub use crate::{Game, Key, Options, Result, View};
}
