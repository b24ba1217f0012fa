//! A program with a loop and a buffer of its own: here, a terminal. It needs no `window` feature.

use std::time::Duration;

use cerium::Event;
use cerium::prelude::*;

const SCREEN: [u32; 2] = [36, 16];

fn main() -> Result<()> {
    let mut game =
        Game::with("Own loop", Options { size: [48, 48], fixed_size: true, ..Options::default() })?;
    let ring = game.scene.spawn_mesh(&Mesh::torus(1.0, 0.4), WHITE)?;
    game.view = Some(View::new(Vec3::Z * 4.0, Vec3::ZERO));
    let mut buffer = [0; (SCREEN[0] * SCREEN[1]) as usize];

    game.send(Event::Press(Key::Up));
    for _ in 0..20 {
        game.advance(Duration::from_millis(50), |game| {
            game.scene.transform_mut(ring)?.rotation *=
                Quat::from_rotation_x(game.input.arrows().y * game.dt);
            Ok(())
        })?;
    }

    game.copy_to(&mut buffer, SCREEN)?;
    for row in buffer.chunks(SCREEN[0] as usize) {
        println!(
            "{}",
            String::from_iter(row.iter().map(|pixel| ["..", "::", "++", "##"][(pixel & 0xff) as usize / 64]))
        );
    }
    Ok(())
}
