//! Perihelion, a whole game: three waves and a boss, through thousands of bullets.
//!
//! Everything that flies is an actor, whose behaviours run on the SPEs: the `ship`, the `enemies`, the `boss` and
//! their `bullets`. They tell the `rules` what happened, and those keep the score and set off the `effects`.

mod art;
mod backdrop;
mod boss;
mod bullets;
mod effects;
mod enemies;
mod hud;
mod pilot;
mod rules;
mod scenery;
mod ship;
mod sounds;
mod waves;

use cerium::prelude::*;

use self::art::Art;
use self::effects::Effects;
use self::rules::{Ending, Round};
use crate::Demo;

pub const DEMO: Demo = Demo {
    name: "shooter",
    about: "a whole game: three waves and a boss, through thousands of bullets",
    controls: "Arrows or WASD: fly.  Space or Z: fire.  Shift: fly slowly.  X: nova.  P: pause.",
    play,
};

const CONTROLS: &[(&str, &str)] =
    &[("←↑↓→", "fly"), ("Space", "fire"), ("Shift", "fly slowly"), ("X", "nova"), ("P", "pause")];

/// Play is in the plane z = 0, this far from the origin each way. The ship flies towards +X.
const ARENA: Vec2 = vec2(16.0, 9.0);

/// The layers of colliders.
mod layer {
    pub const SHIP: u32 = 1;
    pub const SHOT: u32 = 2;
    pub const ENEMY: u32 = 4;
    pub const BULLET: u32 = 8;
    pub const NOVA: u32 = 16;
}

fn play(game: &mut Game) -> Result<()> {
    let effects = &mut set_up(game)?;
    let mut best = 0;
    while game.is_on() {
        title(game, effects, best)?;
        let mut round = Round::new(&mut game.scene, best)?;
        if let Some(ending) = fight(game, effects, &mut round)? {
            results(game, effects, &mut round, ending)?;
        }
        best = best.max(round.score);
    }
    Ok(())
}

fn set_up(game: &mut Game) -> Result<Effects> {
    game.input.bind("fire", [Key::Space, Key::Z, Key::PadSouth]);
    game.input.bind("slow", [Key::LeftShift, Key::RightShift, Key::PadWest]);
    game.input.bind("nova", [Key::X, Key::PadEast]);
    game.input.bind("pause", [Key::P, Key::PadStart]);
    game.input.bind("start", [Key::Enter, Key::Space, Key::PadSouth, Key::PadStart]);

    let scene = &mut game.scene;
    let art = Art::new(scene)?;
    scene.set_fact(art)?;
    scenery::build(scene)?;
    ship::define(scene, &art)?;
    bullets::define(scene, &art)?;
    enemies::define(scene)?;
    boss::define(scene, &art)?;
    Effects::new(game, art)
}

fn title(game: &mut Game, effects: &mut Effects, best: u32) -> Result<()> {
    rules::clear_arena(&mut game.scene)?;
    let hero = ship::show_off(&mut game.scene, &effects.art)?;
    let start = game.time;
    game.run(|game| {
        let age = game.time - start;
        if game.pilot.is_on() && age > 2.0 {
            game.pilot.tap(Key::Enter);
        }
        effects.step(game)?;
        effects.exhaust(&mut game.scene, hero)?;
        hud::title(&mut game.canvas, age, best);
        game.show_controls(CONTROLS);
        if game.input.pressed("start") {
            game.leave();
        }
        Ok(())
    })
}

/// It has no ending if the player quits.
fn fight(game: &mut Game, effects: &mut Effects, round: &mut Round) -> Result<Option<Ending>> {
    game.run(|game| {
        game.paused ^= game.input.pressed("pause");
        if !game.paused {
            pilot::fly(game, round.ship)?;
            round.step(game, effects)?;
        }
        hud::status(&mut game.canvas, round, game.paused);
        if game.paused || round.time < 6.0 {
            game.show_controls(CONTROLS);
        }
        if round.ending.is_some() {
            game.leave();
        }
        Ok(())
    })?;
    Ok(round.ending)
}

/// The arena lives on behind them.
fn results(game: &mut Game, effects: &mut Effects, round: &mut Round, ending: Ending) -> Result<()> {
    let start = game.time;
    game.run(|game| {
        let age = game.time - start;
        pilot::let_go(game);
        if game.pilot.is_on() && age > 5.0 {
            game.pilot.tap(Key::Enter);
        }
        round.step(game, effects)?;
        hud::results(&mut game.canvas, round, ending, age);
        // A player who is still hammering the fire key should get to read them.
        if age > 2.0 && game.input.pressed("start") {
            game.leave();
        }
        Ok(())
    })
}

/// A step of length one at `angle` from +X, in the plane of play.
fn heading(angle: f32) -> Vec3 {
    Vec2::from_angle(angle).extend(0.0)
}

/// Whether a place is more than `margin` outside the arena.
fn is_outside(place: Vec3, margin: f32) -> bool {
    place.truncate().abs().cmpgt(ARENA + margin).any()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays one round without drawing much, and returns it with the most bullets that flew at once.
    fn one_round(pilot: bool) -> (Round, usize) {
        let mut game =
            DEMO.game(Options { size: [16, 9], headless: true, pilot, ..Options::default() }).unwrap();
        let effects = &mut set_up(&mut game).unwrap();
        let (mut round, mut bullets) = (Round::new(&mut game.scene, 0).unwrap(), 0);
        while round.ending.is_none() {
            assert!(round.time < 300.0, "the round has no end");
            // Several steps to a frame, since drawing takes longest.
            let step = |game: &mut Game| {
                bullets = bullets.max(game.scene.count::<bullets::Bullet>());
                pilot::fly(game, round.ship)?;
                round.step(game, effects)
            };
            game.advance(std::time::Duration::from_millis(100), step).unwrap();
        }
        rules::clear_arena(&mut game.scene).unwrap();
        assert!(game.scene.node_count() < 100, "a round leaves only the scenery");
        (round, bullets)
    }

    #[test]
    fn the_pilot_wins_through_thousands_of_bullets() {
        let (round, bullets) = one_round(true);
        assert_eq!(round.ending, Some(Ending::Victory));
        assert!(bullets > 2000 && round.score > 100_000, "{bullets} bullets, {} points", round.score);
    }

    #[test]
    fn a_player_who_does_nothing_loses() {
        let (round, _) = one_round(false);
        assert_eq!((round.ending, round.ships), (Some(Ending::GameOver), 0));
    }
}
