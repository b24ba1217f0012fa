//! The fox of the `walker` demo, in the world of `cerium-server`, among the players of its page.

mod figures;
mod land;

use std::process::ExitCode;

use cerium::prelude::*;
use cerium_net::world::{Client, Hello, Motion};
use clap::Parser;

use crate::figures::Figures;

/// Ten a second.
const STEPS_BETWEEN_MOVES: u64 = 6;

/// Walk the same hills as the players in the browser. Start cerium-server first.
#[derive(Parser)]
#[command(name = "hills", version)]
struct Arguments {
    /// The HTTP address of a server; repeat it for others to fall back on.
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    server: Vec<String>,
    /// What the others see above you.
    #[arg(long, default_value = "Fox")]
    name: String,
    /// A secret that gets you your place back [default: a new one].
    #[arg(long)]
    device: Option<String>,
}

fn main() -> ExitCode {
    play(Arguments::parse())
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn play(
    Arguments { server, name, device }: Arguments,
) -> std::result::Result<(), Box<dyn std::error::Error>> {
    let client = Client::connect(&server, Hello { name, avatar: "fox".into(), device, ..Hello::default() })?;
    let welcome = client.welcome();
    let (ground, rules) = (&welcome.ground, welcome.rules);

    let mut game = Game::new("Cerium Hills")?;
    game.input.bind("jump", [Key::Space, Key::PadSouth]);
    game.input.bind("run", [Key::LeftShift, Key::PadWest]);
    land::build(&mut game.scene, ground)?;
    let mut figures = Figures::new(&mut game.scene)?;
    let mut me = figures.add(&mut game.scene)?;
    let mut body = Character::new(me.node, 0.3, 1.5);
    // In the page, players climb any slope.
    (body.gravity, body.slope) = (rules.gravity, 1.2);
    let (mut heading, mut velocity, mut facing) = (0.0, Vec3::ZERO, Vec3::NEG_Z);

    Ok(game.run(|game| {
        if let Some(place) = client.correction() {
            game.scene.teleport(me.node, Vec3::from_array(place.into()) + Vec3::Y * 0.2)?;
            (velocity, body.rise) = (Vec3::ZERO, 0.0);
        }
        let trouble = client.trouble();
        let arrows = if game.pilot.is_on() { vec2(0.6, 0.8) } else { game.input.arrows() };
        heading += (2.2 * game.input.axis(Key::E, Key::Q) - 0.9 * arrows.x) * game.dt;
        let ahead = Quat::from_rotation_y(heading) * Vec3::NEG_Z;
        // The server would not know of a walk without it, and would take the player back.
        let wish =
            if trouble.is_some() { Vec3::ZERO } else { ahead * arrows.y + ahead.cross(Vec3::Y) * arrows.x };
        let (is_idling, runs) = (wish == Vec3::ZERO, game.input.held("run"));
        let speed = if runs { rules.run } else { rules.walk };
        velocity = velocity.move_towards(wish.clamp_length_max(1.0) * speed, 40.0 * game.dt);
        facing = wish.normalize_or(facing);
        if game.input.pressed("jump") && body.is_on_ground() {
            body.rise = rules.jump;
        }
        body.walk(&mut game.scene, velocity, game.dt)?;
        let feet = &mut game.scene.transform_mut(me.node)?.position;
        [feet.x, feet.z] =
            [feet.x, feet.z].map(|along| along.clamp(1.0 - ground.reach(), ground.reach() - 1.0));
        let feet = *feet;

        let [position, velocity, direction] =
            [feet, velocity.with_y(body.rise), facing].map(|v| v.to_array().into());
        let (is_grounded, is_running) = (body.is_on_ground(), runs && !is_idling);
        let (is_jumping, is_on_slope) = (body.rise > 0.0, is_grounded && land::slope(ground, feet) > 0.35);
        let motion = Motion {
            position,
            velocity,
            direction,
            is_grounded,
            is_idling,
            is_jumping,
            is_on_slope,
            is_running,
            time: None,
        };
        if game.step().is_multiple_of(STEPS_BETWEEN_MOVES) {
            client.report(motion);
        }
        me.show(game, &motion)?;

        let eye = feet - ahead * 7.0;
        let lift = (ground.height(eye.x, eye.z) - feet.y).max(2.0);
        game.follow(feet + Vec3::Y * 1.4, Vec3::Y * lift - ahead * 7.0);
        figures.show_others(game, &client.others(), &welcome)?;
        game.canvas.text(trouble.unwrap_or_default(), vec2(24.0, 20.0), 26.0, WHITE);
        game.show_controls(&[("←↑↓→", "walk"), ("Shift", "run"), ("Space", "jump"), ("Q E", "look round")]);
        Ok(())
    })?)
}
