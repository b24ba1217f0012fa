//! Ten thousand fish over a reef. Each is an actor: it schools with its neighbours, and flees the pointer.

mod bodies;
mod fish;
mod reef;
mod water;

use cerium::prelude::*;

use self::fish::{Fish, Habit, Shark, Today};
use crate::Demo;

pub const DEMO: Demo = Demo {
    name: "aquarium",
    about: "Ten thousand fish school over a reef, and flee the pointer",
    controls: "Pointer: scare the fish.  Hold the left button: lure them.  Arrows: look around.",
    play,
};

/// What the camera circles.
const MIDDLE: Vec3 = vec3(0.0, 5.6, 0.0);

fn play(game: &mut Game) -> Result<()> {
    let heads = reef::build(&mut game.scene)?;
    let water = water::fill(&mut game.scene)?;
    let shark = stock(game, &heads)?;
    let (mut turn, mut distance, mut has_pointed) = (0.0, 21.0, false);

    game.run(|game| {
        if game.pilot.is_on() {
            let sweep = vec2(0.6 * sine(0.45 * game.time - 1.85), 0.25 * sine(0.9 * game.time + 1.2) - 0.22);
            game.pilot.point(game.middle() * (1.0 + sweep));
        }
        turn = (turn + game.input.arrows().x * 0.5 * game.dt).clamp(-0.6, 0.6);
        distance = (distance - game.input.arrows().y * 8.0 * game.dt - game.input.wheel()).clamp(9.0, 24.0);
        let around = Quat::from_rotation_y(turn + 0.1 * sine(0.13 * game.time));
        game.view =
            Some(View { fov_y: 0.8, ..View::new(MIDDLE + around * vec3(0.0, -0.8, distance), MIDDLE) });

        has_pointed |= game.input.motion() != Vec2::ZERO;
        let (pointer, is_lure) = (game.pointer_ray()?, game.input.held(Key::MouseLeft));
        let shark = game.scene.transform(shark)?.position;
        game.scene.set_fact(Today {
            time: game.time,
            pointer: has_pointed.then_some(pointer),
            is_lure,
            shark,
        })?;
        water.bubble(game)?;

        if has_pointed {
            let (at, colour) =
                (game.canvas.locate(game.input.pointer()), if is_lure { YELLOW } else { WHITE });
            game.canvas.circle(at, 12.0, Pen { outline: 2.0, ..Pen::new(colour.with_w(0.6)) });
        }
        game.show_controls(&[("Pointer", "scare"), ("Click", "lure"), ("←↑→↓", "look")]);
        Ok(())
    })
}

/// Puts every fish where its habit would have it, so that the schools are there from the first frame.
/// Returns the shark.
fn stock(game: &mut Game, heads: &[Vec3]) -> Result<NodeId> {
    let (scene, random) = (&mut game.scene, &mut game.random);
    let bodies = bodies::make(scene)?;
    scene.define(Kind::new().on_move(fish::school).seen_within(fish::SIGHT))?;
    scene.define(Kind::new().showing(bodies.shark).on_move(fish::prowl))?;

    let mut add = |count: usize, shape: Shape, length: f32, habit: &dyn Fn(&mut Random) -> Habit| {
        (0..count).try_for_each(|_| {
            let (habit, length) = (habit(random), length * random.range(0.8..1.2));
            let (at, velocity) = habit.start(random);
            scene
                .spawn_with(
                    Spawn::new(Fish::new(habit, velocity, random))
                        .at(at)
                        .moving(velocity)
                        .scaled(length)
                        .showing(shape),
                )
                .map(drop)
        })
    };
    let hover = |reach: f32| {
        move |random: &mut Random| {
            let offset =
                random.direction() * random.range(0.05..1.0).sqrt() * vec3(reach, 0.45 * reach, reach);
            Habit::Hover {
                home: random.pick(heads) + offset + Vec3::Y * 0.4 * reach,
                lag: random.range(0.0..2.5),
            }
        }
    };
    add(6300, bodies.sardine, 0.33, &|random| Habit::Mill {
        radius: random.range(0.2..1.0).sqrt(),
        height: 0.5 * (random.range(-1.0..1.0) + random.range(-1.0..1.0)),
    })?;
    add(2200, bodies.fusilier, 0.34, &|random| Habit::Stream {
        lag: random.range(0.0..14.0) + random.range(0.0..14.0),
        offset: random.direction() * random.range(0.0..1.0).sqrt() * vec3(1.3, 0.8, 1.3),
    })?;
    add(1452, bodies.anthias, 0.24, &hover(2.3))?;
    for shape in bodies.grazers {
        add(12, shape, 0.66, &|random| Habit::Graze {
            centre: vec3(random.range(-11.0..11.0), random.range(1.8..4.6), random.range(5.0..11.5)),
            turn: random.pick(&[-1.0, 1.0]) * random.range(0.2..0.3),
            phase: random.range(0.0..6.3),
        })?;
    }
    Ok(scene.spawn_with(Spawn::new(Shark).scaled(4.2))?)
}

/// glam's sine is the same on every machine, where `f32::sin` is not.
fn sine(angle: f32) -> f32 {
    Vec2::from_angle(angle).y
}
