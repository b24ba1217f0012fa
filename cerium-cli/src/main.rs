//! The `cerium` command: arguments in, printing out. The work is done by the `cerium` library.

mod arguments;
mod bench;
mod convert;
mod info;

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use cerium::prelude::*;
use cerium::{Error, VIEWER_CONTROLS};
use clap::{CommandFactory, Parser};
use indicatif::{ProgressBar, ProgressFinish};

use crate::arguments::{Arguments, Command};

/// Frames that a demo plays without a window, unless told otherwise.
const HEADLESS_FRAMES: u64 = 120;

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    if let Some(conflict) = command.conflict() {
        Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, conflict).exit();
    }
    let report = match command {
        Command::Demo(arguments) => demo(arguments),
        Command::View(arguments) => view(arguments),
        Command::Render(arguments) => render(arguments),
        Command::Bench(arguments) => bench::run(arguments),
        Command::Info(arguments) => info::run(arguments),
        Command::Convert(arguments) => convert::run(arguments),
    };
    match report.map(|report| std::io::stdout().write_all(report.as_bytes())) {
        Err(error @ Error::NoWindow(_)) => fail(format_args!("{error}; `cerium render` draws without one")),
        Err(error) => fail(error),
        // A reader such as `head` may leave early.
        Ok(Err(error)) if error.kind() != ErrorKind::BrokenPipe => fail(error),
        Ok(_) => ExitCode::SUCCESS,
    }
}

fn fail(error: impl std::fmt::Display) -> ExitCode {
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn demo(arguments: arguments::Play) -> Result<String> {
    let arguments::Play { demo, headless, frames, output, scaled } = arguments;
    let mut options = Options { frames, output, ..scaled.options() };
    let mut report = String::new();
    let in_window =
        (!headless).then(|| (demo.play)(Options { greeting: Some(demo.controls), ..options.clone() }));
    let played = match in_window {
        None | Some(Err(Error::NoWindow(_))) => {
            if !headless {
                report += "There is no display to open a window on, so the demo ran without one.\n";
                options.output.get_or_insert(format!("cerium-{}.png", demo.name).into());
            }
            let frames = frames.or(Some(HEADLESS_FRAMES));
            (demo.play)(Options { headless: true, frames, ..options.clone() })?
        }
        Some(played) => played?,
    };
    let each = played.work.as_secs_f64() / played.frames as f64;
    let (frames, ms, rate) = (played.frames, each * 1e3, each.recip());
    report +=
        &format!("{}: {frames} frames, {ms:.2} ms each: {rate:.0} frames a second uncapped.\n", demo.name);
    report.extend(options.output.map(|file| format!("The last frame is in {}.\n", file.display())));
    Ok(report)
}

fn view(arguments: arguments::View) -> Result<String> {
    let options =
        Options { greeting: Some(VIEWER_CONTROLS), output: arguments.output, ..arguments.scaled.options() };
    open(&arguments.file, options)?.run(Game::steer)?;
    Ok(String::new())
}

fn render(arguments: arguments::Render) -> Result<String> {
    let mut game =
        open(&arguments.file, Options { output: Some(arguments.output), ..arguments.scaled.options() })?;
    game.draw(arguments.time)?;
    game.save()?;
    Ok(String::new())
}

/// A game whose scene is a file's. Says what the picture will lack.
fn open(file: &Path, options: Options) -> Result<Game> {
    let spinner = spinner(file);
    let model = Model::load(file)?;
    let mut game = Game::new(&file.display().to_string(), options)?;
    game.scene.add(&model)?;
    drop(spinner);
    for omission in &model.omissions {
        eprintln!("note: {}: {omission}", file.display());
    }
    Ok(game)
}

/// Turns on a terminal until it is dropped.
fn spinner(file: &Path) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(format!("Loading {}", file.display()));
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner.with_finish(ProgressFinish::AndClear)
}
