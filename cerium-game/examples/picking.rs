//! Picking and rays: a click on a ring removes it, and a click on the floor drops a ball there.

use cerium::prelude::*;

fn main() -> Result<()> {
    let mut game = Game::new("Picking")?;
    let scene = &mut game.scene;
    let land = Mesh::terrain(vec2(9.0, 6.0), [18, 12], |at| 0.4 * Noise(3).at(at.extend(0.5) / 1.5));
    let floor = scene.spawn_mesh(&land, GREEN)?;
    scene.set_mesh_collider(floor, &MeshCollider::new(&land)?)?;
    let ring = scene.add_shape(&Mesh::torus(0.7, 0.25).rotated(Quat::from_rotation_x(1.2)), YELLOW)?;
    for x in [-2.5, 0.0, 2.5] {
        scene.spawn(Node::showing(ring).at(vec3(x, 1.2, 0.0)))?;
    }
    let ball = scene.add_shape(&Mesh::sphere(0.25), RED)?;

    game.view = Some(View::new(vec3(0.0, 4.5, 6.0), Vec3::Y * 1.2));
    game.run(|game| {
        // Picking finds what is shown, and needs no collider. A ray is cast among the colliders.
        if game.input.pressed(Key::MouseLeft)
            && let Some(hit) = game.pick()?
        {
            if hit.node != floor {
                game.scene.remove(hit.node)?;
            } else if let Some(below) =
                game.scene.cast(Ray::new(hit.point + Vec3::Y, Vec3::NEG_Y), Collider::ALL)?
            {
                game.scene.spawn(Node::showing(ball).at(below.point + below.normal * 0.25))?;
            }
        }
        Ok(())
    })
}
