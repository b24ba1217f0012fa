//! Games, run without a window.

mod canvas;
mod examples;
mod input;
mod looping;
mod replay;
mod sound;

use cerium::prelude::*;

fn small() -> Options {
    Options { size: [32, 24], headless: true, ..Options::default() }
}

fn script(lines: &str) -> Result<Replay> {
    Replay::parse("script", &format!("cerium replay 1\n{}", lines.replace(';', "\n")))
}

/// What `look` finds in each step of a script, whose lines end in semicolons.
fn each_step<T>(lines: &str, mut look: impl FnMut(&mut Game) -> T) -> Vec<T> {
    let mut found = Vec::new();
    let mut game = Game::with("", Options { replay: Some(script(lines).unwrap()), ..small() }).unwrap();
    let played = game.run(|game| {
        found.push(look(game));
        Ok(())
    });
    played.map(|()| found).unwrap()
}
