//! Puts the islands together, and moves what moves on them.

use cerium::glam::Vec3Swizzles;
use cerium::prelude::*;

use super::islands::{FAR_ISLANDS, ISLANDS, POND, POND_RADIUS, ground};
use super::plants::{self, Scenery};
use super::route::{self, BRIDGE, CRATES, RUIN};
use super::{GOLD, buildings};

/// Collision layers, beside [`Collider::SOLID`].
pub const FOX: u32 = 1 << 1;
pub const STARS: u32 = 1 << 2;

const COTTAGE: Vec2 = vec2(-6.5, 4.5);
const WINDMILL: Vec2 = vec2(22.5, -26.5);
const LIGHTHOUSE: Vec2 = vec2(-6.5, -47.0);

const TO_THE_SUN: Vec3 = vec3(0.62, 0.66, 0.42);
const HAZE: Vec4 = hex(0xffe6d2);

pub struct World {
    pub lighthouse: Vec3,
    pub dust: ParticlesId,
    sparks: ParticlesId,
    star: Shape,
    halo: Shape,
    stars: Vec<(NodeId, Vec3)>,
    sails: NodeId,
    ferry: NodeId,
    beams: NodeId,
    clouds: NodeId,
}

impl World {
    pub fn new(scene: &mut Scene) -> Result<Self> {
        let random = &mut Random::new(11);
        light(scene)?;
        build(scene, random)?;
        let water = Material { reflect: 0.35, ..Material::coloured(hex(0x35b5e0)) };
        scene.spawn_mesh(&Mesh::disc(POND_RADIUS).moved(POND), water)?;

        let mill = scene.spawn(Node { transform: facing(WINDMILL, BRIDGE[0]), ..Node::default() })?;
        let sails = scene.add_shape(&buildings::sails(), Material::default())?;
        let ferry = scene.spawn_mesh(&buildings::ferry(), WHITE)?;
        scene.set_mesh_collider(ferry, &MeshCollider::new(&buildings::ferry())?.hitting(0))?;

        let glow = Material { alpha: Alpha::Add, ..Material::default().unlit() };
        let dot = scene.add_texture(&Texture::from_fn(64, 64, |uv| {
            let near = ramp(0.5, 0.0, uv.distance(Vec2::splat(0.5)));
            hex(0xffb030).with_w(0.5 * near * near)
        })?)?;
        let halo = scene.add_shape(
            &Mesh::quad(Vec2::splat(2.0)),
            Material { tapestry: Some(dot), billboard: true, ..glow },
        )?;
        let beams = scene.spawn_mesh(&buildings::beams(), glow)?;
        let lamp = scene.add_shape(&Mesh::sphere(0.6), Material::coloured(hex(0xfff6c8)).unlit())?;
        scene.transform_mut(beams)?.position = ground(LIGHTHOUSE) + buildings::LAMP;
        scene.spawn(Node::showing(lamp).under(beams))?;
        scene
            .spawn(Node { transform: Transform::IDENTITY.scaled(4.0), ..Node::showing(halo).under(beams) })?;

        let (size, colour) = ([0.18, 0.55], [hexa(0xfff6e090), hexa(0xfff6e000)]);
        let dust = Particles {
            life: 0.5,
            size,
            colour,
            drag: 4.0,
            alpha: Alpha::Blend,
            most: 64,
            ..Particles::default()
        };
        let sparks = Particles {
            life: 1.4,
            size: [0.3, 0.1],
            gravity: Vec3::Y * -2.5,
            drag: 1.8,
            streak: 0.06,
            ..Particles::default()
        };
        Ok(Self {
            lighthouse: ground(LIGHTHOUSE),
            dust: scene.add_particles(&dust)?,
            sparks: scene.add_particles(&Particles { alpha: Alpha::Blend, most: 1024, ..sparks })?,
            star: scene.add_shape(&gilded(buildings::star()), Material::default().unlit())?,
            halo,
            stars: Vec::new(),
            sails: scene.spawn(Node::showing(sails).under(mill).at(buildings::HUB))?,
            ferry,
            beams,
            clouds: clouds(scene, random)?,
        })
    }

