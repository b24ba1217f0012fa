//! A fox gathers the stars that have fallen on some islands in the sky, and takes them to the lighthouse.

mod buildings;
mod camera;
mod fox;
mod islands;
mod plants;
mod route;
mod world;

use cerium::prelude::*;

use self::camera::Leash;
use self::fox::Fox;
use self::route::{Pilot, START};
use self::world::World;
use crate::Demo;

pub const DEMO: Demo = Demo {
    name: "walker",
    about: "A fox runs and jumps over islands in the sky, and gathers stars",
    controls: "Arrows or WASD: run.  Space: jump.  Drag, Q or E: look round.",
    play,
};

const GOLD: Vec4 = hex(0xffd84a);
const NIGHT: Vec4 = hex(0x1b2a55);

/// Seconds of fireworks before the pilot ends the game.
const PILOT_ADMIRES: f32 = 7.0;

fn play(game: &mut Game) -> Result<()> {
    let mut world = World::new(&mut game.scene)?;
    let mut fox = Fox::new(&mut game.scene)?;
    while game.is_on() {
        let seconds = gather(game, &mut world, &mut fox)?;
        celebrate(game, &mut world, &mut fox, seconds)?;
    }
    Ok(())
}

/// The game itself. Returns how long it took.
fn gather(game: &mut Game, world: &mut World, fox: &mut Fox) -> Result<f32> {
    game.input.bind("jump", [Key::Space, Key::PadSouth]);
    world.start(&mut game.scene)?;
    fox.start(&mut game.scene, islands::ground(START))?;
    let (mut leash, mut pilot, mut seconds) = (Leash::behind(fox.feet), Pilot::default(), 0.0);
    game.run(|game| {
        seconds += game.dt;
        world.turn(game)?;
        fox.run(game, leash.ahead(), world.dust)?;
        world.collect(&mut game.scene, fox.node())?;
        leash.follow(game, fox.feet)?;
        if game.pilot.is_on() {
            pilot.fly(game, fox, leash.ahead());
        }

        let left = world.stars_left();
        if left == 0 && fox.feet.distance(world.lighthouse) < 5.0 && fox.is_on_ground() {
            game.leave();
        }
        show_count(game, route::stars().count(), left);
        let low = game.canvas.size().y - 90.0;
        match left {
            0 => announce(game, "To the lighthouse!", low, 26.0, 1.0),
            _ => {
                announce(game, "Bring the fallen stars to the lighthouse", low, 26.0, ramp(3.5, 3.0, seconds))
            }
        }
        game.show_controls(&[("←↑↓→", "run"), ("Space", "jump"), ("Q E", "look round")]);
        Ok(())
    })?;
    Ok(seconds)
}

fn celebrate(game: &mut Game, world: &mut World, fox: &mut Fox, seconds: f32) -> Result<()> {
    let (start, from) = (game.time, game.view);
    let out = (fox.feet - world.lighthouse).with_y(0.0).normalize_or(Vec3::Z);
    let verdict = format!("Every star is home, in {seconds:.1} seconds");
    game.input.bind("again", [Key::Enter, Key::PadStart]);
    world.light_up(&mut game.scene)?;
    game.run(|game| {
        let age = game.time - start;
        world.turn(game)?;
        world.fireworks(game)?;
        let round = Quat::from_rotation_y(0.45 * libm::sinf(0.35 * age)) * out;
        let view = View {
            fov_y: 1.0,
            ..View::new(fox.feet + round * 9.5 + Vec3::Y * 1.3, fox.feet + Vec3::Y * 3.5)
        };
        game.view = Some(from.unwrap_or(view).towards(view, ramp(0.0, 1.5, age)));
        fox.cheer(game, round)?;

        announce(game, &verdict, 44.0, 34.0, ramp(0.5, 1.5, age));
        game.show_controls(&[("Enter", "play again"), ("Esc", "quit")]);
        if game.input.pressed("again") {
            game.leave();
        } else if game.pilot.is_on() && age > PILOT_ADMIRES {
            game.quit();
        }
        Ok(())
    })
}

/// A row of stars, lit for those that are gathered.
fn show_count(game: &mut Game, all: usize, left: usize) {
    let plate = Pen { round: 18.0, ..Pen::new(NIGHT.with_w(0.7)) };
    game.canvas.rect(vec2(14.0, 16.0), vec2(18.0 + 34.0 * all as f32, 46.0), plate);
    for index in 0..all {
        let centre = vec2(40.0 + 34.0 * index as f32, 40.0);
        let colour = if index + left < all { GOLD } else { hex(0x6a7cb0) };
        let corner = |corner: usize| centre + buildings::star_corner(corner) * vec2(15.0, -15.0);
        for tip in [0, 2, 4, 6, 8] {
            game.canvas.triangle([corner(tip + 7), corner(tip), corner(tip + 3)], colour);
        }
    }
}

fn announce(game: &mut Game, text: &str, y: f32, size: f32, alpha: f32) {
    let style = TextStyle { size, colour: WHITE.with_w(alpha), align: Align::Centre, ..TextStyle::default() };
    let (centre, plate) =
        (vec2(game.canvas.size().x / 2.0, y), game.canvas.measure(text, &style) + vec2(44.0, 14.0));
    game.canvas.rect(centre - plate / 2.0, plate, Pen { round: 18.0, ..Pen::new(NIGHT.with_w(0.7 * alpha)) });
    game.canvas.text_with(text, centre, &style);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pilot_brings_every_star_home() -> Result<()> {
        // A frame a second is enough, since the steps do not depend on the frames.
        let brief = Options { size: [32, 18], frame_rate: 1, frames: Some(60), ..Options::default() };
        let mut game = DEMO.game(Options { headless: true, pilot: true, ..brief })?;
        let (mut world, mut fox) = (World::new(&mut game.scene)?, Fox::new(&mut game.scene)?);
        game.scene.set_shadows(None);
        let seconds = gather(&mut game, &mut world, &mut fox)?;
        assert!(game.is_on() && world.stars_left() == 0, "after {seconds} s the fox is at {}", fox.feet);
        Ok(())
    }
}
