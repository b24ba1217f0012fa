//! The Sun, the planets and their moons. The scene graph does the geometry: turning an arm carries a body round,
//! with its rings and its moons.

use std::f32::consts::TAU;

use cerium::prelude::*;
use cerium::render::TapestryId;
use cerium_assets::universe::*;

use super::shaders::{Ground, Towns};
use super::{asteroids, rings};

pub struct Body {
    pub name: &'static str,
    pub radius: f32,
    /// The body that it goes round. That stands earlier in the table.
    parent: Option<&'static str>,
    pub distance: f32,
    /// How far round its orbit it starts, in turns.
    start: f32,
    /// Seconds for one turn about its axis.
    day: f32,
    /// Its axis leans so many radians towards the Sun, and sideways. It keeps that season for ever.
    lean: [f32; 2],
    /// Without a map of its own it has the Moon's.
    map: Option<&'static [u8]>,
    tint: u32,
    /// The colour of its air, and in the last byte how thick that is.
    pub air: u32,
}

const fn body(name: &'static str, radius: f32, distance: f32, start: f32) -> Body {
    Body {
        name,
        radius,
        parent: None,
        distance,
        start,
        day: 50.0,
        lean: [0.0; 2],
        map: None,
        tint: 0xffffff,
        air: 0,
    }
}

const fn moon(
    name: &'static str,
    parent: &'static str,
    radius: f32,
    distance: f32,
    start: f32,
    tint: u32,
) -> Body {
    Body { parent: Some(parent), day: f32::INFINITY, tint, ..body(name, radius, distance, start) }
}

#[rustfmt::skip]
pub const BODIES: [Body; 17] = [
    Body { map: Some(SUN), air: 0xffdc88ff, day: 200.0, ..body("Sun", 5.5, 0.0, 0.0) },
    Body { tint: 0xe8d8c4, ..body("Mercury", 0.55, 11.5, 0.62) },
    Body { map: Some(VENUS), air: 0xffe2a8b0, day: -90.0, ..body("Venus", 1.05, 16.5, 0.36) },
    Body { lean: [0.15, 0.35], air: 0x5c9cffff, ..body("Earth", 1.15, 23.0, 0.72) },
    Body { map: Some(MARS), lean: [0.3, 0.3], air: 0xf0b89870, ..body("Mars", 0.8, 29.0, 0.24) },
    Body { tint: 0xd0c8c0, ..body("Ceres", 0.32, 38.0, 0.45) },
    Body { map: Some(JUPITER), lean: [0.0, 0.06], air: 0xc8d0e870, day: 42.0, ..body("Jupiter", 3.6, 55.0, 0.14) },
    Body { map: Some(SATURN), lean: [0.2, 0.33], day: f32::INFINITY, ..body("Saturn", 3.0, 72.0, 0.0) },
    Body { map: Some(URANUS), lean: [0.5, 1.15], air: 0xb0f0ffb0, ..body("Uranus", 2.0, 86.0, 0.43) },
    Body { map: Some(NEPTUNE), lean: [0.2, 0.45], air: 0x70a8ffd0, ..body("Neptune", 1.95, 98.0, 0.49) },
    moon("Moon", "Earth", 0.31, 2.5, 0.6, 0xffffff),
    moon("Io", "Jupiter", 0.24, 5.0, 0.32, 0xffe070),
    moon("Europa", "Jupiter", 0.21, 6.1, 0.85, 0xfff4e4),
    moon("Ganymede", "Jupiter", 0.34, 7.3, 0.03, 0xdcccb8),
    moon("Callisto", "Jupiter", 0.31, 8.6, 0.28, 0xa89c90),
    Body { map: Some(VENUS), air: 0xffb860ff, ..moon("Titan", "Saturn", 0.33, 8.6, 0.3, 0xffc068) },
    moon("Triton", "Neptune", 0.25, 3.9, 0.8, 0xffe8e4),
];

/// Radians a second at this distance from the Sun, by Kepler's third law.
pub fn orbital_speed(distance: f32) -> f32 {
    4.0 / (distance * distance.sqrt())
}

/// The nodes of each body.
pub struct System(Vec<Nodes>);

