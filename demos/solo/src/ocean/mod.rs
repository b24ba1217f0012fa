//! A boat on a sea, and a ring of buoys to sail it round.

mod art;
mod boat;
mod sea;

use std::f32::consts::TAU;

use cerium::prelude::*;

use self::boat::Boat;
use self::sea::Sea;
use crate::Demo;

pub const DEMO: Demo = Demo {
    name: "ocean",
    about: "A sea of shaders, with spray, a mirrored sky and a boat to steer",
    controls: "Left, right: steer.  Up, down: faster, slower.  Space: more wind.",
    play,
};

const BUOYS: usize = 8;
/// The island stands at the origin, and the buoys lie this far round it.
const COURSE: f32 = 70.0;
/// How high the waves are in each wind.
const WINDS: [(&str, f32); 3] = [("fresh breeze", 1.0), ("strong wind", 1.7), ("calm", 0.35)];

fn play(game: &mut Game) -> Result<()> {
    art::add_evening(&mut game.scene)?;
    game.scene.spawn_mesh(&art::islands(), WHITE)?;
    let mut sea = Sea::new(&mut game.scene)?;
    let mut boat = Boat::new(&mut game.scene, vec2(COURSE - 18.0, 88.0))?;
    let buoy = game.scene.add_shape(&art::buoy(), Material { reflect: 0.08, ..Material::default() })?;
    let buoys: Vec<NodeId> =
        (0..BUOYS).map(|_| game.scene.spawn(Node::showing(buoy))).collect::<Result<_, _>>()?;
    let (mut passed, mut wind) = (0, 0);

    game.run(|game| {
        let next = mooring(passed);
        if game.pilot.is_on() {
            let bearing = boat.heading().angle_to(next - boat.place());
            game.pilot.hold(Key::Left, bearing < -0.25);
            game.pilot.hold(Key::Right, bearing > 0.25);
            game.pilot.hold(Key::Up, true);
        }
        wind = (wind + usize::from(game.input.pressed(Key::Space))) % WINDS.len();
        passed += usize::from(boat.place().distance(next) < 10.0);

        sea.blow(WINDS[wind].1, game.time, game.dt);
        boat.sail(game, &sea)?;
        sea.follow(&mut game.scene, &boat)?;
        for (index, &buoy) in buoys.iter().enumerate() {
            *game.scene.transform_mut(buoy)? = sea.afloat(mooring(index), 1.0);
        }
        let (here, ahead) = (boat.place(), boat.heading());
        let astern = -13.0 * ahead + 6.0 * ahead.perp();
        game.follow(vec3(here.x, 2.9, here.y), vec3(astern.x, 1.2 + sea.swell, astern.y));
        show_log(game, &boat, passed, WINDS[wind].0)
    })
}

/// Where a buoy lies. They count on round the course.
fn mooring(buoy: usize) -> Vec2 {
    Vec2::from_angle(-TAU * (buoy % BUOYS) as f32 / BUOYS as f32) * COURSE
}

fn show_log(game: &mut Game, boat: &Boat, passed: usize, wind: &str) -> Result<()> {
    let next = mooring(passed);
    if let Some(pixel) = game.on_screen(vec3(next.x, 5.0, next.y))? {
        let tip = game.canvas.locate(pixel);
        game.canvas.triangle([tip, tip + vec2(-9.0, -16.0), tip + vec2(9.0, -16.0)], WHITE.with_w(0.9));
    }
    let (lap, buoy) = (passed / BUOYS + 1, passed % BUOYS + 1);
    game.canvas.text(format_args!("{:.0} knots", boat.speed * 1.94), vec2(28.0, 22.0), 36.0, WHITE);
    game.canvas.text(
        format_args!("lap {lap}, buoy {buoy} of {BUOYS}, {wind}"),
        vec2(28.0, 66.0),
        18.0,
        WHITE,
    );
    game.show_controls(&[("←→", "steer"), ("↑↓", "speed"), ("Space", "wind")]);
    Ok(())
}
