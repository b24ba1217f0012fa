//! What a step hears.

use std::time::Duration;

use cerium::Event;
use cerium::prelude::*;

use crate::{each_step, small};

fn letters(game: &Game, control: impl cerium::Control) -> String {
    let input = &game.input;
    let states = [(input.pressed(control), 'p'), (input.held(control), 'h'), (input.released(control), 'r')];
    states.into_iter().filter_map(|(is, letter)| is.then_some(letter)).collect()
}

#[test]
fn a_key_is_pressed_once_held_meanwhile_and_released_once() {
    let found = each_step("1 press A; 2 press A; 3 release A; 4 tap A; 6 end", |game| letters(game, Key::A));
    assert_eq!(found, ["", "ph", "h", "r", "phr", ""]);
}

#[test]
fn no_press_is_lost_or_doubled_however_frames_and_steps_fall() -> Result<()> {
    let mut random = Random::new(7);
    for step_rate in [7, 60, 240] {
        let (mut game, mut sent, mut heard) = (Game::with("", Options { step_rate, ..small() })?, 0, 0);
        for frame in 0..400 {
            for _ in 0..if frame < 30 { random.below(3) } else { 0 } {
                game.send(Event::Press(Key::Space));
                game.send(Event::Release(Key::Space));
                sent += 1;
            }
            game.advance(Duration::from_secs_f32(random.range(0.0..0.06)), |game| {
                heard += u32::from(game.input.pressed(Key::Space));
                Ok(())
            })?;
        }
        assert!(sent > 20 && heard == sent, "{heard} of {sent} at {step_rate}");
    }
    Ok(())
}

#[test]
fn an_action_joins_keys_buttons_and_sticks() {
    let script = "0 push StickUp 0.25; 1 push StickUp 0.75; 2 push StickUp 0; 3 tap MouseLeft; 4 end";
    let found = each_step(script, |game| {
        game.input.bind("go", [Key::W, Key::MouseLeft, Key::StickUp]);
        format!("{} {}", game.input.axis(Key::S, "go"), letters(game, "go"))
    });
    assert_eq!(found, ["0.25 ", "0.75 ph", "0 r", "1 phr"]);
    let found = each_step("0 press Left; 1 press W; 2 press PadRight", |game| game.input.arrows());
    assert_eq!(found, [Vec2::NEG_X, vec2(-1.0, 1.0).normalize(), Vec2::Y]);
}

#[test]
fn a_mistyped_action_is_an_error_that_prints_as_its_message() -> Result<()> {
    let mut game = Game::with("", small())?;
    game.input.bind("jump", [Key::Space]);
    let outcome = game.run(|game| {
        game.paused = game.input.held("jmup");
        Ok(())
    });
    assert_eq!(
        format!("{:?}", outcome.unwrap_err()),
        r#"no action is named "jmup"; `input.bind` has named ["jump"]"#
    );
    Ok(())
}

#[test]
fn a_click_keeps_its_place_and_only_a_held_button_drags() {
    let script = "1 point 5 5; 2 point 6 5; 2 press MouseLeft; 2 point 9 9; 4 look 1 2; 4 wheel 1; 4 wheel 2";
    let found = each_step(script, |Game { input, .. }| {
        format!("{} {} {} {}", input.pointer(), input.motion(), input.drag(), input.wheel())
    });
    let expected = [
        "[16, 12] [0, 0] [0, 0] 0",
        "[5, 5] [0, 0] [0, 0] 0",
        "[6, 5] [1, 0] [0, 0] 0",
        "[9, 9] [3, 4] [3, 4] 0",
        "[9, 9] [1, 2] [1, 2] 3",
    ];
    assert_eq!(found, expected);
}

#[test]
fn typing_and_backspace_edit_a_line_in_their_order() {
    let mut line = String::new();
    let script =
        "0 type 日本x; 0 tap Backspace; 0 type \" a\"; 1 press Backspace; 1 press Backspace; 1 type 語";
    let found = each_step(script, |game| {
        game.input.edit(&mut line);
        line.clone()
    });
    assert_eq!(found, ["日本 a", "日本語"]);
}

#[test]
fn a_pilot_is_heard_in_the_next_step_and_only_while_it_is_on() -> Result<()> {
    for (pilot, expected) in [(true, [false, true]), (false, [false, false])] {
        let mut heard = Vec::new();
        Game::with("", Options { pilot, frames: Some(2), ..small() })?.run(|game| {
            game.pilot.tap(Key::Enter);
            heard.push(game.input.pressed(Key::Enter));
            Ok(())
        })?;
        assert_eq!(heard, expected);
    }
    Ok(())
}
