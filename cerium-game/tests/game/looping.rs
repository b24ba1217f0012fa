//! Steps, frames and states.

use std::time::Duration;

use cerium::prelude::*;

use crate::{each_step, small};

/// The last picture of a game in which the view slides one way and a cube another, at steady speeds.
fn slide(step_rate: u32, frames: u64) -> Result<Vec<u32>> {
    let mut game = Game::with("", Options { step_rate, frames: Some(frames), ..small() })?;
    let cube = game.scene.spawn_mesh(&Mesh::cube(1.0), Material::coloured(WHITE).unlit())?;
    game.run(|game| {
        let target = Vec3::X * game.time * 7.5;
        game.view = Some(View::new(target + Vec3::Z * 8.0, target));
        game.scene.transform_mut(cube)?.position.y = game.time * 7.5;
        Ok(())
    })?;
    assert_eq!(game.played().frames, frames);
    Ok(game.pixels()?.to_vec())
}

#[test]
fn a_frame_shows_its_own_time_whatever_the_step_rate() -> Result<()> {
    for frames in [1, 4, 9, 16] {
        let expected = slide(60, frames)?;
        assert!(expected != slide(60, frames + 3)?);
        for step_rate in [5, 25, 120] {
            assert!(slide(step_rate, frames)? == expected, "frame {frames} at {step_rate}");
        }
    }
    Ok(())
}

#[test]
fn states_share_the_time_and_none_runs_once_the_game_is_over() -> Result<()> {
    let (mut game, mut log) = (Game::with("", Options { frames: Some(5), ..small() })?, String::new());
    while game.is_on() {
        for state in ['a', 'b'] {
            game.run(|game| {
                log += &format!("{state}{} ", game.step());
                if game.step() % 2 == 1 {
                    game.leave();
                }
                Ok(())
            })?;
        }
    }
    assert_eq!((&*log, game.played().frames), ("a0 a1 b2 b3 a4 ", 5));
    Ok(())
}

#[test]
fn a_pause_holds_the_time_but_hears_keys() {
    let found = each_step("1 tap P; 3 tap P; 5 end", |game| {
        game.paused ^= game.input.pressed(Key::P);
        game.step()
    });
    assert_eq!(found, [0, 1, 1, 1, 2]);
}

#[test]
fn a_long_stall_costs_only_a_few_steps() -> Result<()> {
    let mut game = Game::with("", small())?;
    for _ in 0..3 {
        game.advance(Duration::from_secs(3600), |_| Ok(()))?;
    }
    assert_eq!(game.step(), 8);
    Ok(())
}

#[test]
fn senseless_rates_and_buffers_are_refused() {
    let error = Game::with("", Options { step_rate: 0, ..small() }).err().unwrap();
    assert_eq!(error.to_string(), "step_rate is 0, but must be from 1 to 1000");
    let error = Game::with("", small()).unwrap().copy_to(&mut [0; 5], [2, 3]).unwrap_err();
    assert_eq!(error.to_string(), "a buffer of 5 pixels is not 2x3");
}
