//! Everything that a player can press.

macro_rules! keys {
    (keyboard: $($key:ident)*; others: $($other:ident $doc:literal,)*) => {
        /// A key of the keyboard, a button of the mouse or a gamepad, or a direction of a gamepad's stick.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Key {
            $(#[doc = concat!("`", stringify!($key), "` on the keyboard.")] $key,)*
            $(#[doc = $doc] $other,)*
        }

        impl Key {
            /// Every one of them.
            pub const ALL: &[Self] = &[$(Self::$key,)* $(Self::$other,)*];

            /// Its name in code, and in a replay.
            pub fn name(self) -> &'static str {
                [$(stringify!($key),)* $(stringify!($other),)*][self as usize]
            }

            #[cfg(feature = "window")]
            pub(crate) fn from_window(key: minifb::Key) -> Option<Self> {
                match key {
                    $(minifb::Key::$key => Some(Self::$key),)*
                    _ => None,
                }
            }
        }
    };
}

keys! {
    keyboard:
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
    Key0 Key1 Key2 Key3 Key4 Key5 Key6 Key7 Key8 Key9
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 F13 F14 F15
    Left Right Up Down Space Enter Escape Tab Backspace Delete Insert Home End PageUp PageDown
    Apostrophe Backquote Backslash Comma Equal LeftBracket Minus Period RightBracket Semicolon Slash
    LeftShift RightShift LeftCtrl RightCtrl LeftAlt RightAlt LeftSuper RightSuper
    Menu Pause NumLock CapsLock ScrollLock
    NumPad0 NumPad1 NumPad2 NumPad3 NumPad4 NumPad5 NumPad6 NumPad7 NumPad8 NumPad9
    NumPadDot NumPadSlash NumPadAsterisk NumPadMinus NumPadPlus NumPadEnter;

    others:
    MouseLeft "The mouse's left button.",
    MouseMiddle "The mouse's middle button, or a click of its wheel.",
    MouseRight "The mouse's right button.",
    PadSouth "The lowest of a gamepad's four buttons on the right: cross, or an Xbox pad's A.",
    PadEast "The right one of those: circle, or B.",
    PadWest "The left one of those: square, or X.",
    PadNorth "The highest of those: triangle, or Y.",
    PadStart "A gamepad's Start.",
    PadSelect "A gamepad's Select, or Back.",
    PadLeft "Left on the direction pad.",
    PadRight "Right on the direction pad.",
    PadUp "Up on the direction pad.",
    PadDown "Down on the direction pad.",
    PadL1 "The left shoulder button.",
    PadL2 "The left trigger.",
    PadL3 "A click of the left stick.",
    PadR1 "The right shoulder button.",
    PadR2 "The right trigger.",
    PadR3 "A click of the right stick.",
    StickLeft "The left stick, to the left. [`Input::value`](crate::Input::value) says how far a stick leans.",
    StickRight "The left stick, to the right.",
    StickUp "The left stick, up.",
    StickDown "The left stick, down.",
    AimLeft "The right stick, to the left.",
    AimRight "The right stick, to the right.",
    AimUp "The right stick, up.",
    AimDown "The right stick, down.",
}

impl Key {
    pub(crate) const COUNT: usize = Self::ALL.len();
    pub(crate) const MOUSE: [Self; 3] = [Self::MouseLeft, Self::MouseMiddle, Self::MouseRight];

    /// The key with this [`name`](Self::name), in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name))
    }
}
