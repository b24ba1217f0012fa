//! Recording, and reading what was recorded or written by hand.

use std::fs;
use std::time::Duration;

use cerium::Event;
use cerium::prelude::*;

use crate::{script, small};

const VERSION_1: &str = include_str!("version-1.replay");

/// All that a step can hear.
fn heard(game: &mut Game) -> String {
    let (size, luck, input) = (game.size(), game.random.below(100), &game.input);
    let mouse = format!("{} {} {}", input.pointer(), input.motion(), input.wheel());
    let work = input.work().map_or(String::new(), |ms| ms.to_string());
    format!("{size:?} {luck} {} {mouse} {}{work}", input.arrows(), input.text())
}

#[test]
fn a_version_1_file_plays_and_records_as_it_always_did() -> Result<()> {
    let (folder, mut log) = (tempfile::tempdir()?, Vec::new());
    let (replay, file) = (Some(Replay::parse("", VERSION_1)?), folder.path().join("again"));
    Game::with("Every event", Options { replay, record: Some(file.clone()), ..small() })?.run(|game| {
        log.push(heard(game));
        Ok(())
    })?;
    let expected = [
        "[40, 30] 7 [0, 0] [3.5, 4] [0, 0] 0 ",
        "[40, 30] 64 [-1, 0] [3.5, 4] [0, 0] 0 ",
        "[40, 30] 19 [-0.97014254, 0.24253564] [3.5, 4] [0, 0] 0 é \"",
        "[40, 30] 45 [0, 0.25] [3.5, 4] [-1, 0.1] 0 ",
        "[40, 30] 80 [0, 0.25] [3.5, 4] [0, 0] -2 ",
        "[20, 10] 80 [0, 0.25] [3.5, 4] [0, 0] 0 ",
        "[20, 10] 61 [0, 0.25] [3.5, 4] [0, 0] 0 4.5",
    ];
    assert_eq!(log, expected);
    assert!(fs::read_to_string(file)?.lines().eq(VERSION_1.lines()));
    Ok(())
}

#[test]
fn uneven_play_is_replayed_to_the_same_steps_and_pixels() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let start = |options| -> Result<_> {
        let mut game = Game::with("Walk", options)?;
        let cube = game.scene.spawn_mesh(&Mesh::cube(1.0), RED)?;
        Ok((game, cube, Vec::new()))
    };
    let update = |game: &mut Game, cube, log: &mut Vec<String>| {
        log.push(heard(game));
        game.scene.transform_mut(cube)?.position += game.input.arrows().extend(0.0) * game.dt;
        game.pilot.hold(Key::Down, log.len() % 7 < 3);
        if log.len() == 60 {
            game.quit();
        }
        game.orbit()
    };
    for seed in 0..8 {
        let (mut random, file) = (Random::new(seed), folder.path().join("walk"));
        let options =
            Options { seed: Some(random.bits()), record: Some(file.clone()), pilot: true, ..small() };
        let (mut game, cube, mut log) = start(options)?;
        while game.is_on() {
            for _ in 0..random.below(6) {
                let key = random.pick(&[Key::Left, Key::StickUp, Key::MouseLeft, Key::Backspace]);
                let [x, y, z] = random.direction().to_array();
                let events = [
                    Event::Press(key),
                    Event::Release(key),
                    Event::Push(key, x),
                    Event::Point(vec2(x, 1.0 / y) * random.pick(&[9.0, 1e20, f32::NAN])),
                    Event::Look(vec2(x, y)),
                    Event::Wheel(z),
                    Event::Type(random.pick(&['"', ' ', '#', '\n', '\u{2028}', '\u{feff}', 'あ'])),
                    Event::Resize([20 + random.below(9) as u32, 20]),
                ];
                game.send(random.pick(&events));
            }
            game.advance(Duration::from_secs_f32(random.range(0.0..0.05)), |game| {
                update(game, cube, &mut log)
            })?;
        }
        game.save()?;
        let (mut again, cube, mut log_again) =
            start(Options { replay: Some(Replay::load(file)?), pilot: true, ..small() })?;
        again.run(|game| update(game, cube, &mut log_again))?;
        assert_eq!(log, log_again);
        assert!(game.pixels()? == again.pixels()?);
    }
    Ok(())
}

#[test]
fn a_game_that_fails_leaves_the_steps_that_led_there() -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    let outcome = Game::with("", Options { record: Some(file.path().into()), ..small() })?
        .run(|game| if game.step() == 4 { Err(std::io::Error::other("lost").into()) } else { Ok(()) });
    assert!(outcome.is_err());
    assert_eq!(Replay::load(&file)?.steps(), 5);
    Ok(())
}

#[test]
fn a_script_may_be_saved_in_any_usual_way() -> Result<()> {
    let (file, text) =
        (tempfile::NamedTempFile::new()?, "cerium replay 1\nseed 3\n1 tap Space\n2 type é\n9 end\n");
    let load = |bytes: &[u8]| fs::write(&file, bytes).map(|()| Replay::load(&file)).unwrap();
    let clean = load(text.as_bytes())?;
    let utf16 = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(load(&utf16)?, clean);
    for variant in [
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        text.replace('\n', "\r"),
        text.to_ascii_uppercase(),
        format!("\n# A note\n{}", text.replace(' ', " \t").replace('\n', " \n\n  ")),
        text.trim_end().into(),
    ] {
        assert_eq!(load(variant.as_bytes())?, clean, "{variant:?}");
    }
    assert!(load(b"cerium replay 1\n2 type \xe9").unwrap_err().to_string().contains("UTF-8"));
    Ok(())
}

#[test]
fn a_bad_replay_is_refused_with_its_line_and_the_cause() {
    for (lines, words) in [
        (
            "1 tap Spcae",
            "script: line 2: expected a key, such as A, Key1, Space, Left or MouseLeft, but found \"Spcae\"",
        ),
        ("5 tap A;4 tap A", "line 3: step 4 comes after step 5"),
        ("tap A", "a step's number"),
        ("1 jump", "press, release"),
        ("1 point 3", "two numbers"),
        ("1 look NaN 0", "two numbers"),
        ("1 push StickUp 2", "from 0 to 1"),
        ("size 0 9", "from 1 to 8192"),
        ("999999999999 end", "at most 268435456 steps"),
        ("0 end", "at least one step"),
        ("3 end;4 tap A", "nothing may follow"),
    ] {
        let message = script(lines).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    for (text, words) in
        [("", "not a replay"), ("<xml/>", "not a replay"), ("cerium replay 2", "of version 2")]
    {
        assert!(Replay::parse("a", text).unwrap_err().to_string().contains(words));
    }
    let error = Game::with("Pong", Options { replay: script("game Golf").ok(), ..small() }).err().unwrap();
    assert_eq!(error.to_string(), "script: it is a replay of \"Golf\", but this game is \"Pong\"");
}
