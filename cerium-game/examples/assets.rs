//! Files in and out: one model found by name, one carried inside the executable, and a screenshot.

use cerium::prelude::*;

fn main() -> Result<()> {
    let mut game = Game::new("Assets")?;
    game.scene.add(&Model::load(asset("gem.obj")?)?)?;
    let embedded = game.scene.add(&Model::from_bytes("gem.obj", include_bytes!("../assets/gem.obj"))?)?;
    game.scene.transform_mut(embedded)?.position.x = 3.0;

    game.run(|game| {
        if game.input.pressed(Key::Space) {
            game.screenshot("gems.png")?;
            println!(
                "gems.png is {} pixels wide",
                Texture::from_bytes("gems.png", &std::fs::read("gems.png")?)?.tapestry.width()
            );
        }
        game.show_controls(&[("Space", "screenshot")]);
        Ok(())
    })
}
