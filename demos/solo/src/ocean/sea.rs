//! The sea: trains of waves, each as fast as its length makes it in deep water.
//!
//! A vertex shader lifts a flat disc by them, and the same sum tells the game where things float. A pixel shader
//! adds ripples, the sky's reflection, the sun's glitter and foam.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::ops::{Add, Mul};

use cerium::prelude::*;

use super::art::{self, RIPPLE_TILE};
use super::boat::Boat;

/// Each train's length and height in metres, and the way that it runs.
const TRAINS: [(f32, f32, Vec2); 8] = [
    (47.0, 0.50, vec2(0.28, 0.96)),
    (29.0, 0.36, vec2(-0.50, 0.87)),
    (17.0, 0.26, vec2(0.71, 0.70)),
    (11.3, 0.17, vec2(-0.10, 0.99)),
    (7.1, 0.11, vec2(-0.82, 0.57)),
    (4.7, 0.07, vec2(0.50, 0.87)),
    (3.1, 0.04, vec2(0.96, -0.28)),
    (2.1, 0.025, vec2(-0.41, 0.91)),
];
/// The wake is a ribbon over the boat's last places, one for every few steps.
const WAKE: usize = 64;
const STEPS_A_PLACE: u32 = 4;

/// One number for the game, or sixteen for the shader.
trait Number:
    Copy + Add<Output = Self> + Add<f32, Output = Self> + Mul<Output = Self> + Mul<f32, Output = Self>
{
    fn sine(self) -> Self;
}

impl Number for f32 {
    fn sine(self) -> Self {
        Vec2::from_angle(self).y
    }
}

impl<S: Simd> Number for Float<S> {
    #[inline(always)]
    fn sine(self) -> Self {
        self.sin()
    }
}

/// One train's wave, at a place and a time.
struct Wave<N> {
    /// How its phase grows along the water.
    along: Vec2,
    phase: N,
    /// From 0 in a trough to 1 on a crest.
    crest: N,
    /// Above the calm sea, in the train's heights. Crests are sharper than troughs.
    rise: N,
}

impl<N: Number> Wave<N> {
    #[inline(always)]
    fn new(length: f32, way: Vec2, [x, z]: [N; 2], time: f32) -> Self {
        let (along, pace) = (way * TAU / length, -(9.81 * TAU / length).sqrt());
        let phase = x * along.x + z * along.y + time * pace;
        let crest = phase.sine() * 0.5 + 0.5;
        Self { along, phase, crest, rise: crest * crest * 2.0 + -0.75 }
    }
}

pub struct Sea {
    /// Multiplies every wave's height.
    pub swell: f32,
    time: f32,
    disc: NodeId,
    wake: NodeId,
    /// Where the stern was, which way was across it, and how fast it went. The latest comes first.
    track: VecDeque<(Vec2, Vec2, f32)>,
    steps: u32,
}

impl Sea {
    pub fn new(scene: &mut Scene) -> Result<Self> {
        // The rings widen with their distance, so that all look about as wide.
        let radii = std::iter::successors(Some(0.0_f32), |radius| Some(radius * 1.05 + 0.15)).take(138);
        let outline = Vec::from_iter(radii.map(|radius| vec2(radius, 0.0)));
        let water =
            Material::textured(scene.add_texture(&art::ripples()?)?).unlit().with_vertex_shader::<Waves>();
        let disc = scene.spawn_mesh(&Spokes(128).lathe(&outline), water.with_pixel_shader::<Water>())?;
        let wake =
            scene.spawn_mesh(&Mesh::default(), water.blended().two_sided().with_pixel_shader::<Foam>())?;
        Ok(Self { swell: 1.0, time: 0.0, disc, wake, track: VecDeque::new(), steps: 0 })
    }

    /// Lets the waves grow or die down towards a height.
    pub fn blow(&mut self, swell: f32, time: f32, dt: f32) {
        self.swell += (swell - self.swell) * 0.7 * dt;
        self.time = time;
    }

    pub fn height(&self, at: Vec2) -> f32 {
        let heights =
            TRAINS.map(|(length, height, way)| Wave::new(length, way, [at.x, at.y], self.time).rise * height);
        heights.iter().sum::<f32>() * self.swell
    }

    /// Where something of a radius lies on the water.
    pub fn afloat(&self, at: Vec2, radius: f32) -> Transform {
        let [east, west, south, north] =
            [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|way| self.height(at + way * radius));
        let up = vec3(west - east, 2.0 * radius, north - south).normalize();
        Transform::at(vec3(at.x, (east + west + south + north) / 4.0, at.y))
            .rotated(Quat::from_rotation_arc(Vec3::Y, up))
    }

