//! Cerium's scene graph, and the files that fill it.
//!
//! A file becomes a [`Model`], which is plain data. A [`Scene`] takes models and single nodes. Each frame
//! its *animate* tasks pose the nodes that have keys, its *place* tasks write the draw list's entries for
//! the nodes that moved, and the renderer draws that list. docs/scenes.md covers clips, skins and lights,
//! and docs/architecture.md lists the files to read.
//!
//! ```
//! use cerium_core::TaskManager;
//! use cerium_render::{Camera, Lens, Picture, Settings};
//! use cerium_scene::{Model, Scene, glam::Vec3};
//!
//! let file = r#"<OBJECT-3D>
//!     <surface name="Sail" size="3" prim="Triangle" parent="NULL">
//!         <coordinate>-1 -1 0   1 -1 0   0 1 0</coordinate>
//!     </surface>
//! </OBJECT-3D>"#;
//! let mut scene = Scene::new(TaskManager::default());
//! scene.add(&Model::from_bytes("sail.xml", file.as_bytes())?)?;
//! let sail = scene.find("Sail")?;
//! scene.transform_mut(sail)?.position.z = -5.0;
//!
//! let lens = Lens::Perspective { fov_y: 1.0, near: 0.1, far: 100.0 };
//! let picture = Picture::new(scene.tasks(), 9, 9)?;
//! scene.draw(&Camera::looking(Vec3::ZERO, Vec3::NEG_Z, lens), &Settings::default(), &picture)?;
//! assert_ne!(picture.pixels(scene.tasks())?[4 * 9 + 4], 0);
//! # cerium_scene::Result::<()>::Ok(())
//! ```

mod animate;
mod behaviour;
mod clip;
mod collision;
mod error;
mod follow;
mod formats;
mod graph;
mod lighting;
pub mod limits;
mod model;
mod noise;
mod place;
mod player;
mod random;
mod scene;
mod smooth;
mod texture;
mod transform;

pub use glam;

pub use crate::behaviour::{Actor, Data, Kind, Neighbour, OnMove, OnTouch, Spawn, Touch, coast};
pub use crate::clip::{Channel, Clip, Interpolation, Key, Property};
pub use crate::collision::{Character, Collider, Contact, Hit, MeshCollider, Ray};
pub use crate::error::{Error, Result};
pub use crate::formats::{Progress, Saved, write_whole};
pub use crate::graph::NodeId;
pub use crate::model::{Joint, Model, ModelNode, ModelScene, Paint, Primitive, Skin};
pub use crate::noise::{Noise, ramp};
pub use crate::player::{ClipInfo, Play};
pub use crate::random::Random;
pub use crate::scene::{Burst, ClipChoice, ModelId, Node, ParticlesId, Scene, Shape};
pub use crate::texture::Texture;
pub use crate::transform::Transform;
