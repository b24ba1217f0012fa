//! The server's ground as a mesh to see and to walk on, with water, trees and a sky.

use cerium::prelude::*;
use cerium_net::world::Ground;

const HAZE: Vec4 = hex(0xd3e8f0);

/// The rise for each metre, on the steepest way.
pub fn slope(ground: &Ground, at: Vec3) -> f32 {
    let rise = |x, z| ground.height(at.x + x, at.z + z) - ground.height(at.x - x, at.z - z);
    vec2(rise(0.5, 0.0), rise(0.0, 0.5)).length()
}

pub fn build(scene: &mut Scene, ground: &Ground) -> Result<()> {
    scene.set_sky(&Sky::gradient(hex(0x3f8fe0), HAZE, HAZE))?;
    scene.set_fog(Fog { colour: HAZE, start: 50.0, end: 400.0 });
    scene.set_ambient(vec3(0.3, 0.34, 0.4));
    let sun = Light::sun(0.8).coloured(hex(0xfff0d2));
    scene.spawn(Node::shining(sun).at(vec3(55.0, 70.0, 40.0)).looking_at(Vec3::ZERO))?;
    scene.set_shadows(Shadows::default());

    // A terrain splits its squares as the ground does.
    let size = Vec2::splat(2.0 * ground.reach());
    let land =
        Mesh::terrain(size, [ground.side as u32 - 1; 2], |at| ground.height(at.x, at.y)).painted(|at, up| {
            let grass = hex(0xe2d29a)
                .lerp(hex(0x82b852), ramp(0.2, 0.9, at.y))
                .lerp(hex(0x55924a), ramp(3.0, 12.0, at.y));
            let rock = ramp(0.85, 0.72, up.y).max(ramp(17.0, 25.0, at.y));
            grass.lerp(hex(0x74767c), rock).lerp(WHITE, ramp(29.0, 33.0, at.y))
        });
    let collider = MeshCollider::new(&land)?;
    let node = scene.spawn_mesh(&land.flat(), WHITE)?;
    scene.set_mesh_collider(node, &collider)?;
    scene.spawn_mesh(&Mesh::plane(size), Material { reflect: 0.3, ..Material::coloured(hex(0x2f9bd0)) })?;

    let tier = |tier: f32| Spokes(6).cone(1.9 - 0.45 * tier, 2.6).moved(Vec3::Y * (3.0 + 1.3 * tier));
    let trunk = Spokes(5).cylinder(0.25, 3.0).moved(Vec3::Y).coloured(hex(0x7a5638));
    let pine = trunk.joined(Mesh::join([0.0, 1.0, 2.0].map(tier)).coloured(hex(0x3b8656))).flat();
    let (pine, mut random) = (scene.add_shape(&pine, Material::default())?, Random::new(7));
    for _ in 0..1200 {
        let [x, z] = [(); 2].map(|()| random.range(-ground.reach()..ground.reach()));
        let at = vec3(x, ground.height(x, z), z);
        if (1.0..20.0).contains(&at.y) && at.length() > 16.0 && slope(ground, at) < 0.7 {
            scene.spawn(Node::showing(pine).at(at))?;
        }
    }
    Ok(())
}
