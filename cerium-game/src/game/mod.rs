//! A game: a scene, a picture to draw it into, and a player.

mod camera;
mod controls;
mod run;
mod steer;
#[cfg(feature = "window")]
mod windowed;

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Once;
use std::time::Duration;

use cerium_core::{TaskManager, Trace};
use cerium_render::glam::Vec2;
use cerium_render::{Canvas, Picture, Settings};
use cerium_scene::{Scene, write_whole};

use self::run::Course;
pub use self::steer::INSIGHTS;
use crate::clock::Clock;
use crate::letterbox::extent;
use crate::overlay::Overlay;
use crate::replay::Recorder;
use crate::{Error, Event, Input, Letterbox, Options, Pilot, Random, Result, Speaker, View, screenshot};

/// Steps and frames a second, unless [`Options`] say otherwise.
pub const FRAME_RATE: u32 = 60;

/// Cargo ignores the profiles of a dependency, so only the game's own manifest can mend this.
const UNOPTIMISED: &str = "\
warning: Cerium was built without optimisation, and will draw very slowly.
Use `cargo run --release`, or add these lines to your Cargo.toml:

[profile.dev]
opt-level = 2
debug = false
debug-assertions = false
";

/// A scene, a picture to draw it into, and a player.
pub struct Game {
    /// Everything that is drawn.
    pub scene: Scene,
    /// Sprites, shapes and text over the scene. Each step starts with it empty.
    pub canvas: Canvas,
    /// Plays sounds.
    pub speaker: Speaker,
    /// How it is drawn.
    pub settings: Settings,
    /// Where it is seen from. Without a view, the scene's first camera serves; without that, a view
    /// that frames everything is put here.
    pub view: Option<View>,
    /// The time of this step, in seconds. The loop sets it and `dt`; they are fields so that they can be read
    /// while the scene is being changed.
    pub time: f32,
    /// The seconds from one step to the next, which are always the same.
    pub dt: f32,
    /// What the player did since the last step.
    pub input: Input,
    /// Plays in the player's place.
    pub pilot: Pilot,
    /// Random numbers that a replay repeats.
    pub random: Random,
    /// The window's title.
    pub title: String,
    /// Holds the time, and the scene. The loop goes on.
    pub paused: bool,
    /// Shows the frame time and the SPEs' load over the picture. F3 switches it.
    pub overlay: bool,
    /// The overlay, while it is on.
    panel: Option<Overlay>,
    options: Options,
    picture: Picture,
    clock: Clock,
    course: Course,
    /// Steps that were not paused.
    step: u64,
    /// Whether this step began paused.
    is_still: bool,
    /// The view of the step before, for the frames in between.
    view_before: Option<View>,
    /// Input that no step has taken yet.
    events: VecDeque<Event>,
    recorder: Option<Recorder>,
    /// The title at the start, as a recording gives it.
    name: String,
    played: Played,
    /// As of the last [`Event::Work`].
    reported: Played,
    mouse_look: bool,
    #[cfg_attr(not(feature = "window"), allow(dead_code, reason = "only a window can fill the screen"))]
    full_screen: bool,
    #[cfg(feature = "window")]
    window: Option<crate::window::Window>,
    view_is_chosen: bool,
    has_drawn: bool,
}

/// What a game has done so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Played {
    /// Frames drawn.
    pub frames: u64,
    /// The time spent stepping and drawing them, without showing them or sleeping.
    pub work: Duration,
    /// The latest frame's share of that.
    pub latest: Duration,
    /// The largest share of any frame but the first, which also sets things up.
    pub slowest: Duration,
    /// Frames but the first that took too long for the frame rate.
    pub late: u64,
}

impl Played {
    fn count(&mut self, work: Duration, frame_rate: u32) {
        if self.frames > 0 {
            self.slowest = self.slowest.max(work);
            self.late += u64::from(work > Duration::from_secs(1) / frame_rate);
        }
        (self.frames, self.work, self.latest) = (self.frames + 1, self.work + work, work);
    }

    /// The mean work of the frames since `before`, if there were any.
    pub fn milliseconds_since(self, before: Self) -> Option<f32> {
        let frames = self.frames.checked_sub(before.frames).filter(|&frames| frames > 0)?;
        Some(self.work.saturating_sub(before.work).as_secs_f32() * 1e3 / frames as f32)
    }
}

impl Game {
    /// An empty scene, for a 1280x720 window. No window opens until [`run`](Self::run).
    pub fn new(title: &str) -> Result<Self> {
        Self::with(title, Options::default())
    }

