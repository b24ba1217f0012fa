//! How a game is set up.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

use cerium_core::Config;
use cerium_render::Settings;

use crate::{Error, FRAME_RATE, Replay, Result, ViewChoice};

/// The choices for [`Game::with`](crate::Game::with). The default is a 1280x720 window, with one SPE a core.
#[derive(Clone, Debug)]
pub struct Options {
    /// The picture's width and height, until a player resizes the window.
    pub size: [u32; 2],
    /// Keeps the picture at that size, and letterboxes it to the window.
    pub fixed_size: bool,
    /// Steps a second, up to 1000.
    pub step_rate: u32,
    /// The most frames a second in a window, up to 1000. Without one, frame `i` shows the time `i / frame_rate`.
    pub frame_rate: u32,
    /// The seed of [`Game::random`](crate::Game::random). Without one, it is new for each window, and else 0.
    pub seed: Option<u64>,
    /// How frames are drawn at first.
    pub settings: Settings,
    /// Replaces parts of the view that the game starts with.
    pub view: ViewChoice,
    /// The SPEs and their scheduler.
    pub tasks: Config,
    /// Opens no window, and draws as fast as it can.
    pub headless: bool,
    /// Ends the game at the time of the last of this many frames. A slow window draws fewer on the way.
    pub frames: Option<u64>,
    /// Turns on the game's [`Pilot`](crate::Pilot), unless there is a replay.
    pub pilot: bool,
    /// Takes the input, the seed and the size from here, and ends the game where this ends.
    pub replay: Option<Replay>,
    /// Where to record the play, for [`Replay::load`].
    pub record: Option<PathBuf>,
    /// Printed on standard error once a window is open: the controls, say.
    pub greeting: Option<String>,
    /// Adds the frame rate, the work in a frame and the state of scale to the window's title.
    pub status_in_title: bool,
    /// Where to write the last frame, as a PNG.
    pub output: Option<PathBuf>,
    /// Where to write a timeline of the tasks: `.json` for Perfetto, or an `.html` page.
    pub trace: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            size: [1280, 720],
            fixed_size: false,
            step_rate: FRAME_RATE,
            frame_rate: FRAME_RATE,
            seed: None,
            settings: Settings::default(),
            view: ViewChoice::default(),
            tasks: Config::default(),
            headless: false,
            frames: None,
            pilot: false,
            replay: None,
            record: None,
            greeting: None,
            status_in_title: false,
            output: None,
            trace: None,
        }
    }
}

impl Options {
    /// Fills what the program left open from the environment, so that any game can be tested as it is.
    pub(crate) fn with_environment(mut self) -> Result<Self> {
        let is_set = |name| variable(name).is_some_and(|value| value != "0");
        self.headless |= is_set("CERIUM_HEADLESS");
        self.pilot |= is_set("CERIUM_PILOT");
        self.output = self.output.or(variable("CERIUM_OUTPUT").map(PathBuf::from));
        self.record = self.record.or(variable("CERIUM_RECORD").map(PathBuf::from));
        self.trace = self.trace.or(variable("CERIUM_TRACE").map(PathBuf::from));
        if self.replay.is_none() {
            self.replay = variable("CERIUM_REPLAY").map(Replay::load).transpose()?;
        }
        if self.frames.is_none() {
            self.frames = number("CERIUM_FRAMES")?;
        }
        if self.tasks == Config::default() {
            self.tasks.workers = number("CERIUM_WORKERS")?.unwrap_or(self.tasks.workers);
        }
        Ok(self)
    }

    /// Takes the seed and the size from the replay, if there is one and it suits this game.
    pub(crate) fn with_replay(mut self, title: &str) -> Result<Self> {
        let Some(replay) = &self.replay else { return Ok(self) };
        let refuse = |cause| Err(Error::Replay { file: replay.file.clone(), cause });
        if let Some(game) = replay.game.as_ref().filter(|game| *game != title) {
            return refuse(format!("it is a replay of {game:?}, but this game is {title:?}"));
        }
        let record = self.record.as_ref().and_then(|file| file.canonicalize().ok());
        if record.is_some() && record == replay.file.canonicalize().ok() {
            return refuse("a recording to the same file would replace it".into());
        }
        self.seed = Some(replay.seed.or(self.seed).unwrap_or(0));
        self.size = replay.size.filter(|_| !self.fixed_size).unwrap_or(self.size);
        self.pilot = false;
        Ok(self)
    }
}

fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

fn number<T: FromStr>(name: &str) -> Result<Option<T>> {
    let Some(text) = variable(name) else { return Ok(None) };
    let number = text.to_str().and_then(|text| text.parse().ok());
    number.map(Some).ok_or_else(|| Error::Option(format!("{name} is {text:?}, not a number")))
}
