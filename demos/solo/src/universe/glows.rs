//! Light that depends on where it is seen from: the Sun's corona, and from afar the orbits and the belt's dust.

use std::f32::consts::TAU;

use cerium::prelude::*;
use cerium_assets::universe::CORONA;

use super::asteroids;
use super::bodies::{BODIES, Body, System, attach, glow};

pub struct Glows {
    corona: NodeId,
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
        Ok(Self { corona, orbits })
    }

    /// `overview` is from 0, close to a body, to 1.
    pub fn face(&self, scene: &mut Scene, eye: Vec3, overview: f32) -> Result<()> {
        // A billboard faces the picture, not the eye, and so would cut through the inner planets.
        let facing = Quat::from_affine3a(&View::new(eye, Vec3::ZERO).camera().place);
        // From close by, a ball looks larger than its disc.
        let size = (1.0 - BODIES[0].radius * BODIES[0].radius / eye.length_squared()).max(0.1).sqrt().recip();
        *scene.transform_mut(self.corona)? = Transform::IDENTITY.rotated(facing).scaled(size);
        for &orbit in &self.orbits {
            scene.set_material(
                scene.shape_of(orbit)?,
                &Material::coloured(WHITE.with_w(overview)).glowing(),
            )?;
            if overview > 0.0 { scene.show(orbit)? } else { scene.hide(orbit)? }
        }
        Ok(())
    }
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
