//! Cerium's renderer: a draw list goes in, and SPE tasks turn it into pixels.
//!
//! ```
//! use cerium_core::TaskManager;
//! use cerium_render::glam::{Affine3A, Vec3, Vec4};
//! use cerium_render::*;
//!
//! let tasks = &mut TaskManager::default();
//! let mut renderer = Renderer::new(tasks);
//! let positions = vec![Vec3::new(-1.0, -1.0, 0.0), Vec3::new(1.0, -1.0, 0.0), Vec3::Y];
//! let triangle = Mesh { positions, triangles: vec![[0, 1, 2]], ..Mesh::default() };
//! let red = Material { colour: Vec4::new(1.0, 0.0, 0.0, 1.0), unlit: true, ..Material::default() };
//! let mesh = renderer.add_mesh(tasks, &Meshlets::new(&triangle)?)?;
//! let material = renderer.add_material(tasks, &red)?;
//! let draws = tasks.buffer_from(&[Draw::new(Affine3A::IDENTITY, mesh, material)]);
//!
//! let lens = Lens::Perspective { fov_y: 1.0, near: 0.1, far: 100.0 };
//! let camera = Camera::looking(Vec3::new(0.0, 0.0, 3.0), Vec3::ZERO, lens);
//! let picture = Picture::new(tasks, 320, 200)?;
//! renderer.draw(tasks, draws, &camera, &Settings::default(), &picture)?;
//! assert_eq!(picture.pixels(tasks)?[100 * 320 + 160], 0xff_0000);
//! # Ok::<(), Error>(())
//! ```
//!
//! # A triangle's way through the source
//!
//! | when | where | what happens |
//! |---|---|---|
//! | once | `meshlet`, `tapestry`, `paint` | meshes, textures and materials become pieces that fit a local store, in the `library` |
//! | each frame | `renderer` | the PPE submits three arrays of tasks: |
//! | | `sight` | they drop the draws that are out of sight, and give the others a turn |
//! | | `geometry` | they turn meshlets into a `polygon_pack` each, binned by row of regions |
//! | | `span` | they draw one region of 64x64 pixels each, and copy it out once |
//!
//! The same bytes come out for any number of workers, scheduler and instruction set.

mod bounds;
mod camera;
mod canvas;
pub mod colour;
mod draw;
mod envelope;
mod error;
mod faces;
mod fill_rule;
mod geometry;
mod lanes;
mod library;
mod light;
mod material;
mod mesh;
mod meshlet;
mod paint;
mod particles;
mod picture;
mod polygon_pack;
mod renderer;
mod settings;
pub mod shader;
mod shadow;
mod shapes;
mod shot;
mod sight;
mod sky;
mod span;
mod surroundings;
mod tapestry;
mod view;

pub use bounds::Bounds;
pub use camera::{Camera, Lens};
pub use canvas::{Align, Canvas, Font, Pen, Sprite, SpriteStyle, TextStyle};
pub use draw::{Draw, JointMatrix, MaterialId, MeshId, TapestryId};
pub use error::{Error, Result};
pub use faces::Face;
pub use glam;
pub use light::{Lamp, Light, LightKind};
pub use material::{Alpha, Filter, Material, Wrap};
pub use mesh::{Influence, Mesh, MorphTarget};
pub use meshlet::{ChangingMesh, Meshlets};
pub use particles::{Particle, Particles};
pub use picture::Picture;
pub use renderer::Renderer;
pub use settings::{Insight, InstructionSet, Settings};
pub use shapes::Spokes;
pub use sky::Sky;
pub use surroundings::{Fog, Shadows, Surroundings};
pub use tapestry::Tapestry;
