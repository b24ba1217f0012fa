//! Controls for looking around, which any game may borrow.

use cerium_render::Insight;
use cerium_render::glam::vec2;

use super::camera::KEY_TURN;
use crate::{Game, Key, Result};

/// The teaching views, each with its key and the name that the command and the window's title give it.
pub const INSIGHTS: [(Key, &str, Insight); 5] = [
    (Key::Key1, "wireframe", Insight::Wireframe),
    (Key::Key2, "scale", Insight::Scale),
    (Key::Key3, "tiles", Insight::Tiles),
    (Key::Key4, "overdraw", Insight::Overdraw),
    (Key::Key5, "spe", Insight::Spe),
];

/// The share by which a second of a held key brings the eye closer.
const KEY_ZOOM: f32 = 1.8;

impl Game {
    /// What [`steer`](Self::steer) answers to, for a game to print.
    pub const CONTROLS: &str = "Drag or arrows: orbit.  Wheel or + -: zoom.  S: scale on or off.\n\
        1: wireframe.  2: each span's scale.  3: tiles.  4: overdraw.  5: each region's SPE.  0: the picture.";

    /// Lets the player look around: see [`CONTROLS`](Self::CONTROLS). Call it once a step.
    ///
    /// The first move takes over from the scene's own camera.
    pub fn steer(&mut self) -> Result<()> {
        let input = &self.input;
        self.settings.scale ^= input.pressed(Key::S);
        if let Some(&(.., insight)) = INSIGHTS.iter().find(|(key, ..)| input.pressed(*key)) {
            self.settings.insight = Some(insight).filter(|_| self.settings.insight != Some(insight));
        } else if input.pressed(Key::Key0) {
            self.settings.insight = None;
        }
        let keys = vec2(input.axis(Key::Left, Key::Right), input.axis(Key::Down, Key::Up));
        // On most keyboards + shares its key with =.
        let closer = input.axis(Key::Minus, Key::Equal) + input.axis(Key::NumPadMinus, Key::NumPadPlus);
        self.orbit_further(keys * KEY_TURN * self.dt, closer * KEY_ZOOM * self.dt)
    }
}
