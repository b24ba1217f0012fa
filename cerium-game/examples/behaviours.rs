//! Behaviours: steer a gun with the arrows. A balloon that is hit changes state, and tells the game.

use cerium::prelude::*;

#[derive(Clone, Copy)]
struct Gun;

#[derive(Clone, Copy)]
struct Dart;

#[derive(Clone, Copy)]
struct Balloon {
    points: u32,
}

/// A fact, which the game sets and the gun reads.
#[derive(Clone, Copy)]
struct Steering(f32);

/// A message, which a balloon tells the game.
#[derive(Clone, Copy)]
struct Popped(u32);

fn shoot(me: &mut Actor<Gun>) {
    let Steering(right) = me.fact();
    me.position.x += 6.0 * right * me.dt;
    if me.every(0.15) {
        me.spawn(Dart, me.position, Vec3::Y * 12.0);
    }
}

fn fly(me: &mut Actor<Dart>) {
    me.coast();
    if me.age > 1.0 {
        me.remove();
    }
}

fn prick(me: &mut Actor<Balloon>, other: Touch) {
    if other.is::<Dart>() {
        me.tell(Popped(me.data.points));
        me.set_touch(None);
        me.set_move(shrivel);
    }
}

fn shrivel(me: &mut Actor<Balloon>) {
    me.scale = Vec3::splat(1.0 - 2.0 * me.age);
    me.position += me.random.direction() * 0.1;
    if me.age > 0.45 {
        me.remove();
    }
}

fn main() -> Result<()> {
    let mut game = Game::new("Behaviours")?;
    let scene = &mut game.scene;
    let gun = scene.add_shape(&Mesh::cone(0.4, 0.8), CYAN)?;
    let dart = scene.add_shape(&Mesh::sphere(0.1), YELLOW)?;
    let balloon = scene.add_shape(&Mesh::sphere(0.45), RED)?;
    scene.define(Kind::new().showing(gun).on_move(shoot))?;
    scene.define(Kind::new().showing(dart).colliding(Collider::sphere(0.1)).on_move(fly))?;
    scene.define(Kind::new().showing(balloon).colliding(Collider::sphere(0.45)).on_touch(prick))?;

    scene.spawn_actor(Gun, Vec3::Y * -2.5, Vec3::ZERO)?;
    for points in 1..10 {
        scene.spawn_actor(Balloon { points }, vec3(points as f32 - 5.0, 2.0, 0.0), Vec3::ZERO)?;
    }
    game.view = Some(View::new(Vec3::Z * 8.0, Vec3::ZERO));
    game.run(|game| {
        game.scene.set_fact(Steering(game.input.arrows().x))?;
        while let Some(Popped(points)) = game.scene.receive() {
            println!("{points} points");
        }
        if game.scene.count::<Balloon>() == 0 {
            game.quit();
        }
        Ok(())
    })
}
