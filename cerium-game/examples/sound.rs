//! Sounds made in code: a hum that loops, and a bell that rings where you click. Run it with `--features sound`.

use cerium::prelude::*;
use std::f32::consts::TAU;

fn main() -> Result<()> {
    let mut game = Game::new("Sound")?;
    // `Sound::load(asset("bell.ogg")?)?` would read a file.
    let bell = Sound::from_fn(1.0, |time| (TAU * 660.0 * time).sin() * (1.0 - time).powi(4) * 0.5)?;
    let hum = Sound::from_fn(1.0, |time| (TAU * 110.0 * time).sin() * 0.1)?;
    let humming = game.speaker.play_with(&hum, Playback { looped: true, ..Playback::default() });

    game.run(|game| {
        if game.input.pressed(Key::MouseLeft) {
            let place = game.input.pointer() / game.middle() - 1.0;
            let playback = Playback { pan: place.x, pitch: 1.0 - place.y / 2.0, ..Playback::default() };
            game.speaker.play_with(&bell, playback);
            println!("{bell:?} with {playback:?}");
        }
        if game.input.pressed(Key::Space) {
            game.speaker.stop(humming);
        }
        game.show_controls(&[("Click", "ring"), ("Space", "stop the hum")]);
        Ok(())
    })
}
