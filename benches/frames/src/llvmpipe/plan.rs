//! All that an engine could do for llvmpipe, done before the clock starts.
//!
//! Vertices are moved into the world and lit. Each frame's objects are culled to the frustum, sorted, and
//! batched by paint.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use cerium::glam::Mat4;
use cerium::glam::camera::rh::proj::opengl;
use cerium::prelude::*;
use cerium::render::Bounds;

use crate::scenes::{FAR, FOV_Y, NEAR, Stage};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec3,
    pub uv: Vec2,
    /// What a texel is multiplied by, on each side of the face.
    pub front: [f32; 4],
    pub back: [f32; 4],
}

/// A whole stage as one mesh.
#[derive(Default)]
pub struct World {
    pub vertices: Vec<Vertex>,
    pub corners: Vec<u32>,
    objects: Vec<Object>,
}

struct Object {
    corners: Range<usize>,
    bounds: Bounds,
    paint: usize,
    alpha: Alpha,
}

pub struct Frame {
    pub world_to_clip: Mat4,
    pub batches: Vec<Batch>,
}

/// Objects of one paint, for one call of `glMultiDrawElements`.
pub struct Batch {
    pub paint: usize,
    pub counts: Vec<i32>,
    /// In bytes, into [`World::corners`].
    pub offsets: Vec<usize>,
}

impl World {
    pub fn new(Stage { model, .. }: &Stage) -> Self {
        let mut world = Self::default();
        for node in &model.nodes {
            let primitive = &model.primitives[node.primitives.start];
            world.add(
                &primitive.mesh,
                node.transform,
                primitive.paint,
                &model.paints[primitive.paint].material,
            );
        }
        world
    }

    fn add(&mut self, mesh: &Mesh, transform: Transform, paint: usize, material: &Material) {
        let (matrix, first_vertex, first_corner) =
            (transform.matrix(), self.vertices.len(), self.corners.len());
        let normal_matrix = matrix.matrix3.inverse().transpose();
        self.vertices.extend(mesh.positions.iter().enumerate().map(|(index, &position)| {
            let colour = material.colour * mesh.colours.get(index).unwrap_or(&Vec4::ONE);
            let facing =
                (normal_matrix * mesh.normals[index]).normalize().dot(vec3(1.0, 2.0, 1.0).normalize());
            let [front, back] = [facing, -facing].map(|facing| {
                let light = if material.unlit { 1.0 } else { 0.35 + 0.65 * facing.max(0.0) };
                (colour.truncate().map(srgb) * light).extend(colour.w).into()
            });
            let uv = mesh.uvs.get(index).copied().unwrap_or_default();
            Vertex { position: matrix.transform_point3(position), uv, front, back }
        }));
        self.corners.extend(mesh.triangles.as_flattened().iter().map(|corner| first_vertex as u32 + corner));
        let bounds = Bounds::around(self.vertices[first_vertex..].iter().map(|vertex| vertex.position));
        self.objects.push(Object {
            corners: first_corner..self.corners.len(),
            bounds,
            paint,
            alpha: material.alpha,
        });
    }

    pub fn plan(&self, camera: &Camera, [width, height]: [u32; 2]) -> Frame {
        let lens = opengl::perspective(FOV_Y, width as f32 / height as f32, NEAR, FAR);
        let world_to_clip = lens * Mat4::from(camera.place.inverse());
        let depth = |object: &Object| world_to_clip.row(3).dot(object.bounds.centre().extend(1.0));
        let mut seen: Vec<_> =
            self.objects.iter().filter(|object| shows(object.bounds, &world_to_clip)).collect();
        seen.sort_by(|a, b| depth(a).total_cmp(&depth(b)));

        // Opaque paints go before cut-outs, each in the turn of its nearest object. The sort is stable.
        let (blended, mut solid): (Vec<_>, Vec<_>) =
            seen.into_iter().partition(|object| object.alpha == Alpha::Blend);
        let mut turns = std::collections::HashMap::new();
        for (turn, object) in solid.iter().enumerate() {
            turns.entry(object.paint).or_insert(turn);
        }
        solid.sort_by_cached_key(|object| (object.alpha != Alpha::Opaque, turns[&object.paint]));

        let in_turn: Vec<&Object> = solid.into_iter().chain(blended.into_iter().rev()).collect();
        let batches = in_turn.chunk_by(|a, b| a.paint == b.paint).map(|objects| Batch {
            paint: objects[0].paint,
            counts: objects.iter().map(|object| object.corners.len() as i32).collect(),
            offsets: objects.iter().map(|object| object.corners.start * size_of::<u32>()).collect(),
        });
        Frame { world_to_clip, batches: batches.collect() }
    }
}

/// Whether some of the box is on the inner side of each of the frustum's six planes.
fn shows(bounds: Bounds, world_to_clip: &Mat4) -> bool {
    let mut planes =
        (0..3).flat_map(|axis| [1.0, -1.0].map(|side| world_to_clip.row(3) + world_to_clip.row(axis) * side));
    planes.all(|plane| {
        plane.dot(bounds.centre().extend(1.0)) + plane.truncate().abs().dot(bounds.reach()) >= 0.0
    })
}

fn srgb(linear: f32) -> f32 {
    if linear > 0.003_130_8 { 1.055 * linear.powf(2.4_f32.recip()) - 0.055 } else { 12.92 * linear }
}
