//! Play to text, as it happens, so that a game that crashes leaves the steps that led there.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::{SIGNATURE, VERSION};
use crate::{Error, Event, Result};

pub struct Recorder {
    path: PathBuf,
    file: BufWriter<File>,
    /// Steps begun, until the end is written.
    steps: Option<u64>,
}

impl Recorder {
    pub fn create(path: &Path, game: &str, seed: u64, [width, height]: [u32; 2]) -> Result<Self> {
        let file = File::create(path).map_err(|cause| Error::Write { file: path.to_owned(), cause })?;
        let mut recorder = Self { path: path.to_owned(), file: BufWriter::new(file), steps: Some(0) };
        recorder.write(|file| {
            writeln!(file, "{SIGNATURE} {VERSION}\ngame \"{game}\"\nseed {seed}\nsize {width} {height}")
        })?;
        Ok(recorder)
    }

    /// Rust prints the digits that read back as the very same float.
    pub fn note(&mut self, step: u64, event: Event) -> Result<()> {
        self.write(|file| match event {
            Event::Press(key) => writeln!(file, "{step} press {}", key.name()),
            Event::Release(key) => writeln!(file, "{step} release {}", key.name()),
            Event::Push(key, value) => writeln!(file, "{step} push {} {value}", key.name()),
            Event::Point(at) => writeln!(file, "{step} point {} {}", at.x, at.y),
            Event::Look(by) => writeln!(file, "{step} look {} {}", by.x, by.y),
            Event::Wheel(notches) => writeln!(file, "{step} wheel {notches}"),
            Event::Type(character) => writeln!(file, "{step} type \"{character}\""),
            Event::Resize([width, height]) => writeln!(file, "{step} resize {width} {height}"),
            Event::Work(ms) => writeln!(file, "{step} work {ms}"),
        })
    }

    /// All of this step's events are noted.
    pub fn close_step(&mut self, step: u64) -> Result<()> {
        self.steps = Some(step + 1);
        self.write(Write::flush)
    }

    pub fn end(&mut self) -> Result<()> {
        let Some(steps) = self.steps.take() else { return Ok(()) };
        self.write(|file| writeln!(file, "{steps} end").and_then(|()| file.flush()))
    }

    fn write(&mut self, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) -> Result<()> {
        write(&mut self.file).map_err(|cause| Error::Write { file: self.path.clone(), cause })
    }
}

impl Drop for Recorder {
    /// After an error or a panic, whose message matters more than this one's.
    fn drop(&mut self) {
        self.end().ok();
    }
}