    /// Keeps the disc's fine middle under the boat, and draws out its wake.
    pub fn follow(&mut self, scene: &mut Scene, boat: &Boat) -> Result<()> {
        let centre = boat.place();
        if !self.steps.is_multiple_of(STEPS_A_PLACE) {
            self.track.pop_front();
        }
        self.track.push_front((centre + 2.4 * boat.heading(), boat.heading().perp(), boat.speed));
        self.track.truncate(WAKE + 1);
        self.steps += 1;

        let place = |age: f32| self.track[((age * WAKE as f32).round() as usize).min(self.track.len() - 1)];
        let mut ribbon = Mesh::sheet([12, WAKE as u32], |Vec2 { x: across, y: age }| {
            let (at, side, _) = place(age);
            let at = at - centre + side * (across - 0.5) * (0.6 + 6.0 * age.sqrt());
            vec3(at.x, 0.07, at.y)
        });
        ribbon.colours.extend(ribbon.uvs.iter().map(|&Vec2 { x: across, y: age }| {
            let out = (2.0 * across - 1.0).abs();
            let edges =
                ramp(1.0, 0.75, out) * (0.55 + 0.45 * ramp(0.3, 0.75, out)) + 0.4 * ramp(0.3, 0.0, out);
            WHITE.with_w(edges * ramp(1.0, 0.05, age) * ramp(0.5, 7.0, place(age).2))
        }));
        scene.set_mesh(scene.shape_of(self.wake)?, &ribbon)?;
        for node in [self.disc, self.wake] {
            scene.transform_mut(node)?.position = vec3(centre.x, 0.0, centre.y);
            let shape = scene.shape_of(node)?;
            scene.set_material(shape, Material { knobs: Vec4::X * self.swell, ..scene.material(shape)? })?;
        }
        Ok(())
    }
}

struct Waves;

impl VertexShader for Waves {
    const REACH: f32 = 3.5;

    #[inline(always)]
    fn vertex<S: Simd>(vertex: &mut Vertex<S>) {
        let (at, distance) = (vertex.in_world, vertex.position.length());
        vertex.normal = vertex.normal.like(Vec3::Y);
        for (length, height, way) in TRAINS {
            let Wave { along, phase, crest, rise } = Wave::new(length, way, [at.x, at.z], vertex.time);
            // Far off, the disc is too coarse to hold a short wave.
            let height = distance.smoothstep(8.0 * length, 3.0 * length) * height * vertex.knobs.x;
            vertex.position.y += rise * height;
            let slope = crest * phase.cos() * height * 2.0;
            vertex.normal -= Float3::new(slope * along.x, 0.0, slope * along.y);
        }
        // Of the waves that are left out, one would see only the near sides.
        vertex.normal -= vertex.position * (distance.smoothstep(20.0, 200.0) * 0.13 / (distance + 1.0));
        // The ripples drift with the wind, and each wave draws them towards its crest.
        let drifted = (at + vertex.normal * 1.2 - Vec3::Z * 0.6 * vertex.time) / RIPPLE_TILE;
        (vertex.u, vertex.v) = (drifted.x, drifted.z);
    }
}

struct Water;

impl PixelShader for Water {
    // Seen at a slant, ripples are far wider than they are high.
    const WIDTH: u32 = 4;

    #[inline(always)]
    fn pixel<S: Simd>(pixel: &mut Pixel<S>) {
        // The texture holds two slopes and a froth.
        let (ripple, tilt) = (pixel.colour, (pixel.colour - 0.5) * (0.5 + 0.25 * pixel.knobs.x));
        let normal = (pixel.normal + Float3::new(tilt.x, 0.0, tilt.y)).normalize();

        let mut bounce = (-pixel.to_eye).reflect(normal);
        bounce.y = bounce.y.abs() + 0.03;
        let mirrored = (1.0 - normal.dot(pixel.to_eye).max(0.0)).powi(4) * 0.85 + 0.05;
        // Light comes through the crests.
        let thin = (pixel.position.y * 0.3 + 0.3 + normal.z * 0.6).clamp(0.0, 1.0);
        let depths = pixel.colour.like(vec3(0.02, 0.12, 0.22)).mix(vec3(0.07, 0.46, 0.48), thin * thin);
        let glitter = bounce.dot(pixel.to_sun).smoothstep(0.994, 1.004);
        let foam = (pixel.position.y * 0.3 + ripple.z).smoothstep(1.05, 1.35);

        let water =
            depths.mix(pixel.sky(bounce, 3.0), mirrored) + pixel.colour.like(vec3(0.9, 0.6, 0.25)) * glitter;
        pixel.colour = water.mix(FROTH, foam);
    }
}

const FROTH: Vec3 = vec3(0.93, 0.9, 0.88);

struct Foam;

impl PixelShader for Foam {
    const WIDTH: u32 = 4;

    #[inline(always)]
    fn pixel<S: Simd>(pixel: &mut Pixel<S>) {
        // As the wake thins, only the strongest froth is left.
        pixel.alpha =
            (pixel.colour.z + pixel.alpha).smoothstep(0.8, 1.5) * pixel.alpha.smoothstep(0.0, 0.2) * 0.9;
        pixel.colour = pixel.colour.like(FROTH);
    }
}
