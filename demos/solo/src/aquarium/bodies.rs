//! The fishes' bodies. Each is one unit long, with its nose towards -Z.

use std::f32::consts::{PI, TAU};

use cerium::glam::Vec3Swizzles;
use cerium::prelude::*;

use super::sine;

pub struct Bodies {
    pub sardine: Shape,
    pub fusilier: Shape,
    pub anthias: Shape,
    pub grazers: [Shape; 4],
    pub shark: Shape,
}

/// Sends a wave down a body, and lets its scales glint. Its knobs are the beats' speed, their size, and how much they vary with the place.
struct Wiggle;

impl VertexShader for Wiggle {
    const REACH: f32 = 0.2;

    #[inline(always)]
    fn vertex<S: Simd>(vertex: &mut Vertex<S>) {
        let beat = vertex.time * vertex.knobs.x + vertex.origin.dot(vec3(1.3, 5.0, 1.1)) * vertex.knobs.z;
        let aft = vertex.position.z + 0.5;
        let phase = aft * 4.5 - beat;
        vertex.position.x += phase.sin() * (aft * aft + 0.12) * vertex.knobs.y;
        vertex.colour *= (beat * 0.21).sin() * 0.08 * vertex.knobs.z + 0.96;
        vertex.normal.z -= phase.cos() * vertex.normal.x * aft * vertex.knobs.y * 4.0;
    }
}

fn swimming(material: Material, speed: f32, size: f32, variety: f32) -> Material {
    Material { knobs: vec4(speed, size, variety, 0.0), ..material }.with_vertex_shader::<Wiggle>()
}

pub fn make(scene: &mut Scene) -> Result<Bodies> {
    let mut small =
        |ribs: &[[f32; 2]], back: f32, colour| scene.add_shape(&small_fish(ribs, back), hex(colour));
    let sardine = small(&[[-0.2, 0.105]], 0.4, 0xeaf8ff)?;
    let fusilier = small(&[[-0.2, 0.135]], 0.8, 0xffe438)?;
    let anthias = small(&[[-0.18, 0.2]], 0.75, 0xff8040)?;

    let mut grazer = |depth: f32, pattern: fn(Vec2) -> Vec4| -> Result<Shape> {
        let skin = scene.add_texture(&Texture::from_fn(128, 128, |uv| with_eye(pattern, uv - 0.5, 0.03))?)?;
        let fins = [
            fin(&[
                (-0.25, 0.5 * depth),
                (-0.08, 1.22 * depth),
                (0.14, 1.2 * depth),
                (0.29, 0.55 * depth),
                (0.1, 0.0),
            ]),
            fin(&[(0.0, -0.5 * depth), (0.1, -1.15 * depth), (0.28, -0.6 * depth), (0.15, 0.0)]),
            fin(&[(0.28, 0.0), (0.5, 0.17), (0.46, 0.0), (0.5, -0.17)]),
        ];
        let mesh = side_mapped(body(depth, 0.075, [7, 6]).joined(Mesh::join(fins)));
        Ok(scene.add_shape(&mesh, swimming(Material::textured(skin), 7.0, 0.09, 0.6))?)
    };
    let grazers =
        [grazer(0.27, blue_tang)?, grazer(0.31, butterfly)?, grazer(0.2, clown)?, grazer(0.3, idol)?];

    let skin = scene.add_texture(&Texture::from_fn(256, 256, |uv| with_eye(shark_skin, uv - 0.5, 0.006))?)?;
    let shark = scene.add_shape(&shark(), swimming(Material::textured(skin), 3.2, 0.07, 0.0))?;
    Ok(Bodies { sardine, fusilier, anthias, grazers, shark })
}

/// A fish of the great schools. There are thousands, each a few pixels high, so it is flat and stiff.
/// Each rib is a Z and a half height.
///
/// Light is less work than vertex colours, so its normals paint it: the belly's faces the light,
/// and the back's does so by a share.
fn small_fish(ribs: &[[f32; 2]], back: f32) -> Mesh {
    let (side, spread) = (0.5 + 0.5 * back, 0.05 + 0.6 * ribs[0][1]);
    let flanks = ribs.iter().flat_map(|&[z, y]| [(z, y, back), (z, -y, 1.0)]);
    let tail = [(0.4, 0.0, side), (0.27, 0.0, side), (0.5, spread, side), (0.5, -spread, side)];
    let corners = [(-0.5, 0.0, side)].into_iter().chain(flanks).chain(tail);
    let normal = |share: f32| vec3(0.0, share, (1.0 - share * share).sqrt());
    let (positions, normals) = corners.map(|(z, y, share)| (vec3(0.0, y, z), normal(share))).unzip();
    let last = 2 * ribs.len() as u32;
    let faces = |first: u32| [[first, first + 1, first + 2], [first, first + 2, first + 1]];
    Mesh {
        positions,
        normals,
        triangles: (0..last).chain([last + 2]).flat_map(faces).collect(),
        ..Mesh::default()
    }
}

/// A smooth body of this half height and half width, without its tail fin.
fn body(depth: f32, width: f32, squares: [u32; 2]) -> Mesh {
    Mesh::sheet(squares, |uv| {
        let along = uv.x * uv.x * (3.0 - 2.0 * uv.x) * 0.5 + uv.x * 0.5;
        let girth = sine(PI * (0.7 * along + 0.3 * along.sqrt())).max(0.0) * 0.9 + 0.14 * along.sqrt();
        let out = Vec2::from_angle(TAU * uv.y) * girth;
        vec3(out.x * width, out.y * depth, 0.85 * along - 0.5)
    })
    .smooth()
}

