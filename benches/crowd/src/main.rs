//! Times a crowd of copies of one model. Each plays clips of its own, and fades to the next every two seconds.

mod figure;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use cerium::FRAME_RATE;
use cerium::prelude::*;
use cerium::render::Bounds;
use clap::Parser;
use serde_json::json;

const FRAMES_A_CLIP: usize = 2 * FRAME_RATE as usize;
const FADE_SECONDS: f32 = 0.3;

#[derive(Parser)]
#[command(name = "benches/run crowd")]
struct Arguments {
    /// A model [default: a skinned figure made in code]
    file: Option<PathBuf>,
    /// How many copies to show
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    copies: u32,
    /// How many frames to time, at 1280x720
    #[arg(long, default_value_t = 360, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// Coloured lamps to hang over the crowd, in place of the default light
    #[arg(long, default_value_t = 0)]
    lights: usize,
    /// Write the last frame here
    #[arg(long, value_name = "PNG")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn main() -> ExitCode {
    run(&Arguments::parse())
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run(arguments: &Arguments) -> Result<()> {
    let model = arguments.file.as_ref().map_or_else(figure::figure, Model::load)?;
    let mut game = Game::with("", Options { output: arguments.output.clone(), ..Options::default() })?;
    let crowd = gather(&mut game, &model, arguments)?;

    let (mut frames, mut updating) = (Vec::new(), 0.0);
    for frame in 0..arguments.frames as usize {
        let (start, seconds) = (Instant::now(), frame as f64 / f64::from(FRAME_RATE));
        change_clips(&mut game.scene, &crowd, model.clips.len(), frame)?;
        game.draw(seconds)?;
        frames.push(start.elapsed().as_secs_f64() * 1e3);

        // The scene's tasks once more, outside the frame's time, to show their share of it.
        let start = Instant::now();
        game.scene.update(seconds);
        game.scene.tasks().wait()?;
        updating += start.elapsed().as_secs_f64() * 1e3;
    }
    game.save()?;

    frames.sort_by(f64::total_cmp);
    let (mean, updating) = (frames.iter().sum::<f64>() / frames.len() as f64, updating / frames.len() as f64);
    let (slow, triangles) = (frames[frames.len() * 99 / 100], model.triangles() * crowd.len() as u64);
    if arguments.json {
        let copies = crowd.len();
        println!(
            "{}",
            json!({ "copies": copies, "triangles": triangles, "ms": mean, "p99_ms": slow, "update_ms": updating })
        );
    } else {
        println!("{} copies, {triangles} triangles: {:.0} frames a second", crowd.len(), 1e3 / mean);
        println!("{mean:.2} ms a frame, of which {updating:.2} animate and place; 99% take under {slow:.2}");
    }
    Ok(())
}

/// Stands the copies in rows, and a camera where they fill the picture and all show.
fn gather(game: &mut Game, model: &Model, arguments: &Arguments) -> Result<Vec<NodeId>> {
    let scene = &mut game.scene;
    let held = scene.hold(model)?;
    let mut crowd = vec![scene.add_copy(held)?];
    let one = scene.bounds()?;
    let step = 1.5 * one.reach().max_element();
    let columns = (arguments.copies as f32 * 1.5).sqrt().ceil() as u32;
    for index in 1..arguments.copies {
        let copy = scene.add_copy(held)?;
        scene.transform_mut(copy)?.position =
            vec3((index % columns) as f32, 0.0, (index / columns) as f32) * step;
        crowd.push(copy);
    }
    let all = scene.bounds()?;
    let (centre, width) = (all.centre(), all.reach().max_element());
    game.view = Some(View::new(centre + vec3(0.0, 1.2, 1.55) * width, centre + Vec3::Z * 0.1 * width));
    hang_lamps(&mut game.scene, all, arguments.lights)?;
    Ok(crowd)
}

fn hang_lamps(scene: &mut Scene, crowd: Bounds, count: usize) -> Result<()> {
    let radius = 0.6 * crowd.reach().max_element();
    for index in 0..count {
        let turn = Quat::from_rotation_y(std::f32::consts::TAU * index as f32 / count as f32);
        let white = Light::new(LightKind::Point, 2.0 * radius * radius / count as f32);
        let light = Light { colour: Vec3::splat(0.3).max(Vec3::AXES[index % 3]), ..white };
        let position = crowd.centre() + turn * vec3(0.0, radius, radius);
        scene.spawn(Node { light: Some(light), ..Node::default() }.at(position))?;
    }
    Ok(())
}

/// The copies take turns, so that about a seventh of them are fading in any frame.
fn change_clips(scene: &mut Scene, crowd: &[NodeId], clips: usize, frame: usize) -> Result<()> {
    for (index, &copy) in crowd.iter().enumerate().filter(|_| clips > 0) {
        let own_frame = frame + index * 37;
        let clip = (index + own_frame / FRAMES_A_CLIP) % clips;
        if frame == 0 {
            scene.play_with(copy, clip, Play { from: index as f32 * 0.13, ..Play::default() })?;
        } else if own_frame.is_multiple_of(FRAMES_A_CLIP) {
            scene.play_with(copy, clip, Play::fading(FADE_SECONDS))?;
        }
    }
    Ok(())
}
