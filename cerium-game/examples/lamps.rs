//! A spot light with shadows, a point light that moves, and a billboard for its glow.

use cerium::prelude::*;

fn main() -> Result<()> {
    let mut game = Game::new("Lamps")?;
    let scene = &mut game.scene;
    // Light is worked out at the vertices, so a floor needs many to show a pool of it.
    scene.spawn_mesh(&Mesh::terrain(Vec2::splat(12.0), [96, 96], |_| 0.0), WHITE)?;
    scene.spawn_mesh(&Mesh::torus(0.7, 0.2).moved(Vec3::Y), YELLOW)?;
    scene.spawn(Node::shining(Light::spot(25.0, 0.5)).at(vec3(-2.0, 4.0, 1.0)).looking_at(Vec3::ZERO))?;
    scene.set_shadows(Shadows { size: 1024, ..Shadows::default() });

    let halo = scene
        .add_texture(&Texture::from_fn(32, 32, |uv| CYAN.with_w(ramp(0.5, 0.0, (uv - 0.5).length())))?)?;
    let halo = Material { billboard: true, ..Material::textured(halo).glowing() };
    let firefly = scene.spawn_mesh(&Mesh::quad(Vec2::splat(0.7)), halo)?;
    scene.set_light(firefly, Some(Light::point(0.5).coloured(CYAN)))?;
    game.view = Some(View::new(vec3(3.0, 4.0, 5.0), Vec3::ZERO));
    game.run(|game| {
        let round = 2.5 * Vec2::from_angle(0.3 * game.time);
        game.scene.transform_mut(firefly)?.position = vec3(round.x, 0.7, round.y);
        game.orbit()
    })
}
