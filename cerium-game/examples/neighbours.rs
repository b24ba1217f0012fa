//! Neighbours and messages: whoever hears the news passes it on to those in sight, so it spreads through a crowd.

use cerium::prelude::*;

#[derive(Clone, Copy)]
struct Person;

/// A message from one actor to another. It says what those who know it look like.
#[derive(Clone, Copy)]
struct News(Shape);

fn listen(me: &mut Actor<Person>) {
    me.coast();
    if let Some(News(look)) = me.messages().next() {
        me.set_shape(look);
        me.set_move(coast);
        for other in me.neighbours::<Person>() {
            me.send(other.node, News(look));
        }
    }
}

fn main() -> Result<()> {
    let mut game = Game::new("Neighbours")?;
    let grey = game.scene.add_shape(&Mesh::cube(0.3), GREY)?;
    let gold = game.scene.add_shape(&Mesh::cube(0.4), YELLOW)?;
    game.scene.define(Kind::new().showing(grey).on_move(listen).seen_within(0.6))?;
    for _ in 0..8000 {
        let at = vec3(game.random.range(-24.0..24.0), game.random.range(-12.0..12.0), 0.0);
        game.scene.spawn_actor(Person, at, game.random.direction().with_z(0.0))?;
    }
    let first = game.scene.spawn_actor(Person, vec3(-20.0, 0.0, 0.0), Vec3::ZERO)?;
    game.scene.send(first, News(gold))?;

    game.view = Some(View::new(Vec3::Z * 33.0, Vec3::ZERO));
    game.run(|_| Ok(()))
}
