//! The scene graph: a wheel carries six balls. H hides one, P lets one go, S changes one, and R removes one.

use cerium::prelude::*;

fn main() -> Result<()> {
    let mut game = Game::new("Nodes")?;
    let ball = game.scene.add_shape(&Mesh::sphere(0.5), ORANGE)?;
    let cube = game.scene.add_shape(&Mesh::cube(0.8), CYAN)?;
    let wheel = game.scene.spawn(Node::showing(cube))?;
    for (number, name) in ["one", "two", "three", "four", "five", "six"].into_iter().enumerate() {
        let at = Vec2::from_angle(number as f32 * 1.047).extend(0.0) * 2.0;
        game.scene.spawn(Node { name, ..Node::showing(ball).under(wheel).at(at) })?;
    }
    let doomed = game.scene.find("four")?;

    game.view = Some(View::new(Vec3::Z * 7.0, Vec3::ZERO));
    game.run(|game| {
        let (scene, input) = (&mut game.scene, &game.input);
        scene.transform_mut(wheel)?.rotation = Quat::from_rotation_z(0.5 * game.time);
        if input.pressed(Key::H) {
            scene.hide(scene.find("two")?)?;
        }
        if input.pressed(Key::P) {
            let one = scene.find("one")?;
            scene.set_parent(one, None)?;
            scene.teleport(one, Vec3::X * 4.0)?;
        }
        if input.pressed(Key::S) {
            scene.set_shape(scene.find("three")?, Some(cube))?;
        }
        if input.pressed(Key::R) {
            // The second time the handle is stale, which is an error.
            match scene.remove(doomed) {
                Ok(()) => println!("the wheel has {} children left", scene.children(wheel)?.len()),
                Err(error) => println!("{error}"),
            }
        }
        Ok(())
    })
}
