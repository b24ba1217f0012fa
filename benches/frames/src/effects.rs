//! One outdoor scene, with one drawing feature at a time.

use std::time::Instant;

use anyhow::Result;
use cerium::prelude::*;
use cerium::render::Picture;
use cerium::scene::Result as Outcome;
use cerium::tasks::{Config, TaskManager};

use crate::options::Options;

/// Adds a feature to a scene, given the ground's shape, and returns what to do before each frame.
type Feature = fn(&mut Scene, Shape) -> Outcome<Step>;
type Step = Box<dyn FnMut(&mut Scene) -> Outcome<()>>;

const FEATURES: &[(&str, Feature)] = &[
    ("plain", |_, _| still()),
    ("fog", |scene, _| {
        scene.set_fog(Fog { colour: WHITE, start: 5.0, end: 60.0 });
        still()
    }),
    ("sky", |scene, _| scene.set_sky(&sky()).and(still())),
    ("shadows", |scene, _| {
        scene.set_shadows(Shadows::default());
        still()
    }),
    ("pixel shader on the ground", |scene, ground| {
        restyle(scene, ground, Material::with_pixel_shader::<Rings<1>>)
    }),
    ("the same, four wide", |scene, ground| restyle(scene, ground, Material::with_pixel_shader::<Rings<4>>)),
    ("sky, mirrored in the ground", |scene, ground| {
        scene.set_sky(&sky())?;
        restyle(scene, ground, |material| Material { reflect: 0.3, ..material })
    }),
    ("10,000 particles", |scene, _| particles(scene, 10_000)),
    ("100,000 particles", |scene, _| particles(scene, 100_000)),
    ("set_mesh, 10,000 vertices", |scene, _| changing_mesh(scene, 99)),
    ("set_mesh, 100,000 vertices", |scene, _| changing_mesh(scene, 315)),
    ("draw_to, 512x512", |scene, _| {
        let film = scene.add_texture(&Texture::from_fn(512, 512, |_| BLACK)?)?;
        Ok(Box::new(move |scene| scene.draw_to(film, &camera(), &Default::default())))
    }),
];

pub fn run(options: &Options) -> Result<()> {
    let [width, height] = options.size.unwrap_or([1920, 1080]);
    let mut cases = Vec::new();
    for (name, feature) in FEATURES {
        let workers = options.workers.unwrap_or(Config::default().workers);
        let mut scene = Scene::new(TaskManager::new(Config { workers, ..Config::default() })?);
        let ground = park(&mut scene)?;
        let (step, picture) = (feature(&mut scene, ground)?, Picture::new(scene.tasks(), width, height)?);
        cases.push((name, scene, step, picture, Vec::new()));
    }
    // The first round warms up.
    for _ in 0..=options.rounds {
        for (_, scene, step, picture, times) in &mut cases {
            let start = Instant::now();
            for _ in 0..options.frames {
                step(scene)?;
                scene.step(1.0 / 60.0)?;
                scene.draw(&camera(), &options.settings(true), picture)?;
            }
            times.push(start.elapsed().as_secs_f64() * 1e3 / f64::from(options.frames));
        }
    }
    let rows = cases.iter_mut().map(|(name, .., times)| {
        times[1..].sort_by(f64::total_cmp);
        (**name, times[times.len().div_ceil(2)])
    });
    if options.json {
        println!("{}", serde_json::Value::from_iter(rows));
    } else {
        println!("{width}x{height}, {}", options.describe());
        rows.for_each(|(name, ms)| println!("{name:30}{ms:7.2} ms"));
    }
    Ok(())
}

/// Trees on textured ground, which fills two thirds of the picture.
fn park(scene: &mut Scene) -> Outcome<Shape> {
    let grass = Material::textured(scene.add_texture(&Texture::checker(16, GREEN, BROWN)?)?);
    let ground = scene.spawn_mesh(&Mesh::plane(Vec2::splat(400.0)).tiled(Vec2::splat(50.0)), grass)?;
    let tree = Mesh::cylinder(0.15, 2.0).joined(Mesh::cone(0.8, 2.0).moved(2.0 * Vec3::Y));
    let (tree, mut random) = (scene.add_shape(&tree, GREEN)?, Random::new(1));
    for _ in 0..200 {
        scene.spawn(Node::showing(tree).at(vec3(
            random.range(-40.0..40.0),
            0.0,
            random.range(-60.0..0.0),
        )))?;
    }
    scene.shape_of(ground)
}

fn camera() -> Camera {
    View::new(vec3(0.0, 4.0, 10.0), 2.7 * Vec3::Y).camera()
}

fn sky() -> Sky {
    Sky::from_fn(1024, |way| BLUE.lerp(WHITE, Noise(1).at(9.0 * way) + 0.5)).expect("the size is allowed")
}

fn still() -> Outcome<Step> {
    Ok(Box::new(|_| Ok(())))
}

fn restyle(scene: &mut Scene, shape: Shape, change: fn(Material) -> Material) -> Outcome<Step> {
    scene.set_material(shape, change(scene.material(shape)?)).and(still())
}

/// Each is about six pixels wide. The ring fills in ten frames, and stays full.
fn particles(scene: &mut Scene, most: usize) -> Outcome<Step> {
    let kind = scene.add_particles(&Particles { most, size: [0.06; 2], ..Particles::default() })?;
    Ok(Box::new(move |scene| {
        scene.emit(kind, Burst { radius: 3.0, ..Burst::new(3.0 * Vec3::Y, most / 10, 1.0) })
    }))
}

fn changing_mesh(scene: &mut Scene, squares: u32) -> Outcome<Step> {
    let mut mesh = Mesh::terrain(Vec2::splat(4.0), [squares; 2], |_| 1.0);
    let node = scene.spawn_mesh(&mesh, BLUE)?;
    Ok(Box::new(move |scene| {
        mesh.positions.iter_mut().for_each(|position| position.y += 1e-3 * position.x);
        scene.set_mesh(scene.shape_of(node)?, &mesh)
    }))
}

struct Rings<const WIDTH: u32>;

impl<const WIDTH: u32> PixelShader for Rings<WIDTH> {
    const WIDTH: u32 = WIDTH;

    #[inline(always)]
    fn pixel<S: Simd>(pixel: &mut Pixel<S>) {
        pixel.colour *= (pixel.position.length() * 3.0 - pixel.time).sin() * 0.25 + 0.75;
    }
}
