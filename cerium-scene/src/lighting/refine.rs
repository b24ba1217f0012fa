//! Splits the triangles that are large for their distance from a lamp.
//!
//! Light is worked out at vertices. On a floor of two triangles a lamp would leave no pool of light, and a
//! spot would not show at all.
//!
//! Whether an edge is split depends on its ends alone, so the triangles on both sides agree and leave no crack.

use std::ops::{Add, Mul};

use cerium_render::{Bounds, LightKind, Mesh};
use foldhash::HashMap;
use glam::{Affine3A, Vec3};

use super::{Finer, Lamp, Stage};
use crate::Primitive;

/// The widest that an edge may look from a lamp, in radians.
const WIDEST: f32 = 0.2;
/// How many edges a spot needs from its axis to its rim.
const EDGES_A_CONE: f32 = 16.0;
/// Each halves the edges that are too long.
const MOST_ROUNDS: usize = 10;
/// A node's primitive gains no more triangles than this.
const MOST_GAIN: usize = 1 << 15;
/// Nodes take their turns until their meshes hold this many triangles in all.
const BUDGET: usize = 1 << 21;

/// Each node gets meshes of its own, since copies of one mesh stand at different distances.
pub(super) fn finer_meshes(Stage { model, worlds, shown, lamps }: &Stage) -> Vec<Finer> {
    let lamps = Vec::from_iter(lamps.iter().filter(|lamp| lamp.light.kind != LightKind::Directional));
    let sizes = Vec::from_iter(model.primitives.iter().map(|Primitive { mesh, paint }| {
        // What bends is finely made already.
        let is_rigid = mesh.influences.is_empty() && mesh.morph_targets.is_empty();
        let is_lit = !lamps.is_empty() && !model.paints[*paint].material.unlit;
        (is_rigid && is_lit && mesh.check().is_ok()).then(|| size(mesh))
    }));
    let (mut all, mut budget) = (Vec::new(), BUDGET);
    for &node in shown {
        let world = &worlds[node];
        for primitive in model.nodes[node].primitives.clone() {
            let mesh = &model.primitives[primitive].mesh;
            let Some((bounds, longest)) = sizes[primitive].filter(|_| mesh.triangles.len() < budget) else {
                continue;
            };
            let stretch = world.matrix3.to_cols_array_2d().map(|axis| Vec3::from(axis).length());
            let (bounds, longest) = (bounds.transformed(world), longest * Vec3::from(stretch).max_element());
            let (centre, radius) = (bounds.centre(), bounds.reach().length());
            let near = Vec::from_iter(
                lamps.iter().copied().filter(|lamp| lamp.needs_split(centre, radius, longest)),
            );
            if !near.is_empty() {
                let finer = finer(mesh, world, &near);
                budget = budget.saturating_sub(finer.as_ref().unwrap_or(mesh).triangles.len());
                all.extend(finer.map(|mesh| Finer { node, primitive, mesh }));
            }
        }
    }
    all
}

/// The box around a mesh, and its longest edge.
fn size(mesh: &Mesh) -> (Bounds, f32) {
    let corners = mesh.triangles.iter().map(|triangle| triangle.map(|index| mesh.positions[index as usize]));
    let edges = corners.flat_map(|[a, b, c]| [a - b, b - c, c - a]).map(Vec3::length);
    (Bounds::around(mesh.positions.iter().copied()), edges.fold(0.0, f32::max))
}

fn finer(mesh: &Mesh, world: &Affine3A, lamps: &[&Lamp]) -> Option<Mesh> {
    let is_too_long = |from: Vec3, to: Vec3| {
        let (middle, length) =
            (world.transform_point3(from.midpoint(to)), world.transform_vector3(to - from).length());
        lamps.iter().any(|lamp| lamp.needs_split(middle, length, length))
    };

    let mut finer: Option<Mesh> = None;
    for _ in 0..MOST_ROUNDS {
        let before = finer.as_ref().unwrap_or(mesh);
        match split(before, is_too_long) {
            Some(next) if next.triangles.len() <= mesh.triangles.len() + MOST_GAIN => finer = Some(next),
            _ => break,
        }
    }
    finer
}

impl Lamp {
    /// Whether an edge of `length`, anywhere within `radius` of `centre`, may be too long.
    fn needs_split(&self, centre: Vec3, radius: f32, length: f32) -> bool {
        let towards = centre - self.position;
        let distance = towards.length() - radius;
        let widest = match self.light.kind {
            LightKind::Spot { outer, .. } => {
                let (along, (sine, cosine)) = (towards.dot(self.axis), self.rim);
                let past_rim = (towards - self.axis * along).length() * cosine - along * sine;
                if past_rim > radius { f32::INFINITY } else { WIDEST.min(outer / EDGES_A_CONE) }
            }
            _ => WIDEST,
        };
        distance < self.light.range && length / widest > distance.max(0.0)
    }
}

/// Halves the edges that are too long, if there are any.
fn split(mesh: &Mesh, is_too_long: impl Fn(Vec3, Vec3) -> bool) -> Option<Mesh> {
    let (mut edges, mut numbers) = (Vec::new(), HashMap::default());
    let mut middle = |from: u32, to: u32| {
        let edge = [from.min(to) as usize, from.max(to) as usize];
        is_too_long(mesh.positions[edge[0]], mesh.positions[edge[1]]).then(|| {
            *numbers.entry(edge).or_insert_with(|| {
                edges.push(edge);
                (mesh.positions.len() + edges.len() - 1) as u32
            })
        })
    };
    let mut triangles = Vec::with_capacity(mesh.triangles.len());
    for &triangle in &mesh.triangles {
        let middles = [0, 1, 2].map(|side| middle(triangle[side], triangle[(side + 1) % 3]));
        // Turned so that the sides that are split come first.
        let first = (0..3).find(|&side| middles[side].is_some() && middles[(side + 2) % 3].is_none());
        let turned = [0, 1, 2].map(|corner| (corner + first.unwrap_or(0)) % 3);
        let [a, b, c] = turned.map(|corner| triangle[corner]);
        match turned.map(|side| middles[side]) {
            [Some(ab), Some(bc), Some(ca)] => {
                triangles.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]])
            }
            [Some(ab), Some(bc), None] => triangles.extend([[a, ab, c], [ab, b, bc], [ab, bc, c]]),
            [Some(ab), ..] => triangles.extend([[a, ab, c], [ab, b, c]]),
            _ => triangles.push(triangle),
        }
    }
    (!edges.is_empty()).then(|| Mesh {
        positions: with_middles(&mesh.positions, &edges),
        normals: with_middles(&mesh.normals, &edges),
        uvs: with_middles(&mesh.uvs, &edges),
        colours: with_middles(&mesh.colours, &edges),
        triangles,
        lines: mesh.lines.clone(),
        points: mesh.points.clone(),
        ..Mesh::default()
    })
}

fn with_middles<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(
    list: &[T],
    edges: &[[usize; 2]],
) -> Vec<T> {
    let middles = edges.iter().filter(|_| !list.is_empty()).map(|&[from, to]| (list[from] + list[to]) * 0.5);
    list.iter().copied().chain(middles).collect()
}
