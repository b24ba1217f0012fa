//! Shapes, colours and textures made in code.

use cerium::prelude::*;

fn main() -> Result<()> {
    let mut game = Game::new("Shapes")?;
    let scene = &mut game.scene;

    let height = |at: Vec2| 1.2 * Noise(1).fractal(at.extend(0.5) / 3.0, 2, 0.5) - 1.2;
    let land = Mesh::terrain(vec2(12.0, 7.0), [24, 14], height);
    scene.spawn_mesh(
        &land.painted(|at, _| hex(0x2f7d4f).lerp(YELLOW, ramp(-1.2, -0.2, at.y))).flat(),
        WHITE,
    )?;

    let checker = scene.add_texture(&Texture::checker(4, WHITE, BLUE)?)?;
    let marble =
        Texture::from_fn(64, 64, |uv| RED.lerp(WHITE, ramp(-0.2, 0.2, Noise(2).at(uv.extend(0.5) * 7.0))))?;
    let marble = scene.add_texture(&marble)?;
    let vase = [vec2(0.3, 0.7), vec2(0.18, 0.45), vec2(0.5, -0.1), vec2(0.3, -0.7), vec2(0.0, -0.7)];
    let crown = Spokes(6).cone(0.6, 1.2).moved(Vec3::Y * 0.3).flat().coloured(GREEN);
    let tree = Mesh::cylinder(0.12, 1.0).moved(Vec3::Y * -0.3).coloured(BROWN).joined(crown);
    let things: [(Mesh, Material); 7] = [
        (Mesh::cube(1.0), checker.into()),
        (Mesh::sphere(0.6), marble.into()),
        (Mesh::capsule(0.35, 1.4), ORANGE.into()),
        (Mesh::torus(0.5, 0.18).rotated(Quat::from_rotation_x(1.0)), PINK.into()),
        (Mesh::lathe(&vase), Material::coloured(PURPLE).two_sided()),
        (Mesh::cylinder(0.5, 1.2), CYAN.with_w(0.5).into()),
        (tree, WHITE.into()),
    ];
    for (index, (mesh, material)) in things.into_iter().enumerate() {
        let node = scene.spawn_mesh(&mesh, material)?;
        scene.transform_mut(node)?.position.x = 1.5 * (index as f32 - 3.0);
    }

    game.view = Some(View::new(vec3(0.0, 3.5, 7.5), Vec3::NEG_Y * 0.5));
    game.run(Game::orbit)
}
