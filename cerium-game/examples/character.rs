//! A character that walks up a slope and some steps, and jumps. Arrows walk, and Space jumps.

use cerium::prelude::*;

fn main() -> Result<()> {
    let mut game = Game::new("Character")?;
    let scene = &mut game.scene;
    let hill = Mesh::terrain(vec2(16.0, 8.0), [16, 8], |at| ramp(-4.0, -1.0, at.x)).coloured(GREEN);
    let step = |step: f32| Mesh::cuboid(vec3(1.0, 0.6 * step, 3.0)).moved(vec3(step - 0.5, 1.0, 0.0));
    let level = hill.joined(Mesh::join([1.0, 2.0, 3.0].map(step)).coloured(GREY));
    let ground = scene.spawn_mesh(&level, WHITE)?;
    scene.set_mesh_collider(ground, &MeshCollider::new(&level)?)?;

    let node = scene.spawn_mesh(&Mesh::capsule(0.4, 1.8).moved(Vec3::Y * 0.9), ORANGE)?;
    scene.teleport(node, vec3(-5.0, 0.0, 0.0))?;
    let mut hero = Character::new(node, 0.4, 1.8);

    game.run(|game| {
        if game.input.pressed(Key::Space) && hero.is_on_ground() {
            hero.jump(1.2);
        }
        let arrows = game.input.arrows();
        hero.walk(&mut game.scene, vec3(arrows.x, 0.0, -arrows.y) * 5.0, game.dt)?;
        let feet = game.scene.transform(node)?.position;
        game.follow(feet, vec3(0.0, 3.0, 9.0));
        Ok(())
    })
}
