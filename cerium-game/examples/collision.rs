//! Colliders, layers and contacts: a fast shot passes through a thin wall, and a slow ball is pushed out of it.

use cerium::prelude::*;

const WALLS: u32 = 1 << 1;
const BALLS: u32 = 1 << 2;

fn main() -> Result<()> {
    let mut game = Game::new("Collision")?;
    let scene = &mut game.scene;
    let size = vec3(0.1, 3.0, 3.0);
    let wall = scene.spawn_mesh(&Mesh::cuboid(size), GREY)?;
    scene.transform_mut(wall)?.rotation = Quat::from_rotation_z(-0.5);
    scene.set_collider(wall, Collider::cuboid(size).on(WALLS).hitting(0))?;

    let ball = scene.add_shape(&Mesh::sphere(0.3), ORANGE)?;
    let collider = Collider::sphere(0.3).on(BALLS).hitting(WALLS);
    let slow = scene.spawn(Node::showing(ball).at(vec3(-2.0, -0.5, 1.0)).colliding(collider))?;
    let shot = scene.spawn(Node::showing(ball).at(vec3(-50.0, 1.0, -1.0)).colliding(collider.fast()))?;
    let mark = scene.add_shape(&Mesh::sphere(0.15), RED)?;

    game.view = Some(View::new(vec3(-3.0, 2.0, 5.0), Vec3::ZERO));
    game.run(|game| {
        let scene = &mut game.scene;
        if let Some(&contact) = scene.contacts_of(slow).first() {
            scene.transform_mut(slow)?.position += contact.normal * contact.depth;
        }
        if let Some(&contact) = scene.contacts_of(shot).first() {
            println!(
                "The shot struck at {:.2}, {:.2} of the way through its step.",
                contact.point, contact.time
            );
            println!(
                "{} collider lies there.",
                scene.overlapping(collider, Transform::at(contact.point))?.len()
            );
            scene.spawn(Node::showing(mark).at(contact.point))?;
        }
        scene.transform_mut(slow)?.position.x += 2.0 * game.dt;
        scene.transform_mut(shot)?.position.x += 900.0 * game.dt;
        game.orbit()
    })
}
