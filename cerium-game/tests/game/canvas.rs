//! The canvas and the overlay, in the loop.

use std::time::Duration;

use super::*;

#[test]
fn marks_last_until_the_next_step_however_many_frames_that_is() {
    let mut game = Game::with("", Options { step_rate: 10, ..small() }).unwrap();
    let corners = [0, 50, 50].map(|milliseconds| {
        let update = |game: &mut Game| {
            let size = if game.step() == 0 { game.canvas.size() } else { Vec2::ZERO };
            game.canvas.rect(Vec2::ZERO, size, hexa(0xffffff80));
            Ok(())
        };
        game.advance(Duration::from_millis(milliseconds), update).unwrap();
        (game.step(), game.pixels().unwrap()[32 * 24 - 1])
    });
    assert!(
        corners.iter().all(|&(step, pixel)| pixel == if step == 0 { 0x808080 } else { 0 }),
        "{corners:?}"
    );
    assert_eq!((corners[0].0, corners[2].0), (0, 1));
}

#[test]
fn the_canvas_follows_the_window() {
    let sizes = each_step("size 640 360;1 resize 200 200;2 end", |game| game.canvas.size());
    assert_eq!(sizes, [vec2(1280.0, 720.0), vec2(1280.0, 1280.0)]);
}

#[test]
fn a_long_row_of_controls_still_fits() {
    let mut game = Game::with("", Options { size: [320, 180], frames: Some(1), ..small() }).unwrap();
    game.run(|game| {
        game.show_controls(&[("Space", "do something at length"); 12]);
        Ok(())
    })
    .unwrap();
    let inked = Vec::from_iter(
        (0..).zip(game.pixels().unwrap()).filter(|&(_, &pixel)| pixel != 0).map(|(index, _)| index),
    );
    assert!(
        inked.len() > 600 && inked.iter().all(|index| index / 320 > 170 && (1..319).contains(&(index % 320)))
    );
}

#[test]
fn the_overlay_shows_in_its_corner_and_stays_out_of_the_saved_picture() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("last.png");
    let options = Options { size: [320, 180], output: Some(output.clone()), ..small() };
    let mut game = Game::with("", options).unwrap();
    game.overlay = true;
    game.advance(Duration::ZERO, |_| Ok(())).unwrap();
    assert!(
        game.pixels().unwrap()[20 * 320 + 300] != 0
            && game.pixels().unwrap()[100 * 320..].iter().all(|&pixel| pixel == 0)
    );
    assert!(game.scene.tasks().busy_times().any(|busy| busy > Duration::ZERO));
    game.save().unwrap();
    assert!(image::open(output).unwrap().into_rgb8().iter().all(|&byte| byte == 0));
}