    /// Scatters the stars, and puts the lighthouse out.
    pub fn start(&mut self, scene: &mut Scene) -> Result<()> {
        for at in route::stars() {
            let star = scene.spawn(
                Node::showing(self.star).at(at).colliding(Collider::sphere(0.6).on(STARS).hitting(0)),
            )?;
            scene.spawn(Node::showing(self.halo).under(star))?;
            self.stars.push((star, at));
        }
        Ok(scene.hide(self.beams)?)
    }

    pub fn stars_left(&self) -> usize {
        self.stars.len()
    }

    pub fn turn(&mut self, game: &mut Game) -> Result<()> {
        let (scene, time) = (&mut game.scene, game.time);
        scene.transform_mut(self.sails)?.rotation = Quat::from_rotation_z(-0.6 * time);
        scene.transform_mut(self.beams)?.rotation = Quat::from_rotation_y(0.9 * time);
        scene.transform_mut(self.clouds)?.rotation = Quat::from_rotation_y(0.006 * time);
        scene.transform_mut(self.ferry)?.position = route::ferry(time);
        for &(star, at) in &self.stars {
            let bob = Vec3::Y * 0.1 * libm::sinf(2.5 * time + at.x);
            *scene.transform_mut(star)? =
                Transform::at(at + bob).rotated(Quat::from_rotation_y(2.0 * time + at.z));
        }
        Ok(())
    }

    /// Takes the star that the fox touched in the last step.
    pub fn collect(&mut self, scene: &mut Scene, fox: NodeId) -> Result<()> {
        let is_touched =
            |&(star, _): &(NodeId, Vec3)| scene.contacts_of(fox).iter().any(|it| it.other == star);
        if let Some(index) = self.stars.iter().position(is_touched) {
            let (star, at) = self.stars.swap_remove(index);
            scene.remove(star)?;
            let burst = Burst {
                at,
                velocity: Vec3::Y * 1.5,
                spread: 4.0,
                count: 50,
                colour: GOLD,
                size: 0.5,
                ..Burst::default()
            };
            scene.emit(self.sparks, burst)?;
        }
        Ok(())
    }

    pub fn light_up(&mut self, scene: &mut Scene) -> Result<()> {
        Ok(scene.show(self.beams)?)
    }

    pub fn fireworks(&mut self, game: &mut Game) -> Result<()> {
        if game.step().is_multiple_of(14) {
            let at = self.lighthouse + Vec3::Y * 8.0 + game.random.direction() * vec3(11.0, 3.5, 4.0);
            let colour = game.random.pick(&[GOLD, PINK, CYAN, WHITE, ORANGE]);
            game.scene.emit(
                self.sparks,
                Burst { at, spread: 7.0, count: 150, colour, size: 1.8, ..Burst::default() },
            )?;
        }
        Ok(())
    }
}

fn light(scene: &mut Scene) -> Result<()> {
    let mut shine = |from: Vec3, colour: Vec4, intensity: f32| {
        scene.spawn(Node::shining(Light::sun(intensity).coloured(colour)).looking_at(-from))
    };
    shine(TO_THE_SUN, hex(0xffefd6), 0.95)?;
    // The clouds throw some light back, which gives a shape to what lies in the shade.
    shine(vec3(-0.7, -0.25, -0.3), hex(0xffd9d0), 0.25)?;
    scene.set_ambient(vec3(0.24, 0.29, 0.44));
    scene.set_shadows(Some(Shadows { within: 22.0, size: 1024 }));
    scene.set_fog(Some(Fog { colour: HAZE.lerp(hex(0xbcd8fa), 0.6), start: 25.0, end: 170.0 }));
    let sky = Sky::from_fn(256, |towards| {
        let above = HAZE
            .lerp(hex(0x8fcdfa), ramp(-0.04, 0.2, towards.y))
            .lerp(hex(0x3a7fe0), ramp(0.02, 0.6, towards.y));
        let air = above.lerp(hex(0x8fb4ee), ramp(-0.02, -0.45, towards.y));
        air.lerp(hex(0xfff8e0), ramp(0.9, 1.02, towards.dot(TO_THE_SUN.normalize())))
    })?;
    Ok(scene.set_sky(&sky)?)
}

