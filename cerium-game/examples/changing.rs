//! A mesh and a texture that change each step, and a screen that shows them from above.

use cerium::prelude::*;

fn main() -> Result<()> {
    let mut game = Game::new("Changing")?;
    let paint = game.scene.add_texture(&Texture::checker(8, BLUE, WHITE)?)?;
    let pond = game.scene.add_shape(&Mesh::default(), paint)?;
    game.scene.spawn(Node::showing(pond))?;
    let film = game.scene.add_texture(&Texture::from_fn(256, 256, |_| BLACK)?)?;
    game.scene.spawn_mesh(
        &Mesh::quad(Vec2::splat(3.0)).moved(vec3(0.0, 2.0, -3.0)),
        Material::textured(film).unlit(),
    )?;

    game.view = Some(View::new(vec3(3.0, 3.5, 7.0), Vec3::Y));
    let above = View::new(vec3(0.0, 6.0, 0.1), Vec3::ZERO).camera();
    game.run(|game| {
        let time = game.time;
        let ripple = |at: Vec2| 0.2 * Vec2::from_angle(4.0 * (at.length() - time)).x;
        game.scene.set_mesh(pond, &Mesh::terrain(Vec2::splat(4.0), [40, 40], ripple))?;
        let swirl = |uv: Vec2| BLUE.lerp(ORANGE, ramp(-0.1, 0.1, Noise(1).at((uv * 5.0).extend(time))));
        game.scene.set_texture(paint, &Texture::from_fn(64, 64, swirl)?)?;
        game.scene.draw_to(film, &above, &game.settings)?;
        game.orbit()
    })
}
