//! A whole game, whose states are functions: catch the gems, and keep clear of the rocks.

use cerium::prelude::*;

const FLOOR: f32 = -4.0;
const WALL: f32 = 6.0;

#[derive(Clone, Copy)]
struct Basket;

/// What falls. A catch is told to the game as one of these, too.
#[derive(Clone, Copy)]
enum Thing {
    Gem,
    Rock,
}

/// How hard the player steers, for the basket to read.
#[derive(Clone, Copy)]
struct Steering(f32);

fn slide(me: &mut Actor<Basket>) {
    me.position.x = (me.position.x + me.fact::<Steering>().0 * 10.0 * me.dt).clamp(-WALL, WALL);
}

fn fall(me: &mut Actor<Thing>) {
    me.velocity.y -= 4.0 * me.dt;
    me.rotation = Quat::from_rotation_y(3.0 * me.age);
    me.coast();
    if me.position.y < FLOOR - 3.0 {
        me.remove();
    }
}

fn land(me: &mut Actor<Thing>, other: Touch) {
    if other.is::<Basket>() {
        me.tell(me.data);
        me.remove();
    }
}

fn main() -> Result<()> {
    let game = &mut Game::new("Catch")?;
    game.view = Some(View::new(Vec3::Z * 13.0, Vec3::ZERO));
    game.settings.background = [20, 26, 48];
    game.input.bind("start", [Key::Space, Key::PadSouth]);

    let scene = &mut game.scene;
    let basket = scene.add_shape(&Mesh::torus(0.9, 0.25), ORANGE)?;
    let gem = scene.add_shape(&Spokes(4).sphere(0.5).flat(), CYAN)?;
    let rock = scene.add_shape(&Spokes(7).sphere(0.5).flat(), GREY)?;
    scene.define(
        Kind::new().showing(basket).colliding(Collider::cuboid(vec3(2.0, 0.4, 2.0))).on_move(slide),
    )?;
    scene.define(Kind::new().colliding(Collider::sphere(0.5)).on_move(fall).on_touch(land))?;

    while game.is_on() {
        banner(game, "Catch the gems")?;
        let score = play(game, gem, rock)?;
        banner(game, &format!("Game over: {score}"))?;
        game.scene.remove_all()?;
    }
    Ok(())
}

/// Shows some words until the player goes on.
fn banner(game: &mut Game, words: &str) -> Result<()> {
    game.run(|game| {
        let style = TextStyle { size: 96.0, align: Align::Centre, ..TextStyle::default() };
        game.canvas.text_with(words, game.canvas.size() / 2.0, &style);
        game.show_controls(&[("Space", "go on"), ("←→", "move")]);
        if game.input.pressed("start") {
            game.leave();
        }
        Ok(())
    })
}

/// Plays until the basket is hit by a rock, and returns the score.
fn play(game: &mut Game, gem: Shape, rock: Shape) -> Result<u32> {
    let mut score = 0;
    game.scene.set_fact(Steering(0.0))?;
    game.scene.spawn_actor(Basket, Vec3::Y * FLOOR, Vec3::ZERO)?;
    game.run(|game| {
        game.scene.set_fact(Steering(game.input.arrows().x))?;
        if game.random.chance((4.0 + score as f32 / 5.0) * game.dt) {
            let (thing, shape) =
                game.random.pick(&[(Thing::Gem, gem), (Thing::Gem, gem), (Thing::Rock, rock)]);
            let place = vec3(game.random.range(-WALL..WALL), 6.0, 0.0);
            game.scene.spawn_with(Spawn::new(thing).at(place).showing(shape))?;
        }
        while let Some(caught) = game.scene.receive() {
            match caught {
                Thing::Gem => score += 1,
                Thing::Rock => game.leave(),
            }
        }
        game.canvas.text(format_args!("{score}"), vec2(30.0, 20.0), 56.0, YELLOW);
        Ok(())
    })?;
    Ok(score)
}
