use cerium::prelude::*;
use cerium_labs::behaviours::*;

const SHIP: u32 = 1;
const SHOT: u32 = 2;
const ENEMY: u32 = 4;

pub fn define(scene: &mut Scene, looks: Looks) -> Result<()> {
    let hull = Collider::sphere(0.5).on(SHIP).hitting(ENEMY);
    scene.define(Kind::<Ship>::new().showing(looks.ship).colliding(hull).on_move(steer).on_touch(crash))?;
    let disc = Collider::sphere(0.6).on(ENEMY).hitting(0);
    scene.define(Kind::<Saucer>::new().showing(looks.saucer).colliding(disc).on_move(hover))?;

    let tip = Collider::sphere(0.15).on(SHOT).hitting(ENEMY).fast();
    scene.define(Kind::<Shot>::new().showing(looks.shot).colliding(tip).on_move(fly).on_touch(spend))?;
    let lump = Collider::sphere(0.5).on(ENEMY).hitting(SHOT);
    scene.define(Kind::<Rock>::new().showing(looks.rock).colliding(lump).on_move(fall).on_touch(crack))?;
    Ok(())
}

fn steer(me: &mut Actor<Ship>) {
    let controls = me.fact::<Controls>();
    me.position.x = (me.position.x + controls.stick * SHIP_SPEED * me.dt).clamp(-EDGE, EDGE);
    if controls.fire {
        me.spawn(Shot, me.position, SHOT_SPEED * Vec3::Y);
    }
}

fn fly(me: &mut Actor<Shot>) {
    me.coast();
    if me.position.y > CEILING {
        me.remove();
    }
}

fn spend(me: &mut Actor<Shot>, _: Touch) {
    me.remove();
}

fn crack(me: &mut Actor<Rock>, _: Touch) {
    if me.data.is_big {
        for side in [-2.0, 2.0] {
            me.spawn_with(rock(false, me.position, me.velocity.with_x(side)));
        }
    }
    me.tell(Scored(if me.data.is_big { 10 } else { 25 }));
    me.remove();
}

fn hover(me: &mut Actor<Saucer>) {
    if me.age >= HOVER_SECONDS {
        let Target(target) = me.fact();
        me.velocity = (target - me.position).normalize() * DIVE_SPEED;
        me.set_move(dive);
    }
}

fn dive(me: &mut Actor<Saucer>) {
    me.coast();
    if me.position.y < ABYSS {
        me.remove();
    }
}

pub fn keep_score(scene: &mut Scene, score: &mut Score) {
    while let Some(Scored(points)) = scene.receive() {
        score.points += points;
    }
    while let Some(Crashed) = scene.receive() {
        score.crashes += 1;
    }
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
