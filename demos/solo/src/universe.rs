//! The Moon orbits the Earth. The scene graph does the geometry: turning `Orbit` carries its child round.

use std::f32::consts::TAU;

use cerium::prelude::*;

use crate::Demo;

pub const DEMO: Demo = Demo {
    name: "universe",
    about: "The Moon orbits the Earth through the scene graph",
    controls: Game::CONTROLS,
    play,
};

/// Seconds for one turn.
const DAY: f32 = 30.0;
const MONTH: f32 = 22.0;

fn play(game: &mut Game) -> Result<()> {
    let scene = &mut game.scene;
    scene.add(&Model::from_bytes("universe.xml", cerium_assets::UNIVERSE)?)?;
    let (system, earth, orbit) = (scene.find("System")?, scene.find("Earth")?, scene.find("Orbit")?);
    scene.transform_mut(system)?.rotation = Quat::from_rotation_z(0.3);
    let (sky, air) = (add_sky(scene)?, add_air(scene)?);
    game.view = Some(View { fov_y: 0.46, ..View::new(vec3(-1.0, 1.7, 6.0), Vec3::ZERO) });

    game.run(|game| {
        game.steer()?;
        let turn = |period: f32, start: f32| Quat::from_rotation_y(TAU * (game.time / period + start));
        let (day, month) = (turn(DAY, 0.1), turn(MONTH, 0.83));
        let eye = game.camera()?.place.translation.into();
        game.scene.transform_mut(earth)?.rotation = day;
        game.scene.transform_mut(orbit)?.rotation = month;
        // Stars are too far away ever to come closer.
        *game.scene.transform_mut(sky)? = Transform::at(eye).scaled(10.0 + 2.0 * eye.length());
        *game.scene.transform_mut(air)? = outline_seen_from(eye);
        Ok(())
    })
}

/// A cube of stars, seen from inside.
fn add_sky(scene: &mut Scene) -> Result<NodeId> {
    let mut mesh = Mesh::default();
    for out in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        // The four walls are all upright, so the stars run on round the corners.
        let right = Vec3::Y.cross(out).normalize_or(Vec3::X);
        let up = out.cross(right);
        let first = mesh.positions.len() as u32;
        for corner in [vec2(-1.0, -1.0), vec2(-1.0, 1.0), vec2(1.0, 1.0), vec2(1.0, -1.0)] {
            mesh.positions.push(out + right * corner.x + up * corner.y);
            mesh.uvs.push(corner);
        }
        mesh.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
    }
    let stars = scene.add_texture(&Texture::from_bytes("stars.jpg", cerium_assets::STARS)?)?;
    let shape =
        scene.add_shape(&mesh, &Material { tapestry: Some(stars), unlit: true, ..Material::default() })?;
    Ok(scene.spawn(Node::showing(shape))?)
}

/// A flat ring of blue haze, thickest at radius one, and thicker at the top, where the light is.
fn add_air(scene: &mut Scene) -> Result<NodeId> {
    const SPOKES: u32 = 96;
    /// Radius and alpha.
    const HAZE: [(f32, f32); 7] =
        [(0.6, 0.0), (0.85, 0.08), (0.96, 0.26), (1.0, 0.75), (1.015, 0.36), (1.04, 0.12), (1.09, 0.0)];
    let rings = HAZE.len() as u32;
    let mut mesh = Mesh::default();
    for spoke in 0..SPOKES {
        let out = Vec2::from_angle(TAU * spoke as f32 / SPOKES as f32);
        mesh.positions.extend(HAZE.map(|(radius, _)| (out * radius).extend(0.0)));
        mesh.colours.extend(HAZE.map(|(_, alpha)| vec4(0.16, 0.4, 1.0, alpha * (0.65 + 0.35 * out.y))));
        for ring in 1..rings {
            let (here, next) = (spoke * rings + ring, (spoke + 1) % SPOKES * rings + ring);
            mesh.triangles.extend([[here - 1, here, next], [here - 1, next, next - 1]]);
        }
    }
    let shape =
        scene.add_shape(&mesh, &Material { alpha: Alpha::Blend, unlit: true, ..Material::default() })?;
    Ok(scene.spawn(Node::showing(shape))?)
}

/// Stands a unit circle just before the Earth, facing the eye, and as large as the Earth looks from there.
fn outline_seen_from(eye: Vec3) -> Transform {
    let (towards, distance) = eye.normalize_and_length();
    let radius = ((distance - 1.0).max(0.0) / (distance + 1.0)).sqrt();
    let facing = Transform::from_matrix(View::new(eye, Vec3::ZERO).camera().place).rotation;
    Transform::at(towards).rotated(facing).scaled(radius)
}
