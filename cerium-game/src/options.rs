//! How a game is set up.

use std::path::PathBuf;

use cerium_core::Config;
use cerium_render::Settings;

use crate::ViewChoice;

/// The choices for [`Game::new`](crate::Game::new). The default is a 1280x720 window, with one SPE a core.
#[derive(Clone, Debug)]
pub struct Options {
    /// The picture's width and height, until a player resizes the window.
    pub size: [u32; 2],
    /// How frames are drawn at first.
    pub settings: Settings,
    /// Replaces parts of the view that the game starts with.
    pub view: ViewChoice,
    /// The SPEs and their scheduler.
    pub tasks: Config,
    /// Opens no window, and draws as fast as it can.
    pub headless: bool,
    /// Ends the game after this many frames.
    pub frames: Option<u64>,
    /// Printed on standard error once a window is open: the controls, say.
    pub greeting: Option<String>,
    /// Where to write the last frame, as a PNG.
    pub output: Option<PathBuf>,
    /// Where to write a timeline of the tasks: `.json` for Perfetto, or an `.html` page.
    pub trace: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            size: [1280, 720],
            settings: Settings::default(),
            view: ViewChoice::default(),
            tasks: Config::default(),
            headless: false,
            frames: None,
            greeting: None,
            output: None,
            trace: None,
        }
    }
}
