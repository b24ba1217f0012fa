//! The scenes, as plain data that any renderer can take. The same ones come out on every run.

mod usual;
mod wide;

use cerium::prelude::*;
use cerium::scene::{ModelNode, Paint, Primitive};
use cerium_bench_frames::shapes;
use image::RgbaImage;

use crate::options::Options;

pub use usual::USUAL;
pub use wide::WIDE;

pub const FOV_Y: f32 = 1.0;
pub const NEAR: f32 = 0.5;
pub const FAR: f32 = 1000.0;

pub struct Case {
    pub name: &'static str,
    about: &'static str,
    pub make: fn() -> Stage,
}

pub fn list(cases: &[Case]) -> String {
    cases.iter().fold("Cases:".into(), |text, case| format!("{text}\n  {:14}{}", case.name, case.about))
}

/// Objects that stand still, and a camera that flies past them.
pub struct Stage {
    /// Its nodes have one primitive each and no parent. Its paints name `images`.
    pub model: Model,
    pub images: Vec<RgbaImage>,
    /// The eye and its target, as the flight goes from 0 to 1.
    pub flight: Box<dyn Fn(f32) -> [Vec3; 2]>,
    pub size: [u32; 2],
    pub workers: usize,
}

impl Stage {
    pub fn new(flight: impl Fn(f32) -> [Vec3; 2] + 'static) -> Self {
        let cerium::Options { size, tasks, .. } = Default::default();
        Self {
            model: Model::default(),
            images: Vec::new(),
            flight: Box::new(flight),
            size,
            workers: tasks.workers,
        }
    }

    /// The camera goes once round the origin.
    pub fn orbit(radius: f32, height: f32) -> Self {
        Self::new(move |part| [shapes::around(part + 0.1) * radius + Vec3::Y * height, Vec3::ZERO])
    }

    /// The camera faces the plane z = 0, and sways a little, so that no two frames are equal.
    pub fn facing(distance: f32) -> Self {
        Self::new(move |part| {
            let sway = shapes::around(part + 0.1) * distance / 100.0;
            [vec3(sway.x, sway.z, distance), Vec3::ZERO]
        })
    }

    /// With what the command line overrides.
    pub fn with(self, options: &Options) -> Self {
        Self {
            size: options.size.unwrap_or(self.size),
            workers: options.workers.unwrap_or(self.workers),
            ..self
        }
    }

    pub fn paint(&mut self, material: Material, image: Option<RgbaImage>) -> usize {
        let texture = image.is_some().then_some(self.images.len());
        self.images.extend(image);
        self.model.paints.push(Paint { material, texture });
        self.model.paints.len() - 1
    }

    /// An opaque, lit paint.
    pub fn textured(&mut self, image: RgbaImage) -> usize {
        self.paint(Material::default(), Some(image))
    }

    pub fn shape(&mut self, mesh: Mesh, paint: usize) -> usize {
        self.model.primitives.push(Primitive { mesh, paint });
        self.model.primitives.len() - 1
    }

    pub fn place(&mut self, shape: usize, transform: Transform) {
        self.model.nodes.push(ModelNode { transform, primitives: shape..shape + 1, ..ModelNode::default() });
    }

    /// A shape that stands in one place only.
    pub fn single(&mut self, mesh: Mesh, paint: usize, transform: Transform) {
        let shape = self.shape(mesh, paint);
        self.place(shape, transform);
    }

    pub fn cameras(&self, frames: u32) -> Vec<Camera> {
        let lens = Lens::Perspective { fov_y: FOV_Y, near: NEAR, far: FAR };
        let poses = (0..frames).map(|frame| (self.flight)(frame as f32 / frames as f32));
        poses.map(|[eye, target]| Camera::looking(eye, target, lens)).collect()
    }
}

/// Seeded chance.
struct Dice(fastrand::Rng);

impl Dice {
    fn new() -> Self {
        Self(fastrand::Rng::with_seed(2008))
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    /// A point in the box that reaches this far from the origin.
    fn within(&mut self, reach: Vec3) -> Vec3 {
        reach.to_array().map(|reach| self.between(-reach, reach)).into()
    }

    fn turn(&mut self) -> Quat {
        Quat::from_scaled_axis(self.within(Vec3::splat(3.0)))
    }

    fn pick(&mut self, among: &[usize]) -> usize {
        among[self.0.usize(..among.len())]
    }
}
