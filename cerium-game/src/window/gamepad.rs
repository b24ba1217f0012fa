//! Gamepads, as events. All of them work the same keys.

use gilrs::{Axis, Button, EventType, Gilrs};

use crate::{Event, Key};

const BUTTONS: [(Button, Key); 16] = [
    (Button::South, Key::PadSouth),
    (Button::East, Key::PadEast),
    (Button::West, Key::PadWest),
    (Button::North, Key::PadNorth),
    (Button::Start, Key::PadStart),
    (Button::Select, Key::PadSelect),
    (Button::DPadLeft, Key::PadLeft),
    (Button::DPadRight, Key::PadRight),
    (Button::DPadUp, Key::PadUp),
    (Button::DPadDown, Key::PadDown),
    (Button::LeftTrigger, Key::PadL1),
    (Button::LeftTrigger2, Key::PadL2),
    (Button::LeftThumb, Key::PadL3),
    (Button::RightTrigger, Key::PadR1),
    (Button::RightTrigger2, Key::PadR2),
    (Button::RightThumb, Key::PadR3),
];

/// With the keys of its negative and its positive half.
const AXES: [(Axis, [Key; 2]); 4] = [
    (Axis::LeftStickX, [Key::StickLeft, Key::StickRight]),
    (Axis::LeftStickY, [Key::StickDown, Key::StickUp]),
    (Axis::RightStickX, [Key::AimLeft, Key::AimRight]),
    (Axis::RightStickY, [Key::AimDown, Key::AimUp]),
];

/// Hands over what has happened since the last time.
pub fn read(gamepads: &mut Gilrs, mut hear: impl FnMut(Event)) {
    while let Some(event) = gamepads.next_event() {
        match event.event {
            EventType::ButtonChanged(button, value, _) => push(button, value, &mut hear),
            EventType::AxisChanged(axis, value, _) => lean(axis, value, &mut hear),
            EventType::Disconnected => {
                BUTTONS.iter().for_each(|&(button, _)| push(button, 0.0, &mut hear));
                AXES.iter().for_each(|&(axis, _)| lean(axis, 0.0, &mut hear));
            }
            _ => {}
        }
    }
}

fn push(button: Button, value: f32, hear: &mut impl FnMut(Event)) {
    if let Some(&(_, key)) = BUTTONS.iter().find(|(known, _)| *known == button) {
        hear(Event::Push(key, value.clamp(0.0, 1.0)));
    }
}

fn lean(axis: Axis, value: f32, hear: &mut impl FnMut(Event)) {
    if let Some(&(_, [less, more])) = AXES.iter().find(|(known, _)| *known == axis) {
        hear(Event::Push(less, (-value).clamp(0.0, 1.0)));
        hear(Event::Push(more, value.clamp(0.0, 1.0)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_is_two_keys_and_a_button_is_one() {
        let mut heard = Vec::new();
        lean(Axis::LeftStickY, -0.25, &mut |event| heard.push(event));
        push(Button::RightTrigger2, 0.75, &mut |event| heard.push(event));
        push(Button::Mode, 1.0, &mut |event| heard.push(event));
        let expected = [(Key::StickDown, 0.25), (Key::StickUp, 0.0), (Key::PadR2, 0.75)];
        assert_eq!(heard, expected.map(|(key, value)| Event::Push(key, value)));
    }
}
