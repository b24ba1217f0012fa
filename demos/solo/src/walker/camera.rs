//! A camera that the fox pulls along, and that keeps out of walls.

use cerium::prelude::*;

const ARM: Vec3 = vec3(-0.8, 0.95, 6.0);
/// It looks just over the fox's head.
const AIM: Vec3 = vec3(0.0, 1.8, 0.0);

pub struct Leash {
    /// Where it would be with nothing in the way.
    free: View,
    /// The share of its arm that there is room for.
    room: f32,
}

impl Leash {
    pub fn behind(feet: Vec3) -> Self {
        Self { free: View { fov_y: 0.85, near: 0.1, ..View::new(feet + AIM + ARM, feet + AIM) }, room: 1.0 }
    }

    /// The level direction in which it looks.
    pub fn ahead(&self) -> Vec3 {
        (self.free.target - self.free.eye).with_y(0.0).normalize_or(Vec3::NEG_Z)
    }

    pub fn follow(&mut self, game: &mut Game, feet: Vec3) -> Result<()> {
        game.view = Some(self.free);
        game.orbit()?;
        let mut view = game.view.unwrap_or(self.free);
        // It rises and sinks lazily, so that a jump does not shake the picture.
        let shift = (feet + AIM - view.target) * vec3(9.0, 3.5, 9.0) * game.dt;
        let sideways = shift.dot(self.ahead().cross(Vec3::Y));
        (view.eye, view.target) = (view.eye + shift, view.target + shift);
        view.orbit(vec2(2.2 * game.input.axis(Key::E, Key::Q) * game.dt - 0.22 * sideways, 0.0));
        self.free = view;

        let arm = Ray::between(view.target, view.eye);
        let hit = game.scene.cast_collider(arm, Collider::sphere(0.3).hitting(Collider::SOLID))?;
        let room = hit.map_or(1.0, |hit| (hit.distance / arm.length).max(0.15));
        self.room += (room - self.room) * game.dt * if room < self.room { 20.0 } else { 2.5 };
        game.view = Some(View { eye: arm.at(arm.length * self.room), ..view });
        Ok(())
    }
}
