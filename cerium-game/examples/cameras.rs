//! Drive a ball, or click where it should be. The view follows it; Tab switches to mouse-look, and back.

use cerium::prelude::*;

fn main() -> Result<()> {
    // Ten steps a second are enough: frames are drawn smoothly between them.
    let mut game = Game::with("Cameras", Options { step_rate: 10, ..Options::default() })?;
    let squares = game.scene.add_texture(&Texture::checker(10, GREY, WHITE)?)?;
    let floor = game.scene.spawn_mesh(&Mesh::plane(Vec2::splat(20.0)), squares)?;
    game.scene.set_collider(floor, Collider::cuboid(vec3(20.0, 0.1, 20.0)))?;
    let ball = game.scene.spawn_mesh(&Mesh::sphere(0.5).moved(Vec3::Y * 0.5), RED)?;
    let (mut place, mut looking) = (Vec3::ZERO, false);

    game.run(|game| {
        let arrows = game.input.arrows();
        place += vec3(arrows.x, 0.0, -arrows.y) * 5.0 * game.dt;
        if game.input.pressed(Key::MouseLeft) {
            let ray = game.pointer_ray()?;
            place = game.scene.cast(ray, 1)?.map_or(place, |hit| hit.point.with_y(0.0));
            println!("the ball is at {place:.1}");
        }
        game.scene.transform_mut(ball)?.position = place;

        looking ^= game.input.pressed(Key::Tab);
        game.set_mouse_look(looking);
        if looking {
            game.orbit()?;
        } else {
            game.follow(place, vec3(0.0, 4.0, 7.0));
        }
        if let Some(pixel) = game.on_screen(place + Vec3::Y * 1.8)? {
            game.canvas.text("you", game.canvas.locate(pixel), 40.0, BLUE);
        }
        Ok(())
    })
}
