//! Seeded scenes that mix everything that the renderer draws.

use crate::stage::{Image, Object, Stage};
use cerium_render::colour::{WHITE, hex};
use cerium_render::glam::{Affine3A, Quat, Vec2, Vec3, Vec4};
use cerium_render::shader::{Simd, Vertex, VertexShader};
use cerium_render::{Alpha, Camera, Filter, Lens, Material, Mesh, Wrap};
use cerium_render::{Fog, Lamp, Light, Shadows, Sky};
use fastrand::Rng;

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

pub fn point(rng: &mut Rng, reach: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| between(rng, -reach, reach)))
}

/// Waves and a little noise: neighbouring texels differ, but not by so much that rounding matters.
fn image(rng: &mut Rng) -> Image {
    let [width, height] =
        [(); 2].map(|()| rng.choice([1, 2, 3, 5, 8, 12, 16, 33, 64, 75, 128, 300]).unwrap());
    let waves = [(); 4].map(|()| point(rng, 0.4));
    Image::from_fn(width, height, |x, y| {
        let wave = |wave: Vec3| libm::sinf(wave.dot(Vec3::new(x as f32, y as f32, 9.0)));
        image::Rgba(waves.map(|w| (120.0 + 100.0 * wave(w)) as u8 + rng.u8(..16)))
    })
}

/// A crumpled sheet of up to 200 triangles.
fn mesh(rng: &mut Rng) -> Mesh {
    let side = rng.choice([1, 1, 2, 4, 10]).unwrap();
    let (uv_reach, uv_start) = (rng.choice([0.1, 1.0, 1.0, 3.0]).unwrap(), point(rng, 2.0).truncate());
    let mut mesh = crate::stage::grid(side, side);
    mesh.positions.iter_mut().for_each(|position| *position += point(rng, 0.6 / side as f32));
    mesh.uvs.iter_mut().for_each(|uv: &mut Vec2| *uv = *uv * uv_reach + uv_start);
    if rng.bool() {
        mesh.normals = mesh.positions.iter().map(|_| point(rng, 1.0)).collect();
    }
    if rng.u8(..3) == 0 {
        mesh.colours = mesh.positions.iter().map(|_| Vec4::from([(); 4].map(|()| rng.f32()))).collect();
    }
    mesh
}

fn material(rng: &mut Rng) -> Material {
    Material {
        colour: Vec4::from([(); 4].map(|()| between(rng, 0.3, 1.3).min(1.0))),
        filter: if rng.bool() { Filter::Nearest } else { Filter::Bilinear },
        wrap: [(); 2].map(|()| rng.choice([Wrap::Repeat, Wrap::Clamp, Wrap::Mirror]).unwrap()),
        alpha: rng.choice([Alpha::Opaque, Alpha::Opaque, Alpha::CutOut(0.3), Alpha::Blend]).unwrap(),
        two_sided: rng.bool(),
        unlit: rng.u8(..3) == 0,
        tapestry: None,
        ..Material::default()
    }
}

pub fn stage(seed: u64) -> Stage {
    let rng = &mut Rng::with_seed(seed);
    let mut stage = Stage::new(rng.u32(60..150), rng.u32(60..110));
    let lens = match seed % 4 {
        0 => Lens::Orthographic { half_height: 3.0, near: 1.5, far: 7.0 },
        _ => Lens::Perspective { fov_y: between(rng, 0.6, 1.5), near: 0.3, far: 9.0 },
    };
    stage.camera = Camera::looking(point(rng, 1.0).normalize() * 4.0, Vec3::ZERO, lens);
    stage.settings.background = [30, 60, 90];
    stage.images = (0..3).map(|_| image(rng)).collect();
    for _ in 0..10 {
        let size = rng.choice([0.5, 1.0, 2.0, 2.0, 6.0]).unwrap();
        let stretch = point(rng, 1.0).signum() * (point(rng, 0.3) + 1.0) * size;
        let turn = Quat::from_scaled_axis(point(rng, 3.0));
        let world = Affine3A::from_scale_rotation_translation(stretch, turn, point(rng, 2.5));
        let image = Some(rng.usize(..4)).filter(|&image| image < 3);
        stage.objects.push(Object { mesh: mesh(rng), world, material: material(rng), image });
    }
    stage
}

/// Moves along its knobs, and halves the red.
pub struct Slide;

impl VertexShader for Slide {
    const REACH: f32 = 50.0;

    #[inline(always)]
    fn vertex<S: Simd>(vertex: &mut Vertex<S>) {
        vertex.position += vertex.knobs.truncate() * vertex.time;
        vertex.colour.x *= 0.5;
    }
}

/// A random stage with every effect in it.
pub fn dressed(seed: u64) -> Stage {
    let mut stage = stage(seed);
    let sun = Lamp::new(&Light::sun(0.7).coloured(hex(0xffd0a0)), Affine3A::from_rotation_x(-0.9));
    (stage.lamps, stage.sky) =
        (vec![sun; seed as usize % 2], Some(Sky::gradient(hex(0x2050c0), WHITE, hex(0x403020))));
    stage.surroundings.shadows = Some(Shadows { within: 15.0, size: 300 });
    stage.surroundings.fog = Some(Fog { colour: WHITE, start: 2.0, end: 30.0 });
    for (index, Object { material, .. }) in stage.objects.iter_mut().enumerate() {
        *material = match index % 6 {
            0 => Material { reflect: 0.4, ..*material },
            1 => Material { billboard: true, ..*material },
            2 => material.with_vertex_shader::<Slide>(),
            3 => material.glowing(),
            _ => *material,
        };
    }
    stage
}
