//! The player's figure: a `Character` moves it, and what that does picks its clip.

use cerium::glam::Vec3Swizzles;
use cerium::prelude::*;

use super::islands::{self, ISLANDS};
use super::world::{FOX, STARS};

const SPEED: f32 = 5.5;
const JUMP: f32 = 1.6;

/// A jump still counts if it comes this many seconds after the ground has gone, or before it comes.
const GRACE: f32 = 0.12;

pub struct Fox {
    body: Character,
    pub feet: Vec3,
    velocity: Vec3,
    clip: &'static str,
    /// Seconds since it stood, and since the player asked for a jump.
    aloft: f32,
    asked: f32,
    /// Where it comes back after a fall.
    refuge: Vec3,
}

impl Fox {
    pub fn new(scene: &mut Scene) -> Result<Self> {
        let node = scene.add(&Model::from_bytes("fox.xml", cerium_assets::FOX)?)?;
        scene.set_collider(node, Collider::capsule(0.35, 1.5).at(Vec3::Y * 0.75).on(FOX).hitting(STARS))?;
        let mut body = Character::new(node, 0.3, 1.5);
        body.gravity = 24.0;
        let (feet, velocity, refuge) = Default::default();
        Ok(Self { body, feet, velocity, clip: "Idle", aloft: 0.0, asked: GRACE, refuge })
    }

    pub fn node(&self) -> NodeId {
        self.body.node
    }

    pub fn is_on_ground(&self) -> bool {
        self.body.is_on_ground()
    }

    pub fn start(&mut self, scene: &mut Scene, at: Vec3) -> Result<()> {
        (self.feet, self.refuge, self.velocity, self.body.rise) = (at, at, Vec3::ZERO, 0.0);
        scene.transform_mut(self.node())?.rotation = Quat::from_rotation_y(2.6);
        Ok(scene.teleport(self.node(), at + Vec3::Y * 0.2)?)
    }

    /// One step of play. The up arrow leads `ahead`.
    pub fn run(&mut self, game: &mut Game, ahead: Vec3, dust: ParticlesId) -> Result<()> {
        let (arrows, dt) = (game.input.arrows(), game.dt);
        let wish = (ahead * arrows.y + ahead.cross(Vec3::Y) * arrows.x) * SPEED;
        self.velocity = self.velocity.move_towards(wish, dt * if self.is_on_ground() { 40.0 } else { 26.0 });
        self.asked = if game.input.pressed("jump") { 0.0 } else { self.asked + dt };
        if self.asked < GRACE && self.aloft < GRACE {
            (self.asked, self.aloft) = (GRACE, GRACE);
            self.body.jump(JUMP);
        }

        let fell_fast = self.body.rise < -4.0;
        self.body.walk(&mut game.scene, self.velocity, dt)?;
        self.feet = game.scene.transform(self.node())?.position;
        self.aloft = if self.is_on_ground() { 0.0 } else { self.aloft + dt };
        let is_running = self.velocity.length() > 0.5;
        if self.is_on_ground() {
            let count = if fell_fast { 12 } else { usize::from(is_running && game.step().is_multiple_of(5)) };
            let spread = if fell_fast { 2.0 } else { 0.5 };
            game.scene
                .emit(dust, Burst { at: self.feet + Vec3::Y * 0.1, spread, count, ..Burst::default() })?;
            if ISLANDS.iter().any(|island| island.radius > 5.0 && island.share(self.feet.xz()) < 0.8) {
                self.refuge = self.feet;
            }
        } else if self.feet.y < islands::ABYSS {
            self.start(&mut game.scene, self.refuge)?;
        }

        self.face(game, wish)?;
        self.show(
            &mut game.scene,
            match (self.aloft < GRACE, is_running) {
                (true, true) => "Run",
                (true, false) => "Idle",
                _ if self.body.rise > -1.0 => "Jump",
                _ => "Fall",
            },
        )
    }

    pub fn cheer(&mut self, game: &mut Game, towards: Vec3) -> Result<()> {
        self.face(game, towards)?;
        self.show(&mut game.scene, "Cheer")
    }

    fn face(&self, game: &mut Game, towards: Vec3) -> Result<()> {
        if towards != Vec3::ZERO {
            let rotation = &mut game.scene.transform_mut(self.node())?.rotation;
            *rotation =
                rotation.lerp(Quat::from_rotation_y(libm::atan2f(towards.x, towards.z)), 11.0 * game.dt);
        }
        Ok(())
    }

    fn show(&mut self, scene: &mut Scene, clip: &'static str) -> Result<()> {
        if std::mem::replace(&mut self.clip, clip) != clip {
            scene.play_with(self.node(), clip, Play::fading(if clip == "Fall" { 0.25 } else { 0.12 }))?;
        }
        Ok(())
    }
}
