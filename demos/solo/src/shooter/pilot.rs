//! How the game plays itself: it tries every move in its head, and presses the keys of the safest.

use cerium::prelude::*;

use super::boss::Boss;
use super::bullets::{self, Bullet};
use super::enemies::Enemy;
use super::ship::{RADIUS, RANGE, SLOW_SPEED, SPEED};

/// The steps ahead at which it looks.
const LOOKS: [f32; 9] = [1.0, 2.0, 3.0, 5.0, 7.0, 10.0, 14.0, 19.0, 25.0];
/// It imagines each move to last this many steps.
const MOVE_STEPS: f32 = 10.0;
/// Nothing farther off can reach the ship in that time.
const SIGHT: f32 = 4.5;
/// If even the best move costs this much, it is time for a nova.
const HOPELESS: f32 = 400.0;

#[derive(Clone, Copy)]
struct Move {
    way: Vec2,
    slow: bool,
    /// Where it would have the ship at each look.
    places: [Vec2; LOOKS.len()],
    cost: f32,
}

pub fn fly(game: &mut Game, ship: NodeId) -> Result<()> {
    if !game.pilot.is_on() || !game.scene.contains(ship) {
        return Ok(());
    }
    let (scene, dt) = (&mut game.scene, game.dt);
    // Its keys arrive a step late, and until then the ship obeys those that are down.
    let speed = |slow| if slow { SLOW_SPEED } else { SPEED } * dt;
    let here =
        scene.transform(ship)?.position.truncate() + game.input.arrows() * speed(game.input.held("slow"));
    let goal = vec2(
        -9.0,
        nearest_height::<Enemy>(scene, here)?.or(nearest_height::<Boss>(scene, here)?).unwrap_or(0.0),
    );

    let mut moves: [Move; 18] = std::array::from_fn(|index| {
        let (way, slow) = (vec2((index % 3) as f32, (index / 3 % 3) as f32) - 1.0, index < 9);
        let stride = way.normalize_or_zero() * speed(slow);
        let places = LOOKS.map(|steps| (here + stride * steps.min(MOVE_STEPS)).clamp(-RANGE, RANGE));
        Move { way, slow, places, cost: ((places[3] - goal) * vec2(0.5, 1.0)).length() + 0.1 * way.length() }
    });
    fear::<Bullet>(scene, &mut moves, here, bullets::RADIUS, dt)?;
    fear::<Enemy>(scene, &mut moves, here, 1.0, dt)?;

    let best = moves.into_iter().reduce(|best, other| if other.cost < best.cost { other } else { best });
    let Move { way, slow, cost, .. } = best.expect("there are moves");
    hold(game, [way.x < 0.0, way.x > 0.0, way.y < 0.0, way.y > 0.0, slow, true, cost > HOPELESS]);
    Ok(())
}

pub fn let_go(game: &mut Game) {
    if game.pilot.is_on() {
        hold(game, [false; 7]);
    }
}

fn hold(game: &mut Game, down: [bool; 7]) {
    let keys = [Key::Left, Key::Right, Key::Down, Key::Up, Key::LeftShift, Key::Z, Key::X];
    keys.into_iter().zip(down).for_each(|(key, down)| game.pilot.hold(key, down));
}

/// The height of the actor of a kind that is easiest to line up with.
fn nearest_height<T: Data>(scene: &mut Scene, here: Vec2) -> Result<Option<f32>> {
    let mut nearest = None;
    for actor in scene.survey::<T>()? {
        let at = actor.position;
        if at.x > here.x + 2.0 && nearest.is_none_or(|y: f32| (at.y - here.y).abs() < (y - here.y).abs()) {
            nearest = Some(at.y);
        }
    }
    Ok(nearest)
}

/// Adds to each move's cost for every actor of a kind that it would come near. Sooner is worse.
fn fear<T: Data>(scene: &mut Scene, moves: &mut [Move], here: Vec2, radius: f32, dt: f32) -> Result<()> {
    for actor in scene.survey::<T>()? {
        let at = actor.position.truncate();
        if at.distance_squared(here) > SIGHT * SIGHT {
            continue;
        }
        let stride = actor.velocity.truncate() * dt;
        for (look, steps) in LOOKS.into_iter().enumerate() {
            let there = at + stride * (steps + 1.0);
            for option in moves.iter_mut() {
                let room = option.places[look].distance(there) - radius - RADIUS;
                option.cost += (if room < 0.03 { 600.0 } else { 60.0 * (0.3 - room).max(0.0) }) / steps;
            }
        }
    }
    Ok(())
}
