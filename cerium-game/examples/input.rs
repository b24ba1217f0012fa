//! Keys, actions, the mouse and typing, in a small picture of fixed size that is letterboxed to the window.

use cerium::prelude::*;

fn main() -> Result<()> {
    let mut game = Game::with("Input", Options { size: [320, 180], fixed_size: true, ..Options::default() })?;
    game.canvas.set_frame(None);
    game.settings.background = [24, 32, 56];
    game.input.bind("send", [Key::Enter, Key::MouseLeft, Key::PadSouth]);
    let (mut line, mut slider, mut radius) = (String::new(), 160.0, 8.0);

    game.run(|game| {
        let input = &game.input;
        input.edit(&mut line);
        slider += input.axis(Key::Left, Key::Right) * 120.0 * game.dt;
        radius += input.wheel();
        if input.pressed("send") {
            println!("{:?} at {}", std::mem::take(&mut line), input.pointer().floor());
        }

        game.canvas.text(format_args!("> {line}"), vec2(10.0, 10.0), 16.0, WHITE);
        game.canvas.rect(vec2(slider - 20.0, 160.0), vec2(40.0, 8.0), CYAN);
        game.canvas.circle(input.pointer(), radius, if input.held("send") { YELLOW } else { ORANGE });
        Ok(())
    })
}
