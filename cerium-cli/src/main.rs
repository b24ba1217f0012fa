//! The `cerium` command: arguments in, printing out. The work is done by the `cerium` library.

mod arguments;
mod bench;
mod convert;
mod info;
mod progress;
mod show;
mod values;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use cerium::Error;
use cerium::prelude::*;
use clap::{CommandFactory, Parser};

use crate::arguments::{Arguments, Command};

/// Frames that a demo plays without a window, unless told otherwise.
const HEADLESS_FRAMES: u64 = 120;

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    if let Some(conflict) = command.conflict() {
        Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, conflict).exit();
    }
    let file = command.drawn_file().cloned();
    let report = match command {
        Command::Demo(arguments) => demo(arguments),
        Command::View(arguments) => show::view(arguments),
        Command::Render(arguments) => show::render(arguments),
        Command::Bench(arguments) => bench::run(arguments),
        Command::Info(arguments) => info::run(arguments),
        Command::Convert(arguments) => convert::run(arguments),
    };
    match report.map(|report| std::io::stdout().write_all(report.as_bytes())) {
        Err(error @ Error::NoWindow(_)) => fail(format_args!("{error}; `cerium render` draws without one")),
        // The renderer knows no files, but what it refuses came from this one.
        Err(error @ Error::Scene(cerium::scene::Error::Render(_))) => match file {
            Some(file) => fail(format_args!("{}: {error}", file.display())),
            None => fail(error),
        },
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
        (!headless).then(|| (demo.play)(Options { greeting: Some(demo.controls.into()), ..options.clone() }));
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
