//! Particles: a fire with smoke, and sparks when you press Space.

use cerium::prelude::*;

fn main() -> Result<()> {
    let mut game = Game::new("Particles")?;
    let rising = Particles { gravity: 2.0 * Vec3::Y, drag: 1.0, ..Particles::default() };
    let flames = Particles { size: [0.6, 0.2], colour: [hexa(0xffa030a0), hexa(0xff200000)], ..rising };
    let smoke = Particles {
        life: 3.0,
        size: [0.5, 2.0],
        colour: [hexa(0x60606060), hexa(0x90909000)],
        alpha: Alpha::Blend,
        ..rising
    };
    let sparks = Particles { size: [0.05; 2], gravity: -6.0 * Vec3::Y, streak: 0.05, ..Particles::default() };
    let flames = game.scene.add_particles(&flames)?;
    let smoke = game.scene.add_particles(&smoke)?;
    let sparks = game.scene.add_particles(&sparks)?;

    game.view = Some(View::new(vec3(0.0, 1.5, 5.0), Vec3::Y));
    game.run(|game| {
        game.scene
            .emit(flames, Burst { radius: 0.3, velocity: Vec3::Y, ..Burst::new(Vec3::ZERO, 3, 0.3) })?;
        game.scene.emit(smoke, Burst { velocity: vec3(0.4, 0.6, 0.0), ..Burst::new(Vec3::Y, 1, 0.5) })?;
        if game.input.pressed(Key::Space) {
            game.scene.emit(
                sparks,
                Burst { colour: YELLOW, velocity: 3.0 * Vec3::Y, ..Burst::new(Vec3::ZERO, 300, 5.0) },
            )?;
        }
        game.orbit()
    })
}
