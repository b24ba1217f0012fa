//! Cerium, as a game links it: a scene, a window, input and the loop that joins them.
//!
//! ```no_run
//! use cerium::prelude::*;
//!
//! # fn main() -> Result<()> {
//! let mut game = Game::new("Spin")?;
//! let mesh = Mesh { positions: vec![Vec3::X, Vec3::Y, -Vec3::X], triangles: vec![[0, 1, 2]], ..Mesh::default() };
//! let shape = game.scene.add_shape(&mesh, Material { two_sided: true, ..Material::default() })?;
//! let node = game.scene.spawn(Node::showing(shape))?;
//! game.run(|game| {
//!     game.scene.transform_mut(node)?.rotation = Quat::from_rotation_y(game.time);
//!     Ok(())
//! })
//! # }
//! ```
//!
//! [`Game::run`] calls the game's closure 60 times a second, and has SPE tasks move and draw the
//! [`Scene`](scene::Scene). The same game runs without a window, to the same pixels. docs/games.md is the guide.

mod asset;
pub mod bench;
mod clock;
mod error;
mod film;
mod game;
mod input;
mod letterbox;
mod options;
mod overlay;
mod replay;
mod screenshot;
mod sound;
mod view;
mod viewer;
#[cfg(feature = "window")]
mod window;

pub use cerium_core as tasks;
pub use cerium_render as render;
pub use cerium_render::glam;
pub use cerium_scene as scene;
pub use cerium_scene::Random;

pub use crate::asset::asset;
pub use crate::error::{Error, Result};
pub use crate::film::Film;
pub use crate::game::{FRAME_RATE, Game, INSIGHTS, Played};
pub use crate::input::{Control, Event, Input, Key, Pilot};
pub use crate::letterbox::Letterbox;
pub use crate::options::Options;
pub use crate::replay::Replay;
pub use crate::sound::{Playback, Sound, Speaker, Voice};
pub use crate::view::{View, ViewChoice};
pub use crate::viewer::{Choice, Reload, Viewer};

/// Compiles the README's program.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../README.ja.md")]
struct JapaneseReadme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/games.md")]
struct Games;

#[cfg(doctest)]
#[doc = include_str!("../../docs/scenes.md")]
struct Scenes;

#[cfg(doctest)]
#[doc = include_str!("../../docs/behaviours.md")]
struct Behaviours;

#[cfg(doctest)]
#[doc = include_str!("../../docs/first-game.md")]
struct FirstGame;

#[cfg(doctest)]
#[doc = include_str!("../../docs/drawing.md")]
struct Drawing;

#[cfg(doctest)]
#[doc = include_str!("../../docs/collision.md")]
struct Collision;

#[cfg(doctest)]
#[doc = concat!(include_str!("../../docs/canvas.md"), include_str!("../../docs/sound.md"))]
struct CanvasAndSound;

#[cfg(doctest)]
#[doc = include_str!("../../docs/api.md")]
struct Api;

/// What nearly every game needs.
pub mod prelude {
    pub use cerium_render::Spokes;
    pub use cerium_render::colour::{
        BLACK, BLUE, BROWN, CLEAR, CYAN, GREEN, GREY, ORANGE, PINK, PURPLE, RED,
    };
    pub use cerium_render::colour::{WHITE, YELLOW, hex, hexa};
    pub use cerium_render::glam::{Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4};
    pub use cerium_render::shader::{Float, Float3, Pixel, PixelShader, Simd, Vertex, VertexShader};
    pub use cerium_render::{Align, Canvas, Font, Pen, Sprite, SpriteStyle, TextStyle};
    pub use cerium_render::{Alpha, Camera, Filter, Lens, Light, LightKind, Material, Mesh, Wrap};
    pub use cerium_render::{Fog, Particles, Shadows, Sky};
    pub use cerium_scene::{Actor, Data, Kind, Neighbour, Spawn, Touch, coast};
    pub use cerium_scene::{Burst, ParticlesId};
    pub use cerium_scene::{Character, Collider, Contact, Hit, MeshCollider, Ray};
    pub use cerium_scene::{Model, ModelId, Node, NodeId, Play, Scene, Shape, Texture, Transform};
    pub use cerium_scene::{Noise, ramp};

    pub use crate::{Game, Key, Options, Random, Replay, Result, View, asset};
    pub use crate::{Playback, Sound, Speaker, Voice};
}
