//! The first program: a cube that turns.

use cerium::prelude::*;

fn main() -> Result<()> {
    let mut game = Game::new("Hello, Cerium")?;
    let cube = game.scene.spawn_mesh(&Mesh::cube(1.0), ORANGE)?;
    game.run(|game| {
        game.scene.transform_mut(cube)?.rotation = Quat::from_rotation_y(game.time);
        game.orbit()
    })
}
