//! Where the game is seen from.

use cerium_render::glam::{Vec2, Vec3, vec2};
use cerium_render::{Camera, Lens};
use cerium_scene::{Hit, Ray};

use crate::{Game, Key, Result, View, ViewChoice};

/// Radians of orbit for a pixel of drag, and for a second of a held key or stick.
const DRAG_TURN: f32 = 0.006;
pub const KEY_TURN: f32 = 1.8;
/// The share by which a notch of the wheel brings the eye closer.
const WHEEL_ZOOM: f32 = 0.12;
/// Seconds in which a following view makes up all but a third of its lag.
const FOLLOW_LAG: f32 = 0.15;

impl Game {
    /// Eases the view towards looking at `target` from `target + offset`. Call it once a step.
    /// Without a view, it starts there.
    pub fn follow(&mut self, target: Vec3, offset: Vec3) {
        let goal = View::new(target + offset, target);
        let share = 1.0 - libm::expf(-self.dt / FOLLOW_LAG);
        self.view =
            Some(self.view.map_or(goal, |view| view.towards(View { fov_y: view.fov_y, ..goal }, share)));
    }

    /// Lets the player go round the view's target, by dragging or with the right stick, and zoom with the wheel.
    /// Call it once a step. The first move takes over from the scene's own camera.
    pub fn orbit(&mut self) -> Result<()> {
        self.orbit_further(Vec2::ZERO, 0.0)
    }

    pub(super) fn orbit_further(&mut self, turn: Vec2, zoom: f32) -> Result<()> {
        let input = &self.input;
        let stick = vec2(input.axis(Key::AimLeft, Key::AimRight), input.axis(Key::AimDown, Key::AimUp));
        let hand = if self.mouse_look { input.motion() } else { input.drag() };
        let turn = turn + stick * KEY_TURN * self.dt + hand * vec2(-DRAG_TURN, DRAG_TURN);
        let zoom = zoom + WHEEL_ZOOM * input.wheel();
        if turn != Vec2::ZERO || zoom != 0.0 {
            let mut view = self.orbiting_view()?;
            view.orbit(turn);
            view.zoom(libm::expf(zoom));
            self.view = Some(view);
        }
        Ok(())
    }

    /// The ray from the camera through the pointer, to pick with or to [cast](cerium_scene::Scene::cast).
    pub fn pointer_ray(&mut self) -> Result<Ray> {
        Ok(Ray::through(&self.camera()?, self.input.pointer(), self.size()))
    }

    /// What is shown under the pointer, whether or not it has a collider.
    pub fn pick(&mut self) -> Result<Option<Hit>> {
        let (camera, size) = (self.camera()?, self.size());
        Ok(self.scene.pick(&camera, self.input.pointer(), size)?)
    }

    /// The pixel at which a point of the world shows, which may lie outside the picture. `None` behind the camera.
    pub fn on_screen(&mut self, point: Vec3) -> Result<Option<Vec2>> {
        let (camera, middle) = (self.camera()?, self.middle());
        let seen = camera.place.inverse().transform_point3(point);
        let half_height = match camera.lens {
            Lens::Perspective { fov_y, .. } => -seen.z * libm::tanf(fov_y / 2.0),
            Lens::Orthographic { half_height, .. } => half_height,
        };
        Ok((seen.z < 0.0).then(|| middle + vec2(seen.x, -seen.y) * (middle.y / half_height)))
    }

    /// The camera that the scene is seen through: see [`view`](Self::view).
    pub fn camera(&mut self) -> Result<Camera> {
        self.camera_between(1.0)
    }

    /// The camera, `share` of the way from the step before to this one.
    pub(super) fn camera_between(&mut self, share: f32) -> Result<Camera> {
        self.settle_view()?;
        let camera = match (self.view_before, self.view) {
            (Some(before), Some(view)) if share < 1.0 => Some(before.towards(view, share).camera()),
            (_, Some(view)) => Some(view.camera()),
            (_, None) => self.scene.camera_between(share)?,
        };
        Ok(camera.expect("a scene without a camera has been given a view"))
    }

    /// Finds the [`view`](Self::view) anew, as for the first frame, and returns it.
    pub fn reset_view(&mut self) -> Result<Option<View>> {
        (self.view, self.view_is_chosen) = (None, false);
        self.settle_view()?;
        Ok(self.view)
    }

    /// The view, or else one that stands in for the scene's camera.
    pub(crate) fn orbiting_view(&mut self) -> Result<View> {
        let camera = self.camera()?;
        Ok(match self.view {
            Some(view) => view,
            None => View::like(&camera, self.scene.bounds()?),
        })
    }

    /// Applies the player's choice of view, once, and gives a view to a scene that has no camera.
    pub(super) fn settle_view(&mut self) -> Result<()> {
        let is_chosen = std::mem::replace(&mut self.view_is_chosen, true);
        let choice = if is_chosen { ViewChoice::default() } else { self.options.view };
        if choice == ViewChoice::default() && (self.view.is_some() || self.scene.has_camera()) {
            return Ok(());
        }
        let [width, height] = self.size().map(|side| side as f32);
        let view = match self.view {
            Some(view) => view,
            None => View::framing(
                self.scene.animated_bounds()?,
                choice.fov_y.unwrap_or(View::FOV_Y),
                width / height,
            ),
        };
        self.view = Some(choice.over(view));
        Ok(())
    }
}
