//! The boat: it answers its helm, rides the waves, and throws spray.

use cerium::prelude::*;

use super::art::{self, SHORE};
use super::sea::Sea;

/// In metres a second.
const TOP_SPEED: f32 = 9.0;
const HALF_LENGTH: f32 = 2.8;

pub struct Boat {
    pub speed: f32,
    node: NodeId,
    spray: ParticlesId,
    position: Vec3,
    /// Its turn about Y, and how fast that changes.
    course: f32,
    turning: f32,
    rising: f32,
    /// It lags behind the water's slope, as a heavy thing does.
    tilt: Quat,
}

impl Boat {
    pub fn new(scene: &mut Scene, at: Vec2) -> Result<Self> {
        let node = scene.spawn_mesh(&art::hull(), Material { reflect: 0.05, ..Material::default() })?;
        let sails = scene.add_shape(
            &art::sails(),
            Material::default().unlit().two_sided().with_vertex_shader::<Flutter>(),
        )?;
        scene.spawn(Node::showing(sails).under(node))?;
        let spray = scene.add_particles(&Particles {
            life: 0.9,
            size: [0.06, 0.17],
            colour: [hexa(0xfff4ece0), hexa(0xfff4ec00)],
            gravity: -9.0 * Vec3::Y,
            drag: 0.7,
            streak: 0.012,
            alpha: Alpha::Blend,
            ..Particles::default()
        })?;
        let position = vec3(at.x, 0.0, at.y);
        Ok(Self {
            speed: 5.0,
            node,
            spray,
            position,
            course: -0.2,
            turning: 0.0,
            rising: 0.0,
            tilt: Quat::IDENTITY,
        })
    }

    /// Its X and Z.
    pub fn place(&self) -> Vec2 {
        vec2(self.position.x, self.position.z)
    }

    pub fn heading(&self) -> Vec2 {
        Vec2::from_angle(-self.course).rotate(Vec2::NEG_Y)
    }

    pub fn sail(&mut self, game: &mut Game, sea: &Sea) -> Result<()> {
        let (helm, dt) = (game.input.arrows(), game.dt);
        self.speed = (self.speed + 3.0 * helm.y * dt).clamp(0.0, TOP_SPEED);
        self.turning += (-helm.x * (0.3 + 0.06 * self.speed) - self.turning) * 2.5 * dt;
        self.course += self.turning * dt;
        let place = (self.place() + self.heading() * self.speed * dt).clamp_length_min(SHORE + HALF_LENGTH);

        // The water pushes the hull up by as much as it is under, and damps it.
        let water = sea.afloat(place, 0.7 * HALF_LENGTH);
        self.rising += (40.0 * (water.position.y - self.position.y) - 5.0 * self.rising) * dt;
        self.position = vec3(place.x, self.position.y + self.rising * dt, place.y);
        self.tilt = self.tilt.lerp(water.rotation, 5.0 * dt);
        let heel = Quat::from_rotation_z(0.014 * self.speed - 0.3 * self.turning);
        let transform =
            Transform::at(self.position).rotated(self.tilt * Quat::from_rotation_y(self.course) * heel);
        *game.scene.transform_mut(self.node)? = transform;
        self.splash(&mut game.scene, sea, transform)
    }

    /// The deeper and faster the bow goes in, the more it throws up.
    fn splash(
        &self,
        scene: &mut Scene,
        sea: &Sea,
        Transform { position, rotation, .. }: Transform,
    ) -> Result<()> {
        for side in [-1.0, 1.0] {
            let bow = position + rotation * vec3(0.45 * side, 0.0, -0.7 * HALF_LENGTH);
            let level = sea.height(vec2(bow.x, bow.z));
            let force = self.speed / TOP_SPEED * (0.6 + 3.0 * (level - bow.y)).clamp(0.2, 1.6);
            let velocity = rotation * vec3(2.6 * side * force, 1.0 + 2.8 * force, -0.75 * self.speed);
            let burst = Burst::new(bow.with_y(level), (18.0 * force) as usize, 1.5 * force);
            scene.emit(self.spray, Burst { velocity, radius: 0.3, ..burst })?;
        }
        Ok(())
    }
}

/// Shivers a sail, the more the further from its luff.
struct Flutter;

impl VertexShader for Flutter {
    const REACH: f32 = 0.05;

    #[inline(always)]
    fn vertex<S: Simd>(vertex: &mut Vertex<S>) {
        let shiver = (vertex.u * 9.0 + vertex.v * 7.0 - vertex.time * 9.0).sin() * vertex.u;
        vertex.position.x += shiver * Self::REACH;
        vertex.colour *= 1.0 + shiver * 0.035;
    }
}
