//! Particles, skies and things that change, as a scene offers them.

use cerium_render::colour::{BLUE, RED, WHITE};
use cerium_render::{Alpha, Particles, Sky};

use super::*;

fn squares(scene: &mut Scene) -> ParticlesId {
    let white = Some(scene.add_texture(&Texture::from_fn(1, 1, |_| WHITE).unwrap()).unwrap());
    let kind = Particles { size: [0.5; 2], tapestry: white, alpha: Alpha::Opaque, ..Particles::default() };
    scene.add_particles(&kind).unwrap()
}

#[test]
fn a_particle_is_drawn_between_steps_too() {
    let mut scene = scene();
    let squares = squares(&mut scene);
    scene.emit(squares, Burst { velocity: 8.0 * Vec3::X, ..Burst::default() }).unwrap();
    (0..2).for_each(|_| scene.step(0.25).unwrap());
    let picture = Picture::new(scene.tasks(), 96, 96).unwrap();
    for (share, left) in [(1.0, 69), (0.5, 57)] {
        scene.draw_between(share, &front(), &Settings::default(), &picture).unwrap();
        let row = &picture.pixels(scene.tasks()).unwrap()[48 * 96..];
        assert_eq!(row.iter().position(|&pixel| pixel != 0), Some(left));
    }
    assert!(scene.bounds().unwrap().is_empty());
}

#[test]
fn particles_go_with_the_nodes_and_their_kind_stays_until_a_clear() {
    let mut scene = scene();
    let squares = squares(&mut scene);
    scene.emit(squares, Burst::default()).unwrap();
    assert_eq!(picture(&mut scene)[MIDDLE], 0xff_ffff);
    scene.remove_all().unwrap();
    scene.emit(squares, Burst::new(Vec3::X, 1, 0.0)).unwrap();
    let pixels = picture(&mut scene);
    assert_eq!([pixels[MIDDLE], pixels[MIDDLE + 12]], [0, 0xff_ffff]);
    scene.clear().unwrap();
    assert!(scene.emit(squares, Burst::default()).unwrap_err().to_string().contains("before `clear`"));
}

#[test]
fn a_sky_can_be_changed_and_taken_away() {
    let mut scene = scene();
    for (colour, shown) in [(RED, 0xe6372d), (BLUE, 0x2d6ee6)] {
        scene.set_sky(&Sky::from_fn(16, |_| colour).unwrap()).unwrap();
        assert!(picture(&mut scene).iter().all(|&pixel| pixel == shown));
    }
    scene.set_sky(None).unwrap();
    assert_eq!(picture(&mut scene)[MIDDLE], 0);
}

#[test]
fn a_changed_shape_has_new_bounds_and_a_new_colour() {
    let mut scene = scene();
    let node = scene.spawn_mesh(&Mesh::cube(1.0), RED).unwrap();
    let shape = scene.shape_of(node).unwrap();
    scene.set_mesh(shape, &Mesh::cube(6.0)).unwrap();
    scene.set_material(shape, Material::coloured(BLUE).unlit()).unwrap();
    assert_eq!((scene.bounds().unwrap().max, picture(&mut scene)[MIDDLE + 30]), (Vec3::splat(3.0), 0x2d6ee6));
}

#[test]
fn a_texture_that_is_drawn_to_shows_the_picture_upright() {
    let mut scene = scene();
    let sail = scene.spawn_mesh(&triangle().moved(vec3(2.0, 1.0, 0.0)), RED).unwrap();
    let (direct, film) = (picture(&mut scene), Texture::from_fn(96, 96, |_| WHITE).unwrap());
    let film = scene.add_texture(&film).unwrap();
    scene.draw_to(film, &front(), &Settings::default()).unwrap();
    scene.remove(sail).unwrap();
    scene.spawn_mesh(&Mesh::quad(glam::Vec2::splat(8.0)), Material::textured(film).unlit()).unwrap();
    assert!(picture(&mut scene) == direct);
}
