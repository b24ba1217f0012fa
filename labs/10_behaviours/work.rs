//! Lab 10: behaviours and collision. README.md, beside this file, is the handout.

use cerium::prelude::*;
use cerium_labs::behaviours::*;

// Layers: each is one bit.
const SHIP: u32 = 1;
const SHOT: u32 = 2;
const ENEMY: u32 = 4;

pub fn define(scene: &mut Scene, looks: Looks) -> Result<()> {
    let hull = Collider::sphere(0.5).on(SHIP).hitting(ENEMY);
    scene.define(Kind::<Ship>::new().showing(looks.ship).colliding(hull).on_move(steer).on_touch(crash))?;
    let disc = Collider::sphere(0.6).on(ENEMY).hitting(0);
    scene.define(Kind::<Saucer>::new().showing(looks.saucer).colliding(disc).on_move(hover))?;

    // GAP 3: give shots a sphere of 0.15 and rocks one of 0.5, with their layers and collision behaviours.
    scene.define(Kind::<Shot>::new().showing(looks.shot).on_move(fly))?;
    scene.define(Kind::<Rock>::new().showing(looks.rock).on_move(fall))?;
    Ok(())
}

fn steer(me: &mut Actor<Ship>) {
    let controls = me.fact::<Controls>();
    // GAP 1: move along X at `SHIP_SPEED` times the stick, but no farther than `EDGE` either way.
    // GAP 2: on fire, spawn a shot here, which flies straight up at `SHOT_SPEED`.
}

fn fly(me: &mut Actor<Shot>) {
    me.coast();
    // GAP 2: go, once above the `CEILING`.
}

fn spend(me: &mut Actor<Shot>, other: Touch) {
    // GAP 3: a shot that hits something is gone.
}

fn crack(me: &mut Actor<Rock>, other: Touch) {
    // GAP 3: a rock that is shot is gone. A big one scores 10, and leaves two small ones: one flies to the left, and
    // one to the right. A small one scores 25. `rock(..)` makes what `me.spawn_with` takes.
}

fn hover(me: &mut Actor<Saucer>) {
    // GAP 4: stay still for `HOVER_SECONDS`. Then dive at `DIVE_SPEED`, in a straight line through where the `Target`
    // is at that moment, and go once below the `ABYSS`.
}

/// Runs on the PPE after each step.
pub fn keep_score(scene: &mut Scene, score: &mut Score) {
    // GAP 5: receive every `Scored` and every `Crashed`.
}

/// Rocks tumble as they fall.
fn fall(me: &mut Actor<Rock>) {
    me.coast();
    me.rotation = Quat::from_rotation_x(me.age) * Quat::from_rotation_z(me.age * me.velocity.x);
    if me.position.y < ABYSS {
        me.remove();
    }
}

/// Whatever hits the ship is destroyed.
fn crash(me: &mut Actor<Ship>, other: Touch) {
    let other = other.node;
    me.tell(Crashed);
    me.later(move |scene| if scene.contains(other) { scene.remove(other) } else { Ok(()) });
}

/// The game itself. The check never calls it, so change it as you like.
pub fn play(game: &mut Game) -> Result<()> {
    (game.view, game.settings.background) = (Some(view()), SPACE);
    let looks = Looks::new(&mut game.scene)?;
    define(&mut game.scene, looks)?;
    let (mut ship, mut score) = (begin(&mut game.scene)?, Score::default());
    game.run(|game| {
        keep_score(&mut game.scene, &mut score);
        let lives = 3_u32.saturating_sub(score.crashes);
        game.canvas.text(
            format_args!("{} points   {lives} lives", score.points),
            vec2(24.0, 20.0),
            32.0,
            WHITE,
        );
        if lives == 0 {
            game.scene.remove_every::<Ship>()?;
            game.show_controls(&[("Enter", "play again")]);
            if game.input.pressed(Key::Enter) {
                (ship, score) = (begin(&mut game.scene)?, Score::default());
            }
            return Ok(());
        }
        let controls = Controls { stick: game.input.arrows().x, fire: game.input.pressed(Key::Space) };
        let target = Target(game.scene.transform(ship)?.position);
        game.scene.set_fact(controls)?;
        game.scene.set_fact(target)?;
        game.show_controls(&[("←→", "steer"), ("Space", "fire")]);
        rain(&mut game.scene, &mut game.random, 1.0 + score.points as f32 / 300.0)
    })
}