/// A flat, upright fan of triangles with two faces, through points of Z and Y.
fn fin(outline: &[(f32, f32)]) -> Mesh {
    let positions = Vec::from_iter(outline.iter().map(|&(z, y)| vec3(0.0, y, z)));
    let triangles = (2..outline.len() as u32).flat_map(|last| [[0, last - 1, last], [0, last, last - 1]]);
    let normals = vec![Vec3::Y; positions.len()];
    Mesh { positions, normals, triangles: triangles.collect(), ..Mesh::default() }
}

/// Lays a texture on a fish as a picture of its side.
fn side_mapped(mesh: Mesh) -> Mesh {
    Mesh { uvs: mesh.positions.iter().map(|at| at.zy() * vec2(0.98, -1.0) + 0.5).collect(), ..mesh }
}

fn shark() -> Mesh {
    let flipper = fin(&[(-0.27, 0.0), (-0.19, -0.12), (-0.09, -0.22), (-0.14, -0.08), (-0.15, 0.0)]);
    let fins = [
        fin(&[(-0.17, 0.05), (-0.11, 0.13), (-0.03, 0.185), (-0.04, 0.11), (-0.01, 0.05)]),
        fin(&[(0.16, 0.02), (0.22, 0.072), (0.23, 0.02)]),
        fin(&[(0.15, -0.02), (0.22, -0.07), (0.22, -0.02)]),
        fin(&[
            (0.31, 0.0),
            (0.39, 0.1),
            (0.51, 0.19),
            (0.44, 0.07),
            (0.4, -0.01),
            (0.45, -0.11),
            (0.37, -0.06),
        ]),
        flipper.clone().rotated(Quat::from_rotation_z(0.95)).moved(vec3(0.02, -0.02, 0.0)),
        flipper.rotated(Quat::from_rotation_z(-0.95)).moved(vec3(-0.02, -0.02, 0.0)),
    ];
    side_mapped(body(0.082, 0.075, [24, 14]).joined(Mesh::join(fins)))
}

/// A pattern takes a point of a fish's side: from the nose at -0.5 along X, and downwards along Y.
fn with_eye(pattern: fn(Vec2) -> Vec4, at: Vec2, radius: f32) -> Vec4 {
    let off = at.distance(vec2(-0.42 + 2.0 * radius, -1.6 * radius)) / radius;
    pattern(at).lerp(hex(0xfff8d8), ramp(1.3, 1.1, off)).lerp(BLACK, ramp(0.95, 0.75, off))
}

/// One within `half` of `middle`, and zero outside.
fn band(value: f32, middle: f32, half: f32) -> f32 {
    ramp(half + 0.008, half - 0.008, (value - middle).abs())
}

fn blue_tang(at: Vec2) -> Vec4 {
    let swirl = band(((at - vec2(-0.02, -0.07)) * vec2(1.0, 2.6)).length(), 0.22, 0.075);
    hex(0x1e5cff).lerp(hex(0x0a1040), swirl).lerp(hex(0xffe020), ramp(0.25, 0.29, at.x - at.y.abs() * 0.3))
}

fn butterfly(at: Vec2) -> Vec4 {
    let gold = hex(0xffffff).lerp(hex(0xffd200), ramp(-0.3, -0.15, at.x));
    let lined =
        gold.lerp(hex(0xff9000), ramp(0.5, 1.0, sine(70.0 * (at.x + 0.4 * at.y))) * ramp(-0.25, -0.1, at.x));
    lined.lerp(
        hex(0x141420),
        band(at.x - at.y * at.y, -0.36, 0.035).max(band(at.distance(vec2(0.17, -0.17)), 0.0, 0.05)),
    )
}

fn clown(at: Vec2) -> Vec4 {
    let stripe =
        |half| [-0.26, 0.02, 0.29].map(|x| band(at.x + at.y * at.y, x, half)).into_iter().sum::<f32>();
    hex(0xff6a08).lerp(BLACK, stripe(0.05).max(ramp(0.44, 0.47, at.x))).lerp(WHITE, stripe(0.033))
}

fn idol(at: Vec2) -> Vec4 {
    let (x, pale) = (at.x - 0.5 * at.y * at.y, hex(0xffffff).lerp(hex(0xffe030), ramp(-0.1, 0.06, at.x)));
    pale.lerp(hex(0x101018), band(x, -0.25, 0.07) + band(x, 0.16, 0.05) + band(x, 0.42, 0.06))
}

fn shark_skin(at: Vec2) -> Vec4 {
    let gills = band(at.x, -0.29, 0.026) * band(at.y, 0.0, 0.026) * ramp(0.4, 0.9, sine(420.0 * at.x));
    let belly = ramp(0.008, 0.03, at.y) * ramp(0.1, 0.085, at.y) * ramp(0.3, 0.2, at.x);
    hex(0x74879a)
        .lerp(hex(0xf4f8f8), belly)
        .lerp(hex(0x1c2430), (gills * 0.7).max(ramp(0.135, 0.16, at.y.abs())))
}
