//! The window: pictures out, input in.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use cerium_render::glam::Vec2;
use cerium_render::{Picture, Settings};
use minifb::{InputCallback, Key, MouseButton, MouseMode, ScaleMode, WindowOptions};

use crate::{Error, FRAME_RATE, INSIGHTS, Input, Result};

pub struct Window {
    #[cfg(target_os = "linux")]
    shared: Option<crate::x11::SharedPicture>,
    window: minifb::Window,
    keys: Receiver<(Key, bool)>,
    dragged_to: Option<Vec2>,
    /// When the next picture should show.
    due: Instant,
    meter: Meter,
}

impl Window {
    pub fn open(title: &str, [width, height]: [u32; 2]) -> Result<Self> {
        // The picture is as large as the window, so a plain copy serves.
        let options =
            WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..WindowOptions::default() };
        let mut window = minifb::Window::new(title, width as usize, height as usize, options)
            .map_err(|error| Error::NoWindow(error.to_string()))?;
        // minifb's own cap forgets how long it overslept, and so falls short of the rate.
        window.set_target_fps(0);
        let (sender, keys) = channel();
        window.set_input_callback(Box::new(KeyEvents(sender)));
        Ok(Self {
            #[cfg(target_os = "linux")]
            shared: crate::x11::SharedPicture::new(&window),
            window,
            keys,
            dragged_to: None,
            due: Instant::now(),
            meter: Meter::new(),
        })
    }

    pub fn is_open(&self) -> bool {
        self.window.is_open()
    }

    /// The size of picture that fills it. A minimised window has no size, but a picture must.
    pub fn size(&self) -> [u32; 2] {
        <[usize; 2]>::from(self.window.get_size())
            .map(|side| side.clamp(1, Picture::MAX_SIDE as usize) as u32)
    }

    /// Sleeps until a picture is due, and shows it. Time that a slow frame lost is not made up.
    pub fn show(&mut self, pixels: &[u32], [width, height]: [u32; 2]) -> Result<()> {
        let now = Instant::now();
        std::thread::sleep(self.due.saturating_duration_since(now));
        self.due = self.due.max(now) + Duration::from_secs(1) / FRAME_RATE;
        #[cfg(target_os = "linux")]
        if let Some(mut shared) = self.shared.take() {
            // Reading input waits for the server, so it goes before the server is given a picture.
            self.window.update();
            // After a failure, minifb shows the following pictures.
            self.shared = shared.show(pixels, [width, height]).map(|()| shared);
            return Ok(());
        }
        let shown = self.window.update_with_buffer(pixels, width as usize, height as usize);
        shown.map_err(|error| Error::Window(error.to_string()))
    }

    /// Counts a frame that took `work`, and twice a second puts the frame rate and the state in the title.
    pub fn report(&mut self, title: &str, settings: &Settings, paused: bool, work: Duration) {
        let Some((rate, work)) = self.meter.count(work) else { return };
        let (scale, ms) = (if settings.scale { "on" } else { "off" }, work.as_secs_f64() * 1e3);
        let mut title = format!("{title} - {rate:.0} frames a second, {ms:.2} ms each - scale {scale}");
        let insight = INSIGHTS.iter().find(|(.., insight)| settings.insight == Some(*insight));
        title.extend(insight.map(|(_, name, _)| format!(" - showing {name}")));
        title.extend(paused.then_some(" - paused"));
        // It may hold names from a file, and minifb cannot take a NUL.
        self.window.set_title(&title.replace(char::is_control, " "));
    }

    /// Adds what happened during the last [`show`](Self::show) to `input`.
    pub fn read(&mut self, input: &mut Input) {
        for (key, down) in self.keys.try_iter() {
            input.set_key(key, down);
        }
        let dragging = self.window.get_mouse_down(MouseButton::Left);
        let pointer = self.window.get_mouse_pos(MouseMode::Pass).filter(|_| dragging).map(Vec2::from);
        if let (Some(from), Some(to)) = (self.dragged_to, pointer) {
            input.drag = to - from;
        }
        self.dragged_to = pointer;
        // Every system has its own unit for the wheel, so only the direction is kept.
        input.wheel =
            self.window.get_scroll_wheel().filter(|&(_, y)| y != 0.0).map_or(0.0, |(_, y)| y.signum());
    }
}

/// Asking minifb which keys are down would miss a tap that begins and ends between two frames.
struct KeyEvents(Sender<(Key, bool)>);

impl InputCallback for KeyEvents {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: Key, down: bool) {
        // The receiver goes only when the window does.
        self.0.send((key, down)).ok();
    }
}

struct Meter {
    since: Instant,
    frames: u32,
    work: Duration,
}

impl Meter {
    fn new() -> Self {
        Self { since: Instant::now(), frames: 0, work: Duration::ZERO }
    }

    /// Now and then gives the frames a second and the mean work of a frame, and starts again.
    fn count(&mut self, work: Duration) -> Option<(f64, Duration)> {
        self.frames += 1;
        self.work += work;
        let seconds = self.since.elapsed().as_secs_f64();
        let Self { frames, work, .. } = (seconds >= 0.5).then(|| std::mem::replace(self, Self::new()))?;
        Some((f64::from(frames) / seconds, work / frames))
    }
}
