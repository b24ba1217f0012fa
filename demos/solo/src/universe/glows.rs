//! Light that depends on where it is seen from: the Sun's corona, the rims of air, and from afar the orbits and the belt's dust.

use std::f32::consts::TAU;

use cerium::prelude::*;
use cerium_assets::universe::CORONA;

use super::asteroids;
use super::bodies::{BODIES, Body, System, attach, glow};
use super::shaders::Air;

pub struct Glows {
    corona: NodeId,
    /// Each with its body's place and radius.
    rims: Vec<(NodeId, NodeId, f32)>,
    orbits: Vec<NodeId>,
}

impl Glows {
    pub fn add(scene: &mut Scene, system: &System) -> Result<Self> {
        let (sun, material) = (system.place("Sun"), glow(scene, CORONA)?);
        let disc = Mesh::disc(8.0 * BODIES[0].radius).rotated(Quat::from_rotation_x(TAU / 4.0));
        let corona = attach(scene, sun, &disc, material)?;
        let mut orbits = vec![attach(scene, sun, &asteroids::dust(), Material::default().glowing())?];
        for body in BODIES.iter().filter(|body| body.is_planet()) {
            orbits.push(attach(scene, system.arm(body.name), &trail(body), Material::default().glowing())?);
        }
        // From afar the Sun is only a glare.
        let glare = Mesh::sphere(1.03 * BODIES[0].radius).coloured(hex(0x80a0e0));
        orbits.push(attach(scene, sun, &glare, Material::default().glowing())?);

        let mut rims = Vec::new();
        for body in BODIES.iter().filter(|body| body.air != 0) {
            let haze = Material::default().unlit().blended();
            let haze = if body.name == "Sun" { haze } else { haze.with_vertex_shader::<Air>() };
            rims.push((scene.spawn_mesh(&rim(hexa(body.air)), haze)?, system.place(body.name), body.radius));
        }
        Ok(Self { corona, rims, orbits })
    }

    /// `overview` is from 0, close to a body, to 1.
    pub fn face(&self, scene: &mut Scene, eye: Vec3, overview: f32) -> Result<()> {
        // A billboard faces the picture, not the eye, and so would cut through the inner planets.
        // From close by, a ball looks larger than its disc.
        let size = (1.0 - BODIES[0].radius * BODIES[0].radius / eye.length_squared()).max(0.1).sqrt().recip();
        *scene.transform_mut(self.corona)? = Transform::IDENTITY.rotated(facing(eye)).scaled(size);
        for &(rim, place, radius) in &self.rims {
            // It stands just before the globe, as large as that looks from there.
            let centre = Vec3::from(scene.world(place)?.translation);
            let (way, distance) = (eye - centre).normalize_and_length();
            let size = radius * ((distance - radius).max(1e-4) / (distance + radius)).sqrt();
            *scene.transform_mut(rim)? =
                Transform::at(centre + way * radius).rotated(facing(way)).scaled(size);
        }
        for &orbit in &self.orbits {
            scene
                .set_material(scene.shape_of(orbit)?, Material::coloured(WHITE.with_w(overview)).glowing())?;
            if overview > 0.0 { scene.show(orbit)? } else { scene.hide(orbit)? }
        }
        Ok(())
    }
}

/// Turns +Z that way.
fn facing(way: Vec3) -> Quat {
    Quat::from_affine3a(&View::new(way, Vec3::ZERO).camera().place)
}

/// A flat ring of haze that faces +Z, and is thickest at radius one, where it hides the steps of an outline.
fn rim(air: Vec4) -> Mesh {
    /// Radius and alpha.
    const HAZE: [(f32, f32); 6] =
        [(1.08, 0.0), (1.035, 0.13), (1.012, 0.45), (0.997, 1.0), (0.96, 0.3), (0.8, 0.0)];
    let mut ring = Mesh::sheet([64, 5], |uv| {
        (Vec2::from_angle(-TAU * uv.x) * HAZE[(uv.y * 5.0).round() as usize].0).extend(0.0)
    });
    ring.colours =
        ring.uvs.iter().map(|uv| air.with_w(air.w * HAZE[(uv.y * 5.0).round() as usize].1)).collect();
    ring
}

/// An orbit, as a line that fades with the distance behind its planet.
fn trail(body: &Body) -> Mesh {
    const POINTS: u32 = 256;
    let mut mesh = Mesh::default();
    for point in 0..POINTS {
        let behind = point as f32 / POINTS as f32;
        let clear = ramp(body.radius, 4.0 * body.radius, behind * TAU * body.distance);
        mesh.positions.push(Quat::from_rotation_y(-TAU * behind) * Vec3::X * body.distance);
        mesh.colours.push(hex(0x6c90d8).with_w(0.4 * clear * (1.0 - 0.8 * behind)));
        mesh.lines.extend((point > 0).then(|| [point - 1, point]));
    }
    mesh
}
