//! The meshes and images that the benchmarks' scenes are made of.

pub mod images;
pub mod shapes;