struct Nodes {
    /// Turns about what it orbits.
    arm: NodeId,
    /// At the arm's end. The Sun is always towards a planet's -X.
    place: NodeId,
    /// Spins.
    globe: NodeId,
}

impl System {
    pub fn add(scene: &mut Scene) -> Result<Self> {
        let model = Model::from_bytes("universe.xml", cerium_assets::UNIVERSE)?;
        let mut own = |name| {
            let texture = model.textures.iter().find(|texture| texture.name == name);
            scene.add_texture(texture.expect("the file has both maps"))
        };
        let (earth, moon) = (own("Earth.jpg")?, own("Moon.jpg")?);
        asteroids::add(scene, moon)?;
        let mut system = Self(Vec::new());
        for body in &BODIES {
            let map = match (body.map, body.name) {
                (Some(file), name) => scene.add_texture(&Texture::from_bytes(name, file)?)?,
                (None, "Earth") => earth,
                (None, _) => moon,
            };
            let parent = body.parent.map(|parent| system.place(parent));
            system.0.push(body.add(scene, parent, map)?);
        }
        Ok(system)
    }

    /// The node that stands where a body of the table does.
    pub fn place(&self, name: &str) -> NodeId {
        self.0[Body::index(name)].place
    }

    /// The node that carries it round.
    pub fn arm(&self, name: &str) -> NodeId {
        self.0[Body::index(name)].arm
    }

    pub fn turn(&self, scene: &mut Scene, time: f32) -> Result<()> {
        for (body, nodes) in BODIES.iter().zip(&self.0) {
            let speed =
                orbital_speed(body.distance.max(1.0)) * if body.parent.is_some() { 0.12 } else { 1.0 };
            let orbited = if body.distance > 0.0 { TAU * body.start + speed * time } else { 0.0 };
            scene.transform_mut(nodes.arm)?.rotation = Quat::from_rotation_y(orbited);
            scene.transform_mut(nodes.globe)?.rotation =
                Quat::from_rotation_y(TAU * (time + 20.0) / body.day);
        }
        Ok(())
    }
}

impl Body {
    pub fn index(name: &str) -> usize {
        BODIES.iter().position(|body| body.name == name).expect("the name is one of the table's")
    }

    pub fn is_planet(&self) -> bool {
        self.parent.is_none() && self.distance > 0.0 && self.radius > 0.5
    }

    fn add(&self, scene: &mut Scene, parent: Option<NodeId>, map: TapestryId) -> Result<Nodes> {
        let arm = scene.spawn(Node { parent, ..Node::default() })?;
        let place = scene.spawn(Node::default().under(arm).at(Vec3::X * self.distance))?;
        let lean = Quat::from_rotation_z(self.lean[0]) * Quat::from_rotation_x(self.lean[1]);
        let transform = Transform::IDENTITY.rotated(lean).scaled(self.radius);
        let axis = scene.spawn(Node { transform, ..Node::default() }.under(place))?;

        let wrap = [Wrap::Repeat, Wrap::Clamp];
        let glowing = Material { colour: hex(self.tint), wrap, ..Material::textured(map).unlit() };
        let to_sun = lean.inverse() * Vec3::NEG_X;
        let ball = match self.name {
            "Saturn" => rings::shaded_globe(to_sun),
            _ => Spokes(if self.radius < 0.5 { 28 } else { 64 }).sphere(1.0),
        };
        let ground = if self.name == "Sun" { glowing } else { glowing.with_vertex_shader::<Ground>() };
        let globe = attach(scene, axis, &ball, ground)?;
        if self.name == "Earth" {
            let towns = glow(scene, NIGHT)?.with_vertex_shader::<Towns>();
            attach(scene, globe, &ball.scaled(1.002), towns)?;
        }
        rings::add(scene, self.name, axis, to_sun)?;
        Ok(Nodes { arm, place, globe })
    }
}

pub fn attach(scene: &mut Scene, parent: NodeId, mesh: &Mesh, material: Material) -> Result<NodeId> {
    let shape = scene.add_shape(mesh, material)?;
    Ok(scene.spawn(Node::showing(shape).under(parent))?)
}

pub fn glow(scene: &mut Scene, file: &[u8]) -> Result<Material> {
    Ok(Material::textured(scene.add_texture(&Texture::from_bytes("glow", file)?)?).glowing())
}
