//! A sun with shadows, fog, a sky, and a ball that mirrors it.

use cerium::prelude::*;

const HAZE: Vec4 = hex(0xd8e6f0);

fn main() -> Result<()> {
    let mut game = Game::new("Outdoors")?;
    let scene = &mut game.scene;
    let clouds = |way: Vec3| ramp(0.0, 0.5, Noise(3).fractal(way * 1.5 / (way.y.abs() + 0.2), 4, 0.5));
    let sky = |way: Vec3| HAZE.lerp(hex(0x3c78dc).lerp(WHITE, clouds(way)), ramp(0.0, 0.25, way.y));
    scene.set_sky(&Sky::from_fn(256, sky)?)?;
    scene.set_fog(Fog { colour: HAZE, start: 8.0, end: 45.0 });
    scene.set_ambient(vec3(0.12, 0.15, 0.22));
    scene.spawn(
        Node::shining(Light::sun(0.9).coloured(hex(0xfff0d8))).at(vec3(4.0, 4.0, 2.0)).looking_at(Vec3::ZERO),
    )?;
    scene.set_shadows(Shadows::default());

    scene.spawn_mesh(&Mesh::plane(Vec2::splat(200.0)), hex(0x78aa50))?;
    let pillar = scene.add_shape(&Mesh::cylinder(0.3, 3.0), hex(0xe6d2b4))?;
    for row in 0..12 {
        for x in [-2.5, 2.5] {
            scene.spawn(Node::showing(pillar).at(vec3(x, 1.5, -4.0 * row as f32)))?;
        }
    }
    let ball = scene.spawn_mesh(&Mesh::sphere(0.9), Material { reflect: 0.6, ..Material::coloured(RED) })?;
    game.view = Some(View::new(vec3(1.0, 2.5, 7.0), vec3(0.0, 1.5, 0.0)));
    game.run(|game| {
        game.scene.transform_mut(ball)?.position.y = 0.9 + Vec2::from_angle(2.0 * game.time).y.abs();
        game.orbit()
    })
}
