//! What the player does, step by step.

mod event;
mod key;
mod pilot;

use std::cell::{Cell, OnceCell};

use cerium_render::glam::{Vec2, vec2};

pub use self::event::Event;
pub use self::key::Key;
pub use self::pilot::Pilot;
use crate::{Error, Result};

/// How far a stick or a trigger goes before it counts as held.
const HELD: f32 = 0.5;

/// The keyboard, the mouse and the gamepads, as this step finds them.
#[derive(Debug)]
pub struct Input {
    keys: [State; Key::COUNT],
    /// The keys that the game has ever asked about. The loop leaves those to it.
    taken: [Cell<bool>; Key::COUNT],
    actions: Vec<(String, Vec<Key>)>,
    unknown_action: OnceCell<String>,
    pointer: Vec2,
    pointer_is_known: bool,
    motion: Vec2,
    drag: Vec2,
    wheel: f32,
    text: String,
    /// Backspaces beyond what this step typed.
    erased: usize,
    work: Option<f32>,
    work_is_wanted: Cell<bool>,
}

#[derive(Clone, Copy, Debug, Default)]
struct State {
    value: f32,
    /// The value at which it went down in this step, or zero.
    pressed: f32,
    released: bool,
}

/// A [`Key`], or the name of an [action](Input::bind).
pub trait Control: Copy {
    /// The keys that it stands for.
    fn keys<'a>(&'a self, input: &'a Input) -> &'a [Key];
}

impl Control for Key {
    fn keys<'a>(&'a self, _: &'a Input) -> &'a [Key] {
        std::slice::from_ref(self)
    }
}

impl Control for &str {
    fn keys<'a>(&'a self, input: &'a Input) -> &'a [Key] {
        let action = input.actions.iter().find(|(name, _)| name == self);
        if action.is_none() {
            input.unknown_action.get_or_init(|| self.to_string());
        }
        action.map_or(&[], |(_, keys)| keys)
    }
}

/// Keys and actions.
impl Input {
    /// Makes `action` a name for these keys, in place of any that it had. Asking for a name that was never
    /// bound ends the game with an error.
    pub fn bind(&mut self, action: &str, keys: impl IntoIterator<Item = Key>) {
        self.actions.retain(|(name, _)| name != action);
        self.actions.push((action.to_owned(), keys.into_iter().collect()));
        self.value(action);
    }

    /// Whether it is down, or was at any moment since the last step.
    pub fn held(&self, control: impl Control) -> bool {
        self.value(control) >= HELD
    }

    /// Whether it went down since the last step, however briefly. Each press shows in exactly one step.
    pub fn pressed(&self, control: impl Control) -> bool {
        self.most(control.keys(self), |state| state.pressed) > 0.0
    }

    /// Whether it came up since the last step.
    pub fn released(&self, control: impl Control) -> bool {
        self.most(control.keys(self), |state| state.released.into()) > 0.0
    }

    /// How far down it is, from 0 to 1. Only sticks and triggers stop in between.
    pub fn value(&self, control: impl Control) -> f32 {
        self.most(control.keys(self), State::level)
    }

    /// From -1 while only `less` is held, to 1 while only `more` is.
    pub fn axis(&self, less: impl Control, more: impl Control) -> f32 {
        self.value(more) - self.value(less)
    }

    /// Where the arrows, W A S D, the direction pad or the left stick point: right and up, at most one long.
    pub fn arrows(&self) -> Vec2 {
        use Key::*;
        let [left, right, down, up] = [
            [Left, A, PadLeft, StickLeft],
            [Right, D, PadRight, StickRight],
            [Down, S, PadDown, StickDown],
            [Up, W, PadUp, StickUp],
        ]
        .map(|keys| self.most(&keys, State::level));
        vec2(right - left, up - down).clamp_length_max(1.0)
    }

    fn most(&self, keys: &[Key], measure: fn(State) -> f32) -> f32 {
        keys.iter().fold(0.0, |most, &key| {
            self.taken[key as usize].set(true);
            measure(self.keys[key as usize]).max(most)
        })
    }
}

impl State {
    /// A tap between two steps counts for the second of them.
    fn level(self) -> f32 {
        if self.value < HELD { self.value.max(self.pressed) } else { self.value }
    }
}

/// The mouse, text and the machine.
impl Input {
    /// The pixel of the picture that the pointer is at, from the top left. It may lie outside the picture.
    /// Until there is a pointer, it is the middle.
    pub fn pointer(&self) -> Vec2 {
        self.pointer
    }

    /// How far the mouse moved since the last step, in pixels, right and down.
    pub fn motion(&self) -> Vec2 {
        self.motion
    }

