//! The one form that all input takes, from a window, a gamepad, a pilot or a replay.

use cerium_render::glam::Vec2;

use crate::Key;

/// Something that a player does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// A key goes down, or repeats.
    Press(Key),
    /// A key comes up.
    Release(Key),
    /// A stick or a trigger goes part of its way, from 0 to 1.
    Push(Key, f32),
    /// The pointer is now at this pixel of the picture.
    Point(Vec2),
    /// The mouse moves by so many pixels while the pointer stays, as in mouse-look.
    Look(Vec2),
    /// The wheel turns by so many notches, away from the player.
    Wheel(f32),
    /// A character is typed.
    Type(char),
    /// The picture should have this width and height.
    Resize([u32; 2]),
    /// The latest frames took so many milliseconds each. The loop itself sends this.
    Work(f32),
}

impl Event {
    /// No pointer or wheel goes further, and sums of such numbers stay finite.
    pub(crate) const FARTHEST: f32 = 1e9;

    /// A press or a release.
    pub fn key(key: Key, down: bool) -> Self {
        if down { Self::Press(key) } else { Self::Release(key) }
    }
}
