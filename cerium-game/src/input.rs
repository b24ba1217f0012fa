//! What the player did since the last frame.

use cerium_render::glam::Vec2;
pub use minifb::Key;

/// The keyboard and the pointer. Without a window, nothing ever happens.
#[derive(Clone, Debug, Default)]
pub struct Input {
    held: Vec<Key>,
    pressed: Vec<Key>,
    /// How far the pointer moved with its left button down, in pixels, right and down.
    pub drag: Vec2,
    /// Which way the wheel turned: 1 away from the player, -1 towards, else 0.
    pub wheel: f32,
}

impl Input {
    /// Whether the key is down, or was at any moment since the last frame.
    pub fn held(&self, key: Key) -> bool {
        self.held.contains(&key) || self.pressed(key)
    }

    /// Whether the key went down since the last frame, however briefly.
    pub fn pressed(&self, key: Key) -> bool {
        self.pressed.contains(&key)
    }

    /// 1 while only `more` is held, -1 while only `less` is, else 0.
    pub fn axis(&self, less: Key, more: Key) -> f32 {
        f32::from(self.held(more)) - f32::from(self.held(less))
    }

    /// Notes a key going down or up. The repeats of a held key are not presses.
    pub fn set_key(&mut self, key: Key, down: bool) {
        if !down {
            self.held.retain(|&other| other != key);
        } else if !self.held.contains(&key) {
            self.held.push(key);
            self.pressed.push(key);
        }
    }

    /// Forgets what lasts for only one frame.
    pub(crate) fn next_frame(&mut self) {
        self.pressed.clear();
        (self.drag, self.wheel) = (Vec2::ZERO, 0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_two_frames_counts_once() {
        let mut input = Input::default();
        input.set_key(Key::S, true);
        input.set_key(Key::S, false);
        assert!(input.pressed(Key::S) && input.held(Key::S));
        input.next_frame();
        assert!(!input.pressed(Key::S) && !input.held(Key::S));
    }

    #[test]
    fn a_repeating_key_is_held_but_not_pressed_again() {
        let mut input = Input::default();
        input.set_key(Key::Left, true);
        input.next_frame();
        input.set_key(Key::Left, true);
        assert!(!input.pressed(Key::Left));
        assert_eq!(input.axis(Key::Left, Key::Right), -1.0);
    }
}
