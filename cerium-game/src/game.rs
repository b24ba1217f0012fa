//! The loop: update, draw, show.

use std::path::Path;
use std::time::{Duration, Instant};

use cerium_core::{TaskManager, Trace};
use cerium_render::{Camera, Picture, Settings};
use cerium_scene::{Scene, write_whole};

use crate::window::Window;
use crate::{Error, Input, Options, Result, View, ViewChoice, screenshot};

/// Frames a second. Frame `i` shows the time `i / FRAME_RATE`, however long it took to draw.
pub const FRAME_RATE: u32 = 60;

/// A scene, a picture to draw it into, and a player.
pub struct Game {
    /// Everything that is drawn.
    pub scene: Scene,
    /// How it is drawn.
    pub settings: Settings,
    /// Where it is seen from. Without a view, the scene's first camera serves; without that, a view
    /// that frames everything is put here.
    pub view: Option<View>,
    /// What the player did since the last frame.
    pub input: Input,
    /// Starts the window's title.
    pub title: String,
    /// Holds the frame's number, and so its time. The loop goes on.
    pub paused: bool,
    options: Options,
    picture: Picture,
    frame: u64,
    quitting: bool,
    view_is_chosen: bool,
    has_drawn: bool,
}

/// How a [`Game::run`] went.
#[derive(Clone, Copy, Debug)]
pub struct Played {
    /// Frames drawn.
    pub frames: u64,
    /// The time spent updating and drawing them, without showing them or sleeping.
    pub work: Duration,
}

impl Game {
    /// An empty scene. No window opens until [`run`](Self::run).
    pub fn new(title: &str, options: Options) -> Result<Self> {
        let tasks = TaskManager::new(options.tasks)?;
        if let Some(file) = &options.trace {
            Trace::check_path(file).map_err(Error::Trace)?;
        }
        let mut scene = Scene::new(tasks);
        let [width, height] = options.size;
        Ok(Self {
            picture: Picture::new(scene.tasks(), width, height)?,
            scene,
            settings: options.settings,
            view: None,
            input: Input::default(),
            title: title.to_owned(),
            options,
            frame: 0,
            paused: false,
            quitting: false,
            view_is_chosen: false,
            has_drawn: false,
        })
    }

    /// Calls `update` and draws, frame after frame, until the game quits, its window is closed, or
    /// [`Options::frames`] are done. Then it [saves](Self::save) what the options ask for.
    pub fn run(&mut self, mut update: impl FnMut(&mut Self) -> Result<()>) -> Result<Played> {
        let mut window =
            (!self.options.headless).then(|| Window::open(&self.title, self.size())).transpose()?;
        if let (Some(_), Some(greeting)) = (&window, &self.options.greeting) {
            eprintln!("{greeting}");
        }
        let mut played = Played { frames: 0, work: Duration::ZERO };
        self.quitting = false;
        while !self.quitting && self.options.frames.is_none_or(|frames| played.frames < frames) {
            if let Some(window) = &window {
                self.resize(window.size())?;
            }
            let start = Instant::now();
            update(self)?;
            self.draw(time_of(self.frame))?;
            let work = start.elapsed();
            played = Played { frames: played.frames + 1, work: played.work + work };
            self.frame += u64::from(!self.paused);
            self.input.next_frame();
            if let Some(window) = &mut window {
                let size = self.size();
                window.report(&self.title, &self.settings, self.paused, work);
                window.show(self.pixels()?, size)?;
                window.read(&mut self.input);
                self.quitting |= !window.is_open();
            }
        }
        self.save()?;
        Ok(played)
    }

    /// Makes this frame the last.
    pub fn quit(&mut self) {
        self.quitting = true;
    }

    /// The number of the frame that is being made, from zero.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The time that this frame shows, in seconds.
    pub fn time(&self) -> f32 {
        time_of(self.frame) as f32
    }