    /// How far it moved with its left button down.
    pub fn drag(&self) -> Vec2 {
        self.drag
    }

    /// Notches that the wheel turned away from the player since the last step.
    pub fn wheel(&self) -> f32 {
        self.wheel
    }

    /// What was typed since the last step, with Shift and the keyboard's layout applied.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Applies this step's typing to a line of text, Backspace included.
    pub fn edit(&self, line: &mut String) {
        (0..self.erased).for_each(|_| _ = line.pop());
        line.push_str(&self.text);
    }

    /// Four times a second, the mean milliseconds of work in a frame since the last time. It comes as input so
    /// that a game which shows it, or adapts to it, is still replayed exactly.
    pub fn work(&self) -> Option<f32> {
        self.work_is_wanted.set(true);
        self.work
    }
}

/// The loop's side.
impl Input {
    pub(crate) fn new(pointer: Vec2) -> Self {
        Self {
            keys: [State::default(); Key::COUNT],
            taken: [const { Cell::new(false) }; Key::COUNT],
            actions: Vec::new(),
            unknown_action: OnceCell::new(),
            pointer,
            pointer_is_known: false,
            motion: Vec2::ZERO,
            drag: Vec2::ZERO,
            wheel: 0.0,
            text: String::with_capacity(32),
            erased: 0,
            work: None,
            work_is_wanted: Cell::new(false),
        }
    }

    /// Forgets what lasts for only one step.
    pub(crate) fn next_step(&mut self) {
        self.keys = self.keys.map(|state| State { value: state.value, ..State::default() });
        (self.motion, self.drag, self.wheel, self.erased) = (Vec2::ZERO, Vec2::ZERO, 0.0, 0);
        self.text.clear();
        self.work = None;
    }

    /// Whether an event would hide something of this step: a first press of its key, or the place of a click.
    pub(crate) fn must_wait(&self, event: Event) -> bool {
        let state = |key: Key| self.keys[key as usize];
        let tapped = |key| state(key).pressed > 0.0 && state(key).value < HELD;
        match event {
            Event::Press(key) => tapped(key),
            Event::Push(key, value) => value >= HELD && tapped(key),
            Event::Point(_) => Key::MOUSE.into_iter().any(|key| state(key).pressed > 0.0),
            _ => false,
        }
    }

    /// Says whether anything came of it, and so whether a recording needs it.
    pub(crate) fn apply(&mut self, event: Event) -> bool {
        let is_sane = |numbers: Vec2| numbers.abs().cmple(Vec2::splat(Event::FARTHEST)).all();
        match event {
            Event::Press(Key::Backspace) => {
                self.erased += usize::from(self.text.pop().is_none());
                self.set(Key::Backspace, 1.0);
            }
            Event::Press(key) => return self.set(key, 1.0),
            Event::Release(key) => return self.set(key, 0.0),
            Event::Push(key, value) if (0.0..=1.0).contains(&value) => return self.set(key, value),
            Event::Point(to) if is_sane(to) && (to != self.pointer || !self.pointer_is_known) => {
                if self.pointer_is_known {
                    self.move_by(to - self.pointer);
                }
                (self.pointer, self.pointer_is_known) = (to, true);
            }
            Event::Look(by) if is_sane(by) && by != Vec2::ZERO => self.move_by(by),
            Event::Wheel(notches) if is_sane(Vec2::splat(notches)) => self.wheel += notches,
            Event::Type(character) if !character.is_control() => self.text.push(character),
            Event::Work(ms) if is_sane(Vec2::splat(ms)) && self.work_is_wanted.get() => self.work = Some(ms),
            _ => return false,
        }
        true
    }

    fn set(&mut self, key: Key, value: f32) -> bool {
        let state = &mut self.keys[key as usize];
        let before = std::mem::replace(&mut state.value, value);
        if before < HELD && value >= HELD {
            state.pressed = value;
        }
        state.released |= before >= HELD && value < HELD;
        before != value
    }

    fn move_by(&mut self, pixels: Vec2) {
        self.motion += pixels;
        if self.keys[Key::MouseLeft as usize].value >= HELD {
            self.drag += pixels;
        }
    }

    #[cfg(feature = "window")]
    pub(crate) fn is_taken(&self, key: Key) -> bool {
        self.taken[key as usize].get()
    }

    /// A mistyped name would otherwise be a key that never works.
    pub(crate) fn check_actions(&mut self) -> Result<()> {
        let Some(asked) = self.unknown_action.take() else { return Ok(()) };
        Err(Error::NoSuchAction { asked, known: self.actions.iter().map(|(name, _)| name.clone()).collect() })
    }
}
