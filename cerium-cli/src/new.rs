//! `cerium new`: the start of a game.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use crate::lab::Outcome;

#[derive(Args)]
pub struct New {
    /// A new or empty folder, which also names the game
    folder: PathBuf,
}

pub fn run(New { folder }: New) -> Outcome {
    cerium_labs::course::new_game(&folder)?;
    let folder = folder.display();
    writeln!(
        std::io::stdout(),
        "The game is in {folder}. Go there, and `cargo run`. The first build takes a few minutes."
    )?;
    Ok(ExitCode::SUCCESS)
}
