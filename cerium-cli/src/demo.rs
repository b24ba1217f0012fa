//! `cerium demo`.

use cerium::prelude::*;
use cerium::{Error, Played, Replay};
use cerium_demos::{DEMOS, Demo};

use crate::arguments::Play;

/// Frames that a demo plays without a window, unless told otherwise.
const HEADLESS_FRAMES: u64 = 120;

pub fn run(
    Play { demo, list, headless, pilot, record, replay, frames, output, scaled }: Play,
) -> Result<String> {
    if list {
        return Ok(DEMOS.iter().map(|demo| format!("{:10}{}\n", demo.name, demo.about)).collect());
    }
    let (replay, greeting) = (replay.map(Replay::load).transpose()?, Some(greeting(&demo)));
    let mut options = Options { pilot, record, replay, frames, output, greeting, ..scaled.options() };
    let mut report = String::new();
    let played = match (!headless).then(|| play(&demo, options.clone())) {
        None | Some(Err(Error::NoWindow(_))) => {
            if !headless {
                report += "There is no display to open a window on, so the demo ran without one.\n";
                options.output.get_or_insert(format!("cerium-{}.png", demo.name).into());
            }
            let frames = frames.or(options.replay.is_none().then_some(HEADLESS_FRAMES));
            play(&demo, Options { headless: true, pilot: true, frames, ..options.clone() })?
        }
        Some(played) => played?,
    };
    let each = played.work.as_secs_f64() / played.frames as f64;
    let (frames, ms, rate) = (played.frames, each * 1e3, each.recip());
    report +=
        &format!("{}: {frames} frames, {ms:.2} ms each: {rate:.0} frames a second uncapped.\n", demo.name);
    let (slowest, late) = (played.slowest.as_secs_f64() * 1e3, played.late);
    report +=
        &format!("After the first, the slowest took {slowest:.1} ms, and {late} over 1/60 of a second.\n");
    report.extend(options.output.map(|file| format!("The last frame is in {}.\n", file.display())));
    report.extend(options.record.map(|file| format!("The play is in {}.\n", file.display())));
    Ok(report)
}

fn play(demo: &Demo, options: Options) -> Result<Played> {
    let mut game = demo.game(options)?;
    (demo.play)(&mut game)?;
    if game.is_on() {
        game.save()?;
    }
    Ok(game.played())
}

fn greeting(demo: &Demo) -> String {
    let others = Vec::from_iter(DEMOS.iter().map(|other| other.name).filter(|&name| name != demo.name));
    let mut text = format!("{}\n{}", demo.controls, Game::WINDOW_CONTROLS);
    text.extend(
        (!others.is_empty()).then(|| format!("\n`cerium demo NAME` also plays {}.", others.join(", "))),
    );
    text
}
