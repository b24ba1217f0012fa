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
use rayon::prelude::*;

use super::{Lamp, Stage};

/// The widest that an edge may look from a lamp, in radians.
const WIDEST: f32 = 0.2;
/// How many edges a spot needs from its axis to its rim.
const EDGES_A_CONE: f32 = 16.0;
/// Each halves the edges that are too long.
const MOST_ROUNDS: usize = 10;
/// A primitive gains no more triangles than this, over all the nodes that show it.
const MOST_TRIANGLES: usize = 1 << 15;
/// How many pairs of a lamp and a node count for one primitive.
const MOST_PAIRS: usize = 32;

pub(super) fn finer_meshes(stage: &Stage) -> Vec<Option<Mesh>> {
    let Stage { model, shown, lamps, .. } = stage;
    let lamps = Vec::from_iter(lamps.iter().filter(|lamp| lamp.light.kind != LightKind::Directional));
    let mut places = vec![Vec::new(); model.primitives.len()];
    for (node, world) in shown.iter().filter(|_| !lamps.is_empty()) {
        places[node.primitives.clone()].iter_mut().for_each(|list| list.push(world));
    }
    let primitives = model.primitives.par_iter().zip(places);
    let finer = primitives.map(|(primitive, places)| {
        let mesh = &primitive.mesh;
        // What bends is finely made already.
        let is_rigid = mesh.influences.is_empty() && mesh.morph_targets.is_empty();
        let is_lit = !model.paints[primitive.paint].material.unlit && !places.is_empty();
        (is_rigid && is_lit && mesh.check().is_ok()).then(|| finer(mesh, &places, &lamps))?
    });
    finer.collect()
}

fn finer(mesh: &Mesh, places: &[&Affine3A], lamps: &[&Lamp]) -> Option<Mesh> {
    let ends = |[a, b, c]: [u32; 3]| [(a, b), (b, c), (c, a)];
    let length = |(from, to): (u32, u32)| mesh.positions[from as usize].distance(mesh.positions[to as usize]);
    let longest = mesh.triangles.iter().copied().flat_map(ends).map(length).fold(0.0, f32::max);
    let (bounds, room) = (Bounds::around(mesh.positions.iter().copied()), MOST_TRIANGLES / places.len());
    if room == 0 {
        return None;
    }
    let mut pairs = Vec::new();
    for &world in places {
        let (bounds, axes) = (bounds.transformed(world), world.matrix3.to_cols_array_2d().map(Vec3::from));
        let longest = longest * axes.iter().map(|axis| axis.length()).fold(0.0, f32::max);
        let near =
            lamps.iter().filter(|lamp| lamp.needs_split(bounds.centre(), bounds.reach().length(), longest));
        pairs.extend(near.map(|&lamp| (world, lamp)).take(MOST_PAIRS - pairs.len()));
    }
    let is_too_long = |from: Vec3, to: Vec3| {
        pairs.iter().any(|(world, lamp)| {
            let length = world.transform_vector3(to - from).length();
            lamp.needs_split(world.transform_point3(from.midpoint(to)), length, length)
        })
    };

    let mut finer: Option<Mesh> = None;
    for _ in 0..if pairs.is_empty() { 0 } else { MOST_ROUNDS } {
        let before = finer.as_ref().unwrap_or(mesh);
        match split(before, is_too_long) {
            Some(next) if next.triangles.len() <= mesh.triangles.len() + room => finer = Some(next),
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
                let (along, (sine, cosine)) = (towards.dot(self.axis), libm::sincosf(outer));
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