    /// The same, with other choices.
    pub fn with(title: &str, options: Options) -> Result<Self> {
        static ADVISED: Once = Once::new();
        if env!("CERIUM_OPT_LEVEL") == "0" {
            ADVISED.call_once(|| eprintln!("{UNOPTIMISED}"));
        }
        let name = one_line(title);
        let mut options = options.with_environment()?.with_replay(&name)?;
        let seed = if options.headless { 0 } else { RandomState::new().hash_one(()) };
        let seed = *options.seed.get_or_insert(seed);
        if let Some(file) = &options.trace {
            Trace::check_path(file).map_err(Error::Trace)?;
        }
        let mut scene = Scene::new(TaskManager::new(options.tasks)?);
        scene.set_seed(!seed);
        let [width, height] = options.size;
        Ok(Self {
            picture: Picture::new(scene.tasks(), width, height)?,
            scene,
            canvas: Canvas::new(options.size),
            speaker: if options.headless { Speaker::offline() } else { Speaker::on_device() },
            settings: options.settings,
            view: None,
            time: 0.0,
            dt: (options.step_rate as f32).recip(),
            input: Input::new(extent(options.size) / 2.0),
            pilot: Pilot::new(options.pilot),
            random: Random::new(seed),
            title: title.to_owned(),
            paused: false,
            overlay: false,
            panel: None,
            clock: Clock::new(options.step_rate, options.frame_rate, options.frames)?,
            options,
            course: Course::On,
            step: 0,
            is_still: false,
            view_before: None,
            events: VecDeque::with_capacity(64),
            recorder: None,
            name,
            played: Played::default(),
            reported: Played::default(),
            mouse_look: false,
            full_screen: false,
            #[cfg(feature = "window")]
            window: None,
            view_is_chosen: false,
            has_drawn: false,
        })
    }

    /// The number of this step, from zero. Paused steps do not count.
    pub fn step(&self) -> u64 {
        self.step
    }

    /// Frames drawn, and the time that they took. A replay cannot repeat it: see [`Input::work`].
    pub fn played(&self) -> Played {
        self.played
    }

    /// The picture's width and height. They follow the window's, unless [`Options::fixed_size`] is set.
    pub fn size(&self) -> [u32; 2] {
        [self.picture.width(), self.picture.height()]
    }

    /// The middle of the picture, in pixels.
    pub fn middle(&self) -> Vec2 {
        extent(self.size()) / 2.0
    }

    /// Hides the pointer, for a game that turns by [`Input::motion`]. With X11 it also keeps it in the window
    /// while that has the focus, so the motion has no end.
    pub fn set_mouse_look(&mut self, on: bool) {
        self.mouse_look = on;
    }

    /// Asks the window manager for the whole screen, or for the window again. It works with X11 only.
    pub fn set_full_screen(&mut self, on: bool) {
        self.full_screen = on;
    }

    /// The last frame drawn, row by row from the top, as `0x00RRGGBB`.
    pub fn pixels(&mut self) -> Result<&[u32]> {
        Ok(self.picture.pixels(self.scene.tasks())?)
    }

    /// Copies the last frame drawn into such rows of your own, letterboxed if their `size` is another.
    pub fn copy_to(&mut self, buffer: &mut [u32], size @ [width, height]: [u32; 2]) -> Result<()> {
        if buffer.len() as u64 != u64::from(width) * u64::from(height) {
            return Err(Error::Option(format!(
                "a buffer of {} pixels is not {width}x{height}",
                buffer.len()
            )));
        }
        Letterbox::new(self.size(), size).fill(self.pixels()?, buffer);
        Ok(())
    }

    /// Writes the last frame drawn as a PNG.
    pub fn screenshot(&mut self, file: impl AsRef<Path>) -> Result<()> {
        let size = self.size();
        let png = screenshot::png(self.pixels()?, size);
        let written = png.and_then(|png| write_whole(file.as_ref(), |file| file.write_all(&png)));
        written.map_err(|cause| Error::Write { file: file.as_ref().to_owned(), cause })
    }

    /// Writes [`Options::output`] and [`Options::trace`], where they are set, and ends the recording.
    /// [`run`](Self::run) does so when the game ends.
    pub fn save(&mut self) -> Result<()> {
        // Taking the trace ends it, so a second call must not replace the file with an empty one.
        let trace = self.options.trace.take().map(|file| (self.scene.tasks().take_trace(), file));
        self.recorder.take().map_or(Ok(()), |mut recorder| recorder.end())?;
        self.save_output()?;
        trace.map_or(Ok(()), |(trace, file)| trace.save(file).map_err(Error::Trace))
    }

    fn save_output(&mut self) -> Result<()> {
        let Some(file) = self.options.output.clone() else { return Ok(()) };
        // The overlay is no part of the game, and no replay would repeat it.
        if self.panel.is_some() {
            self.draw_frame(self.share())?;
        }
        self.screenshot(file)
    }
}

/// A title may hold names from a file, but a window's or a recording's cannot hold a NUL or a line end.
pub(crate) fn one_line(title: &str) -> String {
    title.replace(char::is_control, " ")
}

/// In double precision, so that it rounds to the very number that a file gives as that frame's key.
pub(crate) fn time_of(frame: u64) -> f64 {
    frame as f64 / f64::from(FRAME_RATE)
}