    /// Draws one frame outside the loop, with the animations as they are after `seconds`.
    pub fn draw(&mut self, seconds: f64) -> Result<()> {
        // Settling on a view may pose the scene at other times, so it comes first.
        self.settle_view()?;
        // Loading stays out of the trace, or its estimates would count it as serial work.
        if !std::mem::replace(&mut self.has_drawn, true) && self.options.trace.is_some() {
            self.scene.tasks().start_trace();
        }
        self.scene.update(seconds);
        let camera = self.camera()?;
        Ok(self.scene.draw(&camera, &self.settings, &self.picture)?)
    }

    /// The camera that the scene is seen through: see [`view`](Self::view).
    pub fn camera(&mut self) -> Result<Camera> {
        self.settle_view()?;
        let camera = match self.view {
            Some(view) => Some(view.camera()),
            None => self.scene.camera()?,
        };
        Ok(camera.expect("a scene without a camera has been given a view"))
    }

    /// Finds the [`view`](Self::view) anew, as for the first frame, and returns it.
    pub fn reset_view(&mut self) -> Result<Option<View>> {
        (self.view, self.view_is_chosen) = (None, false);
        self.settle_view()?;
        Ok(self.view)
    }

    /// The view, or else one that stands in for the scene's camera.
    pub(crate) fn orbiting_view(&mut self) -> Result<View> {
        let camera = self.camera()?;
        Ok(match self.view {
            Some(view) => view,
            None => View::like(&camera, self.scene.bounds()?),
        })
    }

    /// Applies the player's choice of view, once, and gives a view to a scene that has no camera.
    fn settle_view(&mut self) -> Result<()> {
        let is_chosen = std::mem::replace(&mut self.view_is_chosen, true);
        let choice = if is_chosen { ViewChoice::default() } else { self.options.view };
        if choice == ViewChoice::default() && (self.view.is_some() || self.scene.has_camera()) {
            return Ok(());
        }
        let [width, height] = self.size().map(|side| side as f32);
        let view = match self.view {
            Some(view) => view,
            None => View::framing(
                self.scene.animated_bounds()?,
                choice.fov_y.unwrap_or(View::FOV_Y),
                width / height,
            ),
        };
        self.view = Some(choice.over(view));
        Ok(())
    }

    /// The picture's width and height. In a window, they follow the window's.
    pub fn size(&self) -> [u32; 2] {
        [self.picture.width(), self.picture.height()]
    }

    fn resize(&mut self, size @ [width, height]: [u32; 2]) -> Result<()> {
        if size != self.size() {
            self.picture.resize(self.scene.tasks(), width, height)?;
        }
        Ok(())
    }

    /// The last frame drawn, row by row from the top, as `0x00RRGGBB`.
    pub fn pixels(&mut self) -> Result<&[u32]> {
        Ok(self.picture.pixels(self.scene.tasks())?)
    }

    /// Writes the last frame drawn as a PNG.
    pub fn screenshot(&mut self, file: impl AsRef<Path>) -> Result<()> {
        let size = self.size();
        let png = screenshot::png(self.pixels()?, size);
        let written = png.and_then(|png| write_whole(file.as_ref(), |file| file.write_all(&png)));
        written.map_err(|cause| Error::Write { file: file.as_ref().to_owned(), cause })
    }

    /// Writes [`Options::output`] and [`Options::trace`], where they are set.
    pub fn save(&mut self) -> Result<()> {
        // Taking the trace ends it, so a second call must not replace the file with an empty one.
        let trace = self.options.trace.take().map(|file| (self.scene.tasks().take_trace(), file));
        if let Some(file) = self.options.output.clone() {
            self.screenshot(file)?;
        }
        if let Some((trace, file)) = trace {
            trace.save(file).map_err(Error::Trace)?;
        }
        Ok(())
    }
}

/// In double precision, so that it rounds to the very number that a file gives as that frame's key.
pub(crate) fn time_of(frame: u64) -> f64 {
    frame as f64 / f64::from(FRAME_RATE)
}