/// On the ground, with its front to a place.
fn facing(at: Vec2, towards: Vec2) -> Transform {
    Transform::at(ground(at)).rotated(Quat::from_rotation_y((towards - at).angle_to(Vec2::Y)))
}

/// All that stands still becomes two meshes, of which one is also the level's collider.
fn build(scene: &mut Scene, random: &mut Random) -> Result<()> {
    let solid = vec![
        buildings::cottage(random).transformed(facing(COTTAGE, route::START)),
        buildings::ruin(random).moved(ground(RUIN)),
        buildings::crates(1).moved(ground(CRATES[0]).with_y(ground(CRATES[1]).y)),
        buildings::crates(2).moved(ground(CRATES[1])),
        buildings::bridge(ground(BRIDGE[0]), ground(BRIDGE[1]), random),
        buildings::windmill().transformed(facing(WINDMILL, BRIDGE[0])),
        buildings::lighthouse().transformed(facing(LIGHTHOUSE, Vec2::ZERO)),
    ];
    let mut scenery = Scenery { solid, soft: vec![plants::lilies(random).moved(POND)] };
    let mut taken =
        vec![(COTTAGE, 3.0), (RUIN, 4.2), (WINDMILL, 3.2), (LIGHTHOUSE, 2.6), (POND.xz(), POND_RADIUS - 0.3)];
    scenery.pave(&taken, random);
    for island in &ISLANDS {
        scenery.solid.push(island.mesh(1.4, random));
        scenery.wood(island, &mut taken, random);
        scenery.meadow(island, &taken, random);
    }
    for island in &FAR_ISLANDS {
        scenery.solid.push(island.mesh(3.0, random));
        scenery.wood(island, &mut taken, random);
    }
    let solid = Mesh::join(scenery.solid);
    let level = scene.spawn_mesh(&solid, WHITE)?;
    scene.set_mesh_collider(level, &MeshCollider::new(&solid)?.hitting(0))?;
    scene.spawn_mesh(&Mesh::join(scenery.soft), WHITE)?;
    Ok(())
}

/// Returns the node that carries them all: a sea of them below, and a few above.
fn clouds(scene: &mut Scene, random: &mut Random) -> Result<NodeId> {
    let all = scene.spawn(Node::default().at(vec3(0.0, 0.0, -20.0)))?;
    let white = Material::default().unlit();
    let shapes: Vec<Shape> =
        (0..4).map(|_| scene.add_shape(&plants::cloud(random), white)).collect::<Result<_, _>>()?;
    for index in 0..30 {
        let (out, height, size) = match index {
            ..22 => (15.0..130.0, -24.0..-15.0, 4.0..7.5),
            _ => (85.0..130.0, 6.0..34.0, 3.0..6.0),
        };
        let round = Quat::from_rotation_y(2.4 * index as f32);
        let at = round * vec3(0.0, random.range(height), random.range(out));
        let transform = Transform::at(at).rotated(round).scaled(random.range(size));
        scene.spawn(Node { transform, ..Node::showing(random.pick(&shapes)).under(all) })?;
    }
    Ok(all)
}

/// A star shines by itself, so its facets are painted.
fn gilded(star: Mesh) -> Mesh {
    star.painted(|_, normal| hex(0xffa51e).lerp(hex(0xfff08a), ramp(-0.6, 0.6, normal.y + 0.5 * normal.x)))
}
