//! A GIF's frames are the pictures that `render` gives for their moments.

mod common;

use common::*;
use image::RgbImage;

/// Runs `render`, and returns each frame as it shows, with its hundredths of a second.
fn film(folder: &Folder, line: &str) -> Vec<(RgbImage, u16)> {
    folder.run(&format!("render {line} --output out.gif"));
    let mut decoder =
        gif::Decoder::new(std::fs::File::open(folder.0.path().join("out.gif")).unwrap()).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    let palette: Vec<[u8; 3]> = decoder.global_palette().unwrap().as_chunks().0.to_vec();
    let (mut screen, mut frames) =
        (RgbImage::new(decoder.width().into(), decoder.height().into()), Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, width] = [frame.left, frame.top, frame.width].map(u32::from);
        for (at, &index) in (0..).zip(&*frame.buffer).filter(|&(_, &index)| Some(index) != frame.transparent)
        {
            screen[(left + at % width, top + at / width)] = palette[usize::from(index)].into();
        }
        frames.push((screen.clone(), frame.delay));
    }
    frames
}

#[test]
fn a_clip_plays_once_in_its_own_time() {
    let frames = film(&Folder::new(), "moving.gltf --size 40x2 --fps 30 --time 0.02");
    let places: Vec<_> = frames.iter().map(|(picture, _)| covered(picture)).collect();
    assert_eq!(places, Vec::from_iter((0..15).map(|frame| vec![(1 + 2 * frame, 0)])));
    assert_eq!(frames.iter().map(|&(_, delay)| delay).sum::<u16>(), 50);
}

#[test]
fn a_still_scene_turns_once() {
    let (folder, scene) = (Folder::new(), "squares.xml --size 64x48 --target 0,0,0 --background 203040");
    let frames = film(&folder, &format!("{scene} --eye 3,0,4 --seconds 1 --fps 4"));
    assert_eq!(frames.len(), 4);
    for ((frame, _), eye) in frames.iter().zip(["3,0,4", "-4,0,3", "-3,0,-4", "4,0,-3"]) {
        let still = folder.draw(&format!("render {scene} --eye={eye}"));
        assert!(frame.iter().zip(still.iter()).all(|(shown, wanted)| shown.abs_diff(*wanted) <= 2), "{eye}");
    }
}

#[test]
fn frames_that_change_nothing_keep_their_time() {
    let frames = film(&Folder::new(), "choices.gltf --size 40x2 --camera Tripod --fps 10");
    assert_eq!(frames.len(), 5);
    assert!(frames.iter().all(|(picture, delay)| covered(picture) == [(5, 0)] && *delay == 10));
}
