//! The `cerium` command: arguments in, printing out. The work is done by the `cerium` library.

mod arguments;
mod bench;
mod convert;
mod demo;
mod examples;
mod info;
mod lab;
mod new;
mod progress;
mod show;
mod values;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use cerium::Error;
use clap::{CommandFactory, Parser};

use crate::arguments::{Arguments, Command};

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    if let Some(conflict) = command.conflict() {
        Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, conflict).exit();
    }
    let file = command.drawn_file().cloned();
    let report = match command {
        Command::Demo(arguments) => demo::run(arguments),
        Command::View(arguments) => show::view(arguments),
        Command::Render(arguments) => show::render(arguments),
        Command::Bench(arguments) => bench::run(arguments),
        Command::Info(arguments) => info::run(arguments),
        Command::Convert(arguments) => convert::run(arguments),
        Command::Completions { shell } => Ok(completions(shell)),
        Command::New(arguments) => return new::run(arguments).unwrap_or_else(lab::fail),
        Command::Lab(arguments) => return lab::run(arguments).unwrap_or_else(lab::fail),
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

fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "cerium", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

fn fail(error: impl std::fmt::Display) -> ExitCode {
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
