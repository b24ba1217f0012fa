//! The solar system, lit by its sun. Sizes, distances and speeds are chosen to be seen, and are not to scale.

mod asteroids;
mod bodies;
mod gain;
mod glows;
mod rings;
mod shaders;
mod sky;
mod tour;

use cerium::prelude::*;

use self::bodies::System;
use self::gain::Gain;
use self::glows::Glows;
use self::tour::Tour;
use crate::Demo;

pub const DEMO: Demo = Demo {
    name: "universe",
    about: "A tour of the solar system; S switches scale, and shows the gain",
    controls: "Space, Backspace: the next or the previous stop.  Drag or arrows: orbit.  Wheel or + -: zoom.\n\
        S: scale on or off, and its gain.  1 to 5: the teaching views.  0: the picture.",
    play,
};

const CONTROLS: [(&str, &str); 5] = [
    ("Space", "travel on"),
    ("Drag", "orbit"),
    ("Wheel", "zoom"),
    ("S", "texture scale"),
    ("1-5", "how it is drawn"),
];

/// Seconds from one of the pilot's departures to the next.
const STAY: f32 = 5.0;

fn play(game: &mut Game) -> Result<()> {
    sky::add(&mut game.scene)?;
    let system = System::add(&mut game.scene)?;
    let glows = Glows::add(&mut game.scene, &system)?;
    let (mut tour, mut gain) = (Tour::default(), Gain::default());
    game.input.bind("next", [Key::Space, Key::Enter, Key::PadSouth]);
    game.input.bind("previous", [Key::Backspace, Key::PadEast]);

    game.run(|game| {
        game.pilot.hold(Key::Space, game.time % STAY > STAY - 1.0);
        let stops = isize::from(game.input.pressed("next")) - isize::from(game.input.pressed("previous"));
        if stops != 0 {
            tour.travel(game, stops);
            gain.forget();
        }
        system.turn(&mut game.scene, game.time)?;
        let view = tour.carry_view(game, &system)?;
        let overview = ramp(45.0, 90.0, view.eye.distance(view.target));
        glows.face(&mut game.scene, view.eye, overview)?;
        tour.caption(game);
        tour::label_planets(game, &system, overview)?;
        gain.show(game);
        game.show_controls(&CONTROLS);
        Ok(())
    })
}
